#pragma once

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
#include <array>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

namespace routh::detail {

/// The hypotheses of the Lagrange-Dirichlet theorem that the linear model cannot check. A definite
/// energy proves a balance stable only if, in the frame that moves with the balance, the nonlinear
/// equations never increase it.
template <Real Scalar>
class EnergyConditions {
public:
    EnergyConditions(const Dynamics& dynamics, const Forces<Scalar>& forces, Column<Scalar> v,
                     Scalar time)
        : dynamics_(&dynamics), q_(forces.q), v_(std::move(v)), a_(forces.a), time_(time) {}

    /// Whether the equations are autonomous in the frame that moves with the balance.
    bool is_unchanging() const {
        if (!dynamics_->callbacks.empty()) {
            return false;
        }
        if (all_zero(v_) && all_zero(a_) && (model().inputs & input_bit(Op::time)) == 0) {
            return true;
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
        return bench.vanish(along(Op::position, v_, 1)) &&
               bench.vanish(along(Op::position, a_, 0)) && bench.vanish(along(Op::velocity, a_, 0));
    }

    bool has(ConstraintKind kind) const {
        const std::vector<ConstraintKind>& kinds = model().constraints.kinds;
        return std::count(kinds.begin(), kinds.end(), kind) > 0;
    }

    /// Why the energy is not known to be bounded, or null if it is.
    const char* obstacle() const {
        const ConstraintModel& constraints = model().constraints;
        if (!dynamics_->callbacks.empty()) {
            return "nothing is known of a numeric force";
        }
        if (has(ConstraintKind::nonholonomic)) {
            return "a nonholonomic constraint lets the system creep to other positions";
        }
        if (std::count(constraints.laws.begin(), constraints.laws.begin() + q_.size(),
                       Graph::zero) < q_.size() ||
            slides()) {
            return "a friction or another force that depends on a multiplier may feed the motion";
        }
        if (!is_unchanging()) {
            return "the equations change with time";
        }
        return are_forces_passive() ? nullptr : "an applied force may feed the motion";
    }

private:
    const Model& model() const { return *dynamics_->model; }

    std::vector<Measured> at(const Evaluator& outputs, const Column<Scalar>& q,
                             const Column<Scalar>& v) const {
        return outputs({q.data(), v.data(), time_, nullptr, dynamics_->parameters.data()});
    }

    bool slides() const {
        const ConstraintModel& constraints = model().constraints;
        const auto speeds = at(Evaluator(model().recording.graph, constraints.speeds), q_, v_);
        for (std::size_t i = 0; i < speeds.size(); ++i) {
            if (constraints.kinds[i] == ConstraintKind::slip && !is_noise(speeds[i])) {
                return true;
            }
        }
        return false;
    }

    /// Whether, at many random points nearby, Q at the steady rates has a potential (∂Q/∂q is
    /// symmetric) and the rest of Q is dissipative.
    bool are_forces_passive() const {
        const std::vector<Id>& applied = model().applied;
        if (std::count(applied.begin(), applied.end(), Graph::zero) == q_.size()) {
            return true;
        }
        Graph g = model().recording.graph;
        std::vector<Id> outputs = applied;
        ForwardSweeps sweeps(g, applied);
        for (std::size_t j = 0; j < applied.size(); ++j) {
            outputs = concatenated(std::move(outputs), sweeps.by(Op::position, j));
        }
        const Evaluator with_slopes(g, outputs);
        const Evaluator force(g, applied);
        std::minstd_rand random;
        const auto near = [&random](Column<Scalar> x, Scalar radius) {
            for (Scalar& entry : x) {
                // Some entries stay unperturbed, or a damper on one could mask negative damping on
                // another.
                const auto share = static_cast<Scalar>(random() % 2001) / 1000 - 1;
                entry += random() % 3 == 0 ? 0 : radius * share * (1 + abs(entry));
            }
            return x;
        };
        constexpr std::array radii{1e-2, 1e-4, 1e-7};
        for (std::size_t k = 0; k < 108; ++k) {
            const Column<Scalar> q = near(q_, radii[k % 3]);
            const Column<Scalar> v = near(v_, radii[k / 3 % 3]);
            if (!is_passive(at(with_slopes, q, v_), at(force, q, v), v - v_)) {
                return false;
            }
        }
        return true;
    }

    static bool is_passive(const std::vector<Measured>& steady, const std::vector<Measured>& moved,
                           const Column<Scalar>& change) {
        const std::size_t n = moved.size();
        Measured power;
        for (std::size_t i = 0; i < n; ++i) {
            const Scalar rate = change[static_cast<Index>(i)];
            power.value += (moved[i].value - steady[i].value) * rate;
            power.magnitude += (moved[i].magnitude + steady[i].magnitude) * abs(rate);
            for (std::size_t j = 0; j < i; ++j) {
                const Measured& own = steady[n + n * j + i];
                const Measured& mirror = steady[n + n * i + j];
                if (!is_noise({own.value - mirror.value, own.magnitude + mirror.magnitude})) {
                    return false;
                }
            }
        }
        return power.value <= 0 || is_noise(power);
    }

    const Dynamics* dynamics_;
    Column<Scalar> q_;
    Column<Scalar> v_;
    Column<Scalar> a_;
    Scalar time_;
};

} // namespace routh::detail
