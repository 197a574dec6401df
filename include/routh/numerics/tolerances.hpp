#pragma once

// The tolerances of nonlinear/ and analysis/. Each is a pure number. It multiplies a scale that
// comes from the constraint, contact or expression at hand, or from the state that the user gave,
// and never one that is absolute or summed over other bodies. The smallest of all is `rounding`.

namespace routh::detail::tolerance {

/// What a converged iteration or a chain of solves leaves: about a hundred times `rounding`.
inline constexpr double solved = 1e-12;

/// A scaled pivot, or a share of a unit vector, below this counts as zero. Dividing by it would
/// raise `rounding` to 1e-5, and so leave no digit worth having after a second such step.
inline constexpr double rank = 1e-9;

/// The residual allowed in numbers that a user gives. It is √ε, so that values typed or printed to
/// eight digits pass.
inline constexpr double given = 1e-8;

/// An effect this small beside its cause is left out, as the last bounces of a ball are. Its
/// square, and so its share of an energy, is `rounding`.
inline constexpr double negligible = 1e-7;

/// A difference above this is real. No rounding reaches it, even after a division by a small pivot
/// or a difference quotient.
inline constexpr double distinct = 1e-4;

} // namespace routh::detail::tolerance
