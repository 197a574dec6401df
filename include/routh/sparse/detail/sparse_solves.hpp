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

    ROUTH_ENGINE
    static SparseLagrangian part(const SparseLagrangian& system, const std::vector<Index>& kept);

    /// Solves K x = load for each column, by iterating (K − σ M) x ← load − σ M x. Each pass
    /// reduces the error by about |σ|/ω², for the lowest flexible mode that the load excites.
    ROUTH_ENGINE
    static Eigen::MatrixXd deflections(const SparseLagrangian& system, Eigen::MatrixXd loads);
};

} // namespace routh::detail
