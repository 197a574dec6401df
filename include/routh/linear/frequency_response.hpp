#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/harmonic_solver.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <complex>
#include <concepts>
#include <iterator>
#include <vector>

namespace routh {

/// The steady amplitudes X in q = Re(X e^(iωt)) under the force `pattern` · cos ωt, from
/// (K + N − ω² M + iω (C + G)) X = pattern. There is a row for each ω, in rad/s, and a column for
/// each of the `outputs`. The system's own forces play no part.
///
/// Throws `Error` if a size or an index is wrong, a number is not finite, or ω is an undamped
/// resonance, as 0 is for a free system.
template <LinearSystem System, class Pattern, class Rates,
          std::floating_point Scalar = typename System::Scalar>
Eigen::MatrixX<std::complex<Scalar>>
frequency_response(const System& system, const Eigen::EigenBase<Pattern>& pattern,
                   const std::vector<Eigen::Index>& outputs,
                   const Eigen::EigenBase<Rates>& angular_frequencies) {
    const auto force =
        detail::checked_vector<Scalar, Eigen::Dynamic>("pattern", pattern, system.size());
    const auto rates = detail::checked_vector<Scalar, Eigen::Dynamic>(
        "angular_frequencies", angular_frequencies, angular_frequencies.size());
    for (const Eigen::Index output : outputs) {
        detail::require_coordinate(output, system.size());
    }
    const detail::HarmonicSolver<System> solver(system);
    Eigen::MatrixX<std::complex<Scalar>> table(rates.size(), std::ssize(outputs));
    for (Eigen::Index k = 0; k < rates.size(); ++k) {
        table.row(k) = solver.solve(rates[k], force)(outputs);
    }
    return table;
}

/// The same for a unit force on one coordinate: the receptance of another, in m/N.
template <LinearSystem System, class Rates, std::floating_point Scalar = typename System::Scalar>
Eigen::VectorX<std::complex<Scalar>>
frequency_response(const System& system, Eigen::Index input, Eigen::Index output,
                   const Eigen::EigenBase<Rates>& angular_frequencies) {
    detail::require_coordinate(input, system.size());
    return frequency_response(system, Eigen::VectorX<Scalar>::Unit(system.size(), input), {output},
                              angular_frequencies);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
