#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace routh::detail::sketch {

/// A vector in space. Eigen's would be compiled by every program that includes this.
struct Xyz {
    double x = 0;
    double y = 0;
    double z = 0;

    friend Xyz operator+(const Xyz& a, const Xyz& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Xyz operator-(const Xyz& a, const Xyz& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Xyz operator*(double s, const Xyz& a) { return {s * a.x, s * a.y, s * a.z}; }

    double dot(const Xyz& b) const { return x * b.x + y * b.y + z * b.z; }
    Xyz cross(const Xyz& b) const {
        return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
    double norm() const { return std::hypot(x, y, z); }
    bool is_finite() const { return std::abs(x) + std::abs(y) + std::abs(z) < 1e150; }

    /// Zero stays zero.
    Xyz unit() const {
        const double length = norm();
        return length > 0 ? Xyz{x / length, y / length, z / length} : *this;
    }

    /// The part that is normal to a unit vector.
    Xyz normal_to(const Xyz& axis) const { return *this - dot(axis) * axis; }
};

/// The range of some numbers.
struct Interval {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void include(double value, double reach = 0) {
        low = std::min(low, value - reach);
        high = std::max(high, value + reach);
    }

    double width() const { return std::max(high - low, 0.0); }
    double middle() const { return (low + high) / 2; }
};

} // namespace routh::detail::sketch
