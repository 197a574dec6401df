#pragma once

#include "checks.hpp"

#include <cmath>
#include <cstdint>
#include <random>

namespace test {

/// Seeded, and the same with every standard library.
class Random {
public:
    explicit Random(int seed) : engine_(static_cast<std::uint64_t>(seed)) {}

    /// In (−1, 1).
    double number() { return std::ldexp(static_cast<double>(engine_() >> 11U), -52) - 1; }

    Matrix matrix(Eigen::Index rows, Eigen::Index columns) {
        Matrix result(rows, columns);
        for (Eigen::Index i = 0; i < result.size(); ++i) {
            result.data()[i] = number();
        }
        return result;
    }

    Matrix definite(Eigen::Index size);

    Matrix skew(Eigen::Index size);

    State state(Eigen::Index size) { return {matrix(size, 1), matrix(size, 1)}; }

    /// A conservative system with `free` symmetries, which lie along no coordinate.
    System system(Eigen::Index size, Eigen::Index free);

    /// A unit for each coordinate, from 1e-8 to 1e8.
    Vector units(Eigen::Index size);

private:
    std::mt19937_64 engine_;
};

/// The same mechanism in the coordinates q/units and the time t/second.
System in_units(const System& system, const Vector& units, double second);

/// Masses in a row, joined by springs and free at both ends.
System free_chain(const Vector& masses, const Vector& springs);

} // namespace test
