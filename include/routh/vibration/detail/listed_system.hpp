#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/assembly.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/linear/detail/reduction/constraint_split.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <string>
#include <vector>

// A dense or sparse system as plain lists of its nonzeros, so that one engine serves both.

namespace routh::detail {

/// A dense or sparse linear system of `double`.
template <class System>
concept DoubleLinear = std::same_as<typename System::Scalar, double> &&
    (DenseLinear<System> || LinearSystem<System>);

/// A `SparseLagrangian`, which this folder cannot name.
template <class System>
concept SparseLinear = DoubleLinear<System> && !DenseLinear<System>;

/// An entry of a matrix, with the accessors that Eigen's `setFromTriplets` calls.
struct Nonzero {
    Index row() const { return i; }
    Index col() const { return j; }
    double value() const { return number; }

    Index i;
    Index j;
    double number;
};

/// A matrix by its nonzeros in both triangles, each once.
using Nonzeros = std::vector<Nonzero>;

/// M q'' + (C + G) q' + (K + N) q = f + Σ forcings(t). M may be singular.
struct ListedSystem {
    Nonzeros mass;
    Nonzeros damping;
    Nonzeros gyroscopic;
    Nonzeros stiffness;
    Nonzeros circulatory;
    Eigen::VectorXd force;
    std::vector<Forcing<double>> forcings;
    std::vector<double> breakpoints;
    std::vector<std::string> names;
    Rigidity<double> rigidity;
    /// Whether a further force enters as it is; see `InputMap`.
    bool takes_forces = true;
};

template <class Matrix>
Nonzeros nonzeros_of(const Matrix& matrix) {
    Nonzeros all;
    for (Index j = 0; j < matrix.cols(); ++j) {
        if constexpr (requires { matrix.outerIndexPtr(); }) {
            for (typename Matrix::InnerIterator entry(matrix, j); entry; ++entry) {
                all.push_back({entry.row(), entry.col(), entry.value()});
            }
        } else {
            for (Index i = 0; i < matrix.rows(); ++i) {
                if (matrix(i, j) != 0) {
                    all.push_back({i, j, matrix(i, j)});
                }
            }
        }
    }
    return all;
}

template <int N>
ListedSystem listed_system(const Coefficients<double, N>& terms) {
    return {nonzeros_of(terms.mass),
            nonzeros_of(terms.damping),
            nonzeros_of(terms.gyroscopic),
            nonzeros_of(terms.stiffness),
            nonzeros_of(terms.circulatory),
            copy_as<Eigen::VectorXd>(terms.force),
            terms.forcings,
            terms.breakpoints,
            terms.names,
            terms.rigidity,
            terms.inputs.is_identity()};
}

template <int N>
ListedSystem listed_system(const LinearLagrangian<double, N>& system) {
    return listed_system(terms_of(system));
}

template <int N>
ListedSystem listed_system(const Assembly<double, N>& parts) {
    return listed_system(AssemblyAccess::terms(parts));
}

template <SparseLinear System>
ListedSystem listed_system(const System& system) {
    return {nonzeros_of(system.mass()),
            nonzeros_of(system.damping()),
            nonzeros_of(system.gyroscopic()),
            nonzeros_of(system.stiffness()),
            nonzeros_of(system.circulatory()),
            system.force(),
            Structure<System>::forcings(system),
            system.breakpoints(),
            system.names(),
            {}};
}

/// Throws, with the coordinate's name, unless the mass is positive definite.
ROUTH_ENGINE
LinearLagrangian<double> dense_system(const ListedSystem& listed);

template <SparseLinear System>
System sparse_system(const ListedSystem& listed) {
    const auto matrix = [size = listed.force.size()](const Nonzeros& entries) {
        typename System::Matrix result(size, size);
        result.setFromTriplets(entries.begin(), entries.end());
        return result;
    };
    System system = System(matrix(listed.mass), matrix(listed.stiffness), listed.force)
                        .with_damping(matrix(listed.damping))
                        .with_gyroscopic(matrix(listed.gyroscopic))
                        .with_circulatory(matrix(listed.circulatory))
                        .with_names(listed.names);
    for (const Forcing<double>& forcing : listed.forcings) {
        const auto count = static_cast<std::size_t>(forcing.patterns.cols());
        for (std::size_t k = 0; k < count; ++k) {
            system = system.with_forcing(
                columns_as<Eigen::VectorXd>(forcing.patterns, static_cast<Index>(k), 1),
                [write = forcing.signals, count, k](double time) {
                    std::vector<double> values(count);
                    write(time, values.data());
                    return values[k];
                },
                system.depends_on_time() ? std::vector<double>{} : listed.breakpoints);
        }
    }
    return system;
}

/// The matrix whose entries are the sums of some terms, column by column. Terms that cancel to
/// rounding leave no entry.
ROUTH_ENGINE
Nonzeros summed_nonzeros(Nonzeros terms);

/// sum += factor · matrix · x.
ROUTH_ENGINE
void add_listed_product(double factor, const Nonzeros& matrix, const double* x, double* sum);

/// sum += Σ forcings(time).
ROUTH_ENGINE
void add_listed_forcings(const ListedSystem& listed, double time, double* sum);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/listed_system.ipp>
#endif
