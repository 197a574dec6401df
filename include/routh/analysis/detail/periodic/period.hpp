#pragma once

#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/periodic/motion_scales.hpp>
#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/compiled_methods.hpp>
#include <routh/nonlinear/detail/model/attitude_engine.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// max √|A_ij A_ji|, a measure of a matrix that does not depend on the units of the variables.
template <Real Scalar>
Scalar balanced_size(const Dense<Scalar>& matrix) {
    return matrix.size() == 0 ? 0
                              : sqrt(matrix.cwiseProduct(matrix.transpose()).cwiseAbs().maxCoeff());
}

/// One period of a motion, integrated together with its variational equations.
template <Real Scalar>
class Period {
public:
    Period(const Dynamics& dynamics, const State<Scalar>& start, Scalar period, Scalar time)
        : variations(dynamics, start, time), outcome(variations.follow(period, 1)),
          scales(dynamics, outcome.path, period), dynamics_(&dynamics), period_(period) {
        close(0);
    }

    /// The monodromy matrix: the rows of the final disturbances that belong to the free variables.
    Dense<Scalar> monodromy(const Dense<Scalar>& disturbances) const {
        return selected_rows(turned_back(disturbances), variations.free);
    }

    /// The same as `require_periodic`, but attitudes too may have moved on along a symmetry.
    void require_periodic_up_to_turns() {
        const bool has_attitudes = dynamics_->description().attitude_engine != nullptr;
        try_in_turn(has_attitudes ? AttitudeEngine::closure_guesses : 1, [this](std::size_t guess) {
            if (guess > 0) {
                close(static_cast<int>(guess));
            }
            require_periodic();
        });
    }

    /// Throws unless the next period would be as this one. Positions may have moved on, by a turn
    /// or along a symmetry, if the equations are the same there.
    void require_periodic() const {
        const Index n = dynamics_->size();
        const Scalar allowed =
            six_digits + tolerance::solved * balanced_size(monodromy(outcome.disturbances));
        const Column<Scalar> units = given_units();
        for (Index i = 0; i < n; ++i) {
            if (abs(miss[n + i]) * period_ > allowed * units[i]) {
                refuse(text("the rate of ", name_of(dynamics_->names, i), " has changed by ",
                            miss[n + i]));
            }
        }
        std::vector<Dense<Scalar>> changes;
        Dense<Scalar> sizes = zeros<Scalar>(n, 2 * n + 1);
        for (std::size_t k = 0; k + 1 < outcome.path.size(); ++k) {
            const Dense<Scalar> now = equations_at(k, 0);
            changes.push_back(equations_at(k, 1) - now);
            sizes = sizes.cwiseMax(now.cwiseAbs());
        }
        for (const Dense<Scalar>& change : changes) {
            for (Index i = 0; i < n; ++i) {
                // The slopes may be off by two digits more than the accelerations.
                const Scalar gain = 1 + sizes.row(i).tail(2 * n).norm();
                if (abs(change(i, 0)) > allowed * (sizes(i, 0) + gain * units[i]) ||
                    change.row(i).tail(2 * n).norm() > 100 * allowed * gain) {
                    refuse(text("the equation of ", name_of(dynamics_->names, i),
                                " is not what it was, and that coordinate has moved by ", miss[i]));
                }
            }
        }
    }

    /// Throws if a force jumps with the state along the motion, where the variational equations
    /// would need a saltation matrix. It compares them with central differences of the flow.
    void require_smooth() const {
        const Model& model = *dynamics_->model;
        Graph g = model.recording.graph;
        const std::vector<Id> nodes =
            g.needed_by(concatenated(model.forces, values_of(model.mass_entries(g))));
        if (std::none_of(nodes.begin(), nodes.end(), [&g](Id id) {
                return is_stepwise(g[id].op) &&
                       (g[id].inputs & (input_bit(Op::position) | input_bit(Op::velocity))) != 0;
            })) {
            return;
        }
        const Index n = dynamics_->size();
        const State<Scalar> first = outcome.path.front();
        const auto end_after = [&](const Column<Scalar>& change) {
            return to_phase_vector(simulate(NonlinearAccess::make(make_dynamics(*dynamics_)),
                                            State<Scalar>{first.q.head(n) + change.head(n),
                                                          first.v.head(n) + change.tail(n)},
                                            outcome.path.grid(),
                                            Adaptive{.tolerance = period_step_tolerance})
                                       .back());
        };
        // Small beside the motion, and large beside its rounding. At exact rest any size will do.
        const Column<Scalar> nudges =
            (six_digits * scales.extents + scales.noise / six_digits)
                .cwiseMax(sqrt(sqrt((std::numeric_limits<Scalar>::min)())));
        for (Index k = 0; k < variations.basis.cols(); ++k) {
            const Scalar nudge = 1 / scales.relative(variations.basis.col(k), nudges);
            const Column<Scalar> change = nudge * variations.basis.col(k);
            const Column<Scalar> foretold = 2 * nudge * outcome.disturbances.col(k);
            if (scales.distance(end_after(change) - end_after(-change) - foretold) >
                10 * tolerance::distinct * (scales.distance(foretold) + scales.distance(change))) {
                fail("a force jumps or has a kink on the motion, so that disturbances have no "
                     "derivative there; smooth it, as by tanh");
            }
        }
    }

