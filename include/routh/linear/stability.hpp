#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/detail/modes/linear_findings.hpp>
#include <routh/linear/equilibrium.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/stability_report.hpp>

#include <optional>

namespace routh {

/// The stability of M q'' + (C + G) q' + (K + N) q = 0, and so of every motion under any force.
/// Throws as `poles` does.
template <Real Scalar, int N>
Stability<Scalar> stability(const LinearLagrangian<Scalar, N>& system) {
    return detail::findings_of(detail::unloaded(system), std::nullopt).report;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
