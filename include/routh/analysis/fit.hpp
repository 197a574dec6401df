#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/detail/fitting/fit_source.hpp>
#include <routh/analysis/fit_options.hpp>
#include <routh/analysis/fit_result.hpp>
#include <routh/analysis/measurements.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <string>
#include <vector>

namespace routh {
namespace detail {

ROUTH_ENGINE
Fit fit_runs(const Lagrangian<>& system, const std::vector<MeasuredRun>& runs,
             const std::vector<std::string>& unknowns, const FitOptions& options,
             const FitSource& source = {});

} // namespace detail

/// The values of some unknowns that minimise Σ w ((measured − model)/σ)², by Levenberg and
/// Marquardt's method on the exact sensitivities. An unknown is a parameter, or the starting value
/// of a coordinate ("theta") or of its rate ("theta'"). The system and the start hold the guesses.
///
/// Throws `Error` for an unknown name, times out of order, a value that is not finite outside a
/// gap, a guess outside its bounds, and a search that does not converge; and as `simulate` does for
/// the motion of the guess. What the data cannot determine is no error: see `Fit::warnings`.
template <int N, int M = N>
Fit fit(const Lagrangian<N>& system, const State<double, M>& start, const Measurements& data,
        const std::vector<std::string>& unknowns, const FitOptions& options = {}) {
    return detail::fit_runs(detail::of_dynamic_size(system), {MeasuredRun(start, data)}, unknowns,
                            options);
}

/// The same for several runs at once. An unknown such as "theta@1" belongs to the run of that index
/// alone, and any other is shared by all.
template <int N>
Fit fit(const Lagrangian<N>& system, const std::vector<MeasuredRun>& runs,
        const std::vector<std::string>& unknowns, const FitOptions& options = {}) {
    return detail::fit_runs(detail::of_dynamic_size(system), runs, unknowns, options);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/fitting/fit.ipp>
#endif

#include <routh/detail/epilogue.hpp>
