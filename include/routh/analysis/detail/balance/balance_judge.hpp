#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/energy_conditions.hpp>
#include <routh/analysis/detail/balance/finite_part.hpp>
#include <routh/analysis/detail/balance/linear_model.hpp>
#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/analysis/detail/balance/stiffness_doubt.hpp>
#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/balance/valley.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/stability.hpp>
#include <routh/nonlinear/detail/model/chart.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Z x: a mode shape of the linear model, expanded to all of the system's coordinates.
template <Real Scalar>
Eigen::VectorX<std::complex<Scalar>>
in_all_coordinates(const Dense<Scalar>& basis, const Eigen::VectorX<std::complex<Scalar>>& shape) {
    return basis.lazyProduct(shape);
}

/// Takes a mode's shape from a chart's coordinates, at the positions y, to the system's.
template <Real Scalar>
void lift_mode(const Chart& chart, const Column<Scalar>& y, ComplexMode<Scalar>& mode) {
    Dense<Scalar> parts(mode.shape.size(), 2);
    for (Index i = 0; i < parts.rows(); ++i) {
        parts(i, 0) = mode.shape[i].real();
        parts(i, 1) = mode.shape[i].imag();
    }
    parts = chart.lifted(y, parts);
    mode.shape.resize(parts.rows());
    for (Index i = 0; i < parts.rows(); ++i) {
        mode.shape[i] = {parts(i, 0), parts(i, 1)};
    }
}

/// The same for the directions in a report.
template <Real Scalar>
void lift_report(const Chart& chart, const Column<Scalar>& y, Stability<Scalar>& report) {
    report.free_directions = chart.lifted(y, report.free_directions);
    if (report.unstable_mode) {
        lift_mode(chart, y, *report.unstable_mode);
    }
}

/// Judges the stability of a balance from its linearisation, and decides whether that verdict
/// carries over to the nonlinear system.
template <Real Scalar>
class BalanceJudge {
public:
    BalanceJudge(const Dynamics& dynamics, const Balance& balance, const Column<Scalar>& q,
                 const Column<Scalar>& v)
        : BalanceJudge(balance, BalanceEquations<Scalar>(dynamics, balance, q, v)) {}

    /// The forces whose linear model is judged; see `finite_part`.
    const Forces<Scalar>& forces() const { return forces_; }

    Stability<Scalar> report() const {
        Stability<Scalar> result = report_at_fixed_contacts();
        if (dynamics_->has_contacts()) {
            if (result.is_conclusive && result.verdict != Verdict::unstable) {
                judge_contacts(result);
            }
            result.reason += "; the contacts are taken to stay as they are";
        }
        return result;
    }

private:
    BalanceJudge(const Balance& balance, BalanceEquations<Scalar> equations)
        : dynamics_(&equations.dynamics()), balance_(balance),
          at_(std::move(equations), LaterSwitches::ignored), forces_(finite_part(at_)),
          is_moving_(at_.equations.is_moving() || !all_zero(forces_.a)), shifts_(allowed_shifts()) {
    }

    Stability<Scalar> report_at_fixed_contacts() const {
        std::vector<std::string> names;
        names.reserve(forces_.free.size());
        for (const Index coordinate : forces_.free) {
            names.push_back(name_of(dynamics_->names, coordinate));
        }
        Stability<Scalar> variables;
        const std::vector<Index> kept =
            list_variables<Scalar>(selected_rows(shifts_.columns, forces_.free), names, variables);
        const Forces<Scalar> split = with_shifts_last(kept);
        const LinearFindings<Scalar> found =
            findings_of(linear_model(split, dynamics_->names), shifts_.count());
        Stability<Scalar> result = found.report;
        list_variables(shifts_.columns, dynamics_->names, result);
        result.covers = variables.covers;
        if (result.unstable_mode) {
            result.unstable_mode->shape =
                in_all_coordinates(split.basis, result.unstable_mode->shape);
        }
        if (at_.flaw == Flaw::infinite_slope) {
            judge_steep(split, result);
        } else if (result.instability == Instability::none) {
            judge_bounded(found, split, result);
        } else if (result.instability == Instability::secular) {
            judge_secular(result);
        } else if (at_.flaw == Flaw::rough_damping && !falls_through_damping()) {
            result.is_conclusive = false;
            result.reason += text("; but ", at_.flaw_in_words(), ", which may stop that");
        }
        if (result.is_conclusive && at_.flaw != Flaw::infinite_slope) {
            const Dense<Scalar> cyclic =
                found.cyclic.cols() > 0 && has_momenta(found)
                    ? selected_rows(product(split.basis, found.cyclic), forces_.free)
                    : Dense<Scalar>();
            withdraw_if_in_doubt(StiffnessDoubt<Scalar>(at_, kept, cyclic).frequency(), result);
        }
        if (result.is_conclusive && may_change()) {
            if (const char* const change = conditions().change()) {
                result.is_conclusive = false;
                result.reason += text("; but ", change, ", and that is for one instant");
            }
        }
        if (result.is_conclusive && result.verdict != Verdict::unstable && !shifts_.are_proved()) {
            result.is_conclusive = false;
            result.reason +=
                "; but a free direction is a symmetry at test points only, not by proof";
        }
        return result;
    }

