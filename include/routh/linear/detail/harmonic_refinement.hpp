#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <concepts>
#include <limits>

namespace routh::detail {

/// Whether rounding K − ω² M has cost the solution x digits that matter: whether ε times the terms
/// of its energy is more than 1e-9 of the work of the force. `roots` are those of the diagonal.
template <class Vector, std::floating_point Scalar>
bool has_lost_digits(const Vector& x, const Column<Scalar>& force, const Column<Scalar>& roots) {
    const Column<Scalar> sizes = x.cwiseAbs();
    return epsilon<Scalar>() * sizes.cwiseProduct(roots).squaredNorm() >
           std::max(static_cast<Scalar>(tolerance::rank), rounding<Scalar>()) *
               sizes.dot(force.cwiseAbs());
}

/// (S − ω² M + i ω D) x = force, term by term. Far below a stiff spring's resonance ω² M is lost in
/// the last digits of S once the two are added, but not in a residual that keeps them apart.
template <class Matrix>
class HarmonicEquation {
public:
    using Scalar = typename Matrix::Scalar;
    using Amplitudes = Eigen::VectorX<std::complex<Scalar>>;

    /// From M, Dᵀ and Sᵀ, which must outlive it. What stiffness rounding has left to the `rigid`
    /// modes, which are orthonormal in M, is taken out of S.
    HarmonicEquation(const Matrix& mass, const Matrix& damping, const Matrix& stiffness,
                     const Dense<Scalar>& rigid)
        : mass_(&mass), damping_(&damping), stiffness_(&stiffness),
          momenta_(compensated_product(mass, rigid)),
          leftover_(product(transposed(compensated_product(stiffness, rigid)), rigid)) {}

    /// Iterative refinement of x, with `solve` for the rounded matrix. Returns whether it has
    /// converged, in the norm that `roots` weight, and otherwise leaves x as it was.
    template <class Solve>
    bool refine(Amplitudes& x, Scalar rate, const Column<Scalar>& force,
                const Column<Scalar>& roots, const Solve& solve) const {
        // Each round must gain this factor, which also bounds their number.
        constexpr auto contraction = static_cast<Scalar>(0.8);
        Amplitudes better = x;
        Scalar size = std::numeric_limits<Scalar>::infinity();
        Scalar ratio = 0;
        // Near a resonance the residual's own rounding gives steps of this share, which never
        // shrink.
        const Scalar noise =
            std::max(rounding<Scalar>(), std::min(4 * epsilon<Scalar>() * gain(x, rate, force),
                                                  attainable(x, rate, force)));
        while (ratio < contraction && size > noise * better.cwiseProduct(roots).norm()) {
            const Amplitudes step = solve(residual(better, rate, force));
            better += step;
            ratio = step.cwiseProduct(roots).norm() / size;
            size = step.cwiseProduct(roots).norm();
        }
        // Small steps that do not shrink add up, as a geometric series, to a large error.
        const Scalar error =
            size / std::clamp<Scalar>(abs(1 - ratio), static_cast<Scalar>(tolerance::rank), 1);
        if (!(error <= attainable(better, rate, force) * better.cwiseProduct(roots).norm())) {
            return false;
        }
        x = better;
        return true;
    }

private:
    /// How many times the forces of inertia exceed the applied ones.
    Scalar gain(const Amplitudes& x, Scalar rate, const Column<Scalar>& force) const {
        const Column<Scalar> sizes = x.cwiseAbs();
        return rate * rate * sizes.dot(mass_->cwiseAbs() * sizes) / sizes.dot(force.cwiseAbs());
    }

    /// The relative error at which refinement may stall. Near a resonance the last digit of ω
    /// counts `gain` times over.
    Scalar attainable(const Amplitudes& x, Scalar rate, const Column<Scalar>& force) const {
        // A result is still worth having with a quarter of its digits.
        return std::min(static_cast<Scalar>(tolerance::rank) +
                            rounding<Scalar>() * (1 + gain(x, rate, force)),
                        sqrt(sqrt(epsilon<Scalar>())));
    }

    Amplitudes residual(const Amplitudes& x, Scalar rate, const Column<Scalar>& force) const {
        Dense<Scalar> parts(x.size(), 2);
        parts.col(0) = x.real();
        parts.col(1) = x.imag();
        const Dense<Scalar> drag = compensated_product(*damping_, parts);
        Dense<Scalar> pull = compensated_product(*stiffness_, parts);
        pull -= product(momenta_, product(leftover_, product(transposed(momenta_), parts)));
        pull -= rate * rate * compensated_product(*mass_, parts);
        Amplitudes rest(x.size());
        rest.real() = force - pull.col(0) + rate * drag.col(1);
        rest.imag() = -pull.col(1) - rate * drag.col(0);
        return rest;
    }

    const Matrix* mass_;
    const Matrix* damping_;
    const Matrix* stiffness_;
    /// M Z and ZᵀS Z for the rigid modes Z.
    Dense<Scalar> momenta_;
    Dense<Scalar> leftover_;
};

} // namespace routh::detail
