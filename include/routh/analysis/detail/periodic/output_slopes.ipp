#pragma once

#include <routh/analysis/detail/periodic/output_slopes.hpp>
#include <routh/analysis/detail/periodic/tangent_tape.hpp>
#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>

namespace routh::detail {

/// The tangents of an output's entries, for columns of (δq, δv), with δa and δλ if they need those.
template <class... None>
BoundTangents<None...> output_tangents(const Variations<None...>& equations, const Output& output,
                                       std::size_t& height) {
    const Dynamics& dynamics = *equations.dynamics;
    const auto [recording, entries, own] = nodes_of(OutputAccess::model(output));
    const unsigned inputs = recording->graph.inputs_of(*entries);
    const bool has_multipliers = (inputs & input_bit(Op::multiplier)) != 0;
    if (recording->size != equations.n ||
        (has_multipliers && recording->multiplier_count != equations.m)) {
        fail("the output \"", output.names()[0], "\" is of another system; make it from this one");
    }
    std::vector<double> values = *own;
    std::vector<std::size_t> chosen(equations.parameters.size(), values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::vector<std::string>& names = dynamics.parameter_names();
        const auto k = static_cast<std::size_t>(
            std::find(names.begin(), names.end(), recording->parameter_names[i]) - names.begin());
        values[i] = k < names.size() ? dynamics.parameters[k] : values[i];
        for (std::size_t j = 0; j < chosen.size(); ++j) {
            chosen[j] = equations.parameters[j] == k ? i : chosen[j];
        }
    }
    const bool has_forces = has_multipliers || (inputs & input_bit(Op::acceleration)) != 0;
    height = has_forces ? 3 * equations.n + equations.m : 2 * equations.n;
    BoundTangents<None...> tangents;
    tangents.bind(std::make_shared<const TangentTape<None...>>(
                      recording->graph, *entries, equations.n, height, chosen,
                      TangentTape<None...>::width_for(equations.count)),
                  values);
    return tangents;
}

ROUTH_ENGINE
void output_slopes(const Lagrangian<>& system, const Output& output, const FlowRequest& request,
                   const FlowResult& run, Eigen::MatrixXd& values,
                   std::vector<Eigen::MatrixXd>& slopes) {
    const auto count =
        static_cast<std::size_t>(request.sample_slopes ? run.end.slopes.cols() : Index{0});
    Variations<> equations(dynamics_of(system), request.parameters,
                           static_cast<std::size_t>(request.directions.cols()), count);
    const std::size_t n = equations.n;
    const std::size_t m = equations.m;
    std::size_t height = 0;
    BoundTangents<> tangents = output_tangents(equations, output, height);
    std::vector<double> columns(height * count);
    values.resize(std::ssize(run.samples), output.size());
    slopes.clear();
    for (const FlowPoint& sample : run.samples) {
        Point at = equations.point(sample.x.data(), sample.time);
        Tangents along{sample.slopes.data(), count, equations.first_parameter,
                       sample.delays.size() > 0 ? sample.delays.data() : nullptr};
        if (height > 2 * n) {
            equations.differentiate(at, along);
            for (std::size_t c = 0; c < count; ++c) {
                double* next = std::copy_n(along.columns + 2 * n * c, 2 * n, &columns[height * c]);
                next = std::copy_n(&equations.accelerations[n * (1 + c)], n, next);
                std::copy_n(equations.multipliers.data() + m * (1 + c), m, next);
            }
            along.columns = columns.data();
            at.a = equations.accelerations.data();
            at.multipliers = equations.multipliers.data();
        }
        const double* const found = tangents(at, along);
        for (Index k = 0; k < output.size() * static_cast<Index>(1 + count); ++k) {
            if (!is_finite(found[k])) {
                fail(k < output.size() ? "\"" : "a derivative of \"",
                     output.names()[static_cast<std::size_t>(k % output.size())], "\" is ",
                     found[k], " at t = ", sample.time,
                     "; give a motion along which it is defined and smooth");
            }
        }
        for (Index i = 0; i < output.size(); ++i) {
            values(std::ssize(slopes), i) = found[i];
        }
        slopes.push_back(zeros<double>(output.size(), static_cast<Index>(count)));
        std::copy_n(found + output.size(), slopes.back().size(), slopes.back().data());
    }
}

} // namespace routh::detail