    /// Whether the equations depend on time, or the motion may carry the system to a switch.
    bool may_change() const {
        return balance_.time || (dynamics_->model->inputs & input_bit(Op::time)) != 0 ||
               (at_.equations.is_moving() && at_.equations.scales(at_.forces).may_switch);
    }

    /// Qualifies a verdict of stability where the least disturbance changes a contact. One that
    /// touches without a force holds nothing, so the system must be stable without it.
    void judge_contacts(Stability<Scalar>& result) const {
        BalanceEquations<Scalar> equations = at_.equations;
        if (equations.is_about_to_slip(at_.z)) {
            leave_open("a friction needs all of its limit", result);
        } else if (equations.open_unloaded(at_.z)) {
            const auto apart = unless_refused(
                [&] { return BalanceJudge(balance_, equations).report_at_fixed_contacts(); });
            if (!apart || !apart->is_conclusive || apart->verdict == Verdict::unstable) {
                leave_open("a contact touches without a force", result);
            } else if (apart->verdict != result.verdict) {
                result = *apart;
            }
        }
    }

    EnergyConditions<Scalar> conditions() const { return EnergyConditions<Scalar>(at_); }

    /// Why the energy is not known to be bounded, or null if it is.
    const char* obstacle() const {
        return conditions().obstacle(product(forces_.basis, undamped_velocities(forces_)));
    }

    /// The translational symmetries of the equations that the constraints allow.
    Directions allowed_shifts() const {
        const Directions all = shifts_of(*dynamics_, balance_.held);
        std::vector<Index> kept;
        Directions allowed;
        for (Index k = 0; k < all.count(); ++k) {
            const Column<Scalar> shift = all.columns.col(k);
            const Column<Scalar> rebuilt =
                times_vector(forces_.basis, selected_entries(shift, forces_.free));
            Scalar length = 0;
            Scalar misfit = 0;
            for (Index i = 0; i < shift.size(); ++i) {
                length = hypot(length, shift[i] / forces_.weight(i));
                misfit = hypot(misfit, (rebuilt[i] - shift[i]) / forces_.weight(i));
            }
            if (misfit <= tolerance::rank * length) {
                kept.push_back(k);
                allowed.own.push_back(all.own[static_cast<std::size_t>(k)]);
                allowed.is_proved.push_back(all.is_proved[static_cast<std::size_t>(k)]);
            }
        }
        allowed.columns = selected_columns(all.columns, kept);
        return allowed;
    }

    /// Changes the basis so that the symmetries are the last coordinates, whose stiffness is then
    /// exactly zero. The `kept` columns of the old basis come first.
    Forces<Scalar> with_shifts_last(const std::vector<Index>& kept) const {
        Forces<Scalar> split = forces_;
        set_columns(split.basis, 0, selected_columns(forces_.basis, kept));
        set_columns(split.basis, std::ssize(kept), shifts_.columns);
        std::vector<Index> order = kept;
        for (const Index other : other_coordinates(kept, forces_.basis.cols())) {
            order.push_back(other);
        }
        std::transform(order.begin(), order.end(), split.free.begin(),
                       [this](Index k) { return forces_.free_coordinate(k); });
        return split;
    }

