#pragma once

#include <routh/numerics/compensated.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/sparse/detail/principal_axes.hpp>
#include <routh/sparse/detail/refined_solve.hpp>
#include <routh/sparse/detail/shifted_stiffness.hpp>
#include <routh/sparse/detail/sparse_modes.hpp>
#include <routh/sparse/response.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <vector>

namespace routh {
namespace detail {

ROUTH_ENGINE
Eigen::VectorXcd HarmonicSolver<SparseLagrangian>::solve(double rate,
                                                         const Eigen::VectorXd& force) const {
    const auto x = !system_.depends_on_velocity() || rate == 0
                       ? RefinedSolve<double>(system_, rate).solution(force)
                       : RefinedSolve<Complex>(system_, rate).solution(force);
    if (!x) {
        refuse_resonance(rate);
    }
    return *x;
}

ROUTH_ENGINE
SparseLagrangian Structure<SparseLagrangian>::part(const SparseLagrangian& system,
                                                   const std::vector<Index>& kept) {
    if (std::ssize(kept) == system.size()) {
        return SparseAccess::symmetric_part(system);
    }
    Sparse choice(system.size(), std::ssize(kept));
    choice.reserve(Eigen::VectorXi::Ones(choice.cols()));
    for (Index k = 0; k < choice.cols(); ++k) {
        choice.insert(kept[static_cast<std::size_t>(k)], k) = 1;
    }
    const SparseMatrices& whole = SparseAccess::matrices(system);
    const SparseLagrangian held =
        SparseAccess::with_factoriser({choice.transpose() * system.mass() * choice,
                                       choice.transpose() * system.stiffness() * choice},
                                      whole.factoriser)
            .with_names(selected_names(system.names(), kept));
    return whole.rigid_count == 0 ? SparseAccess::with_rigid_count(held, 0) : held;
}

ROUTH_ENGINE
const SparseMatrices::RigidModes&
Structure<SparseLagrangian>::rigid_modes(const SparseLagrangian& system) {
    return SparseAccess::matrices(system).rigid_modes.get(
        [&system]() -> SparseMatrices::RigidModes {
            const Index massive = (system.mass().diagonal().array() > 0).count();
            Index doubt = 0;
            try {
                for (Index count = 1; massive > 0; count = std::min(8 * count, massive)) {
                    const SparseModes modes(system, count);
                    if (count == massive || modes.squares.size() < count ||
                        modes.squares[count - 1] > 0) {
                        Eigen::MatrixXd rigid =
                            modes.shapes.middleCols((modes.squares.array() < 0).count(),
                                                    (modes.squares.array() == 0).count());
                        doubt = modes.doubtful_count;
                        if (doubt > 0 && rigid.cols() > 0) {
                            // The factorisation's rounding has bent them.
                            rigid -= deflections(
                                system, compensated_product(system.stiffness(), rigid), rigid);
                        }
                        return {std::move(rigid), doubt};
                    }
                }
            } catch (const Error&) {
                // A massless part that only dampers hold has a response but no modes.
                return {Eigen::MatrixXd(system.size(), 0), doubt};
            }
            return {Eigen::MatrixXd(system.size(), 0), doubt};
        });
}

ROUTH_ENGINE
Eigen::MatrixXd Structure<SparseLagrangian>::free_shapes(const SparseLagrangian& system) {
    const Eigen::MatrixXd& rigid = rigid_shapes(system);
    if (rigid.cols() == 0 || system.circulatory().nonZeros() == 0) {
        return rigid;
    }
    // Each force is measured against the stiffness at its coordinate, and against its own terms.
    const Eigen::VectorXd springs =
        system.stiffness().diagonal().cwiseAbs() +
        ShiftedStiffness::typical_square(system) * system.mass().diagonal();
    const Eigen::VectorXd weights = springs.cwiseSqrt().cwiseInverse();
    const Eigen::MatrixXd forces =
        weights.asDiagonal() * Eigen::MatrixXd(system.circulatory() * rigid);
    const Eigen::MatrixXd shapes = rigid * principal_axes(product(transposed(forces), forces));
    std::vector<Index> kept;
    for (Index j = 0; j < shapes.cols(); ++j) {
        const Eigen::VectorXd shape = shapes.col(j);
        // A computed rigid mode holds a little of every other, so no term counts as zero.
        const Eigen::VectorXd sizes = weights * shape.cwiseQuotient(weights).cwiseAbs().maxCoeff();
        const Eigen::VectorXd terms = system.circulatory().cwiseAbs() * sizes;
        const Eigen::VectorXd force = system.circulatory() * shape;
        if (force.cwiseProduct(weights).norm() <=
            tolerance::rank * terms.cwiseProduct(weights).norm()) {
            kept.push_back(j);
        }
    }
    return selected_columns(shapes, kept);
}

ROUTH_ENGINE
Eigen::MatrixXd Structure<SparseLagrangian>::deflections(const SparseLagrangian& system,
                                                         Eigen::MatrixXd loads,
                                                         const Eigen::MatrixXd& modes) {
    // It takes about one round for each mode below −σ, of which even a fine beam has only dozens.
    constexpr int most_rounds = 1000;
    constexpr const char* unstable =
        "the stiffness has a negative direction, so there is no static shape; use project, or look "
        "for a very stiff element whose rounding has made that direction";
    const ShiftedStiffness shifted(system);
    if (shifted.shift < -1e-6 * shifted.typical && !is_declared(system)) {
        fail(unstable);
    }
    const Eigen::MatrixXd momenta = system.mass() * modes;
    for (Index j = 0; j < loads.cols(); ++j) {
        Eigen::VectorXd residual = loads.col(j);
        Eigen::VectorXd direction = Eigen::VectorXd::Zero(system.size());
        loads.col(j).setZero();
        double first = 0;
        double previous = 1;
        for (int round = 0;; ++round) {
            residual -= momenta * Eigen::VectorXd(modes.transpose() * residual);
            Eigen::VectorXd step = shifted.factor.solve(residual);
            step -= modes * Eigen::VectorXd(momenta.transpose() * step);
            const double error = step.dot(residual);
            first = round == 0 ? error : first;
            if (error <= tolerance::solved * tolerance::solved * first) {
                break;
            }
            if (round == most_rounds) {
                fail("a static shape does not converge in ", most_rounds,
                     " rounds, since the stiffness spans too many digits; keep more modes, or "
                     "soften the stiffest parts");
            }
            direction = step + error / previous * direction;
            const Eigen::VectorXd pull = compensated_product(system.stiffness(), direction);
            const double energy = pull.dot(direction);
            if (!(energy > 0)) {
                fail(unstable);
            }
            loads.col(j) += error / energy * direction;
            residual -= error / energy * pull;
            previous = error;
        }
    }
    return loads;
}

} // namespace detail

ROUTH_DECL Eigen::VectorXd equilibrium(const SparseLagrangian& system) {
    const auto q = detail::RefinedSolve<double>(system, 0).solution(system.force());
    if (!q) {
        detail::fail("there is no equilibrium: the force pushes along a rigid mode; add a support, "
                     "balance the force, or if rounding has hidden a support, declare the rigid "
                     "modes by with_rigid_modes");
    }
    return q->real();
}

} // namespace routh
