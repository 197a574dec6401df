#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/nonlinear/variables.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <vector>

// Symmetries are those at the present values of the parameters. A numeric force breaks them all.

namespace routh {
namespace detail {

struct ChargeAccess;

} // namespace detail

/// The constant directions z along which L, the forces and the constraints do not change, and no
/// force or constraint pushes. They are the columns of Z: a unit vector for each cyclic coordinate,
/// and combinations such as two azimuths' (1, 1). Each is 1 at a coordinate at which the others are
/// 0, and they are in the order of those coordinates.
template <int N>
Eigen::Matrix<double, N, Eigen::Dynamic> symmetries(const Lagrangian<N>& system) {
    return detail::symmetries_of(detail::dynamics_of(system)).columns;
}

/// The indices, ascending, of the coordinates that are `symmetries` by themselves.
template <int N>
std::vector<Eigen::Index> cyclic_coordinates(const Lagrangian<N>& system) {
    const detail::Directions found = detail::symmetries_of(detail::dynamics_of(system));
    std::vector<Eigen::Index> cyclic;
    for (Eigen::Index k = 0; k < found.count(); ++k) {
        if (found.is_one_coordinate(k)) {
            cyclic.push_back(found.own[static_cast<std::size_t>(k)]);
        }
    }
    return cyclic;
}

/// p = Zᵀ ∂L/∂v, one for each column of Z = `symmetries(system)`, in kg m/s or kg m²/s. Throws as
/// `momenta` does.
template <int N, int M = N>
Eigen::VectorXd conserved_momenta(const Lagrangian<N>& system, const State<double, M>& state,
                                  double time = 0) {
    return symmetries(system).transpose().lazyProduct(momenta(system, state, time));
}

/// A quantity that is constant along every motion. Made by `noether_charge`.
class Charge {
public:
    /// Its value at a state and a time (s). Throws `Error` if the state has the wrong size, or it
    /// or the value is not finite.
    template <int M = Eigen::Dynamic>
    double operator()(const State<double, M>& state, double time = 0) const {
        const auto q = detail::checked_vector<double, Eigen::Dynamic>("state.q", state.q, size_);
        const auto v = detail::checked_vector<double, Eigen::Dynamic>("state.v", state.v, size_);
        return detail::checked_result(
            "the charge", value_({q.data(), v.data(), time, nullptr, parameters_.data()})[0].value);
    }

private:
    friend struct detail::ChargeAccess;
    Charge() = default;

    Eigen::Index size_ = 0;
    detail::Evaluator value_;
    std::vector<double> parameters_;
};

namespace detail {

struct ChargeAccess {
    /// For the change δq = ξ, δt = τ, under which L dt changes by d(gauge).
    static Charge make(const Dynamics& dynamics, const std::vector<Expr>& shift, double delay,
                       const Expr& gauge) {
        const Model& model = *dynamics.model;
        const std::size_t size = model.description.size;
        if (shift.size() != size) {
            fail("the generator has ", shift.size(), " entries; return ", size,
                 ", one for each coordinate");
        }
        if (!dynamics.callbacks.empty()) {
            fail("a numeric force may break any symmetry; record it by with_force");
        }
        Recording recording = model.recording;
        Importer import_expr(recording);
        Graph& g = recording.graph;
        std::vector<Id> changes;
        std::vector<Id> rates;
        std::vector<Expr> kept_alive{rate(gauge)};
        for (const Expr& entry : shift) {
            changes.push_back(import_expr(entry));
            rates.push_back(import_expr(kept_alive.emplace_back(rate(entry))));
        }
        const Id change = ForwardSweeps(g, {model.lagrangian}).along([&](const Node& leaf) {
            if (leaf.op == Op::position || leaf.op == Op::velocity) {
                return (leaf.op == Op::position ? changes : rates)[leaf.index()];
            }
            return leaf.op == Op::time ? g.constant(delay) : Graph::zero;
        })[0];
        // The displacement at a fixed time is ξ − τ v.
        std::vector<Id> fixed = changes;
        Id charge = g.subtract(g.scale(delay, model.lagrangian), import_expr(gauge));
        for (std::size_t j = 0; j < size; ++j) {
            fixed[j] = g.subtract(changes[j], g.scale(delay, g.leaf(Op::velocity, j)));
            charge = g.add(charge, g.multiply(model.momenta[j], fixed[j]));
        }
        const std::vector<Id> faults = concatenated(
            {g.subtract(change, import_expr(kept_alive[0]))}, works(model, g, fixed, delay));

        Charge result;
        result.size_ = dynamics.size();
        result.value_ = Evaluator(g, {charge});
        result.parameters_ = recording.parameter_values;
        std::copy(dynamics.parameters.begin(), dynamics.parameters.end(),
                  result.parameters_.begin());
        for (std::size_t k = 0; k < faults.size(); ++k) {
            require_zero(
                TestBench(g, {faults[k], k == 0 ? switches(model, g, changes, delay) : Graph::zero},
                          size, recording.multiplier_count, result.parameters_),
                k);
        }
        return result;
    }

private:
    /// The work of the applied forces, and of each constraint per multiplier.
    static std::vector<Id> works(const Model& model, Graph& g, const std::vector<Id>& fixed,
                                 double delay) {
        const ConstraintModel& constraints = model.constraints;
        std::vector<Id> result(1 + constraints.kinds.size());
        for (std::size_t j = 0; j < fixed.size(); ++j) {
            result[0] = g.add(result[0],
                              g.multiply(g.add(model.applied[j], constraints.laws[j]), fixed[j]));
        }
        for (const auto& [row, column, value] : constraints.entries) {
            Id& sum = result[static_cast<std::size_t>(row) + 1];
            sum = g.add(sum, g.multiply(value, fixed[static_cast<std::size_t>(column)]));
        }
        // A constraint's own speed is zero while it acts, but a slip's is not.
        for (std::size_t i = 0; i < constraints.kinds.size(); ++i) {
            if (constraints.kinds[i] != ConstraintKind::slip) {
                result[i + 1] = g.add(result[i + 1], g.scale(delay, constraints.speeds[i]));
            }
        }
        return result;
    }

