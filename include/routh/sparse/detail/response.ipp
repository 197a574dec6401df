#pragma once

#include <routh/sparse/detail/shifted_stiffness.hpp>
#include <routh/sparse/detail/sparse_ldlt.hpp>
#include <routh/sparse/response.hpp>

#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <vector>

namespace routh {
namespace detail {

/// Solves A x = b for a symmetric A by LDLᵀ with static pivoting (tiny pivots are replaced) and
/// iterative refinement. `terms` has the sizes of the terms on A's diagonal, and the result is
/// empty if A is singular to their rounding. If `is_static` it is also empty if xᵀA x is only
/// rounding, since x is then the rigid drift of an unbalanced load.
template <class Scalar>
std::optional<Eigen::VectorX<Scalar>>
solve_refined(const SparseLagrangian& system, const Eigen::SparseMatrix<Scalar>& matrix,
              const Eigen::VectorXd& terms, const Eigen::VectorX<Scalar>& b, bool is_static) {
    const Eigen::VectorXd roots = (terms.array() > 0).select(terms, 1).cwiseSqrt();
    const double load = b.cwiseQuotient(roots).norm();
    for (const double floor : {1e-15, 1e-8}) {
        const SparseLdlt<Scalar> factors(SparseAccess::matrices(system).tree(), matrix,
                                         floor * roots.cwiseAbs2());
        Eigen::VectorX<Scalar> x = factors.solve(b);
        for (int round = 0; round < 10; ++round) {
            const Eigen::VectorX<Scalar> residual = b - matrix * x;
            const double noise = rounding<double>() * x.cwiseProduct(roots).norm();
            const bool drifts = is_static && noise > 1e-9 * load &&
                                std::abs(x.dot(b)) <= noise * x.cwiseProduct(roots).norm();
            if (!drifts && noise <= load &&
                residual.cwiseQuotient(roots).norm() <= noise + rounding<double>() * load) {
                return x;
            }
            x += factors.solve(residual);
        }
    }
    return std::nullopt;
}

ROUTH_ENGINE
Eigen::VectorXcd HarmonicSolver<SparseLagrangian>::solve(double rate,
                                                         const Eigen::VectorXd& force) const {
    const Sparse real = system_.stiffness() - rate * rate * system_.mass();
    const Eigen::VectorXd terms = system_.stiffness().diagonal().cwiseAbs() +
                                  rate * rate * system_.mass().diagonal() +
                                  std::abs(rate) * system_.damping().diagonal().cwiseAbs();
    if (!system_.depends_on_velocity() || rate == 0) {
        if (const auto x = solve_refined<double>(system_, real, terms, force, rate == 0)) {
            return *x;
        }
    } else if (const auto x = solve_refined<Complex>(
                   system_,
                   real.cast<Complex>() + Complex(0, rate) * system_.damping().cast<Complex>(),
                   terms, force, false)) {
        return *x;
    }
    refuse_resonance(rate);
}

ROUTH_ENGINE
SparseLagrangian Structure<SparseLagrangian>::part(const SparseLagrangian& system,
                                                   const std::vector<Index>& kept) {
    if (std::ssize(kept) == system.size()) {
        return system;
    }
    Sparse choice(system.size(), std::ssize(kept));
    choice.reserve(Eigen::VectorXi::Ones(choice.cols()));
    for (Index k = 0; k < choice.cols(); ++k) {
        choice.insert(kept[static_cast<std::size_t>(k)], k) = 1;
    }
    return SparseAccess::with_factoriser({choice.transpose() * system.mass() * choice,
                                          choice.transpose() * system.stiffness() * choice},
                                         SparseAccess::matrices(system).factoriser);
}

ROUTH_ENGINE
Eigen::MatrixXd Structure<SparseLagrangian>::deflections(const SparseLagrangian& system,
                                                         Eigen::MatrixXd loads) {
    const ShiftedStiffness shifted(system);
    if (shifted.shift < -1e-6 * shifted.typical) {
        fail("the stiffness has a negative direction, so there is no static shape; use project");
    }
    for (Index j = 0; j < loads.cols(); ++j) {
        const Eigen::VectorXd load = loads.col(j);
        Eigen::VectorXd x = shifted.factor.solve(load);
        for (int round = 0; round < 1000; ++round) {
            const Eigen::VectorXd step =
                shifted.factor.solve(-shifted.shift * (system.mass() * x) + load) - x;
            x += step;
            if (std::abs(step.dot(load)) <= 1e-13 * std::abs(x.dot(load))) {
                break;
            }
        }
        loads.col(j) = x;
    }
    return loads;
}

} // namespace detail

ROUTH_DECL Eigen::VectorXd equilibrium(const SparseLagrangian& system) {
    const auto q = detail::solve_refined<double>(
        system, system.stiffness(), system.stiffness().diagonal().cwiseAbs(), system.force(), true);
    if (!q) {
        detail::fail("there is no equilibrium: the force pushes along a rigid mode; add a support, "
                     "or balance the force");
    }
    return *q;
}

} // namespace routh
