#pragma once

#include "checks.hpp"

#include <Eigen/SparseCore>

#include <cstddef>
#include <iterator>
#include <vector>

namespace test {

/// The first ω of a cantilever, and the first above zero of a free beam: the squares of the
/// roots of cos x cosh x = −1 and of cos x cosh x = 1.
inline constexpr double first_clamped = 3.5160152685001512;
inline constexpr double first_free = 22.373285448061324;

/// An Euler-Bernoulli beam with EI = 1 and a unit mass per length, in cubic elements. Each node has
/// a deflection and a slope, but for the first if that is clamped.
struct Beam {
    enum Root { clamped, free };

    Beam(const std::vector<double>& lengths, Root root) {
        const int held = root == clamped ? 2 : 0;
        std::vector<Eigen::Triplet<double>> masses;
        std::vector<Eigen::Triplet<double>> springs;
        const Matrix bending{{12, 6, -12, 6}, {6, 4, -6, 2}, {-12, -6, 12, -6}, {6, 2, -6, 4}};
        const Matrix inertia{
            {156, 22, 54, -13}, {22, 4, 13, -3}, {54, 13, 156, -22}, {-13, -3, -22, 4}};
        int first = -held;
        for (const double l : lengths) {
            for (int i = std::max(-first, 0); i < 4; ++i) {
                for (int j = std::max(-first, 0); j < 4; ++j) {
                    const double arms = (i % 2 == 0 ? 1 : l) * (j % 2 == 0 ? 1 : l);
                    springs.emplace_back(first + i, first + j, bending(i, j) * arms / (l * l * l));
                    masses.emplace_back(first + i, first + j, inertia(i, j) * arms * l / 420);
                }
            }
            first += 2;
        }
        mass.resize(first + 2, first + 2);
        stiffness = mass;
        mass.setFromTriplets(masses.begin(), masses.end());
        stiffness.setFromTriplets(springs.begin(), springs.end());
    }

    /// Of unit length, in equal elements; then the middle one gives up a `sliver`, if there is one.
    Beam(int count, Root root, double sliver = 0) : Beam(divided(count, sliver), root) {}

    Eigen::SparseMatrix<double> mass;
    Eigen::SparseMatrix<double> stiffness;

private:
    static std::vector<double> divided(int count, double sliver) {
        std::vector<double> lengths(static_cast<std::size_t>(count), 1.0 / count);
        if (sliver > 0) {
            *(lengths.insert(lengths.begin() + count / 2, sliver) + 1) -= sliver;
        }
        return lengths;
    }
};

/// The matrix as a file with so many significant digits has it.
inline Matrix with_digits(const Matrix& matrix, int digits) {
    return matrix.unaryExpr([digits](double x) {
        const double unit = std::pow(10.0, std::floor(std::log10(std::abs(x))) + 1 - digits);
        return x == 0 ? 0 : std::round(x / unit) * unit;
    });
}

} // namespace test
