#pragma once

#include "random_systems.hpp"

#include <routh/sparse.hpp>

#include <algorithm>
#include <vector>

namespace test {

using Sparse = Eigen::SparseMatrix<double>;
using Large = routh::SparseLagrangian;

inline Sparse sparse_diagonal(const Vector& entries) {
    return Sparse(entries.asDiagonal());
}

/// Copies of a free square lattice of unit masses and springs.
inline Large lattices(int width, int height, int copies = 1) {
    const int size = width * height * copies;
    std::vector<Eigen::Triplet<double>> entries;
    const auto join = [&entries](int a, int b) {
        entries.insert(entries.end(), {{a, a, 1}, {b, b, 1}, {a, b, -1}, {b, a, -1}});
    };
    for (int i = 0; i < size; ++i) {
        if (i % width > 0) {
            join(i, i - 1);
        }
        if (i / width % height > 0) {
            join(i, i - width);
        }
    }
    Sparse stiffness(size, size);
    stiffness.setFromTriplets(entries.begin(), entries.end());
    return {sparse_diagonal(Vector::Ones(size)), stiffness};
}

/// The skew matrix that couples each coordinate to its twin in the second of two copies.
inline Sparse twin_coupling(const Sparse& block) {
    const auto half = static_cast<int>(block.rows());
    std::vector<Eigen::Triplet<double>> entries;
    for (int j = 0; j < half; ++j) {
        for (Sparse::InnerIterator entry(block, j); entry; ++entry) {
            entries.emplace_back(entry.index(), half + j, entry.value());
            entries.emplace_back(half + j, entry.index(), -entry.value());
        }
    }
    Sparse coupling(2 * block.rows(), 2 * block.rows());
    coupling.setFromTriplets(entries.begin(), entries.end());
    return coupling;
}

/// Their lowest ω², in closed form.
inline Vector lattice_squares(int width, int height, int copies, int count) {
    const int size = width * height * copies;
    std::vector<double> all;
    all.reserve(static_cast<std::size_t>(size));
    for (int i = 0; i < size; ++i) {
        all.push_back(4 * (std::pow(std::sin(i % width * pi / 2 / width), 2) +
                           std::pow(std::sin((i / width % height) * pi / 2 / height), 2)));
    }
    std::sort(all.begin(), all.end());
    return Eigen::Map<Vector>(all.data(), count);
}

inline Vector lowest_squares(const Large& system, int count) {
    return routh::normal_modes(system, count).squared_angular_frequencies();
}

inline System dense_form(const Large& system) {
    return System(Matrix(system.mass()), Matrix(system.stiffness()), system.force())
        .with_damping(Matrix(system.damping()))
        .with_gyroscopic(Matrix(system.gyroscopic()))
        .with_circulatory(Matrix(system.circulatory()));
}

} // namespace test
