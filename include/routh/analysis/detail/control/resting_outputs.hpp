#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/outputs/side_recording.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

// The matrix C of a tree of joints at rest.

namespace routh::detail {

/// Takes derivatives by (q, v) to those by the plant's states. A turn about a link's own axis e
/// changes its quaternion by q e/2. If the derivatives are sizes of terms, so is the result.
template <class...>
Dense<double> by_resting_states(const Description& description, const Column<double>& q,
                                Dense<double> slopes, bool are_sizes) {
    const Dense<double> given = slopes;
    std::vector<Index> kept = indices(given.cols());
    for (const Attitude& attitude : description.attitudes) {
        for (const Index first : {attitude.first, q.size() + attitude.first}) {
            std::erase(kept, first);
            for (std::size_t axis = 1; axis < 4; ++axis) {
                Quaternion<double> half = {};
                half[axis] = 0.5;
                double* const column = column_of(slopes, first + static_cast<Index>(axis));
                std::fill_n(column, given.rows(), 0.0);
                for (Index k = first;
                     const double share : times(quaternion_in(q, attitude), half)) {
                    add_scaled(are_sizes ? abs(share) : share, column_of(given, k++), given.rows(),
                               column);
                }
            }
        }
    }
    return selected_columns(slopes, kept);
}

/// Sets C for outputs that have been entered on the side. Returns false unless they are smooth
/// functions of the state alone, with no input in them.
template <class...>
bool find_resting_outputs(const Description& description, SideRecording<>& side,
                          std::vector<Id> outputs, const std::vector<std::size_t>& inputs,
                          const State<double>& rest, Dense<double>& c) {
    Graph& g = side.recording.graph;
    // All nodes are searched, since `rate` drops an input and leaves only its leaf behind.
    for (Id id = 0; id < g.size(); ++id) {
        const Node node = g[id];
        if (node.op == Op::time || node.op == Op::acceleration || node.op == Op::multiplier ||
            (node.op == Op::parameter &&
             std::count(inputs.begin(), inputs.end(), node.index()) > 0)) {
            return false;
        }
    }
    const Index rows = std::ssize(outputs);
    const Index n = rest.q.size();
    ForwardSweeps sweeps(g, outputs);
    std::vector<Index> places;
    for (const Op leaf : {Op::position, Op::velocity}) {
        for (const SparseEntry& entry : sweeps.nonzeros(leaf)) {
            places.push_back(entry.row + rows * (entry.column + (leaf == Op::velocity ? n : 0)));
            outputs.push_back(entry.value);
        }
    }
    const Evaluator evaluator(g, outputs);
    const Point point{rest.q.data(), rest.v.data(), 0, nullptr, side.parameters.data()};
    const std::vector<Measured> found = evaluator(point);
    const auto is_sound = [](const Measured& x) { return is_finite(x.value + x.magnitude); };
    if (!std::all_of(found.begin(), found.end(), is_sound) || is_singular_at(evaluator, point)) {
        return false;
    }
    Dense<double> slopes = zeros<double>(rows, 2 * n);
    Dense<double> sizes = slopes;
    for (auto next = found.begin() + rows; const Index place : places) {
        slopes.data()[place] = next->value;
        sizes.data()[place] = (next++)->magnitude;
    }
    c = without_rounding(by_resting_states(description, rest.q, std::move(slopes), false),
                         by_resting_states(description, rest.q, std::move(sizes), true));
    return true;
}

} // namespace routh::detail
