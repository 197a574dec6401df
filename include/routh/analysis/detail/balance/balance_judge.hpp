#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/energy_conditions.hpp>
#include <routh/analysis/detail/balance/linear_model.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/stability.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

/// Z x: a mode shape of the linear model, expanded to all of the system's coordinates.
template <Real Scalar>
Eigen::VectorX<std::complex<Scalar>>
in_all_coordinates(const Dense<Scalar>& basis, const Eigen::VectorX<std::complex<Scalar>>& shape) {
    return basis.lazyProduct(shape);
}

/// Judges the stability of a balance from its linearisation, and decides whether that verdict
/// carries over to the nonlinear system.
template <Real Scalar>
class BalanceJudge {
public:
    BalanceJudge(const Dynamics& dynamics, const Balance& balance, const Column<Scalar>& q,
                 const Column<Scalar>& v)
        : dynamics_(&dynamics), balance_(balance), forces_(steady_forces(dynamics, balance, q, v)),
          conditions_(dynamics, forces_, v, balance.time.value_or(0)),
          is_moving_(!all_zero(v) || !all_zero(forces_.a)), shifts_(allowed_shifts()) {}

    const Forces<Scalar>& forces() const { return forces_; }

    Stability<Scalar> report() const {
        std::vector<std::string> names;
        names.reserve(forces_.free.size());
        for (const Index coordinate : forces_.free) {
            names.push_back(name_of(dynamics_->names, coordinate));
        }
        Stability<Scalar> variables;
        const Forces<Scalar> split = with_shifts_last(list_variables<Scalar>(
            shifts_(forces_.free, Eigen::seqN(0, shifts_.cols())), names, variables));
        const LinearFindings<Scalar> found =
            findings_of(linear_model(split, dynamics_->names), shifts_.cols());
        Stability<Scalar> result = found.report;
        list_variables(shifts_, dynamics_->names, result);
        result.covers = variables.covers;
        if (result.unstable_mode) {
            result.unstable_mode->shape =
                in_all_coordinates(split.basis, result.unstable_mode->shape);
        }
        if (result.instability == Instability::none) {
            judge_bounded(found, result);
        } else if (result.instability == Instability::secular) {
            judge_secular(result);
        }
        const bool has_time = (dynamics_->model->inputs & input_bit(Op::time)) != 0;
        if ((balance_.time || has_time) && result.is_conclusive && !conditions_.is_unchanging()) {
            result.is_conclusive = false;
            result.reason += "; but the equations change with time, and that is for one instant";
        }
        if (dynamics_->has_contacts()) {
            result.reason += "; the contacts are taken to stay as they are";
        }
        return result;
    }

private:
    /// The translational symmetries of the equations that the constraints allow, as columns.
    Dense<Scalar> allowed_shifts() const {
        const Dense<Scalar> all = shifts_of(*dynamics_, balance_.held).columns;
        std::vector<Index> allowed;
        for (Index k = 0; k < all.cols(); ++k) {
            const Column<Scalar> shift = all.col(k);
            const Column<Scalar> rebuilt = product<Scalar>(forces_.basis, shift(forces_.free));
            if ((rebuilt - shift).norm() <= 1e-9 * shift.norm()) {
                allowed.push_back(k);
            }
        }
        return selected_columns(all, allowed);
    }

    /// Changes the basis so that the symmetries are the last coordinates, whose stiffness is then
    /// exactly zero. The `kept` columns of the old basis come first.
    Forces<Scalar> with_shifts_last(const std::vector<Index>& kept) const {
        Forces<Scalar> split = forces_;
        set_columns(split.basis, 0, selected_columns(forces_.basis, kept));
        set_columns(split.basis, std::ssize(kept), shifts_);
        std::vector<Index> order = kept;
        for (const Index other : other_coordinates(kept, forces_.basis.cols())) {
            order.push_back(other);
        }
        std::transform(order.begin(), order.end(), split.free.begin(),
                       [this](Index k) { return forces_.free[static_cast<std::size_t>(k)]; });
        return split;
    }

    /// Qualifies a secular instability (polynomial growth), which the linear model cannot prove.
    void judge_secular(Stability<Scalar>& result) const {
        if (result.unstable_mode->pole == Scalar(0) &&
            (conditions_.has(ConstraintKind::nonholonomic) ||
             conditions_.has(ConstraintKind::slip))) {
            result.instability = Instability::none;
            result.unstable_mode.reset();
            leave_open("a rolling system may wander from its course", result);
            return;
        }
        result.is_conclusive = false;
        result.reason += "; terms beyond the linear ones may stop that";
    }

    /// Whether the linear model's momenta are conserved by the whole system too.
    bool has_momenta(const LinearFindings<Scalar>& found) const {
        const std::vector<Id>& applied = dynamics_->model->applied;
        return found.momentum_count == 0 ||
               std::count(applied.begin(), applied.end(), Graph::zero) == dynamics_->size() ||
               symmetries_of(*dynamics_, balance_.held).count() >= found.momentum_count;
    }

    /// The verdict when the linear motion is bounded: by Lyapunov's indirect method if the modes
    /// decay, or by the Lagrange-Dirichlet theorem if the energy is definite.
    void judge_bounded(const LinearFindings<Scalar>& found, Stability<Scalar>& result) const {
        const Index shifts = shifts_.cols();
        const bool settles_anywhere = conditions_.has(ConstraintKind::nonholonomic) ||
                                      (!is_moving_ && conditions_.has(ConstraintKind::slip));
        if (found.decays && found.zero_count == shifts) {
            const bool is_free = settles_anywhere || (shifts > 0 && !is_moving_);
            result.verdict = is_free ? Verdict::neutral : Verdict::asymptotically_stable;
            result.reason = is_free || shifts > 0
                                ? "every mode decays, but the motion may settle at another place"
                                : "every mode decays";
            return;
        }
        const bool is_definite = found.at_fixed_rates == Sign::definite ||
                                 (found.at_fixed_momenta == Sign::definite && has_momenta(found));
        const char* const obstacle = is_definite ? conditions_.obstacle() : nullptr;
        if (is_definite && obstacle == nullptr) {
            result.verdict = shifts > 0 && !is_moving_ ? Verdict::neutral : Verdict::stable;
            result.reason =
                text("the energy is definite",
                     found.at_fixed_rates == Sign::definite ? "" : " at fixed momenta",
                     shifts > 0 ? " apart from the free directions" : "", ", and cannot grow");
        } else if (found.decays && found.zero_count == shifts + found.momentum_count &&
                   has_momenta(found)) {
            result.verdict = Verdict::neutral;
            result.reason = "at fixed momenta every mode decays, but the free directions drift";
        } else if (is_definite) {
            leave_open(obstacle, result);
        } else {
            leave_open(found.at_fixed_momenta == Sign::semidefinite
                           ? "the energy is flat in a direction that is no symmetry"
                           : "no definite energy holds the motion",
                       result);
        }
    }

    static void leave_open(const char* why, Stability<Scalar>& result) {
        result.verdict = Verdict::linearly_stable;
        result.is_conclusive = false;
        result.reason =
            text("no pole grows, but ", why, ", so the linear model cannot decide the true motion");
    }

    const Dynamics* dynamics_;
    Balance balance_;
    Forces<Scalar> forces_;
    EnergyConditions<Scalar> conditions_;
    bool is_moving_;
    /// The result of `allowed_shifts`. Each column carries the balance into another balance.
    Dense<Scalar> shifts_;
};

} // namespace routh::detail
