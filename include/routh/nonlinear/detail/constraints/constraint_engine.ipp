#pragma once

#include <routh/integrate/detail/event_loop.hpp>
#include <routh/integrate/detail/slope_pattern.hpp>
#include <routh/nonlinear/detail/constraints/constrained_balance.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/constraint_rules.hpp>
#include <routh/nonlinear/detail/model/constraint_engine.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
void record_constraints(const Description& description, Recording& recording, Importer& import_expr,
                        ConstraintModel& constraints) {
    constraints.record(description, recording, import_expr);
}

ROUTH_ENGINE
std::vector<Id> derive_for_constraints(const Model& model, Graph& g, Outputs kind) {
    if (kind == Outputs::constrained) {
        const std::vector<Id> terms = model.sparse_terms(g);
        return concatenated(terms, model.constraints.terms(g));
    }
    return kind == Outputs::laws ? model.constraints.laws_and_slopes() : model.constraints.jerks(g);
}

/// Fills `columns` with the derivatives of q'' by the state or the parameters, for a constrained
/// system. The contact state at the point is held fixed.
ROUTH_ENGINE
void differentiate_constrained(const Dynamics& dynamics, Outputs by, const Point& point,
                               Eigen::MatrixXd& columns) {
    columns.setZero();
    if (by == Outputs::by_state) {
        dynamics.add_callback_derivatives(point, columns.data());
    }
    Solved<>& solved = solved_at(dynamics, point);
    ConstrainedMotion<>& at = solved.motion;
    if (!at.factor_coupling(*solved.contacts)) {
        at.refuse_paradox(solved.contacts->holds);
    }
    double* residuals = dynamics.run(
        by, {at.q.data(), at.v.data(), at.time, at.x.data(), nullptr, at.multipliers.data()});
    Eigen::VectorXd change;
    Eigen::VectorXd unused;
    for (Index j = 0; j < columns.cols(); ++j, residuals += dynamics.model->whole_size()) {
        add_scaled(1.0, column_of(columns, j), at.size(), residuals);
        at.differentiate(*solved.contacts, residuals, change, unused);
        std::copy_n(change.data(), at.size(), column_of(columns, j));
    }
}

/// Fills the active set at a point. Returns false at a crossing of the constraints' branches, where
/// the rows of G do not tell the motion.
ROUTH_ENGINE
bool active_set_at(const Dynamics& dynamics, const Point& point, ActiveSet& set) {
    const Solved<>& solved = solved_at(dynamics, point);
    const ConstrainedMotion<>& at = solved.motion;
    set.holds.assign(solved.contacts->holds.data(), solved.contacts->holds.data() + at.count());
    set.multipliers.assign(at.multipliers.data(), at.multipliers.data() + at.count());
    set.weights.assign(at.weights.data(), at.weights.data() + at.size());
    set.row_sizes.assign(at.row_sizes.data(), at.row_sizes.data() + at.count());
    set.is_determinate = true;
    for (const Index row : at.factorisation().redundant_rows()) {
        set.holds[static_cast<std::size_t>(row)] = 0;
        // Redundant rows share their load, which matters to a force that depends on it.
        set.is_determinate = dynamics.constraints().used.empty();
    }
    for (const FrictionState& friction : solved.contacts->frictions) {
        set.is_determinate = set.is_determinate && !friction.pushes();
    }
    return at.factorisation().rank() != Rank::crossing;
}

ROUTH_ENGINE
void accelerate_constrained(const Dynamics& dynamics, const double* q, const double* v, double time,
                            double* result) {
    std::fill_n(result, dynamics.size(), 0.0);
    dynamics.add_callbacks({q, v, time}, result);
    std::copy_n(solved_at(dynamics, {q, v, time}, result).motion.x.data(), dynamics.size(), result);
}

ROUTH_ENGINE
Polymorphic<BalanceConstraints> constrained_balance(const Dynamics& dynamics, const Point& point,
                                                    const std::vector<Index>& held) {
    return ConstrainedBalance<ConstrainedMotion<>>(dynamics, point, held);
}

/// The `Rules` for one simulation. If there are contacts, `dynamics` is replaced by a copy that
/// shares the rules' contact state.
ROUTH_ENGINE
Rules<double> constraint_rules(std::shared_ptr<const Dynamics>& dynamics, double first,
                               double last) {
    const auto contacts = std::make_shared<ContactState>();
    const bool has_contacts = dynamics->has_contacts();
    if (has_contacts) {
        if (last < first) {
            fail("the time grid runs backward, and friction and impacts cannot be undone; simulate "
                 "forward");
        }
        BoundModel bound = *dynamics;
        bound.contacts = contacts;
        dynamics = make_dynamics(std::move(bound));
    }
    const auto own =
        std::make_shared<ConstraintRules<ConstrainedMotion<>>>(dynamics, contacts, first, last);
    Rules<double> rules;
    rules.project = [own](State<double>& state, double time) { own->project(state, time); };
    rules.admit = [own](const State<double>& state, double time, const char* name) {
        own->admit(state, time, name);
    };
    rules.resolve = [own](State<double>& state, double time) { return own->resolve(state, time); };
    if (has_contacts) {
        rules.follow = [own](const State<double>& state, double time) { own->follow(state, time); };
        rules.guard_count = static_cast<std::size_t>(dynamics->constraints().size());
        rules.guards = [own](const State<double>& state, double time, double* values) {
            own->guards(state, time, values);
        };
    }
    return rules;
}

ROUTH_ENGINE
const ConstraintEngine& constraint_engine() {
    static constexpr ConstraintEngine engine{&record_constraints,     &derive_for_constraints,
                                             &accelerate_constrained, &differentiate_constrained,
                                             &active_set_at,          &constraint_rules,
                                             &supervise<double>,      &constrained_balance};
    return engine;
}

ROUTH_ENGINE
void Description::constrain(ConstraintKind kind, const std::vector<Expr>& values,
                            const Expr& restitution) {
    for (const Expr& value : values) {
        constraints.push_back({kind, value, restitution});
        engine = &constraint_engine();
    }
}

ROUTH_ENGINE
void Description::add_friction(const std::vector<Expr>& slip, const Expr& normal,
                               const Friction& law) {
    if (slip.empty() || slip.size() > 3) {
        fail("the slip has ", slip.size(), " components; give one to three, for one contact");
    }
    frictions.push_back({std::ssize(constraints), std::ssize(slip), normal, law});
    constrain(ConstraintKind::slip, slip);
}

} // namespace routh::detail
