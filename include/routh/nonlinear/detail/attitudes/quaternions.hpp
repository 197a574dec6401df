#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/numerics/space_vector.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

// Quaternions (w, x, y, z), of numbers or of expressions.

namespace routh::detail {

template <class Number>
using Quaternion = std::array<Number, 4>;

/// Hamilton's product.
template <class Number>
Quaternion<Number> times(const Quaternion<Number>& a, const Quaternion<Number>& b) {
    return {a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
            a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
            a[0] * b[2] + a[2] * b[0] + a[3] * b[1] - a[1] * b[3],
            a[0] * b[3] + a[3] * b[0] + a[1] * b[2] - a[2] * b[1]};
}

template <class Number>
Quaternion<Number> conjugate(const Quaternion<Number>& q) {
    return {q[0], -q[1], -q[2], -q[3]};
}

/// The dot product of four numbers with four others.
template <class Number>
Number overlap(const Number* a, const Number* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/// An attitude's four entries in a vector of all coordinates.
template <class Vector>
Quaternion<double> quaternion_in(const Vector& all, const Attitude& attitude) {
    const double* const own = all.data() + attitude.first;
    return {own[0], own[1], own[2], own[3]};
}

/// Scales each quaternion to unit length, and takes out the rate of that length. No attitude or
/// angular velocity changes. A quaternion that is zero becomes the identity.
template <class...>
void normalise_attitudes(const Description& description, State<double>& state) {
    for (const Attitude& attitude : description.attitudes) {
        double* const q = state.q.data() + attitude.first;
        double* const v = state.v.data() + attitude.first;
        q[0] = overlap(q, q) == 0 ? 1 : q[0];
        const double length = std::sqrt(overlap(q, q));
        const double swelling = overlap(q, v) / overlap(q, q);
        for (int i = 0; i < 4; ++i) {
            v[i] = (v[i] - swelling * q[i]) / length;
            q[i] /= length;
        }
    }
}

/// Throws unless each quaternion is a unit one, and stays so, to the three digits that one types.
template <class...>
void require_unit_attitudes(const Description& description, const State<double>& state,
                            const char* name) {
    constexpr double typed = 1e-3;
    for (const Attitude& attitude : description.attitudes) {
        const double* const q = state.q.data() + attitude.first;
        const double* const v = state.v.data() + attitude.first;
        const char* const remedy = "; begin with neutral_state, or use state_where";
        if (const double length = std::sqrt(overlap(q, q)); !(std::abs(length - 1) <= typed)) {
            fail("in ", name, ", the quaternion of the joint \"", attitude.name,
                 "\" has the length ", length, ", not 1", remedy);
        }
        const double pace = std::hypot(std::hypot(v[0], v[1]), v[2], v[3]);
        if (!(std::abs(overlap(q, v)) <= typed * pace + (std::numeric_limits<double>::min)())) {
            fail("in ", name, ", the rates of the joint \"", attitude.name,
                 "\" change the length of its quaternion at ", overlap(q, v), " per second",
                 remedy);
        }
    }
}

/// The angular velocity in the body's axes, 2 Im(q⁻¹ q'), for a unit quaternion.
inline SpaceVector spin_of(const Quaternion<double>& q, const Quaternion<double>& rates) {
    const SpaceVector u = SpaceVector::at(&q[1]);
    const SpaceVector change = SpaceVector::at(&rates[1]);
    return (change * q[0] - u * rates[0] - u.cross(change)) * 2;
}

} // namespace routh::detail
