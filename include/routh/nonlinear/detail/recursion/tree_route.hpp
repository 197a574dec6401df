#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/replacement.hpp>
#include <routh/expression/detail/tape_compiler.hpp>
#include <routh/nonlinear/detail/model/articulation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/part_list.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>
#include <routh/nonlinear/detail/recursion/rest_linearisation.hpp>
#include <routh/nonlinear/detail/recursion/tree_recorder.hpp>
#include <routh/nonlinear/detail/recursion/tree_slopes.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

// The functions of an `Articulation`.

namespace routh::detail {

template <class...>
std::optional<TreeSolution> record_tree(const Model& model, Graph& g) {
    TreeRecorder<> recorder(model, g);
    std::optional<TreeSolution> found = recorder.read() ? recorder.solve(false) : std::nullopt;
    if (found) {
        g = std::move(recorder.recording.graph);
    }
    return found;
}

template <class...>
bool take_tree_route(Model& model) {
    if (!model.description.constraints.empty()) {
        return false;
    }
    TreeRecorder<> recorder(model, model.recording.graph);
    const std::optional<TreeSolution> found = recorder.read() ? recorder.solve(true) : std::nullopt;
    if (!found) {
        return false;
    }
    Graph& g = recorder.recording.graph;
    std::vector<Id> outputs = found->solution;
    // Those of M, which is not derived.
    model.inputs |= g.inputs_of(found->pivots) & g.inputs_of(model.momenta);
    for (std::size_t k = 0; k < found->pivots.size(); ++k) {
        outputs.push_back(
            g.add(found->pivots[k], g.scale(-rounding<double>(), found->diagonal[k])));
    }
    model.route = Route::recursion;
    model.dynamics = compile(g, outputs, model.description.size);
    return true;
}

template <class...>
void accelerate_tree(const Dynamics& dynamics, const double* q, const double* v, double time,
                     double* result) {
    const auto size = static_cast<std::size_t>(dynamics.size());
    std::fill_n(result, size, 0.0);
    dynamics.add_callbacks({q, v, time}, result);
    const Tape& tape = dynamics.own_tape();
    const double* const outputs = tape.run(dynamics.own_numbers(), {q, v, time, result}, size);
    // The comparisons are counted, and not summed, so that they need not wait for each other.
    std::size_t sound = 0;
    for (std::size_t k = 0; k < size; ++k) {
        sound += is_finite(outputs[k]) ? 1U : 0U;
    }
    for (std::size_t k = size; k < tape.outputs.size(); ++k) {
        sound += outputs[k] > 0 ? 1U : 0U;
    }
    if (sound == tape.outputs.size()) {
        std::copy_n(outputs, size, result);
    } else {
        accelerate_with_pivoting(dynamics, {q, v, time}, result);
    }
}

/// A ball or free joint has its pivots in its own axes, so its coordinates get their mean.
template <class...>
std::vector<double> weigh_tree(const Dynamics& dynamics, const Point& point) {
    const auto size = static_cast<std::size_t>(dynamics.size());
    const std::vector<Attitude>& attitudes = dynamics.description().attitudes;
    std::vector<double> weights(size);
    const double* pivot =
        dynamics.own_tape().run(dynamics.own_numbers(),
                                {point.q, point.v, point.time, weights.data()}, size) +
        size;
    std::vector<char> is_w(size);
    for (const Attitude& attitude : attitudes) {
        is_w[static_cast<std::size_t>(attitude.first)] = 1;
    }
    for (std::size_t k = 0; k < size; ++k) {
        weights[k] = is_w[k] != 0 ? 0 : *pivot++;
    }
    for (const Attitude& attitude : attitudes) {
        double* const w = weights.data() + attitude.first;
        std::fill_n(w, 4, 4 * (w[1] + w[2] + w[3]) / 3);
        if (attitude.travel_count == 3) {
            std::fill_n(w - 3, 3, (w[-3] + w[-2] + w[-1]) / 3);
        }
    }
    for (double& weight : weights) {
        weight = weight > 0 ? std::sqrt(weight) : 0;
    }
    return weights;
}

/// The terms that the parts other than particles and bodies have added to L.
template <class...>
Expr remainder_of(const PartList& parts) {
    Expr remainder;
    Expr sum = parts.description.lagrangian;
    for (std::size_t i = parts.earlier_sums.size(); i-- > 0;) {
        const Term* const earlier = ExprAccess::term(parts.earlier_sums[i]);
        while (!sum.constant() && ExprAccess::term(sum) != earlier) {
            const auto [rest, last, unused] = ExprAccess::term(sum)->operands;
            remainder = is_mass(parts.description.parts[i]) ? remainder : last + remainder;
            sum = rest;
        }
    }
    return remainder;
}

/// For a finished description of these parts.
template <class...>
std::shared_ptr<const Articulation> articulation_of(const Description& whole,
                                                    const PartList& parts) {
    return std::make_shared<Articulation>(
        Articulation{whole.lagrangian, on_attitudes(whole, remainder_of(parts)), &record_tree<>,
                     &take_tree_route<>, &accelerate_tree<>, &weigh_tree<>, &linearize_tree<>,
                     &derive_tree_slopes<>, &differentiate_tree<>});
}

} // namespace routh::detail
