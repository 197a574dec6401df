#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/frequency_response.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/sparse/normal_modes.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <complex>
#include <vector>

// What makes a `SparseLagrangian` a `LinearSystem`: its harmonic and static solves.

namespace routh::detail {

template <>
class HarmonicSolver<SparseLagrangian> {
public:
    using Complex = std::complex<double>;

    explicit HarmonicSolver(const SparseLagrangian& system) : system_(system) {}

    ROUTH_ENGINE
    Eigen::VectorXcd solve(double rate, const Eigen::VectorXd& force) const;

private:
    SparseLagrangian system_;
};

template <>
struct Structure<SparseLagrangian> {
    using Matrix = Sparse;

    static const std::vector<Forcing<double>>& forcings(const SparseLagrangian& system) {
        return SparseAccess::forcings(system);
    }

    /// The system whose modes are those of M and K, with all but some coordinates held.
    ROUTH_ENGINE
    static SparseLagrangian part(const SparseLagrangian& system, const std::vector<Index>& kept);

    static bool is_declared(const SparseLagrangian& system) {
        return SparseAccess::matrices(system).rigid_count.has_value();
    }

    /// They are found once for a system and its copies.
    ROUTH_ENGINE
    static const SparseMatrices::RigidModes& rigid_modes(const SparseLagrangian& system);

    /// All the rigid modes, orthonormal in M.
    static const Eigen::MatrixXd& rigid_shapes(const SparseLagrangian& system) {
        return rigid_modes(system).shapes;
    }

    /// The combinations of those on which no circulatory force acts either.
    ROUTH_ENGINE
    static Eigen::MatrixXd free_shapes(const SparseLagrangian& system);

    static Index doubtful_count(const SparseLagrangian& system) {
        return rigid_modes(system).doubtful_count;
    }

    /// X with K X = loads and WᵀM X = 0, for some modes W that include the rigid ones, and along
    /// which the loads do no work. It uses conjugate gradients, preconditioned by K − σ M.
    ROUTH_ENGINE
    static Eigen::MatrixXd deflections(const SparseLagrangian& system, Eigen::MatrixXd loads,
                                       const Eigen::MatrixXd& modes);
};

} // namespace routh::detail
