#pragma once

#include <routh/analysis/detail/fitting/fit_source.hpp>
#include <routh/analysis/detail/fitting/fit_unknowns.hpp>
#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/analysis/detail/periodic/output_slopes.hpp>
#include <routh/analysis/fit_options.hpp>
#include <routh/analysis/measurements.hpp>
#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// What a model gives for one run of a fit.
template <class... None>
struct FitPrediction {
    Lagrangian<> system;
    State<double> start;
    /// A row for each time, and a column for each measured quantity.
    Deferred<Dense<double>, None...> values = {};
    /// A row for each of those values, time by time, and a column for each unknown.
    Dense<double> slopes = {};
    std::size_t steps = 0;
    bool has_events = false;
    bool has_grazed = false;
};

/// Simulates the runs of a fit for any values of its unknowns.
template <class... None>
struct FitPredictor {
    using Vector = Deferred<Column<double>, None...>;
    using Matrix = Deferred<Dense<double>, None...>;
    using Unknown = FitUnknown<None...>;
    using Prediction = FitPrediction<None...>;
    using Model = Deferred<FitModel, None...>;
    using Request = Deferred<FlowRequest, None...>;

    Model model_for(const Vector& values, std::size_t index) const {
        const auto& run = (*runs)[index];
        Deferred<FitSource::Values, None...> remade = source->parameters;
        for_each_unknown(index, Unknown::remade, [&](Index j, const Unknown& unknown) {
            remade[static_cast<std::size_t>(unknown.place)].second = values[j];
        });
        Model model = remade.empty() ? Model{*system, run.start, run.data.outputs, options->events}
                                     : source->make(remade);
        for (const auto& setting : run.parameters) {
            model.system = model.system.with_parameter(setting.first, setting.second);
        }
        for_each_unknown(index, Unknown::parameter, [&](Index j, const Unknown& unknown) {
            model.system = model.system.with_parameter(unknown.subject, values[j]);
        });
        for_each_unknown(index, Unknown::start, [&](Index j, const Unknown& unknown) {
            const Index size = system->size();
            (unknown.place < size ? model.start.q : model.start.v)[unknown.place % size] =
                values[j];
        });
        return model;
    }

    Prediction predict(const Vector& values, std::size_t index, const std::vector<double>& times,
                       bool with_slopes, std::size_t most_steps) const {
        Prediction found = simulated(values, index, times, with_slopes, most_steps);
        for_each_unknown(index, Unknown::remade, [&](Index j, const Unknown& unknown) {
            if (!with_slopes) {
                return;
            }
            const double scale = std::max(std::abs(values[j]), std::abs(unknown.guess));
            const double step = 1e-5 * (scale > 0 ? scale : 1);
            Vector above = values;
            Vector below = values;
            above[j] = std::min(values[j] + step, unknown.upper);
            below[j] = std::max(values[j] - step, unknown.lower);
            if (const double width = above[j] - below[j]; width > 0) {
                const Matrix change =
                    transposed(moved(simulated(above, index, times, false, most_steps).values, -1.0,
                                     simulated(below, index, times, false, most_steps).values));
                add_scaled(1 / width, change.data(), change.size(), column_of(found.slopes, j));
            }
        });
        return found;
    }

    const Lagrangian<>* system;
    const Deferred<std::vector<MeasuredRun>, None...>* runs;
    const FitOptions* options;
    const FitSource* source;
    std::vector<Unknown> unknowns = {};

private:
    template <class Visit>
    void for_each_unknown(std::size_t run, typename Unknown::Kind kind, const Visit& visit) const {
        for (Index j = 0; const Unknown& unknown : unknowns) {
            if (unknown.kind == kind && unknown.belongs_to(run)) {
                visit(j, unknown);
            }
            ++j;
        }
    }

    /// The flow's columns are the starting values and then the parameters.
    Prediction simulated(const Vector& values, std::size_t index, const std::vector<double>& times,
                         bool with_slopes, std::size_t most_steps) const {
        const auto& data = (*runs)[index].data;
        const Model model = model_for(values, index);
        Request request;
        request.start = to_phase_vector(model.start);
        request.time = data.start_time;
        std::vector<Index> columns;
        std::vector<Index> entries;
        for_each_unknown(index, Unknown::start, [&](Index j, const Unknown& unknown) {
            columns.push_back(j);
            entries.push_back(unknown.place);
        });
        request.directions = zeros<double>(request.start.size(), std::ssize(entries));
        for (Index k = 0; const Index entry : entries) {
            request.directions(entry, k++) = 1;
        }
        for_each_unknown(index, Unknown::parameter, [&](Index j, const Unknown& unknown) {
            columns.push_back(j);
            request.parameters.push_back(model.system.parameter_index(unknown.subject));
        });
        const Matrix chain = aim_start(model.system, request, entries, columns);

        if (!with_slopes) {
            request.directions.resize(request.start.size(), 0);
            request.parameters.clear();
        }
        request.duration = times.back() - data.start_time;
        request.times = times;
        request.events = model.events;
        request.events_of = options->events_of;
        request.tolerance = options->tolerance;
        request.max_steps = most_steps;
        // A guess or a trial may graze where the minimum does not.
        request.allow_grazing = true;
        const auto flow = flow_map(model.system, request);
        if (flow.samples.size() < times.size()) {
            fail("an event ends the motion at t = ", flow.end.time, ", before the measurement at ",
                 times[flow.samples.size()], "; leave out the later rows, or give another guess");
        }
        Prediction found{model.system, to_state(flow.start)};
        found.steps = flow.steps;
        found.has_events = !flow.events.empty() || !flow.jumps.empty();
        found.has_grazed = flow.has_grazed;
        const Matrix slopes = observe(model, data, request, flow, found.values);
        if (with_slopes) {
            found.slopes = product(slopes, chain);
        }
        return found;
    }

