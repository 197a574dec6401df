#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/nonlinear/detail/constraints/constraint_solver.hpp>
#include <routh/nonlinear/detail/constraints/contact_search.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// The relative residual that a constraint may have in a state given by the user.
inline constexpr double start_tolerance = 1e-8;

/// The tolerances that decide whether a contact touches and whether it is at rest.
struct Margins {
    /// Contact i touches if gaps[i] ≤ gap · extents[i].
    double gap;
    /// The `speed_scale` and `force_scale` of the state, or their peaks so far in a simulation.
    double speed;
    double force;
    /// Constraint i is at rest if |speeds[i]| ≤ rest · row_sizes[i].
    double rest;
};

/// The accelerations and multipliers of a constrained system at one state.
template <class...>
class ConstrainedMotion : public ConstraintSolver<> {
public:
    /// Evaluates the terms at a point. `further` is the callbacks' force, or null for none.
    void begin(const Dynamics& system, const Point& point, const double* further = nullptr) {
        place(system, point.q, point.v, point.time);
        applied.setZero(size());
        if (further != nullptr) {
            std::copy_n(further, size(), applied.data());
        }
        evaluate();
    }

    /// Solves for the accelerations and multipliers in a given contact state. After a `weak_pivot`
    /// the state is first projected onto the constraints.
    void follow(const ContactState& contacts) {
        factor(contacts.holds);
        if (factorisation().is_delicate()) {
            project(contacts.holds);
            factor(contacts.holds);
        }
        pose();
        if (!solve(contacts, Problem::motion)) {
            refuse_paradox();
        }
        require_sound(contacts);
    }

    /// The margins for a state given by the user, which is accurate only to `start_tolerance`.
    Margins margins_for_a_user() const {
        return {start_tolerance, speed_scale(), force_scale(applied),
                start_tolerance * speed_scale()};
    }

    bool touches(Index row, const Margins& margins) const {
        return kind(row) == ConstraintKind::one_sided && gaps[row] <= margins.gap * extents[row];
    }

    /// Solves the complementarity problem for the contact state, and leaves its accelerations and
    /// multipliers. Only contacts that touch at rest and frictions without slip are undecided.
    void choose(ContactState& contacts, const Margins& margins) {
        contacts.reset(dynamics->model->description);
        Flags undecided = Flags::Constant(count(), false);
        for (Index i = 0; i < count(); ++i) {
            if (kind(i) == ConstraintKind::one_sided) {
                contacts.holds[i] = undecided[i] =
                    touches(i, margins) && std::abs(speeds[i]) <= margins.rest * row_sizes[i];
            }
        }
        for (FrictionState& friction : contacts.frictions) {
            const double row_size = friction.part(row_sizes).maxCoeff();
            const double speed = friction.part(speeds).norm();
            const double crawl = friction.count > 1 ? 2e-7 * margins.speed : 0;
            undecided[friction.first] = speed <= std::max(margins.rest, crawl) * row_size;
            if (undecided[friction.first]) {
                friction.crawl = std::numeric_limits<double>::infinity();
            } else {
                contacts.set(friction, Grip::sliding);
                friction.part(contacts.directions) = friction.part(speeds) / speed;
            }
        }
        pose();
        if (!ContactSearch<ConstraintSolver<>>(*this, contacts, undecided, Problem::motion,
                                               margins.force)
                 .run()) {
            refuse_paradox();
        }
        for (FrictionState& friction : contacts.frictions) {
            if (is_airborne(contacts, friction)) {
                contacts.set(friction, Grip::idle);
            }
        }
        require_sound(contacts);
    }

    /// The constraints that always hold.
    Flags two_sided() const {
        Flags flags(count());
        for (Index i = 0; i < count(); ++i) {
            flags[i] =
                kind(i) == ConstraintKind::holonomic || kind(i) == ConstraintKind::nonholonomic;
        }
        return flags;
    }

    /// What is wrong with the state, such as "constraint 1 has the residual 0.2", or nothing.
    std::string breach() const {
        Flags closed = two_sided();
        for (Index i = 0; i < count(); ++i) {
            closed[i] = closed[i] || !(gaps[i] >= 0);
        }
        return breach_of(closed, two_sided(), start_tolerance);
    }

