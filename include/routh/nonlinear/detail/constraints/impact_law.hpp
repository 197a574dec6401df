#pragma once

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
#include <vector>

namespace routh::detail {

/// Newton's law of impact, s⁺ = −e s⁻, for all touching contacts at once, with Coulomb friction on
/// the impulses. With friction or several contacts that law can create energy. The impact is then
/// blended with the plastic one, which never does, just until its impulses do no work.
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
        Eigen::VectorXd rebounds = Eigen::VectorXd::Zero(at.count());
        bool approaches = false;
        for (Index i = 0; i < at.count(); ++i) {
            const double approach = touching_[i] ? -at.speeds[i] : 0;
            approaches = approaches || approach > rounding<double>() * scales_.speeds[i];
            if (approach > margins_->slow[i]) {
                struck.push_back(i);
            }
            if (at.dynamics->restitution(i) * approach > margins_->slow[i]) {
                rebounds[i] = at.dynamics->restitution(i) * approach;
            }
        }
        if (approaches) {
            // A body that is wedged has no room to rebound.
            std::optional<Impulse> elastic = all_zero(rebounds) ? std::nullopt : solve(rebounds);
            if (elastic) {
                limit_work(*elastic);
            }
            at.v += elastic ? elastic->jump : plastic().jump;
            at.evaluate();
        }
        return struck;
    }

private:
    /// The jump of v, the multipliers, and each s after the impact.
    struct Impulse {
        Eigen::VectorXd jump;
        Eigen::VectorXd multipliers;
        Eigen::VectorXd speeds;
    };

    const Impulse& plastic() {
        if (!plastic_) {
            plastic_ = solve(Eigen::VectorXd::Zero(at_->count()));
        }
        if (!plastic_) {
            at_->refuse_paradox(touching_);
        }
        return *plastic_;
    }

    std::optional<Impulse> solve(const Eigen::VectorXd& rebounds) {
        ConstrainedMotion<>& at = *at_;
        ContactState contacts;
        contacts.reset(at.dynamics->description());
        Flags undecided = touching_;
        for (Index i = 0; i < at.count(); ++i) {
            contacts.holds[i] = at.kind(i) != ConstraintKind::one_sided || touching_[i];
        }
        for (FrictionState& friction : contacts.frictions) {
            const std::vector<Index>& supports = at.supports_of(friction);
            undecided[friction.first] = std::any_of(supports.begin(), supports.end(),
                                                    [&](Index row) { return contacts.holds[row]; });
            if (!undecided[friction.first]) {
                contacts.set(friction, Grip::idle);
            } else if (friction.part(at.speeds).norm() > friction.largest(margins_->slow)) {
                contacts.set(friction, Grip::sliding);
                friction.part(contacts.directions) = friction.part(at.speeds).normalized();
            }
        }
        at.load.setZero(at.size());
        at.bias = at.speeds - rebounds;
        if (!ContactSearch<>(at, contacts, undecided, Problem::impact, margins_->scales.speeds)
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
            if (scales_.groups.of_row(i) == group &&
                (from.multipliers[i] != 0 || to.multipliers[i] != 0)) {
                sum += std::lerp(from.multipliers[i], to.multipliers[i], share) *
                       (at_->speeds[i] + std::lerp(from.speeds[i], to.speeds[i], share)) / 2;
            }
        }
        return sum;
    }

    void limit_work(Impulse& elastic) {
        Eigen::VectorXd noise = Eigen::VectorXd::Zero(at_->size() + at_->count());
        for (Index i = 0; i < at_->count(); ++i) {
            noise[scales_.groups.of_row(i)] +=
                tolerance::solved * std::abs(elastic.multipliers[i]) * scales_.speeds[i];
        }
        for (Index group = 0; group < at_->size(); ++group) {
            if (!(noise[group] > 0 && work(group, elastic, elastic, 1) > noise[group])) {
                continue;
            }
            // The work is a parabola in the share.
            const double least = std::min(0.0, work(group, plastic(), elastic, 0));
            const double most = work(group, plastic(), elastic, 1);
            const double bend = 2 * (least + most - 2 * work(group, plastic(), elastic, 0.5));
            const double slope = most - least - bend;
            const double divisor = slope + std::sqrt(slope * slope - 4 * bend * least);
            const double share = divisor > 0 ? -2 * least / divisor : 0;
            for (Index j = 0; j < at_->size(); ++j) {
                if (scales_.groups.of_coordinate(j) == group) {
                    elastic.jump[j] = std::lerp(plastic().jump[j], elastic.jump[j], share);
                }
            }
        }
    }

    ConstrainedMotion<>* at_;
    const Margins<>* margins_;
    Flags touching_;
    RowScales<> scales_;
    std::optional<Impulse> plastic_;
};

} // namespace routh::detail