    /// Qualifies a secular instability (polynomial growth), which the linear model cannot prove.
    void judge_secular(Stability<Scalar>& result) const {
        if (result.unstable_mode->pole == Scalar(0) &&
            (conditions().has(ConstraintKind::nonholonomic) ||
             conditions().has(ConstraintKind::slip))) {
            leave_open("a rolling system may wander from its course", result);
            return;
        }
        result.is_conclusive = false;
        result.reason += "; terms beyond the linear ones may stop that";
    }

    /// Whether the linear model's momenta are conserved by the whole system too.
    bool has_momenta(const LinearFindings<Scalar>& found) const {
        const std::vector<Id>& applied = dynamics_->model->applied;
        if (found.cyclic.cols() == 0 ||
            std::count(applied.begin(), applied.end(), Graph::zero) == dynamics_->size()) {
            return true;
        }
        const Directions conserved = symmetries_of(*dynamics_, balance_.held);
        return conserved.count() >= found.cyclic.cols() && conserved.are_proved();
    }

    /// Whether a linear instability holds with a damping that has a kink. A potential that falls
    /// does, unless the damping jumps as dry friction does, or there are other forces.
    bool falls_through_damping() const {
        return !at_.has_dry_friction && obstacle() == nullptr &&
               all_zero(part_of(forces_, forces_.velocity_column(0), -1, -1));
    }

    /// Whether the modes of the true motion decay. With a kink in the damping that follows from
    /// LaSalle's principle, if the same velocities are damped on all sides.
    bool decays(const LinearFindings<Scalar>& found) const {
        return found.decays && (at_.flaw == Flaw::none ||
                                (found.at_fixed_rates == Sign::definite &&
                                 damps_alike_on_all_sides(at_, forces_) && obstacle() == nullptr));
    }

    /// The verdict when every mode decays but those of the symmetries.
    void judge_decaying(Stability<Scalar>& result) const {
        const bool drifts = shifts_.count() > 0;
        const bool is_free = conditions().has(ConstraintKind::nonholonomic) ||
                             (!is_moving_ && (drifts || conditions().has(ConstraintKind::slip)));
        result.verdict = is_free ? Verdict::neutral : Verdict::asymptotically_stable;
        result.reason = is_free || drifts
                            ? "every mode decays, but the motion may settle at another place"
                            : "every mode decays";
    }

    /// The verdict when the linear motion is bounded: by Lyapunov's indirect method if the modes
    /// decay, or by the Lagrange-Dirichlet theorem if the potential has a strict minimum.
    void judge_bounded(const LinearFindings<Scalar>& found, const Forces<Scalar>& split,
                       Stability<Scalar>& result) const {
        const Index shifts = shifts_.count();
        const bool is_damped = decays(found);
        if (is_damped && found.zero_count == shifts) {
            judge_decaying(result);
            return;
        }
        const bool is_definite = found.at_fixed_rates == Sign::definite ||
                                 (found.at_fixed_momenta == Sign::definite && has_momenta(found));
        const char* const why_not = is_definite ? obstacle() : nullptr;
        if (is_definite && why_not == nullptr) {
            prove_stable(found.at_fixed_rates == Sign::definite
                             ? "the energy is definite"
                             : "the energy is definite at fixed momenta",
                         result);
        } else if (is_damped && found.zero_count == shifts + found.cyclic.cols() &&
                   has_momenta(found)) {
            result.verdict = Verdict::neutral;
            result.reason = "at fixed momenta every mode decays, but the free directions drift";
        } else if (is_definite) {
            leave_open(why_not, result);
        } else {
            leave_open(found.at_fixed_momenta == Sign::semidefinite
                           ? "the energy is flat in a direction that is no symmetry"
                           : "no definite energy holds the motion",
                       result);
            if (found.at_fixed_rates == Sign::semidefinite) {
                judge_flat(split, is_damped && found.zero_count == 1, result);
            }
        }
    }

    /// Lets higher terms decide, if the stiffness is flat in just one direction. `is_damped` says
    /// that every pole decays but that direction's.
    void judge_flat(const Forces<Scalar>& split, bool is_damped, Stability<Scalar>& result) const {
        const std::vector<Index> kept = indices(result.hessian.rows());
        const Column<Scalar> weights = selected_entries(split.reduced_weights(), kept);
        const Elimination<Scalar> springs(result.hessian, weights, weights);
        if (springs.free_columns().size() == 1) {
            const Dense<Scalar> flat =
                product(selected_columns(split.basis, kept), springs.null_space());
            judge_by_higher_terms(split, springs.free_columns()[0], copy_as<Column<Scalar>>(flat),
                                  result);
        }
        if (result.verdict == Verdict::stable && is_damped) {
            result.verdict = Verdict::asymptotically_stable;
        }
    }

