#pragma once

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/time_run.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

// A sparse model in time, by generalized-α. That method is of second order, so the derivatives that
// it lacks are taken as differences over its own steps. An impulse then keeps its size, and no
// acceleration needs M⁻¹, which may not exist and would magnify the error of the fastest modes.

namespace routh::detail {

/// The integrals of a signal from the start of a grid, and its differences over a step. It keeps
/// its place, so each time should be near the last.
template <class...>
class SignalCalculus {
public:
    SignalCalculus(InputSignal signal, const TimeGrid<double>& steps)
        : signal_(std::move(signal)), low_(std::min(steps.first(), steps.last())),
          high_(std::max(steps.first(), steps.last())),
          step_(std::min(abs(steps.step()), high_ - low_)), time_(steps.first()) {}

    /// The first integral for an order of −1, and the second for −2.
    double integral(int order, double time) {
        while (time_ != time) {
            advance(Segment<double>(time_, time, signal_.breakpoints).end());
        }
        return order == -1 ? first_ : second_;
    }

    /// The mean of the derivative of order 0, 1 or 2 over a step around a time.
    double mean(int order, double time) {
        const double half = std::min(order == 2 ? step_ : step_ / 2, (high_ - low_) / 2);
        const double middle = std::clamp(time, low_ + half, std::max(high_ - half, low_ + half));
        const Segment<double> run(low_, high_, {});
        const auto at = [&](double offset) {
            return order == 0 ? integral(-1, middle + offset)
                              : signal_.value(run.inside(middle + offset));
        };
        const double before = at(-half);
        return order == 2 ? (at(half) - 2 * at(0) + before) / (half * half)
                          : (at(half) - before) / (2 * half);
    }

private:
    /// By Gauss's rule of three points.
    void advance(double to) {
        constexpr double node = 0.3872983346207417; // √(3/20)
        const double span = to - time_;
        second_ += span * first_;
        for (const double offset : {-node, 0.0, node}) {
            const double area = span * (offset == 0 ? 8.0 : 5.0) / 18 *
                                signal_.value(time_ + (0.5 + offset) * span);
            first_ += area;
            second_ += area * (0.5 - offset) * span;
        }
        time_ = to;
    }

    InputSignal signal_;
    double low_;
    double high_;
    double step_;
    double time_;
    double first_ = 0;
    double second_ = 0;
};

/// A support that is given by its acceleration is run in the relative form.
inline bool is_run_relative(const InputChannel& input) {
    return input.order == 2;
}

template <class...>
OwnLoads stepped_loads(const TimeRun& run, const TimeGrid<double>& steps, Index size) {
    const auto terms_of_input = [](const InputChannel& input) -> const std::vector<LoadTerm>& {
        return is_run_relative(input) ? input.relative : input.absolute;
    };
    // Differences keep their impulse only if the steps are not divided at breakpoints. The signals
    // themselves are then averaged too, which keeps theirs.
    bool has_differences = false;
    for (const InputChannel& input : run.channels.inputs) {
        for (const LoadTerm& term : terms_of_input(input)) {
            has_differences = has_differences || term.by.order > input.order;
        }
    }
    OwnLoads loads{zeros<double>(size), {}, {}};
    for (std::size_t j = 0; j < run.signals.size(); ++j) {
        const InputChannel& input = run.channels.inputs[j];
        const InputSignal& signal = run.signals[j];
        for (const LoadTerm& term : terms_of_input(input)) {
            const int order = term.by.order - input.order;
            const bool is_plain = order == 0 && (!has_differences || signal.breakpoints.empty());
            const auto calculus = std::make_shared<SignalCalculus<>>(signal, steps);
            const auto derived = [calculus, order](const double& time) {
                return order < 0 ? calculus->integral(order, time) : calculus->mean(order, time);
            };
            loads.forcings.push_back(forcing_of(
                term.pattern, is_plain ? signal.value : decltype(signal.value)(derived)));
        }
        if (!has_differences) {
            add_breakpoints(signal.breakpoints, loads.breakpoints);
        }
    }
    return loads;
}

/// Reads the outputs off the steps. Each is f + g', where f has the terms in y and y', and g' those
/// in y''. The rate of g is that of the parabola through three steps.
template <class...>
class SteppedOutputs {
public:
    /// Each `stride`th step is a sample, and so is the last.
    SteppedOutputs(const TimeRun& run, const TimeGrid<double>& steps, std::size_t stride)
        : run_(&run), stride_(stride), count_(steps.size()) {
        for (const InputSignal& signal : run.signals) {
            jets_.push_back(signal_jet(signal, steps));
            integrals_.emplace_back(signal, steps);
        }
        for (const OutputChannel& output : run.channels.outputs) {
            bool has_acceleration = false;
            for (const RowTerm& row : output.rows) {
                if (row.by.order > 2) {
                    fail("the output ", output.name,
                         " needs the rate of an acceleration, which the steps of a sparse model do "
                         "not give; use truncate_modes first");
                }
                has_acceleration = has_acceleration || row.by.order == 2;
            }
            for (const DirectTerm& term : output.directs) {
                const InputChannel& input = run.channels.inputs[term.input];
                if (run.signals[term.input].is_sampled && term.by.order - input.order > 1 &&
                    factor_of(term) != 0) {
                    refuse_kinks(output.name, input.name);
                }
            }
            is_differenced_.push_back(has_acceleration);
        }
    }

