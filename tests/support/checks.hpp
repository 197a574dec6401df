#pragma once

#include "oracle.hpp"

#include <routh/routh.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <numbers>
#include <string>

namespace test {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using System = routh::LinearLagrangian<double>;
using State = routh::State<double>;
using Path = routh::Trajectory<double>;
using Grid = routh::TimeGrid<double>;

/// Without optimisation, as under the sanitizers, the few long tests would take minutes.
#ifdef NDEBUG
inline constexpr bool is_slow_build = false;
#else
inline constexpr bool is_slow_build = true;
#endif

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double pi = std::numbers::pi;

inline Vector column(std::initializer_list<double> values) {
    return Eigen::Map<const Vector>(values.begin(), std::ssize(values));
}

inline Matrix diagonal(std::initializer_list<double> values) {
    return column(values).asDiagonal();
}

inline Matrix unit_matrix(Eigen::Index size) {
    return Matrix::Identity(size, size);
}

inline State at_rest(Eigen::Index size) {
    return {Vector::Zero(size), Vector::Zero(size)};
}

/// The state of a system with one coordinate.
inline State single(double q, double v) {
    return {column({q}), column({v})};
}

/// q'' + damping q' + stiffness q = force.
inline System oscillator(double stiffness, double damping = 0, double force = 0) {
    return System(diagonal({1}), diagonal({stiffness}), column({force}))
        .with_damping(diagonal({damping}));
}

/// The largest difference of two entries; infinite if the shapes differ or there is a NaN.
inline double gap(const Matrix& a, const Matrix& b) {
    if (a.rows() != b.rows() || a.cols() != b.cols() || (a - b).hasNaN()) {
        return infinity;
    }
    return a.size() == 0 ? 0 : (a - b).cwiseAbs().maxCoeff();
}

inline double gap(double a, double b) {
    return std::abs(a - b);
}

template <int N, int M>
double gap(const routh::State<double, N>& a, const routh::State<double, M>& b) {
    return std::max(gap(a.q, b.q), gap(a.v, b.v));
}

template <int N, int M>
double gap(const routh::Trajectory<double, N>& a, const routh::Trajectory<double, M>& b) {
    return std::max(gap(a.positions(), b.positions()), gap(a.velocities(), b.velocities()));
}

/// The largest error of a path's first coordinate against a function of time.
template <class Function>
double gap_from(const Path& path, const Function& expected) {
    Vector values(path.positions().rows());
    for (std::size_t i = 0; i < path.size(); ++i) {
        values[static_cast<Eigen::Index>(i)] = expected(path.time(i));
    }
    return gap(path.positions().col(0), values);
}

/// The exact state by the independent route of oracle.hpp, for a system without forcing.
inline State expected_state(const System& system, const State& start, double time) {
    return routh::to_state(oracle_motion(system.mass(), system.damping() + system.gyroscopic(),
                                         system.stiffness() + system.circulatory(), system.force(),
                                         routh::to_phase_vector(start), time));
}

} // namespace test

/// The statement throws routh::Error, and the message contains `words`.
#define CHECK_REFUSED(words, ...)                                                                  \
    CHECK_THROWS_WITH_AS(static_cast<void>(__VA_ARGS__), doctest::Contains(words), routh::Error)
