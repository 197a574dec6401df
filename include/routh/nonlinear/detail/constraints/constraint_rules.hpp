#pragma once

#include <routh/core/error.hpp>
#include <routh/core/occurrence.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/nonlinear/detail/constraints/breaches.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/contact_margins.hpp>
#include <routh/nonlinear/detail/constraints/contact_search.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/constraints/impact_law.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/tolerances.hpp>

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
    using Vector = Deferred<Eigen::VectorXd, Motion>;

    ConstraintRules(std::shared_ptr<const Dynamics> dynamics,
                    std::shared_ptr<ContactState> contacts, double first_time, double last_time)
        : dynamics_(std::move(dynamics)), contacts_(std::move(contacts)), first_time_(first_time),
          duration_(last_time - first_time) {
        contacts_->reset(dynamics_->model->description);
    }

    void admit(const State<double>& state, double time, const char* name) {
        look_at(state, time);
        if (const std::string breach = Breaches<>(at_, tolerance::given, duration_).first();
            !breach.empty()) {
            fail(name, " is not consistent at t = ", time, ": ", breach,
                 "; consistent_state finds the nearest state that is");
        }
    }

    void project(State<double>& state, double time) {
        look_at(state, time);
        at_.correct_drift(contacts_->holds);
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
        margins_.note(at_, contacts_->holds, at_.applied);
        if (std::any_of(contacts_->frictions.begin(), contacts_->frictions.end(), can_turn)) {
            at_.follow(*contacts_);
            for (const FrictionState& friction : contacts_->frictions) {
                if (can_turn(friction)) {
                    friction.steer(at_.speeds, contacts_->directions);
                }
            }
            set_crawls(margins_at(time));
        }
    }

    /// The guard functions, one for each row; the contact state holds until one turns negative.
    /// They are the gap of an open contact, the multiplier of a closed one, the slip speed of a
    /// sliding friction, and μ_s |N| − |λ| for a stuck one, each with a margin for rounding.
    void guards(const State<double>& state, double time, double* values) {
        look_at(state, time, true);
        if (needs_forces_) {
            at_.follow(*contacts_);
            at_.share(*contacts_);
        }
        margins_.note(at_, contacts_->holds, at_.applied);
        std::fill_n(values, at_.count(), 1.0);
        for (Index i = 0; i < at_.count(); ++i) {
            if (at_.kind(i) == ConstraintKind::one_sided) {
                values[i] = contacts_->holds[i]
                                ? force_guard(i, at_.row_sizes[i], at_.multipliers[i],
                                              std::abs(at_.response(i)))
                                : at_.gaps[i] + slack_[i] + (at_.speeds[i] > 0 ? sunk_[i] : 0);
            }
        }
        for (const FrictionState& friction : contacts_->frictions) {
            const Index i = friction.first;
            if (friction.grip == Grip::sliding) {
                values[i] = slip_along(friction) + slack_[i] + tolerance::distinct * friction.crawl;
            } else if (friction.grip == Grip::stuck) {
                values[i] =
                    force_guard(i, friction.largest(at_.row_sizes),
                                at_.limit(friction, false) - friction.part(at_.multipliers).norm(),
                                at_.slip_response(friction).norm());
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
            if (has_begun_) {
                margins_.note_flight(at_.speeds - last_speeds_, time - last_change_);
            }
            for (const Index row : ImpactLaw<>(at_, margins_at(time)).strike()) {
                changes_.emplace_back(Happening::impact, row);
            }
            const Margins<> margins = margins_at(time);
            at_.choose(*contacts_, margins);
            const ContactState chosen = *contacts_;
            set_crawls(margins);
            settle(margins);
            note_residues(chosen);
            arm(margins);
            last_speeds_ = at_.speeds;
            if (has_begun_) {
                note_changes(earlier);
                require_progress(time);
            }
            last_change_ = time;
        } else if (!has_begun_) {
            // Only here, with every residual still zero, can a contradiction be told as such.
            at_.follow(*contacts_);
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
        const bool is_crossing = at_.factorisation().rank() == Rank::crossing;
        if (const std::string breach =
                Breaches<>(at_, is_crossing ? weak_pivot : tolerance::negligible).first(rows, rows);
            !breach.empty()) {
            at_.give_up(
                "the constraints cannot all be met: " + breach +
                "; the mechanism may be locked or driven past its reach, or the steps too long");
        }
    }

    /// Counts the changes that chatter: those without an impact that follow each other within a
    /// millionth of the run, and any in which time stands still. Each doubles the `leeway`, so they
    /// soon come further apart. Throws if they never do.
    void require_progress(double time) {
        constexpr int most_chatter = 1000;
        const double share = (time - last_change_) / duration_;
        const bool has_impact = !changes_.empty() && changes_[0].first == Happening::impact;
        if (share < (has_impact ? rounding<double>() : 10 * tolerance::negligible)) {
            ++chatter_;
        } else if (chatter_ > 0) {
            --chatter_;
        }
        if (chatter_ > most_chatter) {
            at_.refuse_paradox(margins_at(time).touching(at_));
        }
    }

    /// The share of its scale by which a force may exceed its bound before its guard fires.
    double leeway() const {
        constexpr int usual_changes = 16;
        return std::min(tolerance::distinct, std::ldexp(guard_margin * tolerance::solved,
                                                        std::max(0, chatter_ - usual_changes)));
    }

    /// The first margins allow for a user's digits, and for a gap that would close within that
    /// share of the run.
    Margins<> margins_at(double time) {
        Margins<> margins = margins_.at(
            at_, at_.applied, rounding<double>() * (std::abs(time) + std::abs(first_time_)));
        if (!has_begun_) {
            const auto given = margins_for_a_user(at_, at_.applied);
            Vector fall;
            at_.size_products(at_.force.cwiseProduct(at_.weights.cwiseAbs2()), fall);
            margins.layers = given.layers + fall * std::pow(tolerance::given * duration_, 2);
            margins.slow = margins.slow.cwiseMax(given.slow);
        }
        return margins;
    }

    /// The guard for a reserve of force in a row of some size, or a negative number if the row is
    /// active and yet accelerates.
    double force_guard(Index row, double size, double reserve, double response) const {
        const double scale = margins_.peaks().accelerations[row];
        const double noise = tolerance::solved * scale;
        const double room = reserve * size * size;
        return response > tolerance::negligible * scale
                   ? -scale
                   : (std::abs(room) > noise ? room : 0) + leeway() * scale;
    }

    /// Whether a friction slides in two or three dimensions, so that its direction can change.
    static bool can_turn(const FrictionState& friction) {
        return friction.grip == Grip::sliding && friction.count > 1;
    }

    /// Sets each `FrictionState::crawl`. The direction of a slip s relaxes at the rate d/|s|, where
    /// d is the deceleration that friction alone would cause, so the equations are stiff at small
    /// |s|. Where the slip stays slow (|s'| < d/100), as after a gentle breakaway, the time
    /// constant crawl/d is made at least 1e-5 of the run.
    void set_crawls(const Margins<>& margins) {
        constexpr double lag = 1e-5;
        for (FrictionState& friction : contacts_->frictions) {
            friction.crawl = 0;
            if (can_turn(friction)) {
                const double size = friction.largest(at_.row_sizes);
                const double braking = std::abs(at_.limit(friction, true)) * size * size;
                const bool stays_slow = at_.slip_response(friction).norm() < braking / 100;
                friction.crawl = std::max(friction.largest(margins.slow),
                                          stays_slow ? lag * duration_ * braking : 0);
            }
        }
    }

    /// Projects onto the contact state. Stopping a slow contact may drive an open one inward, which
    /// is then stopped with it.
    void settle(const Margins<>& margins) {
        at_.project(contacts_->holds);
        Flags stopped = contacts_->holds;
        for (bool has_grown = true; has_grown;) {
            has_grown = false;
            for (Index i = 0; i < at_.count(); ++i) {
                if (!stopped[i] && margins.touches(at_, i) &&
                    at_.speeds[i] < -rounding<double>() * margins.scales.speeds[i]) {
                    stopped[i] = has_grown = true;
                }
            }
            if (has_grown) {
                at_.project_velocities(stopped);
            }
        }
    }

    /// Keeps the slips that were taken for rest from turning the directions that were then chosen.
    void note_residues(const ContactState& chosen) {
        for (const FrictionState& friction : chosen.frictions) {
            if (std::isinf(friction.crawl)) {
                contacts_->friction_at(friction.first)->residue.head(friction.count) =
                    friction.part(at_.speeds);
            }
        }
    }

    /// The component of the slip velocity along the stored direction of sliding.
    double slip_along(const FrictionState& friction) const {
        return friction.part(at_.speeds).dot(friction.part(contacts_->directions));
    }

    /// Sets the guards' offsets, so that none starts negative and rounding does not trigger one.
    void arm(const Margins<>& margins) {
        slack_.setZero(at_.count());
        sunk_.setZero(at_.count());
        needs_forces_ = false;
        for (Index i = 0; i < at_.count(); ++i) {
            needs_forces_ = needs_forces_ || (at_.can_yield(i) && contacts_->holds[i]);
            if (margins.touches(at_, i)) {
                const double depth = std::max(0.0, -at_.gaps[i]);
                if (at_.speeds[i] > margins.slow[i]) {
                    sunk_[i] = depth + 4 * at_.noise(i);
                } else {
                    slack_[i] = depth + margins_.depth(i);
                }
            }
        }
        for (const FrictionState& friction : contacts_->frictions) {
            slack_[friction.first] =
                std::max(0.0, -slip_along(friction)) +
                rounding<double>() * guard_margin * friction.largest(margins.scales.speeds);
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
    Vector further_;
    double last_change_ = 0;
    /// See `require_progress`.
    int chatter_ = 0;
    MotionMargins<> margins_;
    /// Each s after the last change.
    Vector last_speeds_;
    bool has_begun_ = false;
    /// Whether any guard reads a multiplier, as those of closed contacts and stuck frictions do.
    bool needs_forces_ = false;
    /// Offsets of the guards: `slack_` always applies, and `sunk_` only while the gap widens.
    Vector slack_;
    Vector sunk_;
    std::vector<std::pair<Happening, Index>> changes_;
};

} // namespace routh::detail
