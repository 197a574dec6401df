#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/assembly.hpp>
#include <routh/linear/linear_lagrangian.hpp>

#include <Eigen/Core>

#include <array>
#include <string>
#include <string_view>

namespace routh {

/// The stepped pulley's dimensions. The defaults are the paper's case 1.
template <Real Scalar = double>
struct PulleyParameters {
    /// M > 0, in kg: a uniform cylinder of outer radius 2a.
    Scalar cylinder_mass = 5;
    /// m > 0, in kg: it hangs from the outer rim, and 2m from the inner drum.
    Scalar hanging_mass = 1;
    /// a > 0, in m: the inner drum's radius.
    Scalar drum_radius = 1;
    /// k1 ≥ 0, in N/m: the spring that carries the cylinder.
    Scalar suspension_stiffness = 20;
    /// k2 ≥ 0, in N/m: the spring that carries m.
    Scalar rope_stiffness = 15;
    /// g ≥ 0, in m/s².
    Scalar gravity = Scalar(981) / 100;
};

/// Which of the paper's two independent sign errors are put right.
enum class PulleyVariant {
    /// Neither: the mass 2m sinks at x1' + a φ', and gravity points up.
    paper,
    /// The mass 2m sinks at x1' − a φ'. The frequencies are right, and the motion is mirrored.
    velocity_fixed,
    /// Gravity points down. A false coupling of x1 and φ still spoils the frequencies.
    gravity_fixed,
    /// Both: the real mechanism.
    corrected,
};

/// The four variants, in the order of their declaration.
inline constexpr std::array<PulleyVariant, 4> pulley_variants{
    PulleyVariant::paper, PulleyVariant::velocity_fixed, PulleyVariant::gravity_fixed,
    PulleyVariant::corrected};

/// The variant with each of the two signs put right or not.
constexpr PulleyVariant pulley_variant(bool velocity_fixed, bool gravity_fixed) {
    return pulley_variants[(velocity_fixed ? 1U : 0U) + (gravity_fixed ? 2U : 0U)];
}

namespace detail {

[[noreturn]] inline void refuse_variant(PulleyVariant variant) {
    fail("variant is ", static_cast<int>(variant), "; give one of pulley_variants");
}

} // namespace detail

/// The variant's name as it is spelled in code. Throws `Error` for a value outside the enumeration.
inline std::string to_string(PulleyVariant variant) {
    switch (variant) {
    case PulleyVariant::paper: return "paper";
    case PulleyVariant::velocity_fixed: return "velocity_fixed";
    case PulleyVariant::gravity_fixed: return "gravity_fixed";
    case PulleyVariant::corrected: return "corrected";
    }
    detail::refuse_variant(variant);
}

/// The variant of that name. Throws `Error`, listing the names, if there is none.
inline PulleyVariant pulley_variant(std::string_view name) {
    for (const PulleyVariant variant : pulley_variants) {
        if (to_string(variant) == name) {
            return variant;
        }
    }
    detail::fail("variant is \"", name,
                 "\"; give paper, velocity_fixed, gravity_fixed or corrected");
}

/// The paper's cases: 1 has the defaults, and 2 to 6 have a = 2, m = 5, M = 15, k2 = 5 and k1 = 40
/// in turn. Throws `Error` for any other number.
template <Real Scalar = double>
PulleyParameters<Scalar> pulley_case(int number) {
    switch (number) {
    case 1: return {};
    case 2: return {.drum_radius = 2};
    case 3: return {.hanging_mass = 5};
    case 4: return {.cylinder_mass = 15};
    case 5: return {.rope_stiffness = 5};
    case 6: return {.suspension_stiffness = 40};
    default: detail::fail("case is ", number, "; give a number from 1 to 6");
    }
}

/// A cylinder that hangs from a spring k1 and turns freely. A rope from its outer rim carries a
/// spring k2 and a mass m; one from the other side of its inner drum carries a mass 2m.
///
/// The coordinates are the stretches x1 and x2 of the two springs (m) and the rotation phi (rad),
/// which lowers m. The weights' torques balance, so phi is cyclic. Throws `Error` if a parameter is
/// outside its range.
template <Real Scalar = double>
LinearLagrangian<Scalar, 3> stepped_pulley(const PulleyParameters<Scalar>& parameters = {},
                                           PulleyVariant variant = PulleyVariant::corrected) {
    const auto& [cylinder_mass, m, a, k1, k2, g] = parameters;
    detail::require_positive("the cylinder mass M", cylinder_mass);
    detail::require_positive("the hanging mass m", m);
    detail::require_positive("the drum radius a", a);
    detail::require_non_negative("the suspension stiffness k1", k1);
    detail::require_non_negative("the rope stiffness k2", k2);
    detail::require_non_negative("the gravity g", g);
    if (variant < pulley_variants.front() || variant > pulley_variants.back()) {
        detail::refuse_variant(variant);
    }
    const bool corrected = variant == PulleyVariant::corrected;
    const bool velocity_fixed = corrected || variant == PulleyVariant::velocity_fixed;
    const Scalar down = corrected || variant == PulleyVariant::gravity_fixed ? 1 : -1;

    using Displacement = Eigen::Vector3<Scalar>;
    Assembly<Scalar, 3> parts{"x1", "x2", "phi"};
    const auto [x1, x2, phi] = parts.coordinates();
    const Displacement rim_side = x1 + x2 + Scalar(2 * a) * phi;
    const Displacement drum_side = x1 - a * phi;
    parts.add_mass(cylinder_mass, x1)
        .add_inertia(2 * cylinder_mass * a * a, phi)
        .add_mass(m, rim_side)
        .add_mass(2 * m, velocity_fixed ? drum_side : Displacement(x1 + a * phi))
        .add_spring(k1, x1)
        .add_spring(k2, x2)
        .add_weight(cylinder_mass, g, down * x1)
        .add_weight(m, g, down * rim_side)
        .add_weight(2 * m, g, down * drum_side);
    return parts.build();
}

/// The same with the parameters of case 1.
template <Real Scalar = double>
LinearLagrangian<Scalar, 3> stepped_pulley(PulleyVariant variant) {
    return stepped_pulley(PulleyParameters<Scalar>{}, variant);
}

/// The gains of the paper's block diagram, in which each equation is solved for its own
/// acceleration:  q'' = constant − position q − acceleration q''.
template <Real Scalar = double>
struct PulleyGains {
    /// M_ij / M_ii, and 0 on the diagonal. These close the diagram's algebraic loop.
    Eigen::Matrix3<Scalar> acceleration;
    /// K_ij / M_ii, in 1/s².
    Eigen::Matrix3<Scalar> position;
    /// f_i / M_ii, in m/s² or rad/s².
    Eigen::Vector3<Scalar> constant;
};

/// The block diagram's gains; by default the paper's own. Throws as `stepped_pulley` does.
template <Real Scalar = double>
PulleyGains<Scalar> pulley_gains(const PulleyParameters<Scalar>& parameters = {},
                                 PulleyVariant variant = PulleyVariant::paper) {
    const LinearLagrangian<Scalar, 3> system = stepped_pulley(parameters, variant);
    PulleyGains<Scalar> gains{system.mass(), system.stiffness(), system.force()};
    for (Eigen::Index i = 0; i < 3; ++i) {
        gains.acceleration.row(i) /= system.mass()(i, i);
        gains.acceleration(i, i) = 0;
        gains.position.row(i) /= system.mass()(i, i);
        gains.constant[i] /= system.mass()(i, i);
    }
    return gains;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
