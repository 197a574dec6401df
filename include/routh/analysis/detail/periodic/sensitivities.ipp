#pragma once

#include <routh/analysis/detail/periodic/output_slopes.hpp>
#include <routh/analysis/detail/periodic/sensitivities.hpp>
#include <routh/core/detail/lazy.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <utility>

namespace routh::detail {

/// The derivatives by the start are 2n columns, which may cost far more than a few parameters do.
/// So they are a second run, on first use. With events there is one run for all, since those may
/// refer to variables that will be gone by then.
template <class... None>
class SlopeRecord {
public:
    SlopeRecord(const Lagrangian<>& system, FlowRequest request, const TimeGrid<double>& grid)
        : system_(system), request_(std::move(request)),
          is_whole_(request_.parameters.empty() || !request_.events.empty() || request_.events_of),
          path_(record(grid)) {}

    SlopeRecord(SharedSlopes motion, const Output& output)
        : system_(motion->system_), is_whole_(motion->is_whole_),
          motion_(std::move(motion)), outputs_{output}, path_(motion_->path_) {
        part(false);
    }

    const Trajectory<double>& path() const { return path_; }

    /// The record of the motion itself.
    static SharedSlopes motion_of(const SharedSlopes& record) {
        return record->motion_ ? record->motion_ : record;
    }

    Eigen::MatrixXd read(Slope what, std::size_t index) const {
        const bool by_start = what == Slope::by_start || what == Slope::time_by_start;
        const SlopeRecord& source = motion_ ? *motion_ : *this;
        const Part& run = source.part(by_start);
        const Index first = by_start ? 0 : run.request.directions.cols();
        const Index count = by_start ? 2 * system_.size() : std::ssize(run.request.parameters);
        if (what >= Slope::time_by_parameter) {
            return columns_as<Dense<double>>(
                transposed(dense(event_at(run.flow, index).time_slopes)), first, count);
        }
        path_.time(index);
        if (what == Slope::value) {
            return motion_
                       ? transposed(selected_rows(part(false).values, {static_cast<Index>(index)}))
                       : dense(run.flow.samples[index].x);
        }
        return columns_as<Dense<double>>(
            motion_ ? part(by_start).slopes[index] : run.flow.samples[index].slopes, first, count);
    }

private:
    /// A run, or an output along it.
    struct Part {
        FlowRequest request;
        FlowResult flow;
        Eigen::MatrixXd values;
        std::vector<Eigen::MatrixXd> slopes;
    };

    const Part& part(bool by_start) const {
        if (!motion_) {
            return motion_part(by_start);
        }
        return parts_[by_start && !is_whole_ ? 1 : 0].get([&] {
            Part made;
            const Part& run = motion_->motion_part(by_start);
            output_slopes(system_, outputs_[0], run.request, run.flow, made.values, made.slopes);
            return made;
        });
    }

    const Part& motion_part(bool by_start) const {
        return parts_[by_start && !is_whole_ ? 1 : 0].get([&] {
            Part made;
            made.request = request_;
            if (by_start || is_whole_) {
                made.request.directions = identity<double>(2 * system_.size());
            }
            made.request.parameters.resize(by_start && !is_whole_ ? 0 : request_.parameters.size());
            made.flow = flow_map(system_, made.request);
            if (made.flow.stopped) {
                end_at_stop(made.flow);
            }
            return made;
        });
    }

    /// Makes the last sample that of the event which stops the motion. Its time is not fixed.
    static void end_at_stop(FlowResult& flow) {
        FlowPoint last = flow.end;
        last.delays = flow.events.back().time_slopes;
        for (Index c = 0; c < last.slopes.cols(); ++c) {
            add_scaled(last.delays[c], last.rate.data(), last.rate.size(),
                       column_of(last.slopes, c));
        }
        if (!flow.samples.empty() && flow.samples.back().time == last.time) {
            flow.samples.pop_back();
        }
        flow.samples.push_back(std::move(last));
    }

    const FlowEvent& event_at(const FlowResult& flow, std::size_t index) const {
        if (index >= std::min(flow.events.size(), path_.events().size())) {
            fail("there is no occurrence ", index, "; use an index below ", flow.events.size());
        }
        const FlowEvent& event = flow.events[index];
        if (event.grazes || !all_finite(event.time_slopes)) {
            fail("the time of occurrence ", index, ", at t = ", event.what.time,
                 ", has no derivative: the motion grazes its surface, or its function jumps; use "
                 "one that passes through zero at a finite rate");
        }
        return event;
    }

    Trajectory<double> record(const TimeGrid<double>& grid) const {
        Recorder<double, Eigen::Dynamic> recorder(grid, system_.size());
        State<double> state = neutral_state(system_);
        for (const FlowPoint& sample : part(false).flow.samples) {
            std::copy_n(sample.x.data(), system_.size(), state.q.data());
            std::copy_n(sample.x.data() + system_.size(), system_.size(), state.v.data());
            recorder(state, sample.time);
        }
        for (const FlowEvent& event : part(false).flow.events) {
            recorder.on_event(event.what);
        }
        return recorder.finish();
    }

    Lagrangian<> system_;
    FlowRequest request_;
    /// Whether the first run has all columns.
    bool is_whole_;
    /// For an output: the record of its motion, and itself.
    SharedSlopes motion_;
    std::vector<Output> outputs_;
    std::array<Lazy<Part>, 2> parts_;
    Trajectory<double> path_;
};

ROUTH_ENGINE
SharedSlopes record_slopes(const Lagrangian<>& system, const State<double>& start,
                           const TimeGrid<double>& grid, const std::vector<std::string>& parameters,
                           FlowRequest request, const Adaptive& method) {
    for (const std::string& name : parameters) {
        request.parameters.push_back(system.parameter_index(name));
    }
    const auto rows = 2 * static_cast<double>(system.size());
    if (static_cast<double>(grid.size()) * sizeof(double) *
            (rows * (rows + static_cast<double>(parameters.size()) + 3) + 16) >
        static_cast<double>(max_trajectory_bytes)) {
        fail("the time grid is too large to store: the derivatives at its ", grid.size(),
             " samples need more than 4 GiB; use a larger step or a shorter duration");
    }
    request.start = to_phase_vector(start);
    request.projects_start = false;
    request.time = grid.first();
    request.duration = grid.last() - grid.first();
    for (std::size_t i = 0; i < grid.size(); ++i) {
        request.times.push_back(grid.time(i));
    }
    request.tolerance = method.tolerance.value_or(request.tolerance);
    request.max_step = method.max_step;
    request.max_steps = method.max_steps;
    return std::make_shared<const SlopeRecord<>>(system, std::move(request), grid);
}

ROUTH_ENGINE
SharedSlopes record_slopes(const SharedSlopes& motion, const Output& output) {
    return std::make_shared<const SlopeRecord<>>(SlopeRecord<>::motion_of(motion), output);
}

ROUTH_ENGINE
const Trajectory<double>& path_of(const SlopeRecord<>& record) {
    return record.path();
}

ROUTH_ENGINE
Eigen::MatrixXd read_slopes(const SlopeRecord<>& record, Slope what, std::size_t index) {
    return record.read(what, index);
}

} // namespace routh::detail
