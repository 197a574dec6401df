#pragma once

#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/analysis/poincare.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace routh::detail {

/// Collects the points of one section, by runs of `flow_map` that each go on from the last.
template <class...>
class SectionRun {
public:
    /// Throws `Error` for a bad section or bad options.
    SectionRun(const Lagrangian<>& system, const Section& section, const SectionOptions& options)
        : request{.time = options.time,
                  .events = options.events_of ? options.events_of(system) : options.events,
                  .tolerance = options.tolerance},
          system_(&system), section_(section.function_ ? section.function_(system) : section),
          options_(&options), sizes_(2 * static_cast<std::size_t>(system.size())) {
        if (options.count == 0 || options.count > 100'000'000 / sizes_.size()) {
            fail("count is ", options.count, "; ask for 1 to ", 100'000'000 / sizes_.size(),
                 " points");
        }
        for (const Index angle : options.angles) {
            require_coordinate(angle, system.size());
        }
        if (section_.surface_.when) {
            request.events.push_back(section_.surface_);
            request.events.back().stop = true;
        } else {
            require_positive("the section's period", section_.period_);
        }
    }

    /// Throws if the motion fails, and keeps the points so far.
    void run() {
        while (passed_ < options_->skipped + options_->count) {
            if (section_.surface_.when) {
                reach_surface();
            } else {
                strobe();
            }
        }
    }

    PoincareSection section() const {
        const Index n = system_->size();
        const Index count = std::ssize(points_) / (1 + 2 * n);
        PoincareSection found{system_->names(), zeros<double>(count), zeros<double>(count, n),
                              zeros<double>(count, n)};
        const double* next = points_.data();
        for (Index k = 0; k < count; ++k) {
            found.times[k] = *next++;
            for (Index j = 0; j < 2 * n; ++j) {
                (j < n ? found.positions : found.velocities)(k, j % n) = *next++;
            }
        }
        for (std::size_t period = 1; 2 * period <= static_cast<std::size_t>(count); ++period) {
            if (repeats_after(period)) {
                found.period = period;
                break;
            }
        }
        return found;
    }

    /// It has the state and the time from which the motion goes on.
    FlowRequest request;

private:
    static constexpr double turn = 2 * std::numbers::pi;

    bool is_angle(std::size_t j) const {
        return std::count(options_->angles.begin(), options_->angles.end(), static_cast<Index>(j)) >
               0;
    }

    /// Whether each of the last points is where the one a period before it was.
    bool repeats_after(std::size_t period) const {
        const std::size_t stride = 1 + sizes_.size();
        for (std::size_t k = points_.size() - period * stride; k < points_.size(); ++k) {
            if (const std::size_t j = k % stride - 1; k % stride > 0) {
                const double miss = points_[k] - points_[k - period * stride];
                if (is_angle(j)
                        ? std::abs(std::remainder(miss, turn)) > 1e-6 * std::min(sizes_[j], turn)
                        : std::abs(miss) > 1e-6 * sizes_[j]) {
                    return false;
                }
            }
        }
        return true;
    }

    FlowResult go_on() {
        FlowResult run = flow_map(*system_, request);
        for (std::size_t j = 0; j < sizes_.size(); ++j) {
            sizes_[j] = std::max(sizes_[j], run.highest.data()[j] - run.lowest.data()[j]);
        }
        request.start = run.end.x;
        request.time = run.end.time;
        request.projects_start = true;
        return run;
    }

    [[noreturn]] void refuse(const char* fault) const {
        fail("at t = ", request.time, ", after ", passed_, " points of the section, ", fault);
    }

    void pass(const FlowPoint& point) {
        if (passed_++ >= options_->skipped) {
            points_.push_back(point.time);
            for (std::size_t j = 0; j < sizes_.size(); ++j) {
                const double entry = point.x.data()[j];
                points_.push_back(is_angle(j) ? std::remainder(entry, turn) : entry);
            }
        }
    }

