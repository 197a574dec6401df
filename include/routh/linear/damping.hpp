#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

#include <type_traits>

// Matrices for `with_damping`.

namespace routh {

/// The damping ratio ζ that is wanted at an angular frequency, in rad/s.
struct DampingAt {
    double angular_frequency;
    double ratio;
};

/// C = α M + β K, with α in 1/s and β in s, which gives a mode ζ = α/2ω + β ω/2. Throws `Error` if
/// either is negative or not finite.
template <LinearSystem System>
MatrixOf<System> rayleigh_damping(const System& system, const typename System::Scalar& alpha,
                                  const typename System::Scalar& beta) {
    detail::require_non_negative("alpha", alpha);
    detail::require_non_negative("beta", beta);
    return alpha * system.mass() + beta * system.stiffness();
}

/// The same from ζ at two frequencies. Throws `Error` unless those are positive and differ, and if
/// the ratios are so unlike that other modes would be driven instead of damped.
template <LinearSystem System>
MatrixOf<System> rayleigh_damping(const System& system, const DampingAt& first,
                                  const DampingAt& second) {
    for (const DampingAt& point : {first, second}) {
        detail::require_positive("angular_frequency", point.angular_frequency);
        detail::require_non_negative("ratio", point.ratio);
    }
    const double a = first.angular_frequency;
    const double b = second.angular_frequency;
    const auto solved = [&](double plus, double minus) {
        return 2 * detail::unless_rounding(plus - minus, plus) / (b * b - a * a);
    };
    const double alpha = a * b * solved(first.ratio * b, second.ratio * a);
    const double beta = solved(second.ratio * b, first.ratio * a);
    if (a == b || alpha < 0 || beta < 0) {
        detail::fail("no damping of Rayleigh's has the ratios ", first.ratio, " at ", a,
                     " rad/s and ", second.ratio, " at ", b,
                     "; give ratios that differ less than the frequencies, or use modal_damping");
    }
    using Scalar = typename System::Scalar;
    return rayleigh_damping(system, static_cast<Scalar>(alpha), static_cast<Scalar>(beta));
}

/// C = M W diag(2 ζ ω) WᵀM, which gives each mode, from the lowest up, its own ratio ζ. Throws as
/// `NormalModes::angular_frequencies` does, and `Error` unless each has a ratio of zero or more.
template <Real Scalar, int N, class Derived>
Eigen::MatrixX<Scalar> modal_damping(const LinearLagrangian<Scalar, N>& system,
                                     const Eigen::EigenBase<Derived>& ratios) {
    const auto zeta =
        detail::checked_vector<Scalar, Eigen::Dynamic>("ratios", ratios, system.size());
    const auto modes = normal_modes(
        LinearLagrangian<Scalar>(detail::dense(system.mass()), detail::dense(system.stiffness())));
    const detail::Column<Scalar> rates = modes.angular_frequencies();
    const detail::Dense<Scalar> momenta =
        detail::product(detail::dense(system.mass()), modes.shapes());
    detail::Dense<Scalar> weighted = momenta;
    for (Eigen::Index j = 0; j < zeta.size(); ++j) {
        detail::require_non_negative(detail::text("the ratio of mode ", j).c_str(), zeta[j]);
        weighted.col(j) *= 2 * zeta[j] * rates[j];
    }
    return detail::mirrored_part(detail::clean_product(weighted, detail::transposed(momenta)),
                                 detail::Mirror::symmetric);
}

/// The same with one ratio for all.
template <Real Scalar, int N>
Eigen::MatrixX<Scalar> modal_damping(const LinearLagrangian<Scalar, N>& system,
                                     const std::type_identity_t<Scalar>& ratio) {
    return modal_damping(system, Eigen::VectorX<Scalar>::Constant(system.size(), ratio));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
