#pragma once

#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/analysis/detail/periodic/motion_scales.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/model/attitude_engine.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_derivatives.hpp>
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

/// The tolerance of each step through a period, which keeps the whole within about `solved`.
inline constexpr double period_step_tolerance = tolerance::solved / 10;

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
    /// Throws as `simulate` does if the start is off the constraints.
    Period(const Lagrangian<>& system, const State<Scalar>& start, Scalar period, Scalar time,
           const std::vector<Event>& events = {})
        : system_(system), dynamics_(&dynamics_of(system)),
          period_(period), request_{.start = to_phase_vector(start),
                                    .time = time,
                                    .duration = period,
                                    .events = events,
                                    .tolerance = period_step_tolerance,
                                    .projects_start = false},
          space(prepare()), outcome(follow(1)), path(path_of(outcome)),
          scales(*dynamics_, path, period) {
        close(0);
    }

    /// Integrates over the period, with steps whose tolerance is so many times the usual one.
    FlowResult follow(Scalar coarseness) const {
        FlowRequest request = request_;
        request.tolerance *= coarseness;
        request.max_step = period_ / (coarseness > 1 ? 10 : 16);
        return flow_map(system_, request);
    }

    /// The monodromy matrix: the rows of the final disturbances that belong to the free variables.
    Dense<Scalar> monodromy(const Dense<Scalar>& disturbances) const {
        return selected_rows(turned_back(disturbances), space.free);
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
            six_digits + tolerance::solved * balanced_size(monodromy(outcome.end.slopes));
        const Column<Scalar> units = given_units();
        for (Index i = 0; i < n; ++i) {
            if (abs(miss[n + i]) * period_ > allowed * units[i]) {
                refuse(text("the rate of ", name_of(dynamics_->names, i), " has changed by ",
                            miss[n + i]));
            }
        }
        std::vector<Dense<Scalar>> changes;
        Dense<Scalar> sizes = zeros<Scalar>(n, 2 * n + 1);
        for (std::size_t k = 0; k + 1 < path.size(); ++k) {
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

    /// How far the closure error `miss` may split a double multiplier, which goes as its square
    /// root. 0 at rest.
    Scalar blur() const {
        constexpr Scalar most = 0.2;
        Scalar growth = 1;
        for (Index k = 0; k < space.basis.cols(); ++k) {
            growth = std::max(growth, scales.distance(outcome.end.slopes.col(k)) /
                                          scales.distance(space.basis.col(k)));
        }
        return std::min(most, 3 * sqrt(growth * closure_error()));
    }

private:
    Lagrangian<> system_;
    const Dynamics* dynamics_;
    Scalar period_;
    FlowRequest request_;

public:
    TangentSpace space;
    FlowResult outcome;
    /// The motion at 7 equal intervals.
    Trajectory<Scalar> path;
    /// The closure error x(t + T) − x(t), with the attitudes turned back.
    Column<Scalar> miss;
    MotionScales<Scalar> scales;

private:
    /// How well a start and a period must be given, and so how well a motion must repeat.
    static constexpr Scalar six_digits = 100 * tolerance::given;

    /// Completes the request, and gives the disturbances that the constraints allow.
    TangentSpace prepare() {
        for (Event& event : request_.events) {
            event.stop = false;
        }
        end_beside_jump();
        for (int k = 0; k < 7; ++k) {
            request_.times.push_back(request_.time + k * period_ / 7);
        }
        request_.sample_slopes = false;
        TangentSpace found = tangent_space(system_, request_.start, request_.time);
        request_.directions = found.basis;
        return found;
    }

    /// A jump at the start comes again at the end, a little before or after it by the digits of the
    /// period. The run then ends just beside it, so that it has that jump once.
    void end_beside_jump() {
        FlowRequest request = request_;
        const Scalar near = 10 * six_digits * period_;
        request.duration += near;
        if (!may_jump(system_) && request.events.empty()) {
            return;
        }
        const std::vector<Scalar> jumps = flow_map(system_, request).jumps;
        const Scalar end = request.time + period_;
        const auto first = std::lower_bound(jumps.begin(), jumps.end(), end - near);
        if (first != jumps.end()) {
            const Scalar margin = 100 * tolerance::solved * period_ + rounding<Scalar>() * abs(end);
            const bool is_before = jumps.front() <= request.time + near;
            request_.duration =
                (is_before ? *first - margin : jumps.back() + margin) - request.time;
        }
    }

    Trajectory<Scalar> path_of(const FlowResult& run) const {
        Recorder<Scalar, Eigen::Dynamic> recorder(
            TimeGrid<Scalar>{request_.time, request_.time + period_, period_ / 7},
            dynamics_->size());
        for (const FlowPoint& sample : run.samples) {
            recorder(to_state(sample.x), sample.time);
        }
        recorder(to_state(run.end.x), run.end.time);
        return recorder.finish();
    }

    /// [a, ∂a/∂q, ∂a/∂v, ∂a/∂t].
    Dense<Scalar> slopes(const Scalar* q, const Scalar* v, Scalar time) const {
        const Index n = dynamics_->size();
        Dense<Scalar> all = zeros<Scalar>(n, 2 * n + 2);
        Dense<Scalar> columns = zeros<Scalar>(n, 2 * n + 1);
        MassSolver<Scalar> solver;
        dynamics_->accelerate(q, v, time, all.data());
        differentiate(*dynamics_, Outputs::by_state, {q, v, time, all.data()}, solver, columns);
        set_columns(all, 1, columns);
        return all;
    }

    /// Sets `closure_` and `miss`, by one of the guesses of `AttitudeEngine::closure`.
    void close(int guess) {
        if (const AttitudeEngine* const engine = dynamics_->description().attitude_engine) {
            closure_ = engine->closure(*dynamics_, path.front(), to_state(outcome.end.x),
                                       path.time(0), guess);
        }
        miss = moved(copy_as<Column<Scalar>>(turned_back(dense(outcome.end.x))), -1,
                     to_phase_vector(path.front()));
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
        Dense<Scalar> all = turned_back(
            slopes(times_vector(closure_, q).data(), times_vector(closure_, v).data(), time));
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
        const State<Scalar> state = path.state(sample);
        Column<Scalar> q = state.q;
        Column<Scalar> v = state.v;
        // On a motion with jumps, a miss in the last digits could open a contact or cross a switch.
        for (Index i = 0; i < n; ++i) {
            const bool is_smooth = outcome.jumps.empty() && !dynamics_->has_contacts();
            const bool has_moved = abs(miss[i]) > tolerance::distinct * scales.extents[i];
            q[i] += is_smooth || has_moved ? periods * miss[i] : 0;
            v[i] += is_smooth ? periods * miss[n + i] : 0;
        }
        // The time is offset a little, since a sample could fall on a jump of the forces.
        const Scalar time = path.time(sample) + (dynamics_->is_constrained() ? 0 : period_ / 101);
        auto scaled =
            columns_as<Dense<Scalar>>(periods > 0 && closure_.size() > 0
                                          ? slopes_beyond(q, v, time + period_)
                                          : slopes(q.data(), v.data(), time + periods * period_),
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

    /// The orthogonal map of q by which the attitudes have moved on. Empty if there are none.
    Dense<Scalar> closure_;
};

} // namespace routh::detail
