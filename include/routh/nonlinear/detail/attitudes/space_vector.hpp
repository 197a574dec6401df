#pragma once

#include <routh/nonlinear/detail/attitudes/quaternions.hpp>

#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// Three numbers. Each expression of Eigen's vectors would cost every program time to compile.
struct SpaceVector {
    double x = 0;
    double y = 0;
    double z = 0;

    static SpaceVector at(const double* first) { return {first[0], first[1], first[2]}; }
    static SpaceVector axis(std::size_t i) {
        return {i == 0 ? 1.0 : 0, i == 1 ? 1.0 : 0, i == 2 ? 1.0 : 0};
    }

    bool operator==(const SpaceVector&) const = default;
    SpaceVector operator+(const SpaceVector& b) const { return {x + b.x, y + b.y, z + b.z}; }
    SpaceVector operator-(const SpaceVector& b) const { return {x - b.x, y - b.y, z - b.z}; }
    SpaceVector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }

    double dot(const SpaceVector& b) const { return x * b.x + y * b.y + z * b.z; }
    SpaceVector cross(const SpaceVector& b) const {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
    double norm() const { return std::hypot(x, y, z); }
    SpaceVector unit() const { return {x / norm(), y / norm(), z / norm()}; }

    /// Its part along some orthonormal vectors.
    SpaceVector within(const std::vector<SpaceVector>& basis) const {
        SpaceVector part;
        for (const SpaceVector& one : basis) {
            part = part + one * dot(one);
        }
        return part;
    }

    /// With each entry that is no larger than a bound made zero.
    SpaceVector above(double bound) const {
        const auto kept = [bound](double entry) { return std::abs(entry) <= bound ? 0 : entry; };
        return {kept(x), kept(y), kept(z)};
    }

    /// q v q⁻¹, for a unit quaternion.
    SpaceVector turned(const Quaternion<double>& q) const {
        const SpaceVector u = at(&q[1]);
        return *this + u.cross(u.cross(*this) + *this * q[0]) * 2;
    }
};

/// The angular velocity in the body's axes, 2 Im(q⁻¹ q'), for a unit quaternion.
inline SpaceVector spin_of(const Quaternion<double>& q, const Quaternion<double>& rates) {
    const SpaceVector u = SpaceVector::at(&q[1]);
    const SpaceVector change = SpaceVector::at(&rates[1]);
    return (change * q[0] - u * rates[0] - u.cross(change)) * 2;
}

} // namespace routh::detail