    /// Describes the first residual above the relative tolerance, among the gaps of the rows in
    /// `no_gap` and the speeds of those in `no_speed`. Empty if there is none.
    std::string breach_of(const Flags& no_gap, const Flags& no_speed, double tolerance) const {
        for (Index i = 0; i < count(); ++i) {
            if (no_gap[i] &&
                (!(std::abs(gaps[i]) <= tolerance * extents[i]) || !is_finite(gaps[i]))) {
                return is_finite(extents[i]) || !is_finite(gaps[i])
                           ? text("constraint ", i, " has the residual ", gaps[i])
                           : text("constraint ", i,
                                  " has no slope, as a rod of no length has none");
            }
        }
        const double speed = speed_scale();
        for (Index i = 0; i < count(); ++i) {
            const double allowed =
                tolerance * (speed * row_sizes[i] + 1e-4 * gradients.col(i).template lpNorm<1>()) +
                rounding<double>() * std::abs(time * biases[i]);
            if (no_speed[i] && !(std::abs(speeds[i]) <= allowed)) {
                return text(binds_positions(kind(i)) ? "the rate of constraint " : "constraint ", i,
                            " has the residual ", speeds[i]);
            }
        }
        return {};
    }

    [[noreturn]] void give_up(const std::string& message) const {
        stop_with(time, q.data(), v.data(), dynamics->names, {}, message);
    }

    [[noreturn]] void refuse_paradox() const {
        give_up(dynamics->has_contacts()
                    ? "no motion obeys the laws of contact and friction: the mechanism jams, as in "
                      "Painleve's paradox, or is crushed between contacts; lower the friction, or "
                      "give the contact a stiffness"
                    : "no multipliers agree with the forces that depend on them; make those forces "
                      "depend on them less strongly");
    }

    /// The callbacks' force.
    Eigen::VectorXd applied;

private:
    /// Sets the right sides for the accelerations: M a = F + applied + Gᵀλ and G a + b = 0.
    void pose() {
        load = force + applied;
        bias = biases;
    }

    /// Throws if the solution is not finite, or if a redundant constraint contradicts the others.
    void require_sound(const ContactState& contacts) const {
        for (Index i = 0; i < count(); ++i) {
            if (contacts.holds[i] && !is_finite(gaps[i] + speeds[i] + biases[i])) {
                give_up(text("NaN or infinity has entered constraint ", i,
                             "; check the roots, logarithms and divisions in it at that state, or "
                             "whether a strand has swung too far round its pulley"));
            }
        }
        if (!all_finite(x) || !all_finite(multipliers)) {
            const std::vector<Index> culprits = non_finite(total().data(), total().data(), size());
            stop_at(time, q.data(), v.data(), dynamics->names,
                    culprits.empty() ? non_finite(x.data(), x.data(), size()) : culprits,
                    "NaN or infinity has entered the equation of",
                    "check the roots, logarithms, divisions and forces in it at that state");
        }
        if (factorisation().is_singular() || dynamics->has_contacts()) {
            return;
        }
        for (const Index row : factorisation().redundant_rows()) {
            if (std::abs(response(row)) > 1e-4 * force_scale(applied) * row_sizes[row] &&
                breach_of(contacts.holds, contacts.holds, 1e-13).empty()) {
                give_up(text("constraint ", row,
                             " contradicts the others, which leave no room for "
                             "its acceleration; remove one, or keep the mechanism from locking"));
            }
        }
    }
};

/// A solution with its contact state.
struct Solved {
    ConstrainedMotion<> motion;
    const ContactState* contacts = nullptr;
    ContactState own_contacts;
};

/// Solves for the motion at a point, given the callbacks' force there. The result is thread-local,
/// and the next call overwrites it.
template <class...>
Solved& solved_at(const Dynamics& dynamics, const Point& point, const double* further) {
    thread_local Solved solved;
    solved.motion.begin(dynamics, point, further);
    solved.contacts = dynamics.contacts ? dynamics.contacts.get() : &solved.own_contacts;
    if (!dynamics.contacts && dynamics.has_contacts()) {
        solved.motion.choose(solved.own_contacts, solved.motion.margins_for_a_user());
        return solved;
    }
    if (!dynamics.contacts) {
        solved.own_contacts.reset(dynamics.model->description);
    }
    solved.motion.follow(*solved.contacts);
    return solved;
}

/// Evaluates the callbacks, and solves for the motion at a point under their force.
template <class...>
Solved& solved_at(const Dynamics& dynamics, const Point& point) {
    std::vector<double> further(dynamics.model->description.size);
    dynamics.add_callbacks(point, further.data());
    return solved_at(dynamics, point, further.data());
}

} // namespace routh::detail
