#pragma once

#include <array>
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
    friend SpaceVector operator*(double factor, const SpaceVector& a) { return a * factor; }

    double dot(const SpaceVector& b) const { return x * b.x + y * b.y + z * b.z; }
    SpaceVector cross(const SpaceVector& b) const {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
    double norm() const { return std::hypot(x, y, z); }
    /// Whether it is small enough for its square to be finite too.
    bool is_finite() const { return std::abs(x) + std::abs(y) + std::abs(z) < 1e150; }

    /// Zero has no direction, and gives NaN.
    SpaceVector unit() const {
        const double length = norm();
        return {x / length, y / length, z / length};
    }
    SpaceVector unit_or_zero() const { return norm() > 0 ? unit() : *this; }

    /// The part that is normal to a unit vector.
    SpaceVector normal_to(const SpaceVector& direction) const {
        return *this - direction * dot(direction);
    }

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

    /// q v q⁻¹, for a unit quaternion (w, x, y, z).
    SpaceVector turned(const std::array<double, 4>& q) const {
        const SpaceVector u = at(&q[1]);
        return *this + u.cross(u.cross(*this) + *this * q[0]) * 2;
    }
};

} // namespace routh::detail
