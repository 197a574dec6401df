#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/parameter_range.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/detail/config.hpp>
#include <routh/integrate/event.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace routh {

namespace detail {
template <class...>
class SectionRun;
} // namespace detail

/// Where a motion is cut: once in each period (s), or where it passes the surface of an `Event`.
/// Either may be given as a function of the system, which reads its parameters.
class Section {
public:
    Section(double period) : period_(period) {}

    /// Its reset applies, and the point is the state after that.
    Section(Event surface) : surface_(std::move(surface)) {}

    template <std::invocable<const Lagrangian<>&> Function>
    Section(Function function)
        : function_([function](const Lagrangian<>& system) { return Section(function(system)); }) {}

private:
    template <class...>
    friend class detail::SectionRun;

    double period_ = 0;
    Event surface_;
    std::function<Section(const Lagrangian<>&)> function_;
};

/// The settings of `poincare_section` and `bifurcation_diagram`.
struct SectionOptions {
    /// The number of points to keep, and the number to drop before them while the motion settles.
    std::size_t count = 200;
    std::size_t skipped = 200;
    /// The coordinates that are angles, and are to be brought into −π to π.
    std::vector<Eigen::Index> angles = {};
    /// Further events, with their resets. `events_of(system)` takes their place if it is set.
    std::vector<Event> events = {};
    std::function<std::vector<Event>(const Lagrangian<>&)> events_of = {};
    /// The time of the start, in s, and so the phase of a stroboscopic section.
    double time = 0;
    /// That of a step, as for `Adaptive`.
    double tolerance = 1e-10;
    /// Whether each value of a diagram starts where the last one ended, and so stays on one
    /// attractor for as long as that lasts. Otherwise each starts from the given state.
    bool follows = true;
};

/// The points at which a motion has passed a `Section`. Made by `poincare_section`.
struct PoincareSection {
    /// The coordinates' names.
    std::vector<std::string> names;
    /// t in s, q and v, with a row for each point.
    Eigen::VectorXd times = {};
    Eigen::MatrixXd positions = {};
    Eigen::MatrixXd velocities = {};
    /// The least number of points after which the last ones repeat, to 1e-6 of the motion's size:
    /// 2 after a period doubling. It is 0 if they do not within half the points.
    std::size_t period = 0;
    /// In a diagram, why the motion ended before it had all its points. Otherwise it is empty.
    std::string stopped = {};
};

/// The sections of a system's attractors along a parameter. Made by `bifurcation_diagram`.
struct BifurcationDiagram {
    std::string parameter;
    /// The parameter's values, and a section for each.
    std::vector<double> values = {};
    std::vector<PoincareSection> sections = {};
};

namespace detail {

ROUTH_ENGINE
PoincareSection section_of(const Lagrangian<>& system, const State<double>& start,
                           const Section& section, const SectionOptions& options);

ROUTH_ENGINE
BifurcationDiagram diagram_of(const Lagrangian<>& system, const State<double>& start,
                              const std::string& parameter, const ParameterRange& range,
                              const Section& section, const SectionOptions& options);

} // namespace detail

/// The points at which the motion from `start` passes a section, after the start itself. Throws as
/// `simulate` does, and `Error` if the motion ceases to reach the section, or an event stops it.
template <int N, std::same_as<double> Scalar, int M>
PoincareSection poincare_section(const Lagrangian<N>& system, const State<Scalar, M>& start,
                                 const Section& section, const SectionOptions& options = {}) {
    return detail::section_of(detail::of_dynamic_size(system),
                              detail::dynamic_state(system, start, "start.q", "start.v"), section,
                              options);
}

/// A Poincaré section at each value of a range, with its ends. The start is projected onto the
/// constraints of each. A motion that fails leaves its reason in `stopped`, and the next value
/// begins from `start` again. Throws `Error` for bad arguments, or if no value gives a point.
template <int N, std::same_as<double> Scalar, int M>
BifurcationDiagram bifurcation_diagram(const Lagrangian<N>& system, const State<Scalar, M>& start,
                                       const std::string& parameter, const ParameterRange& range,
                                       const Section& section, const SectionOptions& options = {}) {
    return detail::diagram_of(detail::of_dynamic_size(system),
                              detail::dynamic_state(system, start, "start.q", "start.v"), parameter,
                              range, section, options);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/periodic/poincare.ipp>
#endif

#include <routh/detail/epilogue.hpp>
