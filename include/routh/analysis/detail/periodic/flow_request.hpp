#pragma once

#include <routh/core/occurrence.hpp>
#include <routh/core/scalar.hpp>
#include <routh/integrate/event.hpp>
#include <routh/integrate/stepping.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

// What `flow_map` takes and gives.

namespace routh::detail {

/// Makes the events for a system, whose parameters their functions may read.
using EventsOf = std::function<std::vector<Event>(const Lagrangian<>&)>;

/// A motion, and the derivatives that are wanted of it. Each matrix of those has a column for each
/// direction, then for each parameter, and then for the start's time if that is asked for.
struct FlowRequest {
    Eigen::VectorXd start = {};
    double time = 0;
    double duration = 0;
    /// Changes of the start. They are projected onto the constraints, the closed contacts and the
    /// stuck frictions.
    Eigen::MatrixXd directions = {};
    std::vector<std::size_t> parameters = {};
    /// That column is taken at a fixed duration in `FlowResult::end`, unless an event has stopped
    /// the motion, and at a fixed time elsewhere.
    bool by_start_time = false;
    /// The samples' times, in the order of the motion.
    std::vector<double> times = {};
    bool sample_slopes = true;
    /// Whether the samples go into `FlowResult::trace`, which saves two allocations for each.
    bool is_traced = false;
    std::vector<Event> events = {};
    /// If it is set, it takes the place of `events`.
    EventsOf events_of = {};
    double tolerance = 1e-10;
    /// The first step to try, or 0 for a short one.
    double first_step = 0;
    double max_step = std::numeric_limits<double>::infinity();
    std::size_t max_steps = default_max_steps;
    /// Whether to go on past grazing, with derivatives that are large and have few digits.
    bool allow_grazing = false;
    /// Whether a start off the constraints is projected onto them, or refused.
    bool projects_start = true;
};

/// x, x' and the derivatives of x at a fixed time.
struct FlowPoint {
    double time = 0;
    Eigen::VectorXd x = {};
    Eigen::VectorXd rate = {};
    Eigen::MatrixXd slopes = {};
    /// If it is not empty, the time is not fixed, and has these derivatives.
    Eigen::VectorXd delays = {};
};

/// An occurrence with the derivatives of its time.
struct FlowEvent {
    Occurrence<double> what;
    Eigen::VectorXd time_slopes = {};
    /// Whether its function only touches zero, so that the time has no derivative.
    bool grazes = false;
};

struct FlowResult {
    /// The projected start, after any impact there, and its rate.
    Eigen::VectorXd start;
    Eigen::VectorXd start_rate;
    FlowPoint end;
    /// Whether an event has stopped the motion. The end is then after its reset, and the state on
    /// the event's surface has the derivatives end.slopes + end.rate · time_slopesᵀ.
    bool stopped = false;
    std::vector<FlowPoint> samples;
    /// In their place, if that is asked for: t, q, v and q'' of one sample after another.
    std::vector<double> trace;
    /// With it and `sample_slopes`, the derivatives of x at one sample after another.
    std::vector<double> trace_slopes;
    std::vector<FlowEvent> events;
    /// The times at which the state, a force or the contact state has jumped.
    std::vector<double> jumps;
    /// Whether the motion has gone on past grazing, by `FlowRequest::allow_grazing`.
    bool has_grazed = false;
    /// The bounds of x over the ends of the steps.
    Eigen::VectorXd lowest;
    Eigen::VectorXd highest;
    std::size_t steps = 0;
};

} // namespace routh::detail
