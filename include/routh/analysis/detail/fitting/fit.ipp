#pragma once

#include <routh/analysis/detail/fitting/fit_descent.hpp>
#include <routh/analysis/detail/fitting/fit_problem.hpp>
#include <routh/analysis/detail/fitting/fit_statistics.hpp>
#include <routh/analysis/detail/fitting/fit_windows.hpp>
#include <routh/analysis/fit.hpp>

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The system with each parameter that only a measured output has, such as a sensor's gain, as the
/// factor of a force of zero.
template <class System, class Runs>
System with_parameters_of_outputs(System system, const Runs& runs) {
    for (const auto& run : runs) {
        for (const auto& output : run.data.outputs) {
            const auto nodes = nodes_of(OutputAccess::model(output));
            for (std::size_t k = 0; k < nodes.parameters->size(); ++k) {
                const std::string& name = nodes.recording->parameter_names[k];
                const std::vector<std::string>& known = system.parameter_names();
                if (std::find(known.begin(), known.end(), name) == known.end()) {
                    system = NonlinearAccess::make(dynamics_of(system).with_loads(
                        {{0 * parameter(name, (*nodes.parameters)[k]),
                          variable(Op::velocity, 0)}}));
                }
            }
        }
    }
    return system;
}

template <class Problem, class Descent>
[[noreturn]] void refuse_unconverged_fit(const Problem& problem, const Descent& descent,
                                         int iterations) {
    std::string values;
    for (Index j = 0; j < descent.point.values.size(); ++j) {
        values += text(j == 0 ? "" : ", ", problem.unknown(j).name, " = ", std::setprecision(7),
                       descent.point.values[j]);
    }
    std::string cause = "give a better guess or bounds, or raise max_iterations";
    if (descent.has_stalled) {
        // The remedy after the semicolon is for a simulation.
        const std::string fault = descent.refusal.substr(0, descent.refusal.find(';'));
        cause = fault.empty()
                    ? "no step lowers the residuals there, as at a jump of the measured quantity "
                      "or in chaos; give a better guess, or a shorter record"
                    : "give bounds, since the next values cannot be simulated: " + fault;
    }
    fail("the fit did not converge, and ended at ", values, " after ", iterations,
         iterations == 1 ? " iteration; " : " iterations; ", cause);
}

/// Adds one run's record, its residuals and the model's curve.
template <class Problem, class Result>
void add_fitted_run(const Problem& problem, std::size_t index, std::size_t steps, Result& result) {
    const auto& data = (*problem.model.runs)[index].data;
    const auto predict = [&](const auto& times) {
        return problem.model.predict(result.values, index,
                                     {times.data(), times.data() + times.size()}, false,
                                     default_max_steps);
    };
    const auto fitted = predict(data.times);
    result.runs.push_back({fitted.system, fitted.start, measured_names(data, fitted.system.names()),
                           data.times, data.values, fitted.values});
    auto& run = result.runs.back();
    std::fill_n(run.measured.data(), run.measured.size(), std::numeric_limits<double>::quiet_NaN());
    std::vector<double> residuals(result.residuals.data(),
                                  result.residuals.data() + result.residuals.size());
    problem.for_each_datum(index, [&](Index i, Index j, double /*factor*/) {
        run.measured(i, j) = data.values(i, j);
        residuals.push_back(data.values(i, j) - run.fitted(i, j));
    });
    result.residuals = as_column(residuals);

    const double last = data.times[data.times.size() - 1];
    const auto intervals = static_cast<Index>(std::clamp<std::size_t>(steps, 1000, 20000));
    run.curve_times.resize(intervals + 1);
    for (Index i = 0; i <= intervals; ++i) {
        const double share = static_cast<double>(i) / static_cast<double>(intervals);
        run.curve_times[i] = std::min(data.start_time + share * (last - data.start_time), last);
    }
    run.curve = predict(run.curve_times).values;
}

template <class... None>
Fit solve_fit(const FitProblem<None...>& problem) {
    FitWindows<None...> windows(problem);
    FitDescent<None...> descent(problem, std::move(windows.best));
    const int iterations =
        windows.iterations +
        descent.descend(problem.model.options->max_iterations - windows.iterations, 0);
    if (!descent.has_converged() && !descent.rests_on_corner()) {
        refuse_unconverged_fit(problem, descent, iterations);
    }
    auto result = FitStatistics<None...>(problem, descent.point).result;
    result.iterations = iterations;
    if (!descent.has_converged()) {
        result.warnings.push_back(
            text("the search ended at a corner of the sum of squares, where an event meets a "
                 "measurement; the values may be ",
                 std::setprecision(2), descent.newton.gain / descent.newton.scatter,
                 " standard errors from the minimum"));
    }
    if (descent.point.has_grazed) {
        result.warnings.emplace_back(
            "the fitted motion grazes a contact, a friction or an event, where it has no "
            "derivative; the standard errors may be far off");
    }
    for (std::size_t k = 0; k < problem.factors.size(); ++k) {
        add_fitted_run(problem, k, descent.point.steps, result);
    }
    return result;
}

ROUTH_ENGINE
Fit fit_runs(const Lagrangian<>& system, const std::vector<MeasuredRun>& runs,
             const std::vector<std::string>& unknowns, const FitOptions& options,
             const FitSource& source) {
    const Lagrangian<> whole = with_parameters_of_outputs(system, runs);
    return solve_fit(FitProblem<>(whole, runs, unknowns, options, source));
}

} // namespace routh::detail
