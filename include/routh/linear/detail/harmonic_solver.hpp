#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>
#include <Eigen/LU>

#include <complex>
#include <concepts>

namespace routh::detail {

template <Real Scalar>
[[noreturn]] void refuse_resonance(const Scalar& rate) {
    fail("the response at ", rate, " rad/s is infinite, or beyond the digits of the matrices; ",
         rate == 0 ? "the system is free, so begin above 0"
                   : "damp the mode of that frequency, or leave the frequency out");
}

/// Specialised for each kind of linear system: solves for the amplitudes at one frequency.
template <class System>
class HarmonicSolver;

/// X in (stiffness − ω² mass + iω damping) X = force, for ω = `rate`.
template <std::floating_point Scalar>
Eigen::VectorX<std::complex<Scalar>>
harmonic_amplitudes(const Dense<Scalar>& mass, const Dense<Scalar>& damping,
                    const Dense<Scalar>& stiffness, Scalar rate, const Column<Scalar>& force) {
    using Complex = std::complex<Scalar>;

    // Equilibrate by the diagonal terms, so that the choice of pivots does not depend on units.
    Column<Scalar> scales = stiffness.diagonal().cwiseAbs() + rate * rate * mass.diagonal() +
                            abs(rate) * damping.diagonal().cwiseAbs();
    scales = (scales.array() > 0).select(scales, mass.diagonal()).cwiseSqrt().cwiseInverse();
    Eigen::MatrixX<Complex> matrix(mass.rows(), mass.rows());
    matrix.real() = scales.asDiagonal() * (stiffness - rate * rate * mass) * scales.asDiagonal();
    matrix.imag() = scales.asDiagonal() * (rate * damping) * scales.asDiagonal();
    const Eigen::VectorX<Complex> load = force.cwiseProduct(scales).template cast<Complex>();
    const Eigen::VectorX<Complex> x = matrix.partialPivLu().solve(load);
    if (!(x.norm() * rounding<Scalar>() <= load.norm())) {
        refuse_resonance(rate);
    }
    return x.cwiseProduct(scales);
}

template <std::floating_point Scalar, int N>
class HarmonicSolver<LinearLagrangian<Scalar, N>> {
public:
    using Complex = std::complex<Scalar>;

    explicit HarmonicSolver(const LinearLagrangian<Scalar, N>& system)
        : mass_(system.mass()), damping_(system.damping() + system.gyroscopic()),
          stiffness_(terms_of(system).restoring()), inputs_(terms_of(system).inputs) {}

    /// Solves (K + N − ω² M + i ω (C + G)) x = force at ω = `rate`. Throws at a resonance.
    Eigen::VectorX<Complex> solve(Scalar rate, const Column<Scalar>& force) const {
        return harmonic_amplitudes(mass_, damping_, stiffness_, rate, inputs_(force));
    }

private:
    Dense<Scalar> mass_;
    Dense<Scalar> damping_;
    Dense<Scalar> stiffness_;
    InputMap<Scalar> inputs_;
};

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Eigen::VectorXcd harmonic_amplitudes(const Dense<double>&, const Dense<double>&,
                                                     const Dense<double>&, double,
                                                     const Column<double>&);
} // namespace routh::detail
#endif
