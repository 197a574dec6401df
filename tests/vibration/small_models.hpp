#pragma once

// What the tests of a VibrationModel share.

#include "support/checks.hpp"

#include <routh/vibration.hpp>

#include <complex>
#include <functional>
#include <string>
#include <vector>

namespace test::ports {

using Complex = std::complex<double>;
using Model = routh::VibrationModel;
using Parts = routh::Assembly<>;
using Names = std::vector<std::string>;
using Wave = routh::Harmonic<>;
using Samples = routh::SampledSignal<>;
using Function = std::function<double(double)>;

inline Complex gain(const Model& model, const std::string& input, const std::string& output,
                    double rate) {
    return routh::frequency_response(model, input, output, column({rate}))[0];
}

inline double miss(const Complex& value, const Complex& expected) {
    return std::abs(value - expected) / std::abs(expected);
}

/// C (s − A)⁻¹B + D at s = iω, in real arithmetic.
inline Complex plant_gain(const routh::Plant& plant, Eigen::Index input, Eigen::Index output,
                          double rate) {
    const Eigen::Index n = plant.a.rows();
    const Matrix square = plant.a * plant.a + rate * rate * unit_matrix(n);
    const Vector x = Matrix(square.inverse()) * plant.b.col(input);
    const Vector row = plant.c.row(output);
    return {plant.d(output, input) - row.dot(Vector(plant.a * x)), -rate * row.dot(x)};
}

/// The largest error of an output against a function of time.
inline double run_gap(const routh::Response& run, const std::string& name,
                      const Function& expected) {
    Vector values = run.times;
    for (double& value : values) {
        value = expected(value);
    }
    return gap(run[name], values);
}

/// A mass of 2 on a mount of 50 and 3, on a floor.
inline Model isolator(double damping = 3) {
    Parts parts(Names{"x", "floor"});
    const Vector stretch = column({1, -1});
    parts.add_mass(2, parts.coordinate(0)).add_spring("mount", 50, stretch);
    parts.add_damper("mount", damping, stretch).add_spring("none", 0, stretch);
    return Model(parts).with_support("floor").with_output("travel", stretch);
}

/// A bar in one element with consistent mass: ρAL = 6 and EA/L = 8.
inline Model bar() {
    return Model(Matrix{{2, 1}, {1, 2}}, Matrix{{8, -8}, {-8, 8}}, {.names = {"root", "tip"}})
        .with_support("root");
}

/// A mass of 1 on a spring of 4, beside a spring of 6 in series with a damper of 2 (Zener's solid).
inline Model zener() {
    Parts parts(Names{"x", "joint", "floor"});
    parts.add_mass(1, column({1, 0, 0})).add_spring(4, column({1, 0, -1}));
    parts.add_spring("series", 6, column({1, -1, 0})).add_damper("dashpot", 2, column({0, 1, -1}));
    return Model(parts).with_support("floor");
}

} // namespace test::ports
