#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/symmetric_action.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

#include <algorithm>

// Each function gives a number for each of the modes, and throws `Error` if sizes disagree.

namespace routh {
namespace detail {

template <Real Scalar, int N>
Dense<Scalar> shapes_for(const NormalModes<Scalar, N>& modes, Index rows, Index columns) {
    Dense<Scalar> shapes = modes.shapes();
    if (shapes.rows() != rows || shapes.rows() != columns) {
        fail("the modes have ", shapes.rows(), " coordinates and the matrix is ", rows, " x ",
             columns, "; give those of one system");
    }
    return shapes;
}

} // namespace detail

/// Γ = WᵀM r, in √kg: how strongly a base's motion along the direction r drives each mode.
template <LinearSystem System, Real Scalar, int N, class Derived>
Eigen::VectorX<Scalar> participation_factors(const System& system,
                                             const NormalModes<Scalar, N>& modes,
                                             const Eigen::EigenBase<Derived>& direction) {
    const auto r =
        detail::checked_vector<Scalar, Eigen::Dynamic>("direction", direction, system.size());
    return detail::shapes_for(modes, r.size(), r.size())
        .transpose()
        .lazyProduct(detail::Column<Scalar>(system.mass() * r));
}

/// Γ², in kg. Over all modes they add up to rᵀM r.
template <LinearSystem System, Real Scalar, int N, class Derived>
Eigen::VectorX<Scalar> effective_masses(const System& system, const NormalModes<Scalar, N>& modes,
                                        const Eigen::EigenBase<Derived>& direction) {
    return participation_factors(system, modes, direction).cwiseAbs2();
}

/// ζ = wᵀC w/2ω, and 0 for a rigid mode. That is exact under Rayleigh's or modal damping, and
/// otherwise right to first order in C; `poles` is always exact. Throws as `angular_frequencies`.
template <LinearSystem System, Real Scalar, int N>
Eigen::VectorX<Scalar> damping_ratios(const System& system, const NormalModes<Scalar, N>& modes) {
    const detail::Dense<Scalar> shapes = detail::shapes_for(modes, system.size(), system.size());
    Eigen::VectorX<Scalar> ratios = modes.angular_frequencies();
    for (Eigen::Index j = 0; j < ratios.size(); ++j) {
        if (ratios[j] > 0) {
            ratios[j] = shapes.col(j).dot(system.damping() * shapes.col(j)) / (2 * ratios[j]);
        }
    }
    return ratios;
}

/// The modal assurance criterion |aᴴb|²/(|a|² |b|²), from 0 to 1, for each column a of `first` and
/// b of `second`. The shapes may be complex. Also throws `Error` if one is zero or not finite.
template <class First, class Second>
Eigen::MatrixX<typename Eigen::NumTraits<typename First::Scalar>::Real>
modal_assurance(const Eigen::EigenBase<First>& first, const Eigen::EigenBase<Second>& second) {
    if (first.rows() != second.rows()) {
        detail::fail("the shapes have ", first.rows(), " and ", second.rows(),
                     " rows; give the same coordinates of both");
    }
    const auto unit = []<class Derived>(const Eigen::EigenBase<Derived>& given) {
        Eigen::MatrixX<typename Derived::Scalar> shapes =
            detail::evaluated<typename Derived::Scalar>(given);
        for (Eigen::Index j = 0; j < shapes.cols(); ++j) {
            detail::require_positive("the length of a shape", shapes.col(j).stableNorm());
            shapes.col(j) /= shapes.col(j).stableNorm();
        }
        return shapes;
    };
    return unit(first).adjoint().lazyProduct(unit(second)).cwiseAbs2();
}

/// dω/dp = wᵀ(K' − ω² M') w/2ω, for the derivatives M' and K' by a parameter p, dense or sparse,
/// which must be finite and symmetric. A frequency that is repeated to nine digits gets the slopes
/// into which it splits, in ascending order; the modes must hold all of it. A rigid mode gets 0, or
/// throws `Error` if p stiffens it, since ω then grows as √p.
template <Real Scalar, int N, class Mass, class Stiffness>
Eigen::VectorX<Scalar>
frequency_derivatives(const NormalModes<Scalar, N>& modes,
                      const Eigen::EigenBase<Mass>& mass_derivative,
                      const Eigen::EigenBase<Stiffness>& stiffness_derivative) {
    using Matrix = detail::Dense<Scalar>;
    detail::shapes_for(modes, mass_derivative.rows(), mass_derivative.cols());
    const Matrix shapes =
        detail::shapes_for(modes, stiffness_derivative.rows(), stiffness_derivative.cols());
    using Action = detail::SymmetricAction<Scalar>;
    const Matrix momenta = Action("mass_derivative", mass_derivative, shapes).values;
    const Matrix pulls = Action("stiffness_derivative", stiffness_derivative, shapes).values;
    const Eigen::VectorX<Scalar> rates = modes.angular_frequencies();
    Eigen::VectorX<Scalar> slopes = 0 * rates;
    for (Eigen::Index first = 0, end = 0; first < rates.size(); first = end) {
        const Scalar& rate = rates[first];
        while (end < rates.size() && rates[end] - rate <= rate / 1'000'000'000) {
            ++end;
        }
        const Matrix w = shapes.middleCols(first, end - first);
        const Matrix change = detail::mirrored_part<Matrix>(
            w.transpose().lazyProduct(
                Matrix((pulls - rate * rate * momenta).middleCols(first, end - first))),
            detail::Mirror::symmetric);
        detail::require_finite("the change of a frequency", change.sum());
        if (rate > 0) {
            const Matrix turn = detail::jacobi_vectors(change);
            slopes.segment(first, w.cols()) =
                detail::sandwich(turn, change, turn).diagonal() / (2 * rate);
            std::sort(slopes.data() + first, slopes.data() + end);
        } else if (const Matrix size =
                       w.cwiseAbs().rowwise().sum().cwiseMax(w.cwiseAbs().maxCoeff() / 1000);
                   !detail::is_rounding<Scalar>(
                       change.norm(),
                       size.col(0).dot(Action("stiffness_derivative", stiffness_derivative, size)
                                           .magnitudes.col(0)))) {
            detail::fail("the parameter stiffens a rigid mode, whose frequency then has no "
                         "derivative; take one at a value that holds it");
        }
    }
    return slopes;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
