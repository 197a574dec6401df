#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/contact_margins.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>
#include <routh/nonlinear/detail/outputs/resting_contacts.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

/// The further force Q(λ) = M a − F − Q_λ − Gᵀλ for given accelerations a, where Q_λ is the force
/// that depends on multipliers.
///
/// A multiplier is free if its row is at rest and stays so. The others follow from the laws of
/// contact and friction. At first the free ones are those that the system has without Q.
template <class... None>
class ForceBalance {
public:
    /// Throws `Error` if the accelerations break a constraint.
    ForceBalance(const Dynamics& dynamics, const GivenState& at)
        : dynamics_(&dynamics), a_(as_column(at.a)), applied_(zeros<double>(dynamics.size())) {
        dynamics.add_callbacks({at.q.data(), at.v.data(), at.time}, applied_.data());
        terms.place(dynamics, at.q.data(), at.v.data(), at.time);
        terms.evaluate();
        margins_ = margins_for_a_user(terms, applied_);
        terms.size_products(a_, products_);
        multipliers = directions_ = zeros<double>(terms.count());
        is_free_.assign(static_cast<std::size_t>(terms.count()), 0);
        if (dynamics.is_constrained()) {
            multipliers = solved_at(dynamics, point(), applied_.data()).motion.multipliers;
            classify_constraints();
            classify_frictions();
        }
        settle();
    }

    Column<double> force() const {
        Column<double> sum = terms.mass_times(a_.data());
        for (Index j = 0; j < sum.size(); ++j) {
            sum[j] -= terms.force[j] + applied_[j] + laws_[j];
        }
        return moved(sum, -1.0, terms.force_of(multipliers));
    }

    /// −∂Q/∂λ for one free multiplier.
    Column<double> slope(Index row) const {
        Column<double> sum = zeros<double>(terms.size());
        terms.add_row(row, 1, sum);
        const auto& layout = *terms.layout;
        for (Index k = layout.law_slopes.begin(row); k < layout.law_slopes.end(row); ++k) {
            const Index law = layout.law_slopes[k];
            const double change = laws_[layout.law_count() + k];
            if (law < terms.size()) {
                sum[law] += change;
            } else if (law < terms.size() + layout.frictions.count()) {
                const auto& friction = layout.frictions[layout.friction_of(law)];
                for (Index i = friction.first; i < friction.first + friction.count; ++i) {
                    terms.add_row(i, -change * directions_[i], sum);
                }
            }
        }
        return sum;
    }

    /// After the free multipliers have changed: sets those of the frictions that slide.
    void settle() {
        constexpr int most_rounds = 60;
        const ConstraintModel& model = dynamics_->constraints();
        laws_ = zeros<double>(std::ssize(model.laws) + std::ssize(model.law_slopes));
        bool has_changed = !model.used.empty() || model.has_contacts;
        for (int round = 0; has_changed && round < most_rounds; ++round) {
            std::copy_n(dynamics_->run(Outputs::laws, point()), laws_.size(), laws_.data());
            has_changed = false;
            const double* limit = laws_.data() + terms.size();
            for (const FrictionLaw& friction : frictions()) {
                for (Index i = friction.first; i < friction.first + friction.count && !frees(i);
                     ++i) {
                    has_changed = has_changed || multipliers[i] != -*limit * directions_[i];
                    multipliers[i] = -*limit * directions_[i];
                }
                ++limit;
            }
        }
    }

    /// Finds the contact that pulls the most, or else a friction outside its cone, and fixes its
    /// force at the limit. Returns its row, or −1 if there is none.
    Index limit_one() {
        Index worst = -1;
        double pull = 0;
        for (Index i = 0; i < terms.count(); ++i) {
            const double scaled = -multipliers[i] * terms.row_sizes[i];
            if (terms.kind(i) == ConstraintKind::one_sided && -multipliers[i] > slack(i) &&
                scaled > pull) {
                pull = scaled;
                worst = i;
            }
        }
        if (worst >= 0) {
            fix(worst, 0);
        } else {
            worst = limit_friction();
        }
        settle();
        return worst;
    }

