#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/expression/expr.hpp>

#include <optional>

namespace routh {

/// Coulomb's law, as in `Friction{0.3, 0.5}`: a force μ |N| against the slip, and while there is no
/// slip whatever force up to μ_s |N| keeps it so. Building a system throws `Error` unless
/// 0 ≤ μ ≤ μ_s.
struct Friction {
    /// μ.
    Expr kinetic_coefficient;
    /// μ_s, which is μ unless it is given.
    std::optional<Expr> static_coefficient = std::nullopt;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