    /// How far the closure error `miss` may split a double multiplier, which goes as its square
    /// root. 0 at rest.
    Scalar blur() const {
        constexpr Scalar most = 0.2;
        Scalar growth = 1;
        for (Index k = 0; k < variations.basis.cols(); ++k) {
            growth = std::max(growth, scales.distance(outcome.disturbances.col(k)) /
                                          scales.distance(variations.basis.col(k)));
        }
        return std::min(most, 3 * sqrt(growth * closure_error()));
    }

    Variations<Scalar> variations;
    typename Variations<Scalar>::Outcome outcome;
    /// The closure error x(t + T) − x(t), with the attitudes turned back.
    Column<Scalar> miss;
    MotionScales<Scalar> scales;

private:
    /// How well a start and a period must be given, and so how well a motion must repeat.
    static constexpr Scalar six_digits = 100 * tolerance::given;

    /// Sets `closure_` and `miss`, by one of the guesses of `AttitudeEngine::closure`.
    void close(int guess) {
        if (const AttitudeEngine* const engine = dynamics_->description().attitude_engine) {
            closure_ = engine->closure(*dynamics_, variations.start(), to_state(outcome.end),
                                       outcome.path.time(0), guess);
        }
        miss = moved(copy_as<Column<Scalar>>(turned_back(dense(outcome.end))), -1,
                     to_phase_vector(variations.start()));
    }

    /// Undoes the `closure_` in each column, of n entries or of twice as many.
    Dense<Scalar> turned_back(Dense<Scalar> columns) const {
        if (closure_.size() > 0) {
            const Index rows = columns.rows();
            const Index count = columns.cols();
            columns.resize(closure_.rows(), columns.size() / closure_.rows());
            columns = product(transposed(closure_), columns);
            columns.resize(rows, count);
        }
        return columns;
    }

    /// [a, ∂a/∂q, ∂a/∂v] at a state that the `closure_` has moved on, turned back.
    Dense<Scalar> slopes_beyond(const Column<Scalar>& q, const Column<Scalar>& v,
                                Scalar time) const {
        const Index n = dynamics_->size();
        Dense<Scalar> all = turned_back(variations.slopes(times_vector(closure_, q).data(),
                                                          times_vector(closure_, v).data(), time));
        for (const Index first : {Index{1}, 1 + n}) {
            set_columns(all, first, product(columns_as<Dense<Scalar>>(all, first, n), closure_));
        }
        return all;
    }

    /// The lengths of which a start is given to six digits. They take in the rounding of the
    /// forces, with a margin of 1000.
    Column<Scalar> given_units() const {
        return scales.extents + scales.offsets + scales.noise * (1000 / six_digits);
    }

    /// [a, ∂a/∂q, ∂a/∂v] at a sample, in this period (0) or the next (1). The period makes a a
    /// length, and with the masses it makes the slopes pure numbers.
    Dense<Scalar> equations_at(std::size_t sample, Scalar periods) const {
        const Index n = dynamics_->size();
        const State<Scalar> state = outcome.path.state(sample);
        const Column<Scalar> q = state.q.head(n) + periods * miss.head(n);
        const Column<Scalar> v = state.v.head(n) + periods * miss.tail(n);
        // The time is offset a little, since a sample could fall on a jump of the forces.
        const Scalar time =
            outcome.path.time(sample) + (dynamics_->is_constrained() ? 0 : period_ / 101);
        auto scaled = columns_as<Dense<Scalar>>(
            periods > 0 && closure_.size() > 0
                ? slopes_beyond(q, v, time + period_)
                : variations.slopes(q.data(), v.data(), time + periods * period_),
            0, 2 * n + 1);
        for (Index i = 0; i < n; ++i) {
            scaled(i, 0) *= period_ * period_;
            for (Index j = 0; j < n; ++j) {
                const Scalar factor = period_ * scales.weights[i] / scales.weights[j];
                scaled(i, 1 + j) *= factor * period_;
                scaled(i, 1 + n + j) *= factor;
            }
        }
        return scaled;
    }

    /// The relative amount by which the motion fails to close, and 0 at rest. Of a position that
    /// has moved on, only the change of the acceleration tells that.
    Scalar closure_error() const {
        const Index n = dynamics_->size();
        const Dense<Scalar> change = equations_at(0, 1) - equations_at(0, 0);
        const Column<Scalar> units = given_units();
        Scalar error = 0;
        for (Index i = 0; i < n; ++i) {
            const Scalar close = tolerance::distinct * scales.extents[i];
            const Scalar gap =
                period_ * abs(miss[n + i]) + abs(abs(miss[i]) < close ? miss[i] : change(i, 0));
            if (gap < close) {
                error = std::max(error, gap / scales.extents[i] + period_step_tolerance);
            } else if (gap > tolerance::rank * units[i]) {
                // A small motion about an equilibrium that was given to few digits.
                error = std::max(error, gap / units[i]);
            }
        }
        return error;
    }

    [[noreturn]] void refuse(const std::string& fault) const {
        fail("the motion is not periodic: after ", period_, " s ", fault,
             "; give the true period, and a start from periodic_state or equilibrium");
    }

    const Dynamics* dynamics_;
    Scalar period_;
    /// The orthogonal map of q by which the attitudes have moved on. Empty if there are none.
    Dense<Scalar> closure_;
};

} // namespace routh::detail
