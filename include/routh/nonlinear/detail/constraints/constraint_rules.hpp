#pragma once

#include <routh/core/error.hpp>
#include <routh/core/occurrence.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/contact_search.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Implements `Rules` for one simulation: projects its state onto the constraints, evaluates the
/// guard functions, and resolves impacts and changes of contact state. States may have further
/// entries after the system's own.
template <std::same_as<ConstrainedMotion<>> Motion>
class ConstraintRules {
public:
    ConstraintRules(std::shared_ptr<const Dynamics> dynamics,
                    std::shared_ptr<ContactState> contacts, double first_time, double last_time)
        : dynamics_(std::move(dynamics)), contacts_(std::move(contacts)), first_time_(first_time),
          duration_(last_time - first_time) {
        contacts_->reset(dynamics_->model->description);
    }

    void admit(const State<double>& state, double time, const char* name) {
        look_at(state, time);
        if (const std::string breach = at_.breach(); !breach.empty()) {
            fail(name, " is not consistent at t = ", time, ": ", breach,
                 "; consistent_state finds the nearest state that is");
        }
    }

    void project(State<double>& state, double time) {
        look_at(state, time);
        at_.project(contacts_->holds);
        // With contacts, a change of contact state earlier in the step may yet resolve a conflict.
        if (!dynamics_->has_contacts()) {
            require_met();
        }
        write(state);
    }

    /// Accepts a state of the motion: updates the peak scales and the directions of sliding.
    void follow(const State<double>& state, double time) {
        look_at(state, time, true);
        require_met();
        note_peaks();
        if (std::any_of(contacts_->frictions.begin(), contacts_->frictions.end(), can_turn)) {
            at_.follow(*contacts_);
            for (const FrictionState& friction : contacts_->frictions) {
                if (can_turn(friction)) {
                    friction.steer(at_.speeds, contacts_->directions);
                }
            }
            set_crawls();
        }
    }

    /// The guard functions, one for each row; the contact state holds until one turns negative.
    /// They are the gap of an open contact, the multiplier of a closed one, the slip speed of a
    /// sliding friction, and μ_s |N| − |λ| for a stuck one, each with a margin for rounding.
    void guards(const State<double>& state, double time, double* values) {
        look_at(state, time, true);
        if (needs_forces_) {
            at_.follow(*contacts_);
            at_.share_grips(*contacts_, Problem::motion);
        }
        const double force = std::max(peak_force_, at_.force_scale(at_.applied));
        // The guard for a reserve of force `room`, or negative if the row is active and yet
        // accelerates. Its margin exceeds the tolerance of `ContactSearch`, so that the search sees
        // the violation too.
        const auto of_force = [&](Index row, double room, double response) {
            const double size = at_.row_sizes[row];
            const double left = std::abs(room) * size > 1e-12 * force ? room * size : 0;
            return response > 1e-7 * force * size ? -force : left + 1e-11 * force;
        };
        std::fill_n(values, at_.count(), 1.0);
        for (Index i = 0; i < at_.count(); ++i) {
            if (at_.kind(i) == ConstraintKind::one_sided) {
                values[i] = contacts_->holds[i]
                                ? of_force(i, at_.multipliers[i], std::abs(at_.response(i)))
                                : at_.gaps[i] + slack_[i] + (at_.speeds[i] > 0 ? sunk_[i] : 0);
            }
        }
        for (const FrictionState& friction : contacts_->frictions) {
            const Index i = friction.first;
            if (friction.grip == Grip::sliding) {
                values[i] = slip_along(friction) + slack_[i] + 1e-4 * friction.crawl;
            } else if (friction.grip == Grip::stuck) {
                Index widest = 0;
                friction.part(at_.row_sizes).maxCoeff(&widest);
                double response = 0;
                for (Index k = i; k < i + friction.count; ++k) {
                    response = std::max(response, std::abs(at_.response(k)));
                }
                values[i] = of_force(
                    i + widest, at_.limit(friction, false) - friction.part(at_.multipliers).norm(),
                    response);
            }
        }
    }