    /// A mixture of the changes of all that L compares, since L may jump there.
    static Id switches(const Model& model, Graph& g, const std::vector<Id>& changes, double delay) {
        Id mixture = Graph::zero;
        for (const Id id : g.needed_by({model.lagrangian})) {
            if (const Node node = g[id];
                is_stepwise(node.op) && (node.inputs & input_bit(Op::velocity)) == 0) {
                mixture =
                    g.add(g.scale(1.37, mixture), g.subtract(node.operands[0], node.operands[1]));
            }
        }
        return ForwardSweeps(g, {mixture}).along([&](const Node& leaf) {
            if (leaf.op == Op::position) {
                return changes[leaf.index()];
            }
            return leaf.op == Op::time ? g.constant(delay) : Graph::zero;
        })[0];
    }

    static void require_zero(const TestBench& bench, std::size_t fault) {
        if (bench.vanish(bench.outputs)) {
            return;
        }
        if (fault == 0) {
            fail("this is no symmetry: it changes the Lagrangian; if the change is a total time "
                 "derivative, give that function as the gauge");
        }
        fail("this is no symmetry: ",
             fault == 1 ? "an applied force" : text("constraint ", fault - 2),
             " does work along it; remove that, or take another generator");
    }
};

} // namespace detail

/// Noether's p·ξ − gauge, for a change δq = ξ(q, t) = `generator(q, t)` under which L changes by
/// the total time derivative of `gauge(q, t)`. Throws `Error`, saying what breaks it, unless that
/// is a symmetry of L, the forces and the constraints for all q and v.
template <int N, RecordableOfPositions<N> Generator, RecordableOfPositions<N> Gauge>
Charge noether_charge(const Lagrangian<N>& system, const Generator& generator, const Gauge& gauge) {
    const detail::Variables<N> at(system.size());
    return detail::ChargeAccess::make(detail::dynamics_of(system),
                                      detail::as_expressions(generator(at.q, at.t)), 0,
                                      detail::as_expression("the gauge", gauge(at.q, at.t)));
}

/// The same for a change that leaves L as it is.
template <int N, RecordableOfPositions<N> Generator>
Charge noether_charge(const Lagrangian<N>& system, const Generator& generator) {
    return noether_charge(system, generator,
                          [](const auto& /*q*/, const Expr& /*t*/) { return 0; });
}

/// Jacobi's integral p·v − L, in J. It is `energy`, but throws `Error` unless it is conserved: L
/// must not depend on time, and no force or constraint may do work.
template <int N, int M = N>
double jacobi_integral(const Lagrangian<N>& system, const State<double, M>& state,
                       double time = 0) {
    try {
        detail::ChargeAccess::make(detail::dynamics_of(system),
                                   std::vector<Expr>(system.names().size()), -1, 0);
    } catch (const Error&) {
        detail::fail("Jacobi's integral is not conserved, because L depends on time or a force or "
                     "constraint can do work; use energy and energy_balance");
    }
    return energy(system, state, time);
}

} // namespace routh