    /// Runs through up to 50 periods. An event may come once in each of them, at the section's own
    /// phase, so each point is taken just after that, and the run ends later still.
    void strobe() {
        const std::size_t last = std::min(passed_ + 50, options_->skipped + options_->count);
        request.times.clear();
        for (std::size_t k = passed_ + 1; k <= last; ++k) {
            const double time = options_->time + static_cast<double>(k) * section_.period_;
            const double late = rounding<double>() * (std::abs(time) + std::abs(options_->time));
            request.times.push_back(time + (request.events.empty() ? 0 : late));
        }
        request.duration = request.times.back() - request.time + 1e-7 * section_.period_;
        request.max_step = section_.period_ / 8;
        request.sample_slopes = false;
        const FlowResult run = go_on();
        for (const FlowPoint& point : run.samples) {
            pass(point);
        }
        if (run.stopped) {
            refuse("an event has stopped the motion; ask for fewer points, or change the start");
        }
    }

    /// Runs to the next passage. How long that takes is not known, so the runs grow until it comes.
    void reach_surface() {
        constexpr std::size_t most_steps = 100'000;
        const double began = request.time;
        request.max_steps = 10 * most_steps;
        request.duration = std::max(wait_, 1e-9 * std::abs(began));
        for (std::size_t steps = 0, runs = 0; steps < most_steps && runs < 50; ++runs) {
            const FlowResult run = go_on();
            if (run.stopped) {
                const auto is_passage = [this](const FlowEvent& event) {
                    return event.what.kind == Happening::event &&
                           event.what.index + 1 == request.events.size();
                };
                if (std::none_of(run.events.begin(), run.events.end(), is_passage)) {
                    refuse("an event has stopped the motion; ask for fewer points, or change the "
                           "start");
                }
                wait_ = std::max(4 * (request.time - began), passed_ > 0 ? wait_ / 2 : 0);
                pass(run.end);
                return;
            }
            steps += run.steps;
            request.duration *= 2;
        }
        request.time = began;
        refuse("the motion no longer reaches its surface; choose one that it passes again and "
               "again, in the direction of the event's crossing");
    }

    const Lagrangian<>* system_;
    Section section_;
    const SectionOptions* options_;
    /// The largest range that each entry of x has covered in one run.
    std::vector<double> sizes_;
    /// t and x of each point that is kept.
    std::vector<double> points_;
    std::size_t passed_ = 0;
    /// The duration of the first run toward the surface, in s.
    double wait_ = 1;
};

ROUTH_ENGINE
PoincareSection section_of(const Lagrangian<>& system, const State<double>& start,
                           const Section& section, const SectionOptions& options) {
    SectionRun<> run(system, section, options);
    run.request.start = to_phase_vector(start);
    run.request.projects_start = false;
    run.run();
    return run.section();
}

ROUTH_ENGINE
BifurcationDiagram diagram_of(const Lagrangian<>& system, const State<double>& start,
                              const std::string& parameter, const ParameterRange& range,
                              const Section& section, const SectionOptions& options) {
    require_range(range);
    BifurcationDiagram diagram{parameter};
    Eigen::VectorXd x = to_phase_vector(start);
    bool has_points = false;
    for (int k = 0; k <= range.steps; ++k) {
        diagram.values.push_back(range.at(k));
        const Lagrangian<> changed = system.with_parameter(parameter, diagram.values.back());
        SectionRun<> run(changed, section, options);
        run.request.start = x;
        std::string stopped;
        try {
            run.run();
        } catch (const Error& error) {
            stopped = error.what();
        }
        x = options.follows && stopped.empty() ? run.request.start : to_phase_vector(start);
        PoincareSection& found = diagram.sections.emplace_back(run.section());
        found.stopped = stopped;
        has_points = has_points || found.times.size() > 0;
    }
    if (!has_points) {
        fail("no value of ", parameter, " gives a point: ", diagram.sections[0].stopped);
    }
    return diagram;
}

} // namespace routh::detail