    /// Applies any impacts, chooses the new contact state and projects onto it. Returns the
    /// changes.
    std::vector<Occurrence<double>> resolve(State<double>& state, double time) {
        const State<double> before = state;
        const ContactState earlier = *contacts_;
        look_at(state, time, true);
        at_.project(at_.two_sided());
        changes_.clear();
        if (dynamics_->has_contacts()) {
            note_peaks();
            const Margins margins = margins_at(time);
            strike(margins);
            note_peaks();
            at_.choose(*contacts_, margins_at(time));
            set_crawls();
            at_.project(contacts_->holds);
            arm(margins);
            if (has_begun_) {
                note_changes(earlier);
                require_progress(time);
            }
        }
        has_begun_ = true;
        write(state);
        std::vector<Occurrence<double>> occurrences;
        occurrences.reserve(changes_.size());
        for (const auto& [kind, row] : changes_) {
            occurrences.push_back({time, kind, static_cast<std::size_t>(row), before, state});
        }
        return occurrences;
    }

private:
    void look_at(const State<double>& state, double time, bool with_callbacks = false) {
        const Point point{state.q.data(), state.v.data(), time};
        further_.setZero(dynamics_->size());
        if (with_callbacks) {
            dynamics_->add_callbacks(point, further_.data());
        }
        at_.begin(*dynamics_, point, further_.data());
    }

    void write(State<double>& state) const {
        std::copy_n(at_.q.data(), at_.size(), state.q.data());
        std::copy_n(at_.v.data(), at_.size(), state.v.data());
    }

    void require_met() const {
        // At a loss of rank, the velocity across a vanishing row is not projected.
        const Flags rows = at_.two_sided();
        if (const std::string breach =
                at_.breach_of(rows, rows, at_.factorisation().is_singular() ? 1e-3 : 1e-7);
            !breach.empty()) {
            at_.give_up(
                "the constraints cannot all be met: " + breach +
                "; the mechanism may be locked or driven past its reach, or the steps too long");
        }
    }

    /// Throws after 1000 successive changes of contact state in which time does not advance.
    void require_progress(double time) {
        stalls_ = time - last_change_ < 1e-13 * duration_ ? stalls_ + 1 : 0;
        last_change_ = time;
        if (stalls_ > 1000) {
            at_.refuse_paradox();
        }
    }

    void note_peaks() {
        peak_speed_ = std::max(peak_speed_, at_.speed_scale());
        peak_force_ = std::max(peak_force_, at_.force_scale(at_.applied));
    }

    /// The margins at a time. An event is located only to the rounding δt of the time, so the
    /// margin of rest includes force · δt. Those of the first call allow for a user's state.
    Margins margins_at(double time) const {
        const double blur = rounding<double>() * (std::abs(time) + std::abs(first_time_));
        return {has_begun_ ? 4e-13 : start_tolerance, peak_speed_, peak_force_,
                (has_begun_ ? 1e-9 : start_tolerance) * peak_speed_ + blur * peak_force_};
    }

    /// Whether a speed would lift a contact by more than the rounding of its gap. Slower bounces
    /// are made plastic, which cuts off Zeno behaviour (infinitely many impacts in a finite time).
    bool is_visible(Index row, double speed, const Margins& margins) const {
        const double size = at_.row_sizes[row];
        return speed > std::max(1e-7 * margins.speed, 10 * margins.rest) * size &&
               speed * speed > 2e3 * at_.noise(row) * size * margins.force;
    }

    /// Newton's law of impact, s⁺ = −e s⁻, for all touching contacts at once, with Coulomb friction
    /// on the impulses.
    void strike(const Margins& margins) {
        ContactState contacts;
        contacts.reset(dynamics_->model->description);
        Flags undecided = Flags::Constant(at_.count(), false);
        at_.load.setZero(at_.size());
        at_.bias = at_.speeds;
        double hardest = 0;
        for (Index i = 0; i < at_.count(); ++i) {
            if (at_.kind(i) == ConstraintKind::one_sided) {
                contacts.holds[i] = undecided[i] = at_.touches(i, margins);
            }
            const double approach = undecided[i] ? -at_.speeds[i] : 0;
            hardest = std::max(hardest, approach / at_.row_sizes[i]);
            if (is_visible(i, approach, margins)) {
                changes_.emplace_back(Happening::impact, i);
            }
            if (const double rebound = dynamics_->restitution(i) * approach;
                is_visible(i, rebound, margins)) {
                at_.bias[i] -= rebound;
            }
        }
        if (hardest <= 1e-14 * at_.speed_scale()) {
            return;
        }
        for (FrictionState& friction : contacts.frictions) {
            undecided[friction.first] = true;
            if (friction.part(at_.speeds).norm() > 0) {
                contacts.set(friction, Grip::sliding);
                friction.part(contacts.directions) = friction.part(at_.speeds).normalized();
            }
        }
        if (!ContactSearch<ConstraintSolver<>>(at_, contacts, undecided, Problem::impact,
                                               at_.speed_scale())
                 .run()) {
            at_.refuse_paradox();
        }
        at_.v += at_.x;
        at_.evaluate();
    }

