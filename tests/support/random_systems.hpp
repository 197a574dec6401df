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

    Matrix definite(Eigen::Index size) {
        const Matrix root = matrix(size, size);
        return root * root.transpose() + unit_matrix(size) / 2;
    }

    Matrix skew(Eigen::Index size) {
        const Matrix any = matrix(size, size);
        return any - any.transpose();
    }

    State state(Eigen::Index size) { return {matrix(size, 1), matrix(size, 1)}; }

    /// A conservative system with `free` symmetries, which lie along no coordinate.
    System system(Eigen::Index size, Eigen::Index free) {
        Matrix springs = matrix(size - free, size);
        springs.leftCols(size - free) += 2 * unit_matrix(size - free);
        const Matrix mass = definite(size);
        const Matrix load = matrix(size - free, 1);
        return {mass, Matrix(springs.transpose() * springs), Matrix(springs.transpose() * load)};
    }

    /// A unit for each coordinate, from 1e-8 to 1e8.
    Vector units(Eigen::Index size) { return (matrix(size, 1) * 8 * std::log(10.0)).array().exp(); }

private:
    std::mt19937_64 engine_;
};

/// The same mechanism in the coordinates q/units and the time t/second.
inline System in_units(const System& system, const Vector& units, double second) {
    const auto convert = [&units](const Matrix& matrix, double factor) -> Matrix {
        return matrix.cwiseProduct(units * units.transpose()) * factor;
    };
    return System(convert(system.mass(), 1), convert(system.stiffness(), second * second),
                  Vector(system.force().cwiseProduct(units) * second * second))
        .with_damping(convert(system.damping(), second))
        .with_gyroscopic(convert(system.gyroscopic(), second))
        .with_circulatory(convert(system.circulatory(), second * second));
}

/// Masses in a row, joined by springs and free at both ends.
inline System free_chain(const Vector& masses, const Vector& springs) {
    Matrix stiffness = Matrix::Zero(masses.size(), masses.size());
    for (Eigen::Index i = 0; i < springs.size(); ++i) {
        stiffness.block(i, i, 2, 2) += springs[i] * Matrix{{1, -1}, {-1, 1}};
    }
    return {Matrix(masses.asDiagonal()), stiffness};
}

} // namespace test
