#pragma once

#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/contact_margins.hpp>
#include <routh/nonlinear/detail/constraints/contact_search.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/constraints/row_scales.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Newton's law of impact, s⁺ = −e s⁻, for all touching contacts of one group at once, with Coulomb
/// friction on the impulses. With friction or several contacts that law can create energy. The
/// impact is then blended with the plastic one, which never does, just until its impulses do no
/// work.
template <class... None>
class GroupImpact {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;

    /// `first` is the contact state from which each search starts. `scales` and `sizes` have the
    /// largest size that each s has had, and its size now.
    GroupImpact(ConstraintSolver<None...>& solver, const ContactState& first, Flags undecided,
                Vector scales, Vector sizes)
        : at_(&solver), first_(&first), undecided_(std::move(undecided)),
          scales_(std::move(scales)), sizes_(std::move(sizes)) {}

    /// Leaves the jump of v in the solver's x. Returns false if there is none.
    bool strike(const Vector& rebounds) {
        // A body that is wedged has no room to rebound.
        std::optional<Impulse> elastic = all_zero(rebounds) ? std::nullopt : solve(rebounds);
        if (elastic ? !limit_work(*elastic) : !find_plastic()) {
            return false;
        }
        at_->x = elastic ? elastic->jump : plastic_->jump;
        return true;
    }

private:
    /// The jump of v, the multipliers, and each s after the impact.
    struct Impulse {
        Vector jump;
        Vector multipliers;
        Vector speeds;
    };

    bool find_plastic() {
        if (!plastic_) {
            plastic_ = solve(Vector::Zero(at_->count()));
        }
        return plastic_.has_value();
    }

    std::optional<Impulse> solve(const Vector& rebounds) {
        ConstraintSolver<None...>& at = *at_;
        ContactState contacts = *first_;
        at.bias = at.speeds - rebounds;
        if (!ContactSearch<None...>(at, contacts, undecided_, Problem::impact, scales_)
                 .run(all_zero(rebounds))) {
            return std::nullopt;
        }
        Impulse impulse{at.x, at.multipliers, at.speeds};
        for (Index i = 0; i < at.count(); ++i) {
            impulse.speeds[i] += at.along(i, at.x);
        }
        return impulse;
    }

    /// The work Σ λ (s⁻ + s⁺)/2 in one group, by the impulses a share of the way from one solution
    /// to another. Against fixed surfaces it is the change of kinetic energy.
    double work(Index group, const Impulse& from, const Impulse& to, double share) const {
        double sum = 0;
        for (Index i = 0; i < at_->count(); ++i) {
            if (groups_.of_row(i) == group &&
                (from.multipliers[i] != 0 || to.multipliers[i] != 0)) {
                sum += std::lerp(from.multipliers[i], to.multipliers[i], share) *
                       (at_->speeds[i] + std::lerp(from.speeds[i], to.speeds[i], share)) / 2;
            }
        }
        return sum;
    }

    /// Returns false if that needs the plastic impact, and there is none.
    bool limit_work(Impulse& elastic) {
        groups_.set(*at_, first_->holds);
        Vector noise = Vector::Zero(at_->size() + at_->count());
        for (Index i = 0; i < at_->count(); ++i) {
            noise[groups_.of_row(i)] +=
                tolerance::solved * std::abs(elastic.multipliers[i]) * sizes_[i];
        }
        for (Index group = 0; group < at_->size(); ++group) {
            if (!(noise[group] > 0 && work(group, elastic, elastic, 1) > noise[group])) {
                continue;
            }
            if (!find_plastic()) {
                return false;
            }
            // The work is a parabola in the share.
            const double least = std::min(0.0, work(group, *plastic_, elastic, 0));
            const double most = work(group, *plastic_, elastic, 1);
            const double bend = 2 * (least + most - 2 * work(group, *plastic_, elastic, 0.5));
            const double slope = most - least - bend;
            const double divisor = slope + std::sqrt(slope * slope - 4 * bend * least);
            const double share = divisor > 0 ? -2 * least / divisor : 0;
            for (Index j = 0; j < at_->size(); ++j) {
                if (groups_.of_coordinate(j) == group) {
                    elastic.jump[j] = std::lerp(plastic_->jump[j], elastic.jump[j], share);
                }
            }
        }
        return true;
    }

