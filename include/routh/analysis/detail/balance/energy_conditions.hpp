#pragma once

#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/analysis/detail/balance/passivity.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/identities.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/nonlinear/detail/symmetry/test_benches.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// The hypotheses of the Lagrange-Dirichlet theorem that the linear model cannot check. A definite
/// energy proves a balance stable only if, in the frame that moves with the balance, the nonlinear
/// equations never increase it.
template <Real Scalar>
class EnergyConditions {
public:
    explicit EnergyConditions(const Linearisation<Scalar>& balance)
        : balance_(&balance), dynamics_(&balance.equations.dynamics()),
          v_(balance.equations.rates()), a_(balance.forces.a) {}

    /// Why the equations are not known to stay as they are along the motion, or null if they are.
    const char* change() const {
        return objection(autonomy(), "the equations change with time",
                         "only test points say that the equations do not change with time");
    }

    bool has(ConstraintKind kind) const {
        const std::vector<ConstraintKind>& kinds = model().constraints.kinds;
        return std::count(kinds.begin(), kinds.end(), kind) > 0;
    }

    /// Why the energy is not known to be bounded, or null if it is. The columns of `undamped` are
    /// the velocities that the linear model does not damp.
    const char* obstacle(const Dense<Scalar>& undamped) const {
        const ConstraintModel& constraints = model().constraints;
        if (!dynamics_->callbacks.empty()) {
            return "nothing is known of a numeric force";
        }
        if (has(ConstraintKind::nonholonomic)) {
            return "a nonholonomic constraint lets the system creep to other positions";
        }
        if (std::count(constraints.laws.begin(), constraints.laws.begin() + v_.size(),
                       Graph::zero) < v_.size() ||
            slides()) {
            return "a friction or another force that depends on a multiplier may feed the motion";
        }
        if (const char* const why = change()) {
            return why;
        }
        return objection(Passivity<Scalar>(*balance_, undamped).evidence(),
                         "an applied force may feed the motion",
                         "only test curves say that no applied force may feed the motion");
    }

private:
    static const char* objection(Evidence evidence, const char* if_none, const char* if_sampled) {
        if (evidence == Evidence::proved) {
            return nullptr;
        }
        return evidence == Evidence::sampled ? if_sampled : if_none;
    }

    const Model& model() const { return *dynamics_->model; }

    /// What shows that the equations are autonomous in the frame that moves with the balance.
    Evidence autonomy() const {
        if (!dynamics_->callbacks.empty()) {
            return Evidence::none;
        }
        if (all_zero(v_) && all_zero(a_) && (model().inputs & input_bit(Op::time)) == 0) {
            return Evidence::proved;
        }
        TestBench bench = bench_of_equations(*dynamics_);
        ForwardSweeps sweeps(bench.graph, concatenated(bench.outputs, bench.hidden_arguments()));
        const auto along = [&](Op kind, const Column<Scalar>& direction, Scalar delay) {
            return sweeps.along([&](const Node& leaf) {
                if (leaf.op == kind) {
                    return bench.graph.constant(direction[static_cast<Index>(leaf.index())]);
                }
                return bench.graph.constant(leaf.op == Op::time ? delay : 0);
            });
        };
        const std::vector<Id> drift = along(Op::position, v_, 1);
        const std::vector<Id> by_speeding =
            concatenated(along(Op::position, a_, 0), along(Op::velocity, a_, 0));
        return bench.evidence(concatenated(drift, by_speeding));
    }

    bool slides() const {
        const ConstraintModel& constraints = model().constraints;
        const auto speeds = Evaluator(model().recording.graph, constraints.speeds)(
            balance_->equations.point_of(balance_->forces));
        for (std::size_t i = 0; i < speeds.size(); ++i) {
            if (constraints.kinds[i] == ConstraintKind::slip && !is_noise(speeds[i])) {
                return true;
            }
        }
        return false;
    }

    const Linearisation<Scalar>* balance_;
    const Dynamics* dynamics_;
    Column<Scalar> v_;
    Column<Scalar> a_;
};

} // namespace routh::detail