    /// The coordinates on which a force is more than what typed digits and rounding leave of zero.
    std::vector<Index> loaded(const Column<double>& forces) const {
        const Column<double> sizes = force_sizes();
        std::vector<Index> found = indices(forces.size());
        std::erase_if(found,
                      [&](Index j) { return std::abs(forces[j]) <= tolerance::given * sizes[j]; });
        if (!found.empty()) {
            Graph g = dynamics_->model->recording.graph;
            const std::vector<Id> residuals = dynamics_->model->residuals(g);
            std::erase_if(found, [&](Index j) {
                return is_noise(forces[j], g, residuals[static_cast<std::size_t>(j)]);
            });
        }
        return found;
    }

    /// Throws `Error` unless the laws of contact give the accelerations under this further force.
    void require_reproduced(const Column<double>& further) const {
        if (!dynamics_->has_contacts()) {
            return;
        }
        const Column<double> total = moved(applied_, 1.0, further);
        const Column<double> excess = terms.mass_times(
            moved(solved_at(*dynamics_, point(), total.data()).motion.x, -1.0, a_).data());
        const Column<double> sizes = force_sizes();
        for (Index j = 0; j < excess.size(); ++j) {
            if (std::abs(excess[j]) <= tolerance::negligible * sizes[j]) {
                continue;
            }
            for (const Index row : breaking_away_) {
                if (margins_.scales.groups.of_row(row) == margins_.scales.groups.of_coordinate(j)) {
                    fail("no force gives these accelerations, since one that overcomes the static "
                         "friction of ",
                         terms.part_of(row),
                         " gives more; ask for more, or give "
                         "the state a small slip");
                }
            }
            fail("under the force for these accelerations the contacts give ",
                 name_of(dynamics_->names, j),
                 " another one, as their laws have several "
                 "solutions here; lower the friction, or give the contact a stiffness");
        }
    }

    bool frees(Index row) const { return is_free_[static_cast<std::size_t>(row)] != 0; }

    ConstraintTerms<> terms;
    Column<double> multipliers;

private:
    const std::vector<FrictionLaw>& frictions() const { return dynamics_->description().frictions; }

    Point point() const {
        return {
            terms.q.data(),    terms.v.data(), terms.time, a_.data(), dynamics_->parameters.data(),
            multipliers.data()};
    }

    void fix(Index row, double value) {
        is_free_[static_cast<std::size_t>(row)] = 0;
        multipliers[row] = value;
    }

    /// Whether a number is what typed digits and rounding may leave of a node's terms.
    bool is_noise(double value, const Graph& g, Id node) const {
        const Evaluator evaluate(g, {node});
        return std::abs(value) <=
               rounding<double>() * evaluate(point())[0].magnitude +
                   tolerance::given * evaluate(point(), Positions::exact)[0].magnitude;
    }

    /// s' = G a + b, or zero if it is noise.
    double response(Index row) const {
        const double value = terms.along(row, a_) + terms.biases[row];
        if (std::abs(value) <=
            tolerance::given * (products_[row] + margins_.scales.accelerations[row])) {
            return 0;
        }
        if (terms.can_yield(row)) {
            return value;
        }
        Graph g = dynamics_->model->recording.graph;
        const Id node = dynamics_->constraints().accelerations(g)[static_cast<std::size_t>(row)];
        return is_noise(value, g, node) ? 0 : value;
    }