    ConstraintSolver<None...>* at_;
    const ContactState* first_;
    Flags undecided_;
    Vector scales_;
    Vector sizes_;
    /// The parts of the group that are uncoupled at this state. Each has its own balance of work.
    CoupledGroups<> groups_;
    std::optional<Impulse> plastic_;
};

/// Applies a `GroupImpact` to each group of touching contacts in which one approaches.
template <class...>
class ImpactLaw {
public:
    ImpactLaw(ConstrainedMotion<>& at, const Margins<>& margins)
        : at_(&at), margins_(&margins), touching_(margins.touching(at)) {}

    /// Changes the velocities, and returns the contacts that were struck faster than at rest.
    std::vector<Index> strike() {
        ConstrainedMotion<>& at = *at_;
        scales_.set(at, touching_);
        std::vector<Index> struck;
        rebounds_.setZero(at.count());
        approaches_.resize(at.count());
        for (Index i = 0; i < at.count(); ++i) {
            const double approach = touching_[i] ? -at.speeds[i] : 0;
            approaches_[i] = approach > rounding<double>() * scales_.speeds[i];
            if (approach > margins_->slow[i]) {
                struck.push_back(i);
            }
            if (at.dynamics->restitution(i) * approach > margins_->slow[i]) {
                rebounds_[i] = at.dynamics->restitution(i) * approach;
            }
        }
        if (!approaches_.any()) {
            return struck;
        }
        at.load.setZero(at.size());
        at.bias = at.speeds;
        const ContactState first = first_contacts();
        const auto solve = [this](ConstraintSolver<>& solver, const ContactState& own) {
            return strike_group(solver, own);
        };
        if (at.groups.split(at, first.acting_rows())) {
            at.groups.solve_each(at, first, solve);
        } else {
            solve(at, first);
        }
        at.v += at.x;
        at.evaluate();
        return struck;
    }

private:
    /// Closes the contacts that touch, and sets `undecided_` to those and their frictions.
    ContactState first_contacts() {
        const ConstrainedMotion<>& at = *at_;
        ContactState contacts;
        contacts.reset(at.dynamics->description());
        undecided_ = touching_;
        for (Index i = 0; i < at.count(); ++i) {
            contacts.holds[i] = at.kind(i) != ConstraintKind::one_sided || touching_[i];
        }
        for (FrictionState& friction : contacts.frictions) {
            const std::vector<Index>& supports = at.supports_of(friction);
            undecided_[friction.first] = std::any_of(
                supports.begin(), supports.end(), [&](Index row) { return contacts.holds[row]; });
            if (!undecided_[friction.first]) {
                contacts.set(friction, Grip::idle);
            } else if (friction.part(at.speeds).norm() > friction.largest(margins_->slow)) {
                contacts.set(friction, Grip::sliding);
                friction.part(contacts.directions) = friction.part(at.speeds).normalized();
            }
        }
        return contacts;
    }

    /// Returns whether the group has an impact.
    bool strike_group(ConstraintSolver<>& solver, const ContactState& first) const {
        if (!solver.own_rows(approaches_).any()) {
            return false;
        }
        GroupImpact<> impact(solver, first, solver.own_rows(undecided_),
                             solver.own_rows(margins_->scales.speeds),
                             solver.own_rows(scales_.speeds));
        if (!impact.strike(solver.own_rows(rebounds_))) {
            at_->refuse_paradox(solver, solver.own_rows(touching_));
        }
        return true;
    }

    ConstrainedMotion<>* at_;
    const Margins<>* margins_;
    Flags touching_;
    Flags approaches_;
    Flags undecided_;
    /// The s that each contact is to have after the impact.
    Eigen::VectorXd rebounds_;
    RowScales<> scales_;
};

} // namespace routh::detail