    /// Whether a friction slides in two or three dimensions, so that its direction can change.
    static bool can_turn(const FrictionState& friction) {
        return friction.grip == Grip::sliding && friction.count > 1;
    }

    /// Sets each `FrictionState::crawl`. The direction of a slip s relaxes at the rate d/|s|, where
    /// d is the deceleration that friction alone would cause, so the equations are stiff at small
    /// |s|. Where the slip stays slow (|s'| < d/100), as after a gentle breakaway, the time
    /// constant crawl/d is made at least 1e-5 of the run.
    void set_crawls() {
        for (FrictionState& friction : contacts_->frictions) {
            friction.crawl = 0;
            if (can_turn(friction)) {
                const double size = friction.part(at_.row_sizes).maxCoeff();
                const double braking = std::abs(at_.limit(friction, true)) * size * size;
                double change = 0;
                for (Index k = friction.first; k < friction.first + friction.count; ++k) {
                    change = std::hypot(change, at_.response(k));
                }
                friction.crawl = std::max(1e-7 * peak_speed_ * size,
                                          change < braking / 100 ? 1e-5 * duration_ * braking : 0);
            }
        }
    }

    /// The component of the slip velocity along the stored direction of sliding.
    double slip_along(const FrictionState& friction) const {
        return friction.part(at_.speeds).dot(friction.part(contacts_->directions));
    }

    /// Sets the guards' offsets, so that none starts negative and rounding does not trigger one.
    void arm(const Margins& margins) {
        slack_.setZero(at_.count());
        sunk_.setZero(at_.count());
        needs_forces_ = false;
        for (Index i = 0; i < at_.count(); ++i) {
            const bool is_contact =
                at_.kind(i) == ConstraintKind::one_sided || at_.kind(i) == ConstraintKind::slip;
            needs_forces_ = needs_forces_ || (is_contact && contacts_->holds[i]);
            if (at_.touches(i, margins)) {
                const double depth = std::max(0.0, -at_.gaps[i]);
                if (at_.speeds[i] > margins.rest * at_.row_sizes[i]) {
                    sunk_[i] = depth + 4 * at_.noise(i);
                } else {
                    slack_[i] = depth + 500 * at_.noise(i);
                }
            }
        }
        for (const FrictionState& friction : contacts_->frictions) {
            slack_[friction.first] =
                std::max(0.0, -slip_along(friction)) +
                1e-13 * margins.speed * friction.part(at_.row_sizes).maxCoeff();
        }
    }

    /// Lists the contacts that have opened or closed, and the frictions that have stuck or slipped.
    void note_changes(const ContactState& earlier) {
        for (Index i = 0; i < at_.count(); ++i) {
            if (at_.kind(i) == ConstraintKind::one_sided &&
                contacts_->holds[i] != earlier.holds[i]) {
                changes_.emplace_back(contacts_->holds[i] ? Happening::closes : Happening::opens,
                                      i);
            }
        }
        const auto holds = [](Grip grip) { return grip == Grip::stuck || grip == Grip::straining; };
        for (const FrictionState& friction : contacts_->frictions) {
            const bool held =
                holds(earlier.frictions[static_cast<std::size_t>(friction.index)].grip);
            if (held ? friction.grip == Grip::sliding : holds(friction.grip)) {
                changes_.emplace_back(held ? Happening::slips : Happening::sticks, friction.first);
            }
        }
    }

    std::shared_ptr<const Dynamics> dynamics_;
    std::shared_ptr<ContactState> contacts_;
    double first_time_;
    double duration_;
    Motion at_;
    Eigen::VectorXd further_;
    double last_change_ = 0;
    /// The number of successive changes of contact state in which time has not advanced.
    int stalls_ = 0;
    double peak_speed_ = 0;
    double peak_force_ = 0;
    bool has_begun_ = false;
    /// Whether any guard reads a multiplier, as those of closed contacts and stuck frictions do.
    bool needs_forces_ = false;
    /// Offsets of the guards: `slack_` always applies, and `sunk_` only while the gap widens.
    Eigen::VectorXd slack_;
    Eigen::VectorXd sunk_;
    std::vector<std::pair<Happening, Index>> changes_;
};

} // namespace routh::detail
