#pragma once

#include <routh/analysis/detail/periodic/period.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <algorithm>
#include <optional>

namespace routh::detail {

/// The `NewtonProblem` of single shooting: x(t + T) − x(t) = 0 for x = (q, v), whose Jacobian is
/// the monodromy matrix less I.
template <Real Scalar>
class Shooting {
public:
    struct Iterate {
        Column<Scalar> x;
        Period<Scalar> cycle;
    };

    Shooting(const Lagrangian<>& system, Scalar period, Scalar time)
        : system_(&system), period_(period), time_(time) {}

    Iterate evaluate(const Column<Scalar>& x) {
        State<Scalar> state = to_state(x);
        if (system_->constraint_count() > 0) {
            state = consistent_state(*system_, state, time_);
        }
        Iterate at{to_phase_vector(state), {dynamics_of(*system_), state, period_, time_}};
        reach_ = reach_ < 0 ? at.cycle.extent() : reach_;
        return at;
    }

    bool is_root(const Iterate& at) const {
        const Period<Scalar>& cycle = at.cycle;
        const Scalar miss = cycle.distance(cycle.miss);
        return !has_run_off(cycle) && miss <= 1e-7 * reach_ &&
               miss <= 1e-12 * (1 + balanced_size(monodromy_of(cycle))) *
                           std::max(reach_, cycle.extent());
    }

    std::optional<Column<Scalar>> correction(const Iterate& at) const {
        const Period<Scalar>& cycle = at.cycle;
        if (has_run_off(cycle)) {
            return std::nullopt;
        }
        const Dense<Scalar> growth = monodromy_of(cycle);
        const Column<Scalar> ones = Column<Scalar>::Ones(growth.rows());
        const Column<Scalar> step = product<Scalar>(
            cycle.variations.basis,
            Elimination<Scalar>(identity<Scalar>(growth.rows()) - growth, ones, ones)
                .solve(selected_entries(cycle.miss, cycle.variations.free)));
        // Limit the step to the motion's extent; a multiplier near 1 would make it far longer.
        return std::min(1.0, cycle.extent() / cycle.distance(step)) * step;
    }

private:
    static Dense<Scalar> monodromy_of(const Period<Scalar>& cycle) {
        return cycle.monodromy(cycle.outcome.disturbances);
    }

    bool has_run_off(const Period<Scalar>& cycle) const { return cycle.extent() > 1e4 * reach_; }

    const Lagrangian<>* system_;
    Scalar period_;
    Scalar time_;
    /// The extent of the guess's motion; negative until that has been followed.
    Scalar reach_ = -1;
};

} // namespace routh::detail
