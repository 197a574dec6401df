#pragma once

#include <routh/analysis/detail/fitting/fit_data.hpp>
#include <routh/analysis/detail/fitting/fit_point.hpp>
#include <routh/analysis/detail/fitting/fit_prediction.hpp>
#include <routh/analysis/detail/fitting/fit_unknowns.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// A fit as a least-squares problem with bounds. The constructor checks all that the user gave.
template <class... None>
class FitProblem {
public:
    using Vector = Deferred<Column<double>, None...>;
    using Point = FitPoint<None...>;
    using Runs = Deferred<std::vector<MeasuredRun>, None...>;

    FitProblem(const Lagrangian<>& system, const Runs& runs, const std::vector<std::string>& names,
               const FitOptions& options, const FitSource& source)
        : model{&system, &runs, &options, &source} {
        require_positive("tolerance", options.tolerance);
        if (runs.empty() || names.empty()) {
            fail("there is nothing to fit; give at least one ", runs.empty() ? "run" : "unknown");
        }
        for (const auto& run : runs) {
            try {
                add_run(run);
            } catch (const Error& error) {
                fail(runs.size() > 1 ? text("run ", &run - runs.data(), ": ") : "", error.what());
            }
        }
        for (const std::string& name : names) {
            add_unknown({name, system, runs, source});
        }
        if (lags.size() < names.size()) {
            fail("there are fewer measured values (", lags.size(), ") than unknowns (",
                 names.size(), "); measure more, or fit fewer");
        }
        for (const FitBound& range : options.bounds) {
            const auto place = std::find(names.begin(), names.end(), range.name);
            if (place == names.end()) {
                fail("the bound on \"", range.name, "\" is on none of the unknowns; list it there");
            }
            model.unknowns[static_cast<std::size_t>(place - names.begin())].bound(range);
        }
        add_limits_of_parts();
    }

    const FitUnknown<None...>& unknown(Index j) const {
        return model.unknowns[static_cast<std::size_t>(j)];
    }

    Vector guess() const {
        Vector values = zeros<double>(std::ssize(model.unknowns));
        for (Index j = 0; j < values.size(); ++j) {
            values[j] = unknown(j).guess;
        }
        return values;
    }

    /// Whether a bound keeps a value from moving in a direction.
    bool is_blocked(Index j, double value, double direction) const {
        return (value <= unknown(j).lower && direction <= 0) ||
               (value >= unknown(j).upper && direction >= 0);
    }

    /// Moves values into their bounds, and says whether any was outside.
    bool clamp(Vector& values) const {
        bool was_outside = false;
        for (Index j = 0; j < values.size(); ++j) {
            const double within = std::clamp(values[j], unknown(j).lower, unknown(j).upper);
            was_outside = was_outside || within != values[j];
            values[j] = within;
        }
        return was_outside;
    }

    /// A column of unit length that is no further than this from the span of the others is taken to
    /// lie in it. It is well above the error of the derivatives.
    double rank_threshold() const {
        return std::clamp(1e3 * model.options->tolerance,
                          model.source->parameters.empty() ? 1e-7 : 1e-5, 1e-3);
    }

    /// `from` is the point that the search has come from, or null for the guess. Throws `Error` if
    /// the values cannot be simulated within `step_limit`.
    Point evaluate(const Vector& values, double span, const Point* from = nullptr,
                   bool with_slopes = true) const {
        Point at;
        at.values = values;
        at.span = span;
        at.residuals = zeros<double>(std::ssize(lags));
        at.slopes = zeros<double>(std::ssize(lags), values.size());
        Sums sums;
        for (std::size_t k = 0; k < factors.size(); ++k) {
            add_residuals(k, with_slopes, step_limit(from), at, sums);
        }
        at.steps_of_guess = from == nullptr ? at.steps : from->steps_of_guess;
        const Vector lengths = at.column_lengths();
        for (Index j = 0; j < values.size(); ++j) {
            sums.magnitude += std::abs(values[j]) * lengths[j];
        }
        at.norm = std::sqrt(dot(at.residuals, at.residuals));
        const double own_least = is_all_zero_ ? at.norm : 0;
        at.least_size = from != nullptr ? from->least_size : own_least;
        at.size = std::max(sums.travel + at.norm, at.least_size);
        at.noise = 100 * (model.options->tolerance * at.size + epsilon<double>() * sums.magnitude);
        if (!std::isfinite(at.noise)) {
            fail("the model's record or its derivatives are not finite; give another guess");
        }
        return at;
    }

    /// The lengths of the Jacobian's columns, with 0 for one that is only rounding, as that of a
    /// simple pendulum's mass is. A short column is believed only if a simulation bears it out.
    Vector effects(const Point& at) const {
        Vector lengths = at.column_lengths();
        const double change = 10 * rank_threshold() * at.size + 10 * at.noise;
        for (Index j = 0; j < lengths.size(); ++j) {
            const double scale = std::max(std::abs(at.values[j]), std::abs(unknown(j).guess));
            if (lengths[j] > 0 && scale * lengths[j] < change &&
                !is_borne_out(at, j, change / lengths[j]) &&
                !is_borne_out(at, j, -change / lengths[j])) {
                lengths[j] = 0;
            }
        }
        return lengths;
    }

