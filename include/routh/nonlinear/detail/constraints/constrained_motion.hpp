#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/nonlinear/detail/constraints/breaches.hpp>
#include <routh/nonlinear/detail/constraints/constraint_solver.hpp>
#include <routh/nonlinear/detail/constraints/contact_groups.hpp>
#include <routh/nonlinear/detail/constraints/contact_margins.hpp>
#include <routh/nonlinear/detail/constraints/contact_search.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/constraints/row_scales.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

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
        if (factorisation().rank() == Rank::weak || factorisation().rank() == Rank::crossing) {
            project(contacts.holds);
            factor(contacts.holds);
        }
        pose();
        // Newton's method is cubic in its unknowns, so with many it is left to the groups.
        const bool is_whole = layout->is_small() || count_coupled(contacts) <= 12;
        if (!solve(contacts, Problem::motion, is_whole)) {
            if (is_whole) {
                refuse_paradox(contacts.holds);
            }
            follow_apart(contacts, false);
        }
        require_sound(contacts);
    }

    /// After `follow`: `share_grips`, in a large system group by group.
    void share(const ContactState& contacts) {
        if (layout->is_small()) {
            share_grips(contacts, Problem::motion);
        } else if (has_grips_to_share(contacts, Problem::motion)) {
            follow_apart(contacts, true);
        }
    }

    /// Solves the complementarity problem for the contact state, and leaves its accelerations and
    /// multipliers. Only contacts that touch at rest and frictions without slip are undecided.
    void choose(ContactState& contacts, const Margins<>& margins) {
        pose();
        open_all_but_resting(contacts, margins);
        if (groups.split(*this, contacts.holds)) {
            groups.solve_each(*this, contacts, [&](ConstraintSolver<>& solver, ContactState& own) {
                search(solver, own, margins);
                contacts.insert(own, *solver.layout);
                return true;
            });
            factor(contacts.holds);
            adopt(contacts);
        } else {
            search(*this, contacts, margins);
        }
        for (FrictionState& friction : contacts.frictions) {
            if (is_airborne(contacts, friction)) {
                contacts.set(friction, Grip::idle);
            }
        }
        require_sound(contacts);
    }

    [[noreturn]] void give_up(const std::string& message) const {
        stop_with(time, q.data(), v.data(), dynamics->names, {}, message);
    }

    /// Names the parts of some contacts and frictions, and of the multipliers that forces depend
    /// on.
    [[noreturn]] void refuse_paradox(const Flags& rows) const {
        constexpr int most_named = 8;
        int named = 0;
        std::string parts;
        for (Index i = 0; i < count(); ++i) {
            if ((can_yield(i) ? rows[i] : layout->is_used(i)) && named++ < most_named) {
                parts += text(parts.empty() ? " at " : "; ", part_of(i), ", constraint ", i);
            }
        }
        parts += named > most_named ? text("; and ", named - most_named, " more") : "";
        give_up(dynamics->has_contacts()
                    ? "no motion obeys the laws of contact and friction" + parts +
                          ": the mechanism jams, as in Painleve's paradox, or is crushed between "
                          "contacts; lower the friction, or give the contact a stiffness"
                    : "no multipliers agree with the forces that depend on them" + parts +
                          "; make those forces depend on them less strongly");
    }

    /// The same for rows of one of the `groups`.
    [[noreturn]] void refuse_paradox(const ConstraintSolver<>& group, const Flags& rows) const {
        if (&group == this) {
            refuse_paradox(rows);
        }
        Flags all;
        all.setConstant(count(), false);
        scatter(rows, group.layout->rows, all);
        refuse_paradox(all);
    }

    /// The callbacks' force.
    Eigen::VectorXd applied;
    ContactGroups<> groups;

