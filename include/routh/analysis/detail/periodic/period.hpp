#pragma once

#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/compiled_methods.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// max √|A_ij A_ji|, a measure of a matrix that does not depend on the units of the variables.
template <Real Scalar>
Scalar balanced_size(const Dense<Scalar>& matrix) {
    return matrix.size() == 0 ? 0
                              : sqrt(matrix.cwiseProduct(matrix.transpose()).cwiseAbs().maxCoeff());
}

/// One period of a motion, integrated together with its variational equations.
template <Real Scalar>
class Period {
public:
    Period(const Dynamics& dynamics, const State<Scalar>& start, Scalar period, Scalar time)
        : variations(dynamics, start, time), outcome(variations.follow(period, 1)),
          miss(outcome.end - to_phase_vector(start)), dynamics_(&dynamics), period_(period) {}

    /// The monodromy matrix: the rows of the final disturbances that belong to the free variables.
    Dense<Scalar> monodromy(const Dense<Scalar>& disturbances) const {
        return disturbances(variations.free, Eigen::seqN(0, disturbances.cols()));
    }

    /// The size of the motion as a length: max |q| + T max |v|.
    Scalar extent() const {
        const Index n = dynamics_->size();
        return outcome.path.positions().leftCols(n).cwiseAbs().maxCoeff() +
               outcome.path.velocities().leftCols(n).cwiseAbs().maxCoeff() * period_;
    }

    /// Throws unless the next period would be as this one. Positions may have moved on, by a turn
    /// or along a symmetry, if the equations are the same there.
    void require_periodic() const {
        const Index n = dynamics_->size();
        const Scalar tolerance = 1e-6 + 1e-12 * balanced_size(monodromy(outcome.disturbances));
        for (Index i = 0; i < n; ++i) {
            if (abs(miss[n + i]) * period_ > tolerance * extent()) {
                refuse(text("the rate of ", name_of(dynamics_->names, i), " has changed by ",
                            miss[n + i]));
            }
        }
        std::vector<Dense<Scalar>> changes;
        Dense<Scalar> sizes = zeros<Scalar>(n, 2 * n + 1);
        // The times are offset a little, since a sample could fall on a jump of the forces.
        for (std::size_t k = 0; k + 1 < outcome.path.size(); ++k) {
            const State<Scalar> state = outcome.path.state(k);
            const Column<Scalar> moved = state.q.head(n) + miss.head(n);
            const Scalar time =
                outcome.path.time(k) + (dynamics_->is_constrained() ? 0 : period_ / 101);
            const Dense<Scalar> now =
                in_periods(variations.slopes(state.q.data(), state.v.data(), time));
            changes.push_back(
                in_periods(variations.slopes(moved.data(), state.v.data(), time + period_)) - now);
            sizes = sizes.cwiseMax(now.cwiseAbs());
        }
        for (const Dense<Scalar>& change : changes) {
            for (Index i = 0; i < n; ++i) {
                if (change.row(i).norm() > tolerance * (extent() + sizes.row(i).norm()) ||
                    change.row(i).tail(2 * n).norm() >
                        100 * tolerance * (unit() + sizes.row(i).norm())) {
                    refuse(text("the equation of ", name_of(dynamics_->names, i),
                                " is not what it was, and that coordinate has moved by ", miss[i]));
                }
            }
        }
    }

    /// Throws if a force jumps with the state along the motion, where the variational equations
    /// would need a saltation matrix. It compares them with central differences of the flow.
    void require_smooth() const {
        const Model& model = *dynamics_->model;
        const Graph& g = model.recording.graph;
        const std::vector<Id> nodes = g.needed_by(concatenated(model.forces, model.mass));
        if (std::none_of(nodes.begin(), nodes.end(), [&g](Id id) {
                return is_stepwise(g[id].op) &&
                       (g[id].inputs & (input_bit(Op::position) | input_bit(Op::velocity))) != 0;
            })) {
            return;
        }
        const Index n = dynamics_->size();
        const State<Scalar> first = outcome.path.front();
        const auto end_after = [&](const Column<Scalar>& change) {
            return to_phase_vector(simulate(NonlinearAccess::make(make_dynamics(*dynamics_)),
                                            State<Scalar>{first.q.head(n) + change.head(n),
                                                          first.v.head(n) + change.tail(n)},
                                            outcome.path.grid(), Adaptive{.tolerance = 1e-13})
                                       .back());
        };
        for (Index k = 0; k < variations.basis.cols(); ++k) {
            const Scalar nudge = 1e-6 * unit() / distance(variations.basis.col(k));
            const Column<Scalar> change = nudge * variations.basis.col(k);
            const Column<Scalar> foretold = 2 * nudge * outcome.disturbances.col(k);
            if (distance(end_after(change) - end_after(-change) - foretold) >
                1e-3 * (distance(foretold) + distance(change))) {
                fail("a force jumps or has a kink on the motion, so that disturbances have no "
                     "derivative there; smooth it, as by tanh");
            }
        }
    }

    /// How far the closure error `miss` may split a double multiplier, which goes as its square
    /// root. 0 at rest.
    Scalar blur() const {
        if (outcome.path.velocities().leftCols(dynamics_->size()).norm() * period_ <=
            1e-9 * extent()) {
            return 0;
        }
        Scalar growth = 1;
        for (Index k = 0; k < variations.basis.cols(); ++k) {
            growth = std::max(growth, distance(outcome.disturbances.col(k)) /
                                          distance(variations.basis.col(k)));
        }
        return std::min(0.2, 3 * sqrt(growth * (distance(miss) / extent() + 1e-13)));
    }

    /// The size of a change of (q, v) as a length: |δq| + T |δv|.
    Scalar distance(const Column<Scalar>& change) const {
        return change.head(dynamics_->size()).norm() +
               period_ * change.tail(dynamics_->size()).norm();
    }

    Variations<Scalar> variations;
    typename Variations<Scalar>::Outcome outcome;
    /// The closure error x(t + T) − x(t).
    Column<Scalar> miss;

private:
    Scalar unit() const { return extent() > 0 ? extent() : 1; }

    /// [a, ∂a/∂q, ∂a/∂v], scaled to lengths by the period and the motion's extent.
    Dense<Scalar> in_periods(const Dense<Scalar>& slopes) const {
        const Index n = slopes.rows();
        Dense<Scalar> scaled = slopes.leftCols(2 * n + 1) * period_ * period_;
        scaled.rightCols(2 * n) *= unit();
        scaled.rightCols(n) /= period_;
        return scaled;
    }

    [[noreturn]] void refuse(const std::string& fault) const {
        fail("the motion is not periodic: after ", period_, " s ", fault,
             "; give the true period, and a start from periodic_state or equilibrium");
    }

    const Dynamics* dynamics_;
    Scalar period_;
};

} // namespace routh::detail