    /// Calls `visit(row, column, factor)` for each value of a run that is no gap.
    template <class Visit>
    void for_each_datum(std::size_t run, const Visit& visit) const {
        for (Index i = 0; i < factors[run].rows(); ++i) {
            for (Index j = 0; j < factors[run].cols(); ++j) {
                if (factors[run](i, j) > 0) {
                    visit(i, j, factors[run](i, j));
                }
            }
        }
    }

    FitPredictor<None...> model;
    /// For each run, √w/σ.
    Deferred<std::vector<Dense<double>>, None...> factors;
    /// For each residual, the time since its run's first measurement.
    std::vector<double> lags;
    /// The length of the weighted data, less the mean of each column of each run.
    double spread = 0;

private:
    /// Totals over the runs so far.
    struct Sums {
        Index rows = 0;
        /// The weighted lengths of the model's record: less its start, and as it is.
        double travel = 0;
        double magnitude = 0;
    };

    /// The most time steps of a trial. A search that heads for an infinite stiffness or damping
    /// would otherwise slow down without end, so the limit is tied to the guess too.
    std::size_t step_limit(const Point* from) const {
        const std::size_t spare = lags.size() + 1000;
        return from == nullptr
                   ? default_max_steps
                   : std::min(20 * (from->steps + spare), 50 * (from->steps_of_guess + spare));
    }

    /// Simulates one run up to the end of the window, and fills in its rows.
    void add_residuals(std::size_t index, bool with_slopes, std::size_t most_steps, Point& at,
                       Sums& sums) const {
        const auto& data = (*model.runs)[index].data;
        std::vector<double> times{data.start_time};
        for (Index i = 0; i < data.times.size() && data.times[i] - data.times[0] <= at.span; ++i) {
            times.push_back(data.times[i]);
        }
        const auto run = model.predict(at.values, index, times, with_slopes, most_steps);
        at.steps = std::max(at.steps, run.steps);
        at.has_events = at.has_events || run.has_events;
        at.has_grazed = at.has_grazed || run.has_grazed;
        for_each_datum(index, [&](Index i, Index j, double factor) {
            const Index row = sums.rows++;
            if (i + 1 >= std::ssize(times)) {
                return;
            }
            const double value = run.values(i + 1, j);
            at.residuals[row] = factor * (data.values(i, j) - value);
            for (Index u = 0; u < at.values.size() && with_slopes; ++u) {
                at.slopes(row, u) = factor * run.slopes((i + 1) * run.values.cols() + j, u);
            }
            sums.travel = std::hypot(sums.travel, factor * (value - run.values(0, j)));
            sums.magnitude = std::hypot(sums.magnitude, factor * value);
            ++at.count;
        });
    }

    void add_run(const typename Runs::value_type& run) {
        const Lagrangian<>& system = *model.system;
        dynamic_state(system, run.start, "start.q", "start.v");
        for (const auto& setting : run.parameters) {
            static_cast<void>(system.with_parameter(setting.first, setting.second));
        }
        const auto& data = run.data;
        if ((data.sigma.size() == 0) != (model.runs->front().data.sigma.size() == 0)) {
            fail("only some runs have a sigma; give it for all, or use weights");
        }
        factors.push_back(residual_factors(data, measured_names(data, system.names())));
        Vector weights = zeros<double>(data.values.cols());
        Vector means = weights;
        for_each_datum(factors.size() - 1, [&](Index i, Index j, double factor) {
            lags.push_back(data.times[i] - data.times[0]);
            is_all_zero_ = is_all_zero_ && data.values(i, j) == 0;
            weights[j] += factor * factor;
            means[j] += (data.values(i, j) - means[j]) * factor * factor / weights[j];
        });
        for_each_datum(factors.size() - 1, [&](Index i, Index j, double factor) {
            spread = std::hypot(spread, factor * (data.values(i, j) - means[j]));
        });
    }

    void add_unknown(const FitUnknown<None...>& added) {
        for (const auto& earlier : model.unknowns) {
            if (earlier.overlaps(added)) {
                fail("the unknowns ", earlier.name, " and ", added.name,
                     " name the same value; list it once");
            }
        }
        model.unknowns.push_back(added);
    }

    /// A part refuses a negative mass, stiffness or damping, and a restitution above 1. As bounds,
    /// those limits let the search slide along them.
    void add_limits_of_parts() {
        for (Index j = 0; auto& one : model.unknowns) {
            const auto takes = [&](double value) {
                Vector values = guess();
                values[j] = value;
                try {
                    model.model_for(values, one.run < 0 ? 0 : static_cast<std::size_t>(one.run));
                    return true;
                } catch (const Error&) {
                    return false;
                }
            };
            if (one.guess >= 0 && one.lower < 0 && !takes(-1e-100)) {
                one.lower = 0;
            }
            if (one.guess <= 1 && one.upper > 1 && !takes(1 + 1e-12) && takes(1)) {
                one.upper = 1;
            }
            ++j;
        }
    }

    /// Whether a change of one unknown moves the residuals about as its column says.
    bool is_borne_out(const Point& at, Index j, double change) const {
        Vector values = at.values;
        values[j] += change;
        Vector expected = zeros<double>(at.residuals.size());
        add_scaled(change, column_of(at.slopes, j), expected.size(), expected.data());
        try {
            const Vector found =
                moved(at.residuals, -1.0, evaluate(values, at.span, &at, false).residuals);
            return std::abs(std::log(dot(found, expected) / dot(expected, expected))) < 2;
        } catch (const Error&) {
            return false;
        }
    }

    /// Whether every measured value is 0.
    bool is_all_zero_ = true;
};

} // namespace routh::detail
