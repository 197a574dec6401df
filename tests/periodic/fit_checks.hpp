#pragma once

#include "support/mechanisms.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

namespace test::fitting {

using Names = std::vector<std::string>;
using routh::Measurements;

/// The largest relative error.
inline double miss(const Vector& found, std::initializer_list<double> expected) {
    double worst = found.size() == std::ssize(expected) ? 0 : infinity;
    for (Eigen::Index i = 0; const double value : expected) {
        worst = std::max(worst, gap(column({found[i++] / value}), column({1})));
    }
    return worst;
}

inline Vector table(int count, const std::function<double(int)>& entry) {
    Vector all(count);
    for (int i = 0; i < count; ++i) {
        all[i] = entry(i);
    }
    return all;
}

inline Vector every(double step, int count) {
    return table(count, [&](int i) { return step * (i + 1); });
}

/// It looks random, and is the same everywhere.
inline double noise(int index) {
    return std::sin((index + 1.0) * (index + 1.0));
}

inline Nonlinear sprung_mass(double m, double c, double k) {
    routh::Mechanism<> parts{"x"};
    const Expr x = parts.coordinate("x");
    parts.add_inertia(parameter("m", m), x).add_damper(parameter("c", c), x);
    return parts.add_spring(parameter("k", k), x).build();
}

/// The position and the rate of 2 x'' + c x' + 50 x = 0.
inline Eigen::Vector2d decay(double t, double c = 0.8, double x = 1, double v = 0) {
    const double s = -c / 4;
    const double w = std::sqrt(25 - s * s);
    const double b = (v - s * x) / w;
    const double cosine = std::exp(s * t) * std::cos(w * t);
    const double sine = std::exp(s * t) * std::sin(w * t);
    return {x * cosine + b * sine, v * cosine + (s * b - w * x) * sine};
}

inline Measurements decay_record(double noise_size, double c = 0.8) {
    return {.times = every(0.1, 50),
            .values = table(
                50, [&](int i) { return decay(0.1 * (i + 1), c)[0] + noise_size * noise(i); }),
            .coordinates = {0}};
}

inline bool warns(const routh::Fit& best, const std::string& words) {
    return std::any_of(best.warnings.begin(), best.warnings.end(), [&](const std::string& warning) {
        return warning.find(words) != std::string::npos;
    });
}

} // namespace test::fitting