    /// Fills in the measured quantities, and returns their derivatives by the flow's columns.
    template <class Data, class Flow>
    Matrix observe(const Model& model, const Data& data, const Request& request, const Flow& flow,
                   Matrix& values) const {
        const Index count = std::ssize(flow.samples);
        const Index width = data.values.cols();
        values = zeros<double>(count, width);
        Matrix slopes = zeros<double>(count * width,
                                      request.directions.cols() + std::ssize(request.parameters));
        Index j = 0;
        const auto put = [&](Index i, double value, const Matrix& derivatives, Index row) {
            values(i, j) = value;
            for (Index k = 0; k < slopes.cols(); ++k) {
                slopes(i * width + j, k) = derivatives(row, k);
            }
        };
        for (const auto* const list : {&data.coordinates, &data.rates}) {
            for (const Index coordinate : *list) {
                const Index entry = coordinate + (list == &data.rates ? system->size() : 0);
                for (Index i = 0; const auto& sample : flow.samples) {
                    put(i++, sample.x[entry], sample.slopes, entry);
                }
                ++j;
            }
        }
        for (const auto& output : model.outputs) {
            Matrix entries;
            std::vector<Matrix> derivatives;
            output_slopes(model.system, output, request, flow, entries, derivatives);
            for (Index entry = 0; entry < entries.cols(); ++entry, ++j) {
                for (Index i = 0; i < count; ++i) {
                    put(i, entries(i, entry), derivatives[static_cast<std::size_t>(i)], entry);
                }
            }
        }
        return slopes;
    }

    /// The flow first projects its start onto the constraints. Newton's method changes the fitted
    /// `entries` of that start until they have their wanted values after the projection. The result
    /// is the derivative of the flow's columns by the unknowns, which is the chain rule's factor.
    Matrix aim_start(const Lagrangian<>& trial, Request& request, const std::vector<Index>& entries,
                     const std::vector<Index>& columns) const {
        Matrix chain = identity<double>(std::ssize(columns));
        const Vector wanted = selected_entries(request.start, entries);
        const bool is_projected =
            trial.constraint_count() > 0 || !dynamics_of(trial).description().attitudes.empty();
        Vector largest = zeros<double>(wanted.size());
        for (int round = 0, good_rounds = 0; is_projected && !entries.empty(); ++round) {
            const auto at = flow_map(trial, request).end;
            chain = inverse_chain(selected_rows(at.slopes, entries), columns);
            Vector miss = zeros<double>(chain.cols());
            Index astray = -1;
            for (Index k = 0; const Index entry : entries) {
                miss[k] = wanted[k] - at.x[entry];
                largest[k] = std::max(largest[k], std::abs(miss[k]));
                if (!(std::abs(miss[k]) <= 1e-8 * (std::abs(wanted[k]) + largest[k]))) {
                    astray = k;
                }
                ++k;
            }
            const Vector step = times_vector(chain, miss);
            for (Index k = 0; const Index entry : entries) {
                request.start[entry] += step[k++];
            }
            if (dot(miss, miss) == 0 || (astray < 0 && ++good_rounds == 2)) {
                break;
            }
            if (round >= 40 && astray >= 0) {
                fail("the constraints allow no start with ", name_in(columns, astray), " = ",
                     wanted[astray], "; give another guess, or bounds");
            }
        }
        Matrix spread = zeros<double>(chain.rows(), std::ssize(unknowns));
        for (Index k = 0; const Index j : columns) {
            std::copy_n(column_of(chain, k++), chain.rows(), column_of(spread, j));
        }
        return spread;
    }

    /// The column operations that turn the derivatives of the projected entries into [I 0]. Pivots
    /// on the diagonal are free of units.
    Matrix inverse_chain(Matrix slopes, const std::vector<Index>& columns) const {
        Matrix chain = identity<double>(slopes.cols());
        for (Index k = 0; k < slopes.rows(); ++k) {
            const double pivot = slopes(k, k);
            if (!(std::abs(pivot) > 1e-11)) {
                fail("the start of ", name_in(columns, k),
                     " is not free: a constraint, a closed contact or a stuck friction sets it",
                     k > 0 ? ", or ties it to the starts listed before" : "",
                     "; leave it out, or give a guess at which it is free");
            }
            for (Index j = 0; j < slopes.cols(); ++j) {
                const double factor = j == k ? 0 : -slopes(k, j) / pivot;
                for (Matrix* const one : {&slopes, &chain}) {
                    add_scaled(factor, column_of(*one, k), one->rows(), column_of(*one, j));
                }
            }
            for (Matrix* const one : {&slopes, &chain}) {
                for (Index i = 0; i < one->rows(); ++i) {
                    (*one)(i, k) /= pivot;
                }
            }
        }
        return chain;
    }

    const std::string& name_in(const std::vector<Index>& columns, Index k) const {
        return unknowns[static_cast<std::size_t>(columns[static_cast<std::size_t>(k)])].name;
    }
};

} // namespace routh::detail
