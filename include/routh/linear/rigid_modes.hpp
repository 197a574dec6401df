#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/declared_modes.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/detail/reduction/deflation.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <iterator>
#include <vector>

namespace routh {
namespace detail {

/// C without what rounding has left on some shapes: up to `share` of its terms.
template <Real Scalar>
Dense<Scalar> without_rounded_damping(const Dense<Scalar>& damping, const Dense<Scalar>& shapes,
                                      const Dense<Scalar>& mass, const Scalar& share) {
    const Dense<Scalar> terms = sandwich(absolute(shapes), absolute(damping), absolute(shapes));
    std::vector<Index> undamped;
    for (Index j = 0; j < shapes.cols(); ++j) {
        if (abs(quadratic_form(damping, column_of(shapes, j))) < share * terms(j, j)) {
            undamped.push_back(j);
        }
    }
    return deflated(damping, selected_columns(shapes, undamped), mass);
}

} // namespace detail

/// A copy with exactly `count` rigid modes, for matrices whose rounding leaves that in doubt. They
/// are the modes nearest to ω = 0. What stiffness they have is taken out of K, and the like
/// rounding out of C; every other mode counts as flexible, and keeps its frequency.
///
/// Throws `Error` if no rounding explains the stiffness of so many modes, if more have none at all,
/// or if the system has circulatory terms.
template <Real Scalar, int N>
LinearLagrangian<Scalar, N> with_rigid_modes(const LinearLagrangian<Scalar, N>& system,
                                             Eigen::Index count) {
    using Matrix = Eigen::Matrix<Scalar, N, N>;
    if (!detail::all_zero(system.circulatory())) {
        detail::fail("a system with circulatory terms has no normal modes to declare rigid; "
                     "declare them first, and add those terms by with_circulatory");
    }
    const detail::Dense<Scalar> mass = detail::dense(system.mass());
    const detail::Dense<Scalar> given = detail::dense(system.stiffness());
    const auto form = detail::normal_form(detail::terms_of(system));
    const auto modes = detail::rounding_of(form, given);
    std::vector<Eigen::Index> rigid = detail::declared_modes(modes, count);
    if (std::all_of(rigid.begin(), rigid.end(), [&form](auto j) { return j < form.rigid_count; })) {
        rigid.clear();
    }

    const detail::Dense<Scalar> shapes = detail::selected_columns(form.shapes, rigid);
    const detail::Dense<Scalar> stiffness = detail::deflated(given, shapes, mass);
    const auto springs =
        detail::with_nullity(stiffness, detail::mass_weights(mass), count, form.zero_level);
    if (std::ssize(springs.free_columns()) != count) {
        detail::refuse_too_few_rigid(count);
    }
    // C is taken to have the digits of K, of which the modes are a sample that may be ten times
    // low.
    Scalar share = 0;
    for (const Eigen::Index j : rigid) {
        share = std::clamp<Scalar>(10 * modes.share(j), share,
                                   static_cast<Scalar>(detail::coarsest_rounding));
    }
    return detail::LinearAccess::edited(system, [&](auto& terms) {
        terms.stiffness = detail::copy_as<Matrix>(stiffness);
        terms.damping = detail::copy_as<Matrix>(
            detail::without_rounded_damping(detail::dense(terms.damping), shapes, mass, share));
        terms.rigidity = {springs.zero_level(), 0};
    });
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
