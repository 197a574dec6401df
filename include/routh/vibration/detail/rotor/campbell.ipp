#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/parameter_range.hpp>
#include <routh/core/scalar.hpp>
#include <routh/io/figures.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/campbell.hpp>
#include <routh/vibration/campbell_diagram.hpp>
#include <routh/vibration/detail/rotor/critical_search.hpp>
#include <routh/vibration/detail/rotor/rotor_modes.hpp>
#include <routh/vibration/detail/rotor/run_up.hpp>

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <iterator>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// A template, so that only a program that draws a diagram instantiates the classes.
template <class... None>
CampbellDiagram run_up_diagram(const RotorSolver& solver, const ParameterRange& speeds,
                               const CampbellOptions& options) {
    // However coarse the table, the run-up takes 32 steps or more. A further station just inside
    // each end gives the search for critical speeds the slope there.
    const int parts = (31 + speeds.steps) / speeds.steps;
    const double inset = std::min(1e-5 * speeds.steps, 0.5);
    RunUp<None...> run(solver, options);
    CriticalSearch<None...> search(run, options.orders);
    auto [first, station] = run.start(speeds.from, speeds.at(inset));

    const Dense<double> table = zeros<double>(speeds.steps + 1, static_cast<Index>(run.count()));
    CampbellDiagram diagram{
        zeros<double>(table.rows()), table, table, table, {}, options.orders, {}};
    const auto add_row = [&diagram](const auto& at) {
        const Index row = std::ssize(diagram.whirls);
        std::vector<Whirl>& whirls = diagram.whirls.emplace_back();
        diagram.speeds[row] = at.speed;
        for (Index j = 0; j < diagram.growth_rates.cols(); ++j) {
            const auto& branch = at.branches[static_cast<std::size_t>(j)];
            diagram.angular_frequencies(row, j) = branch.pole.imag();
            diagram.growth_rates(row, j) = branch.pole.real();
            diagram.damping_ratios(row, j) = damping_ratio_of(branch.pole);
            whirls.push_back(at.form.whirl_of(branch.shape, branch.pole));
        }
    };
    const auto visit = [&search](const auto& at) { search.visit(at); };
    add_row(first);
    visit(first);
    visit(station);
    for (int step = 1; step <= speeds.steps; ++step) {
        for (int left = parts - 1; left >= 0; --left) {
            if (step == speeds.steps && left == 0) {
                station = run.advance(std::move(station), speeds.at(step - inset), visit);
            }
            station = run.advance(std::move(station),
                                  speeds.at(step - static_cast<double>(left) / parts), visit);
        }
        add_row(station);
    }
    diagram.critical_speeds = search.finish();
    return diagram;
}

ROUTH_ENGINE
CampbellDiagram tracked_diagram(const RotorSolver& solver, const ParameterRange& speeds,
                                const CampbellOptions& options) {
    require_range(speeds);
    if (speeds.from < 0 || speeds.to < speeds.from) {
        fail("the speeds go from ", speeds.from, " to ", speeds.to,
             "; give rising ones from zero or above, and negate G for the other sense of spin");
    }
    for (const double order : options.orders) {
        require_positive("an order", order);
        if (std::count(options.orders.begin(), options.orders.end(), order) > 1) {
            fail("orders has ", order, " twice; list each once");
        }
    }
    return run_up_diagram(solver, speeds, options);
}

/// A mode's frequency where it has one whirl, with gaps elsewhere. Each stretch goes on to the next
/// speed, so that the stretches meet.
ROUTH_ENGINE
Column<double> whirl_stretches(const CampbellDiagram& diagram, Index mode, Whirl whirl) {
    const auto has_whirl = [&](Index row) {
        return row >= 0 &&
               diagram.whirls[static_cast<std::size_t>(row)][static_cast<std::size_t>(mode)] ==
                   whirl;
    };
    Column<double> shown = zeros<double>(diagram.speeds.size());
    bool is_any = false;
    for (Index row = 0; row < shown.size(); ++row) {
        is_any = is_any || has_whirl(row);
        shown[row] = has_whirl(row) || has_whirl(row - 1)
                         ? diagram.angular_frequencies(row, mode)
                         : std::numeric_limits<double>::quiet_NaN();
    }
    return is_any ? shown : Column<double>();
}

ROUTH_ENGINE
Plot plotted_diagram(const CampbellDiagram& diagram) {
    const Dense<double>& table = diagram.angular_frequencies;
    const auto fits = [&table](const std::vector<Whirl>& row) {
        return std::ssize(row) == table.cols();
    };
    if (table.size() == 0 || diagram.speeds.size() != table.rows() ||
        std::ssize(diagram.whirls) != table.rows() ||
        !std::all_of(diagram.whirls.begin(), diagram.whirls.end(), fits)) {
        fail("the diagram's tables are empty or differ in size; give a result of campbell_diagram");
    }
    Plot plot{"Campbell diagram", {"speed", "rad/s"}, {"frequency", "rad/s"}};
    for (const Whirl whirl :
         {Whirl::forward, Whirl::backward, Whirl::mixed, Whirl::planar, Whirl::unknown}) {
        std::string name = to_string(whirl) + " whirl";
        for (Index mode = 0; mode < table.cols(); ++mode) {
            if (const Column<double> y = whirl_stretches(diagram, mode, whirl); y.size() > 0) {
                plot.curves.push_back({std::exchange(name, ""), diagram.speeds, y,
                                       whirl == Whirl::backward ? Stroke::dashed : Stroke::solid,
                                       static_cast<int>(whirl)});
            }
        }
    }
    // The lines of the excitations end at the highest frequency.
    const double top = *std::max_element(table.data(), table.data() + table.size());
    for (const double order : diagram.orders) {
        Curve line{text("order ", std::setprecision(6), order), zeros<double>(2), zeros<double>(2),
                   Stroke::dotted, 5};
        line.x[0] = diagram.speeds[0];
        line.x[1] = std::min(diagram.speeds[table.rows() - 1], top / order);
        add_scaled(order, line.x.data(), 2, line.y.data());
        if (line.x[0] < line.x[1]) {
            plot.curves.push_back(std::move(line));
        }
    }
    Curve marks{"critical speeds", zeros<double>(std::ssize(diagram.critical_speeds)),
                zeros<double>(std::ssize(diagram.critical_speeds)), Stroke::points, 6};
    Index k = 0;
    for (const CriticalSpeed& critical : diagram.critical_speeds) {
        marks.x[k] = critical.speed;
        marks.y[k++] = critical.order * critical.speed;
    }
    if (k > 0) {
        plot.curves.push_back(std::move(marks));
    }
    return plot;
}

} // namespace routh::detail