    /// For each coordinate, the largest term of Q in its coupled group, in its own unit.
    Column<double> force_sizes() const {
        Column<double> largest = zeros<double>(terms.size() + terms.count());
        Column<double> sums = zeros<double>(terms.size());
        terms.for_masses([&](Index j, Index k, double mass) { sums[j] += std::abs(mass * a_[k]); });
        terms.for_slopes(
            [&](Index i, Index j, double slope) { sums[j] += std::abs(slope * multipliers[i]); });
        for (Index j = 0; j < terms.size(); ++j) {
            const double sum =
                sums[j] + std::abs(terms.force[j]) + std::abs(applied_[j]) + std::abs(laws_[j]);
            double& entry = largest[margins_.scales.groups.of_coordinate(j)];
            entry = std::max(entry, sum * terms.weights[j]);
        }
        Column<double> sizes = terms.weights;
        for (Index j = 0; j < sizes.size(); ++j) {
            sizes[j] = largest[margins_.scales.groups.of_coordinate(j)] / terms.weights[j];
        }
        return sizes;
    }

    /// The rounding of a multiplier.
    double slack(Index row) const {
        return tolerance::solved * (products_[row] + margins_.scales.accelerations[row]) /
               (terms.row_sizes[row] * terms.row_sizes[row]);
    }

    void classify_constraints() {
        const std::vector<char> resting = resting_contacts(terms, margins_);
        for (Index i = 0; i < terms.count(); ++i) {
            const bool is_contact = terms.kind(i) == ConstraintKind::one_sided;
            is_free_[static_cast<std::size_t>(i)] = 1;
            if (is_contact && (resting[static_cast<std::size_t>(i)] == 0 || response(i) > 0)) {
                fix(i, 0);
            } else if (terms.kind(i) != ConstraintKind::slip && response(i) != 0) {
                fail("the accelerations ", is_contact ? "go into " : "break ", terms.part_of(i),
                     ": constraint ", i, " gets the acceleration ", response(i),
                     "; find ones that it allows by accelerations_where");
            }
        }
    }

    void classify_frictions() {
        auto supports = dynamics_->constraints().supports.begin();
        for (const FrictionLaw& friction : frictions()) {
            const Index end = friction.first + friction.count;
            double speed = 0;
            double slow = 0;
            for (Index i = friction.first; i < end; ++i) {
                speed = std::hypot(speed, terms.speeds[i]);
                slow = std::max(slow, margins_.slow[i]);
            }
            const bool is_moving = speed > slow * (friction.count > 1 ? guard_margin : 1);
            double length = 0;
            for (Index i = friction.first; i < end; ++i) {
                directions_[i] = is_moving ? terms.speeds[i] : response(i);
                length = std::hypot(length, directions_[i]);
            }
            const bool is_pressed =
                supports->empty() ||
                std::any_of(supports->begin(), supports->end(), [&](Index row) {
                    return terms.kind(row) != ConstraintKind::one_sided || frees(row);
                });
            ++supports;
            for (Index i = friction.first; i < end && (length > 0 || !is_pressed); ++i) {
                directions_[i] /= length > 0 ? length : 1;
                fix(i, 0);
            }
            if (!is_moving && is_pressed && length > 0) {
                breaking_away_.push_back(friction.first);
            }
        }
    }

    Index limit_friction() {
        const double* limit = laws_.data() + terms.size() + std::ssize(frictions());
        for (const FrictionLaw& friction : frictions()) {
            const Index end = friction.first + friction.count;
            double length = 0;
            for (Index i = friction.first; i < end; ++i) {
                length = std::hypot(length, multipliers[i]);
            }
            if (frees(friction.first) && length > std::max(*limit, 0.0) + slack(friction.first)) {
                for (Index i = friction.first; i < end; ++i) {
                    directions_[i] = -multipliers[i] / length;
                    fix(i, 0);
                }
                return friction.first;
            }
            ++limit;
        }
        return -1;
    }

    const Dynamics* dynamics_;
    Column<double> a_;
    /// The callbacks' force.
    Column<double> applied_;
    Margins<> margins_;
    /// The sizes of the terms of G a.
    Column<double> products_;
    std::vector<char> is_free_;
    /// For each friction that is not free, the unit vector that its force opposes.
    Column<double> directions_;
    /// The model's `laws_and_slopes`.
    Column<double> laws_;
    /// The frictions that are at rest and are to slip, by their first rows.
    std::vector<Index> breaking_away_;
};

} // namespace routh::detail
