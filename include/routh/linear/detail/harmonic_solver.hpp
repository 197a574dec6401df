#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/harmonic_refinement.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>
#include <Eigen/LU>

#include <algorithm>
#include <complex>
#include <concepts>
#include <functional>
#include <optional>
#include <utility>

namespace routh::detail {

template <Real Scalar>
[[noreturn]] void refuse_resonance(const Scalar& rate) {
    fail("the response at ", rate, " rad/s is infinite, or beyond the digits of the matrices; ",
         rate == 0 ? "the system is free, so begin above 0"
                   : "damp the mode of that frequency, or leave the frequency out");
}

/// Whether a force does no work along any of the rigid modes.
template <std::floating_point Scalar>
bool is_balanced(const Column<Scalar>& force, const Dense<Scalar>& rigid) {
    const Dense<Scalar> rows = transposed(rigid);
    return (times_vector(rows, force).array().abs() <=
            std::max(static_cast<Scalar>(tolerance::given), rounding<Scalar>()) *
                times_vector<Scalar>(absolute(rows), force.cwiseAbs()).array())
        .all();
}

/// Specialised for each kind of linear system: solves for the amplitudes at one frequency.
template <class System>
class HarmonicSolver;

/// Solves (S − ω² M + iω D) X = force for dense matrices.
template <std::floating_point Scalar>
class DenseHarmonics {
public:
    using Complex = std::complex<Scalar>;
    using Amplitudes = Eigen::VectorX<Complex>;

    /// `find_rigid` gives the rigid modes, and is called only if a solution has lost digits.
    DenseHarmonics(Dense<Scalar> mass, const Dense<Scalar>& damping, const Dense<Scalar>& stiffness,
                   std::function<Dense<Scalar>()> find_rigid)
        : mass_(std::move(mass)), damping_(transposed(damping)), stiffness_(transposed(stiffness)),
          find_rigid_(std::move(find_rigid)) {}

    void set_damping(const Dense<Scalar>& damping) { damping_ = transposed(damping); }

    /// X at ω = `rate`, for each column of `forces`. Throws at a resonance.
    Eigen::MatrixX<Complex> solve(Scalar rate, const Dense<Scalar>& forces) const;

private:
    Dense<Scalar> mass_;
    /// Dᵀ and Sᵀ.
    Dense<Scalar> damping_;
    Dense<Scalar> stiffness_;
    std::function<Dense<Scalar>()> find_rigid_;
    mutable std::optional<Dense<Scalar>> rigid_;
};

template <std::floating_point Scalar>
auto DenseHarmonics<Scalar>::solve(Scalar rate, const Dense<Scalar>& forces) const
    -> Eigen::MatrixX<Complex> {
    // Equilibrate by the diagonal terms, so that the choice of pivots does not depend on units.
    Column<Scalar> roots = stiffness_.diagonal().cwiseAbs() + rate * rate * mass_.diagonal() +
                           abs(rate) * damping_.diagonal().cwiseAbs();
    for (Index i = 0; i < roots.size(); ++i) {
        const Scalar inertia = mass_(i, i) > 0 ? mass_(i, i) : 1;
        roots[i] = sqrt(roots[i] > 0 ? roots[i] : inertia);
    }
    const Column<Scalar> scales = roots.cwiseInverse();
    Eigen::MatrixX<Complex> matrix(mass_.rows(), mass_.rows());
    matrix.real() = scales.asDiagonal() * (stiffness_ - rate * rate * mass_) * scales.asDiagonal();
    matrix.imag() = scales.asDiagonal() * (rate * damping_) * scales.asDiagonal();
    matrix.transposeInPlace();
    const Eigen::PartialPivLU<Eigen::MatrixX<Complex>> factors(matrix);
    const auto solve_rounded = [&](const Amplitudes& load) -> Amplitudes {
        return Amplitudes(factors.solve(Amplitudes(load.cwiseProduct(scales))))
            .cwiseProduct(scales);
    };
    Eigen::MatrixX<Complex> solutions(forces.rows(), forces.cols());
    for (Index j = 0; j < forces.cols(); ++j) {
        const auto force = columns_as<Column<Scalar>>(forces, j, 1);
        Amplitudes x = solve_rounded(force.template cast<Complex>());
        if (!(x.cwiseProduct(roots).norm() * rounding<Scalar>() <=
              force.cwiseProduct(scales).norm())) {
            refuse_resonance(rate);
        }
        if (has_lost_digits(x, force, roots)) {
            if (!rigid_) {
                rigid_ = find_rigid_();
            }
            // At rest a balanced load leaves the rigid modes open, and refinement nothing to
            // converge to.
            const bool is_settled = rate == 0 && rigid_->cols() > 0
                                        ? is_balanced(force, *rigid_)
                                        : HarmonicEquation(mass_, damping_, stiffness_, *rigid_)
                                              .refine(x, rate, force, roots, solve_rounded);
            if (!is_settled) {
                refuse_resonance(rate);
            }
        }
        std::copy_n(x.data(), x.size(), column_of(solutions, j));
    }
    return solutions;
}

template <std::floating_point Scalar, int N>
class HarmonicSolver<LinearLagrangian<Scalar, N>> {
public:
    explicit HarmonicSolver(const LinearLagrangian<Scalar, N>& system)
        : harmonics_(dense(system.mass()),
                     plus(dense(system.damping()), dense(system.gyroscopic())),
                     terms_of(system).restoring(),
                     [system] {
                         return all_zero(system.circulatory())
                                    ? Structure<LinearLagrangian<Scalar, N>>::rigid_shapes(system)
                                    : zeros<Scalar>(system.size(), 0);
                     }),
          inputs_(terms_of(system).inputs) {}

    /// Solves (K + N − ω² M + i ω (C + G)) x = force at ω = `rate`. Throws at a resonance.
    Eigen::VectorX<std::complex<Scalar>> solve(Scalar rate, const Column<Scalar>& force) const {
        return copy_as<Eigen::VectorX<std::complex<Scalar>>>(
            harmonics_.solve(rate, dense(inputs_(force))));
    }

private:
    DenseHarmonics<Scalar> harmonics_;
    InputMap<Scalar> inputs_;
};

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template class DenseHarmonics<double>;
} // namespace routh::detail
#endif
