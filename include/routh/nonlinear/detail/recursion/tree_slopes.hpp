#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/recursion/newton_euler.hpp>
#include <routh/nonlinear/detail/recursion/sum_chains.hpp>
#include <routh/nonlinear/detail/recursion/tree_inverse.hpp>
#include <routh/nonlinear/detail/recursion/tree_recorder.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

// The derivatives of a tree's q'', from those of its inverse dynamics.

namespace routh::detail {

/// Adds the acceleration leaves to the second derivatives of a link's joint.
template <class...>
void add_accelerations(Graph& g, TreeLink& link) {
    for (std::size_t i = 0; i < 4; ++i) {
        JointVariable& variable = i < 3 ? link.travel[i] : link.rotation;
        for (const auto& [k, slope] : variable.slopes) {
            variable.bias = variable.bias + slope * Symbol{&g, g.leaf(Op::acceleration, k)};
        }
    }
    if (link.attitude) {
        const auto& [x, y, z] = link.attitude->spin;
        const std::vector<Id> rates =
            ForwardSweeps(g, {x.id, y.id, z.id}).along([&g](const Node& leaf) {
                return rate_of_leaf(g, leaf);
            });
        link.attitude->spin_rate = {{{&g, rates[0]}, {&g, rates[1]}, {&g, rates[2]}}};
    }
}

/// F − M a by the recursive Newton-Euler algorithm. The length of a quaternion has another inertia
/// than in L, which changes no acceleration since no force acts on it.
template <class...>
std::vector<Id> tree_residuals(TreeRecorder<>& tree) {
    Graph& g = tree.recording.graph;
    for (TreeLink& link : tree.links) {
        add_accelerations(g, link);
    }
    std::vector<SpatialVector> forces = bias_forces(tree.links, tree.gravity);
    std::vector<Id> speeds;
    std::vector<Id> loads;
    const auto resist = [&](Symbol speed, Symbol load) {
        speeds.push_back(speed.id);
        loads.push_back((-load).id);
    };
    for (std::size_t i = tree.links.size(); i-- > 1;) {
        const TreeLink& link = tree.links[i];
        SpatialVector force = forces[i];
        resist(link.rotation.rate, force.angular[2]);
        if (link.attitude) {
            const Symbol swelling = link.attitude->swelling;
            const Id change = ForwardSweeps(g, {swelling.id}).along([&g](const Node& leaf) {
                return rate_of_leaf(g, leaf);
            })[0];
            resist(swelling, link.carried_moment * Symbol{&g, change});
            for (std::size_t axis = 0; axis < 3; ++axis) {
                resist(link.attitude->spin[axis], force.angular[axis]);
            }
        }
        for (std::size_t k = link.steps.size(); k-- > 0;) {
            force = link.steps[k].matrix * force;
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            resist(link.travel[axis].rate, force.linear[axis]);
        }
        forces[link.parent] = forces[link.parent] + shifted_inward(link.offset, force);
    }
    std::vector<Id> residuals = gradient(g, speeds, loads, Op::velocity, tree.recording.size);
    for (std::size_t k = 0; k < residuals.size(); ++k) {
        Symbol sum = tree.equations.forces[k] + Symbol{&g, residuals[k]};
        for (const auto& [l, mass] : tree.equations.mass[k]) {
            sum = sum - mass * Symbol{&g, g.leaf(Op::acceleration, l)};
        }
        residuals[k] = sum.id;
    }
    return residuals;
}

/// `Articulation::slopes`.
template <class...>
std::vector<Id> derive_tree_slopes(const Model& model, Graph& graph) {
    TreeRecorder<> tree(model, std::move(graph));
    tree.read();
    Graph& g = tree.recording.graph;
    const std::size_t n = tree.recording.size;
    ForwardSweeps sweeps(g, tree_residuals(tree));
    std::vector<Id> outputs(n * (3 * n + 1));
    for (const auto& [leaf, first] :
         {std::pair(Op::position, 0 * n), std::pair(Op::velocity, n), std::pair(Op::time, 2 * n),
          std::pair(Op::acceleration, 2 * n + 1)}) {
        for (const auto& [row, column, value] : sweeps.nonzeros(leaf)) {
            // The upper triangle of M is enough.
            if (leaf != Op::acceleration || row <= column) {
                outputs[static_cast<std::size_t>(row) +
                        n * (first + static_cast<std::size_t>(column))] =
                    leaf == Op::acceleration ? g.scale(-1, value) : value;
            }
        }
    }
    const SumChains<> chained(g, outputs, tree.first_own);
    std::transform(outputs.begin(), outputs.end(), outputs.begin(), std::cref(chained));
    graph = std::move(g);
    return outputs;
}

/// `Articulation::differentiate`.
template <class...>
bool differentiate_tree(const Dynamics& dynamics, const Point& point, double* columns) {
    const Index n = dynamics.size();
    double* const outputs = dynamics.run(Outputs::tree_slopes, point);
    double* const mass = outputs + n * (2 * n + 1);
    Dense<double> inverse = zeros<double>(n, n);
    for (Index i = 0; i < n; ++i) {
        columns[i] = std::sqrt(mass[i + n * i]);
    }
    if (!invert_from_leaves(mass, columns, inverse)) {
        return false;
    }
    Dense<double> slopes(n, 2 * n + 1);
    std::copy_n(outputs, slopes.size(), slopes.data());
    dynamics.add_callback_derivatives(point, slopes.data());
    const Dense<double> solved = product(inverse, slopes);
    std::copy_n(solved.data(), solved.size(), columns);
    return all_finite(solved);
}

} // namespace routh::detail