    void operator()(const State<double>& state, double time) {
        std::rotate(last_.begin(), last_.begin() + 1, last_.end());
        last_[2] = read(state, time);
        const std::size_t step = seen_++;
        if (step == 2) {
            show(0, 0);
        }
        if (step >= 2) {
            show(step - 1, 1);
        }
        if (step >= 2 && seen_ == count_) {
            show(step, 2);
        }
    }

private:
    struct Reading {
        double time = 0;
        Eigen::VectorXd f;
        Eigen::VectorXd g;
    };

    double factor_of(const DirectTerm& term) const {
        return is_run_relative(run_->channels.inputs[term.input]) ? term.relative : term.absolute;
    }

    /// A direct term, with another derivative of its input in place of its own.
    double direct_part(const DirectTerm& term, int order, double time) {
        if (factor_of(term) == 0) {
            return 0;
        }
        order -= run_->channels.inputs[term.input].order;
        return factor_of(term) * (order < 0 ? integrals_[term.input].integral(order, time)
                                            : jets_[term.input](time, order + 1)[order]);
    }

    Reading read(const State<double>& state, double time) {
        const Index count = std::ssize(is_differenced_);
        Reading reading{time, zeros<double>(count), zeros<double>(count)};
        for (std::size_t o = 0; o < is_differenced_.size(); ++o) {
            double& f = reading.f.data()[o];
            double& g = reading.g.data()[o];
            for (const RowTerm& row : run_->channels.outputs[o].rows) {
                (row.by.order == 2 ? g : f) +=
                    weighted_sum(row.weights, row.by.order == 0 ? state.q.data() : state.v.data());
            }
            for (const DirectTerm& term : run_->channels.outputs[o].directs) {
                // A relative acceleration and the support's own cancel, so they go together.
                const bool is_rate = term.by.order == 2 && is_differenced_[o];
                (is_rate ? g : f) += direct_part(term, term.by.order - (is_rate ? 1 : 0), time);
            }
        }
        return reading;
    }

    /// Records a step, which is at `place` among the last three, if it is a sample.
    void show(std::size_t step, std::size_t place) const {
        if (step % stride_ != 0 && step + 1 != count_) {
            return;
        }
        const auto& [early, middle, late] = last_;
        const double time = last_.at(place).time;
        Eigen::VectorXd outputs = last_.at(place).f;
        for (Index o = 0; o < outputs.size(); ++o) {
            const double before = (middle.g[o] - early.g[o]) / (middle.time - early.time);
            const double after = (late.g[o] - middle.g[o]) / (late.time - middle.time);
            outputs[o] += before + (after - before) / (late.time - early.time) *
                                       ((time - early.time) + (time - middle.time));
        }
        run_->record(outputs);
    }

    const TimeRun* run_;
    std::size_t stride_;
    std::size_t count_;
    std::size_t seen_ = 0;
    std::vector<SignalJet> jets_;
    std::vector<SignalCalculus<>> integrals_;
    std::vector<bool> is_differenced_;
    std::array<Reading, 3> last_;
};

template <class...>
void run_sparse(const ModelData& model, const TimeRun& run, double max_step) {
    const TimeGrid<double>& grid = run.grid;
    if (!(max_step > 1e-9 * abs(grid.step()))) {
        fail("max_step is ", max_step, "; give more than 1e-9 of the grid's spacing");
    }
    if (grid.size() == 1) {
        fail("the time grid has one sample, and a sparse model needs steps; give a later end");
    }
    // A parabola needs two steps.
    const double longest = std::min(max_step, abs(grid.last() - grid.first()) / 2);
    const double stride = std::max(1.0, ceil(abs(grid.step()) / longest * (1 - 1e-12)));
    const TimeGrid<double> steps(grid.first(), grid.last(), grid.step() / stride);
    const HeldSystem& held = held_system(model);
    SteppedOutputs<> outputs(run, steps, static_cast<std::size_t>(stride));
    held.sparse->run(stepped_loads(run, steps, held.size), run.start, steps,
                     [&outputs](const State<double>& state, double time) { outputs(state, time); });
}

} // namespace routh::detail
