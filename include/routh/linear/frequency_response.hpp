#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>

#include <Eigen/Core>
#include <Eigen/LU>

#include <complex>
#include <concepts>
#include <vector>

namespace routh {
namespace detail {

template <Real Scalar>
[[noreturn]] void refuse_resonance(const Scalar& rate) {
    fail("the response at ", rate, " rad/s is infinite, or beyond the digits of the matrices; ",
         rate == 0 ? "the system is free, so begin above 0"
                   : "damp the mode of that frequency, or leave the frequency out");
}

/// Specialised for each kind of linear system: solves for the amplitudes at one frequency.
template <class System>
class HarmonicSolver;

template <std::floating_point Scalar, int N>
class HarmonicSolver<LinearLagrangian<Scalar, N>> {
public:
    using Complex = std::complex<Scalar>;

    explicit HarmonicSolver(const LinearLagrangian<Scalar, N>& system)
        : mass_(system.mass()), damping_(system.damping() + system.gyroscopic()),
          stiffness_(terms_of(system).restoring()) {}

    Eigen::VectorX<Complex> solve(Scalar rate, const Column<Scalar>& force) const {
        // Scaled by its own terms, so that no coordinate's unit decides a pivot.
        Column<Scalar> scales = stiffness_.diagonal().cwiseAbs() + rate * rate * mass_.diagonal() +
                                abs(rate) * damping_.diagonal().cwiseAbs();
        scales = (scales.array() > 0).select(scales, mass_.diagonal()).cwiseSqrt().cwiseInverse();
        Eigen::MatrixX<Complex> matrix(mass_.rows(), mass_.rows());
        matrix.real() =
            scales.asDiagonal() * (stiffness_ - rate * rate * mass_) * scales.asDiagonal();
        matrix.imag() = scales.asDiagonal() * (rate * damping_) * scales.asDiagonal();
        const Eigen::VectorX<Complex> load = force.cwiseProduct(scales).template cast<Complex>();
        const Eigen::VectorX<Complex> x = matrix.partialPivLu().solve(load);
        if (!(x.norm() * rounding<Scalar>() <= load.norm())) {
            refuse_resonance(rate);
        }
        return x.cwiseProduct(scales);
    }

private:
    Dense<Scalar> mass_;
    Dense<Scalar> damping_;
    Dense<Scalar> stiffness_;
};

} // namespace detail

/// The steady amplitudes X in q = Re(X e^(iωt)) under the force `pattern` · cos ωt, from
/// (K + N − ω² M + iω (C + G)) X = pattern. There is a row for each ω, in rad/s, and a column for
/// each of the `outputs`. The system's own forces play no part.
///
/// Throws `Error` if a size or an index is wrong, a number is not finite, or ω is an undamped
/// resonance, as 0 is for a free system.
template <LinearSystem System, class Pattern, class Rates,
          std::floating_point Scalar = typename System::Scalar>
Eigen::MatrixX<std::complex<Scalar>>
frequency_response(const System& system, const Eigen::MatrixBase<Pattern>& pattern,
                   const std::vector<Eigen::Index>& outputs,
                   const Eigen::MatrixBase<Rates>& angular_frequencies) {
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
                   const Eigen::MatrixBase<Rates>& angular_frequencies) {
    detail::require_coordinate(input, system.size());
    return frequency_response(system, Eigen::VectorX<Scalar>::Unit(system.size(), input), {output},
                              angular_frequencies);
}

} // namespace routh