private:
    void follow_apart(const ContactState& contacts, bool shares_grips) {
        groups.split(*this, contacts.acting_rows());
        groups.solve_each(*this, contacts, [&](ConstraintSolver<>& solver, ContactState& own) {
            solver.factor(own.holds);
            if (!solver.solve(own, Problem::motion)) {
                refuse_paradox(solver, own.holds);
            }
            if (shares_grips) {
                solver.share_grips(own, Problem::motion);
            }
            return true;
        });
        adopt(contacts);
    }

    /// Makes the contact state in which all rows hold that can exert a force: all but the contacts
    /// that do not touch at rest, and the frictions that only those could press.
    void open_all_but_resting(ContactState& contacts, const Margins<>& margins) {
        contacts.reset(dynamics->model->description);
        for (Index i = 0; i < count(); ++i) {
            contacts.holds[i] =
                kind(i) != ConstraintKind::one_sided ||
                (margins.touches(*this, i) && std::abs(speeds[i]) <= margins.slow[i]);
        }
        multipliers.setZero(count());
        adopt(contacts);
        for (FrictionState& friction : contacts.frictions) {
            if (is_airborne(contacts, friction)) {
                contacts.set(friction, Grip::idle);
            }
        }
    }

    /// Chooses the contact state of one group, from that of `open_all_but_resting`.
    void search(ConstraintSolver<>& solver, ContactState& contacts, const Margins<>& margins) {
        const ContactState first = contacts;
        const Eigen::VectorXd slow = solver.own_rows(margins.slow);
        const Eigen::VectorXd scales = solver.own_rows(margins.scales.accelerations);
        // A jam would stop a faint slip at once, by an impact too small to matter.
        for (const double factor : {1.0, tolerance::distinct / tolerance::negligible}) {
            contacts = first;
            mark_undecided(solver, contacts, slow, factor);
            if (ContactSearch<>(solver, contacts, undecided_, Problem::motion, scales).run()) {
                return;
            }
        }
        refuse_paradox(solver, undecided_);
    }

    /// Sets `undecided_`, and lets the other frictions slide. A slip up to `factor` times the
    /// `slow` speed counts as none.
    void mark_undecided(const ConstraintSolver<>& solver, ContactState& contacts,
                        const Eigen::VectorXd& slow, double factor) {
        undecided_ = contacts.holds;
        for (Index i = 0; i < solver.count(); ++i) {
            undecided_[i] = undecided_[i] && solver.kind(i) == ConstraintKind::one_sided;
        }
        for (FrictionState& friction : contacts.frictions) {
            if (friction.grip == Grip::idle) {
                continue;
            }
            // A slip that can turn is followed only down to `slow`, where others may be as slow.
            const double speed = friction.part(solver.speeds).norm();
            undecided_[friction.first] =
                speed <= factor * friction.largest(slow) * (friction.count > 1 ? guard_margin : 1);
            if (undecided_[friction.first]) {
                friction.crawl = std::numeric_limits<double>::infinity();
            } else {
                contacts.set(friction, Grip::sliding);
                friction.part(contacts.directions) = friction.part(solver.speeds) / speed;
            }
        }
    }

    /// Sets the right sides for the accelerations: M a = F + applied + Gᵀλ and G a + b = 0.
    void pose() {
        load = force + applied;
        bias = biases;
    }

    /// Throws if the solution is not finite, or if a redundant constraint contradicts the others.
    void require_sound(const ContactState& contacts) {
        for (Index i = 0; i < count(); ++i) {
            if (contacts.holds[i] && !is_finite(gaps[i] + speeds[i] + biases[i])) {
                const std::string remark = remark_on(i);
                give_up(text("NaN or infinity has entered constraint ", i, ", ", part_of(i),
                             remark.empty()
                                 ? "; check the roots, logarithms and divisions in it at that state"
                                 : remark));
            }
        }
        if (!all_finite(x) || !all_finite(multipliers)) {
            const std::vector<Index> culprits = non_finite(total().data(), total().data(), size());
            stop_at(time, q.data(), v.data(), dynamics->names,
                    culprits.empty() ? non_finite(x.data(), x.data(), size()) : culprits,
                    "NaN or infinity has entered the equation of",
                    "check the roots, logarithms, divisions and forces in it at that state");
        }
        if (factorisation().rank() == Rank::crossing || dynamics->has_contacts() ||
            factorisation().redundant_rows().empty()) {
            return;
        }
        scales_.set(*this, contacts.holds, applied);
        for (const Index row : factorisation().redundant_rows()) {
            if (std::abs(response(row)) > tolerance::distinct * scales_.accelerations[row] &&
                Breaches<>(*this, 0).first(contacts.holds, contacts.holds).empty()) {
                give_up(text("for ", part_of(row), ", constraint ", row,
                             " contradicts the others, which leave no room for "
                             "its acceleration; remove one, or keep the mechanism from locking"));
            }
        }
    }

    Flags undecided_;
    RowScales<> scales_;
};

/// A solution with its contact state.
template <class...>
struct Solved {
    ConstrainedMotion<> motion;
    const ContactState* contacts = nullptr;
    ContactState own_contacts;
};

/// Solves for the motion at a point, given the callbacks' force there. The result is thread-local,
/// and the next call overwrites it.
template <class...>
Solved<>& solved_at(const Dynamics& dynamics, const Point& point, const double* further) {
    thread_local Solved<> solved;
    solved.motion.begin(dynamics, point, further);
    solved.contacts = dynamics.contacts ? dynamics.contacts.get() : &solved.own_contacts;
    if (!dynamics.contacts && dynamics.has_contacts()) {
        solved.motion.choose(solved.own_contacts,
                             margins_for_a_user(solved.motion, solved.motion.applied));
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
Solved<>& solved_at(const Dynamics& dynamics, const Point& point) {
    std::vector<double> further(dynamics.model->description.size);
    dynamics.add_callbacks(point, further.data());
    return solved_at(dynamics, point, further.data());
}

} // namespace routh::detail