    /// The verdict at an infinite slope, where there is no linear model. The leading terms decide
    /// if the slope is one coordinate's own, and the stiffness of the others is definite.
    void judge_steep(const Forces<Scalar>& split, Stability<Scalar>& result) const {
        leave_undecided(
            text(at_.flaw_in_words(), ", so no linear model can decide the true motion"), result);
        result.poles.clear();
        const std::vector<Index> kept = indices(result.hessian.rows());
        for (const Index k : kept) {
            const std::vector<Index> others = other_coordinates({k}, std::ssize(kept));
            const auto part = [&others](const Dense<Scalar>& matrix) {
                return selected_rows(selected_columns(matrix, others), others);
            };
            if (is_steep_only_in(at_.forces, split.free_coordinate(k)) &&
                sign_of(part(result.hessian), part(part_of(split, split.mass_column(0), 1, 1))) ==
                    Sign::definite) {
                judge_by_higher_terms(split, k, columns_as<Column<Scalar>>(split.basis, k, 1),
                                      result);
            }
        }
    }

    /// Gives the verdict of the `Valley` along coordinate k of `split`, if it has one.
    void judge_by_higher_terms(const Forces<Scalar>& split, Index k,
                               const Column<Scalar>& direction, Stability<Scalar>& result) const {
        if (obstacle() != nullptr) {
            return;
        }
        std::vector<Index> still = balance_.held;
        still.insert(still.end(), split.free.end() - shifts_.count(), split.free.end());
        const Extremum found = Valley<Scalar>(at_, split.free_coordinate(k), still).extremum();
        if (found == Extremum::minimum) {
            prove_stable("the energy is definite by its higher terms", result);
        } else if (found == Extremum::none && !is_moving_ && !at_.has_dry_friction &&
                   all_zero(part_of(split, split.velocity_column(0), -1, -1))) {
            result.verdict = Verdict::unstable;
            result.instability = Instability::divergence;
            result.is_conclusive = true;
            result.unstable_mode = {0, direction.template cast<std::complex<Scalar>>()};
            result.reason = text("by its higher terms the potential falls along ",
                                 name_of(dynamics_->names, split.free_coordinate(k)));
        }
    }

    /// Withdraws a verdict if a mode of this frequency is in doubt, unless a much faster one grows.
    static void withdraw_if_in_doubt(Scalar frequency, Stability<Scalar>& result) {
        constexpr Scalar much_faster = 10;
        if (frequency > 0 && !(result.unstable_mode &&
                               modulus(result.unstable_mode->pole) > much_faster * frequency)) {
            leave_undecided("a stiffness is within what the position's own error can change, as at "
                            "a fold, so the linear model cannot decide the true motion",
                            result);
        }
    }

    void prove_stable(const char* why, Stability<Scalar>& result) const {
        const bool drifts = shifts_.count() > 0;
        result.verdict = drifts && !is_moving_ ? Verdict::neutral : Verdict::stable;
        result.is_conclusive = true;
        result.reason =
            text(why, drifts ? " apart from the free directions" : "", ", and cannot grow");
    }

    static void leave_open(const char* why, Stability<Scalar>& result) {
        leave_undecided(
            text("no pole grows, but ", why, ", so the linear model cannot decide the true motion"),
            result);
    }

    static void leave_undecided(std::string reason, Stability<Scalar>& result) {
        result.verdict = Verdict::linearly_stable;
        result.instability = Instability::none;
        result.unstable_mode.reset();
        result.is_conclusive = false;
        result.reason = std::move(reason);
    }

    const Dynamics* dynamics_;
    Balance balance_;
    Linearisation<Scalar> at_;
    Forces<Scalar> forces_;
    bool is_moving_;
    /// The result of `allowed_shifts`. Each column carries the balance into another balance.
    Directions shifts_;
};

} // namespace routh::detail
