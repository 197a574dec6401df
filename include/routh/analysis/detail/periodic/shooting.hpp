#pragma once

#include <routh/analysis/detail/periodic/period.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/tolerances.hpp>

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
        normalise_attitudes(dynamics_of(*system_).description(), state);
        if (system_->constraint_count() > 0) {
            state = consistent_state(*system_, state, time_);
        }
        Iterate at{to_phase_vector(state), {*system_, state, period_, time_}};
        if (first_extents_.size() == 0) {
            first_extents_ = at.cycle.scales.extents;
            reach_ = first_extents_ + at.cycle.scales.offsets;
        }
        return at;
    }

    bool is_root(const Iterate& at) const {
        const Period<Scalar>& cycle = at.cycle;
        const MotionScales<Scalar>& scales = cycle.scales;
        // Rounding adds up over the steps of a period, to some hundred times that of one.
        const Column<Scalar> attainable =
            (1 + balanced_size(monodromy_of(cycle))) *
            (tolerance::solved * first_extents_.cwiseMax(scales.extents) + 100 * scales.noise);
        return !has_run_off(cycle) && scales.relative(cycle.miss, attainable) <= 1 &&
               scales.relative(cycle.miss, tolerance::negligible * reach_ + 100 * scales.noise) <=
                   1;
    }

    std::optional<Column<Scalar>> correction(const Iterate& at) {
        const Period<Scalar>& cycle = at.cycle;
        if (has_run_off(cycle)) {
            return std::nullopt;
        }
        const Dense<Scalar> growth = monodromy_of(cycle);
        const Column<Scalar> ones = Column<Scalar>::Ones(growth.rows());
        const Column<Scalar> step = product<Scalar>(
            cycle.space.basis,
            Elimination<Scalar>(identity<Scalar>(growth.rows()) - growth, ones, ones)
                .solve(selected_entries(cycle.miss, cycle.space.free)));
        // A trust region, since a multiplier near 1 would make the step far longer than the motion.
        const Scalar excess =
            cycle.scales.relative(step, trust_ * cycle.scales.extents + cycle.scales.noise);
        trust_ = excess > 1 ? 2 * trust_ : 1;
        return step / std::max<Scalar>(excess, 1);
    }

    /// A root in which the coordinates that Newton's method has all but brought to rest at zero are
    /// exactly so. What is left of their motion would not repeat to six digits of itself.
    Iterate settled(const Iterate& root) {
        const MotionScales<Scalar>& scales = root.cycle.scales;
        Column<Scalar> x = root.x;
        for (Index i = 0; i < reach_.size(); ++i) {
            if (scales.extents[i] + scales.offsets[i] <= tolerance::rank * first_extents_[i]) {
                x[i] = x[reach_.size() + i] = 0;
            }
        }
        if (x == root.x) {
            return root;
        }
        const Iterate still = evaluate(x);
        return is_root(still) ? still : root;
    }

private:
    static Dense<Scalar> monodromy_of(const Period<Scalar>& cycle) {
        return cycle.monodromy(cycle.outcome.end.slopes);
    }

    /// Whether the guess has become small beside the motion.
    bool has_run_off(const Period<Scalar>& cycle) const {
        const MotionScales<Scalar>& scales = cycle.scales;
        return (tolerance::distinct * (scales.extents + scales.offsets).array() >
                (reach_ + scales.noise).array())
            .any();
    }

    const Lagrangian<>* system_;
    Scalar period_;
    Scalar time_;
    /// The extents of the guess's motion, and those with its offsets. Empty until it is followed.
    Column<Scalar> first_extents_;
    Column<Scalar> reach_;
    /// The longest step, in extents of the motion. It doubles while it binds.
    Scalar trust_ = 1;
};

} // namespace routh::detail
