#pragma once

#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/harmonic_transfer.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/model/port_names.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

// What the load p = −(M r + coupling) of a support's unit acceleration does, apart from the modes.

namespace routh::detail {

/// p, and the real part of the response to it at ω = `rate`, in working coordinates.
struct InertialResponse {
    Eigen::VectorXd load;
    Eigen::VectorXd motion;
};

template <class...>
InertialResponse inertial_response(ModelData model, const InputChannel& input, double rate) {
    model.hysteresis = {};
    const HeldSystem& held = held_system(model);
    InertialResponse response{zeros<double>(held.size), zeros<double>(held.size)};
    for (const LoadTerm& term : input.relative) {
        if (term.by.order == 2) {
            add_scaled(1.0, term.pattern.data(), held.size, response.load.data());
        }
    }
    const HarmonicSolve solve =
        held.sparse ? held.sparse->harmonics({}, false) : dense_harmonics(model, false);
    const Eigen::MatrixXcd motion = solve(rate, dense(response.load));
    for (Index i = 0; i < held.size; ++i) {
        response.motion[i] = motion(i, 0).real();
    }
    return response;
}

/// pᵀM⁻¹p, the effective mass of all modes, including those that a truncation has dropped. It is
/// found from the response far above every mode, since M may be singular. `rate` is any mode's ω.
template <class...>
double total_effective_mass(ModelData model, const std::string& support, double rate) {
    if (model.truncation) {
        model.truncation = nullptr;
        model.ratios.resize(0);
        model.cache = std::make_shared<ModelCache>();
    }
    rate *= 1e20;
    const auto [load, motion] =
        inertial_response(model, channels_of(model, {support}, {}).inputs[0], rate);
    return -rate * rate * dot(load, motion);
}

/// The outputs under a steady unit acceleration, with motions relative to the support.
template <class...>
Eigen::VectorXd steady_outputs(const ModelData& model, const Channels& channels) {
    const Eigen::VectorXd motion = inertial_response(model, channels.inputs[0], 0).motion;
    Eigen::VectorXd values = zeros<double>(std::ssize(channels.outputs));
    for (Index o = 0; const OutputChannel& output : channels.outputs) {
        for (const RowTerm& row : output.rows) {
            values[o] += row.by == TimeOperator{0} ? weighted_sum(row.weights, motion.data()) : 0;
        }
        for (const DirectTerm& term : output.directs) {
            values[o] += term.by == TimeOperator{2} ? term.relative : 0;
        }
        ++o;
    }
    return values;
}

/// The coordinates, weights, parts and reactions that an output is a sum of, each with all the
/// primes that act on it.
template <class...>
std::vector<OutputName> summands_of(const ModelData& model, const std::string& output) {
    std::vector<OutputName> summands{parse_output(model, output)};
    for (std::size_t k = 0; k < summands.size(); ++k) {
        if (const OutputName sum = summands[k]; sum.output != nullptr) {
            for (const auto& term : sum.output->terms) {
                summands.push_back(parse_output(model, term.first, sum.is_relative));
                summands.back().order += sum.order;
            }
        }
    }
    return summands;
}

/// Throws for an output whose peak a spectrum of pseudo-accelerations does not tell.
template <class...>
void require_spectral_outputs(const ModelData& model, const Channels& channels,
                              bool has_missing_mass) {
    for (const OutputChannel& output : channels.outputs) {
        for (const OutputName& name : summands_of(model, output.name)) {
            if (name.order > 2 || (name.is_relative && name.order == 2)) {
                fail(output.name, " has ",
                     name.order > 2 ? "the rate of an acceleration" : "a relative acceleration",
                     ", which a response spectrum does not give; ask for the absolute "
                     "acceleration, or use simulate");
            }
        }
        const OutputName name = parse_output(model, output.name);
        const bool is_modal = std::any_of(output.rows.begin(), output.rows.end(),
                                          [](const RowTerm& row) { return !row.weights.empty(); });
        for (const DirectTerm& term : output.directs) {
            if ((name.part != nullptr || name.is_reaction) && term.by == TimeOperator{0} &&
                term.relative != 0) {
                fail(output.name, " depends on how far the support moves against the others, ",
                     "which a response spectrum does not tell; make the supports one by ",
                     "with_support(name, shape), or use simulate");
            }
            if (!is_modal && !has_missing_mass && term.by == TimeOperator{2}) {
                fail(output.name, " is the support's own acceleration, which no mode has; set ",
                     "missing_mass, which adds the spectrum's value at a period of 0");
            }
        }
    }
}

} // namespace routh::detail
