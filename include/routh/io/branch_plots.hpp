#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/verdict.hpp>
#include <routh/io/figures.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <limits>
#include <numbers>
#include <string>
#include <vector>

// Figures of an `OrbitBranch`. Its unstable parts are dashed, and its bifurcations are marked.

namespace routh {

/// An `OrbitBranch`.
template <class Type>
concept BranchOfOrbits = requires(const Type& branch) {
    { branch.points[0].floquet.verdict } -> std::convertible_to<Verdict>;
    { branch.bifurcations[0].period } -> std::convertible_to<double>;
};

namespace detail {

/// Adds the curves of y(point) against x(point). The line changes its stroke at a bifurcation.
template <class Orbits, class X, class Y>
Plot with_branch(Plot plot, const Orbits& branch, const X& x, const Y& y) {
    // Appends a point to the curve of that name, after a gap if it does not go on from the last.
    const auto add = [&](const std::string& name, Stroke stroke, int colour, const auto& point,
                         bool is_apart) {
        auto curve = plot.curves.begin();
        while (curve != plot.curves.end() && curve->name != name) {
            ++curve;
        }
        Curve& own = curve != plot.curves.end()
                         ? *curve
                         : plot.curves.emplace_back(Curve{name, {}, {}, stroke, colour});
        const Eigen::Index size = own.x.size() + (is_apart && own.x.size() > 0 ? 2 : 1);
        own.x.conservativeResize(size);
        own.y.conservativeResize(size);
        if (is_apart && size > 1) {
            own.x[size - 2] = own.y[size - 2] = std::numeric_limits<double>::quiet_NaN();
        }
        own.x[size - 1] = x(point);
        own.y[size - 1] = y(point);
    };
    const auto draw = [&](bool is_unstable, const auto& point, bool is_apart) {
        add(is_unstable ? "unstable" : "stable", is_unstable ? Stroke::dashed : Stroke::solid, 0,
            point, is_apart);
    };
    auto special = branch.bifurcations.begin();
    bool was_unstable = false;
    for (std::size_t i = 0; i < branch.points.size(); ++i) {
        const auto& point = branch.points[i];
        const bool is_unstable = point.floquet.verdict == Verdict::unstable;
        const auto* joint = i > 0 ? &branch.points[i - 1] : &point;
        for (; special != branch.bifurcations.end() && special->next == i; ++special) {
            joint = &*special;
            draw(was_unstable, *joint, false);
        }
        if (i > 0 && is_unstable != was_unstable) {
            draw(is_unstable, *joint, true);
        }
        draw(is_unstable, point, false);
        was_unstable = is_unstable;
    }
    for (const auto& point : branch.bifurcations) {
        add(to_string(point.kind), Stroke::points, static_cast<int>(point.kind), point, false);
    }
    return plot;
}

} // namespace detail

/// A coordinate's amplitude, in its `unit`, against the parameter. A backbone's is against its
/// angular frequency, so that it can lie over a response curve by `Plot::with_overlay`. Throws
/// `Error` if there is no such coordinate.
template <BranchOfOrbits Orbits>
Plot response_plot(const Orbits& branch, Eigen::Index coordinate = 0,
                   const std::string& unit = "") {
    if (coordinate < 0 || coordinate >= std::ssize(branch.names)) {
        detail::fail("there is no coordinate ", coordinate, "; use an index below ",
                     branch.names.size());
    }
    const bool is_backbone = branch.parameter.empty();
    std::string title = "Branch of orbits";
    PlotAxis along{branch.parameter};
    if (is_backbone) {
        title = "Backbone";
        along = {"angular frequency", "rad/s"};
    } else if (branch.cycles > 0) {
        title = "Response curve";
        along.unit = branch.is_in_hertz ? "Hz" : "rad/s";
    }
    return detail::with_branch(
        {title,
         along,
         {"amplitude of " + branch.names[static_cast<std::size_t>(coordinate)], unit}},
        branch,
        [&](const auto& point) {
            return is_backbone ? 2 * std::numbers::pi / point.period : point.value;
        },
        [&](const auto& point) { return point.amplitudes[coordinate]; });
}

/// The angular frequency 2π/T against the energy above the branch's `datum`, on a logarithmic axis
/// if all of it is positive.
template <BranchOfOrbits Orbits>
Plot frequency_energy_plot(const Orbits& branch) {
    const auto energy_of = [&](const auto& point) {
        return branch.parameter.empty() ? point.value : point.energy;
    };
    Plot plot{"Frequency and energy", {"energy", "J", true}, {"angular frequency", "rad/s"}};
    for (const auto& point : branch.points) {
        plot.x.is_logarithmic = plot.x.is_logarithmic && energy_of(point) > 0;
    }
    return detail::with_branch(plot, branch, energy_of, [](const auto& point) {
        return 2 * std::numbers::pi / point.period;
    });
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
