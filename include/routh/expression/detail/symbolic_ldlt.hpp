#pragma once

#include <routh/expression/detail/graph.hpp>

#include <cstddef>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// Solves M x = b by an LDLᵀ factorisation whose entries are nodes of a graph, where zeros cost
/// nothing and what is constant is folded. It does not pivot.
struct SymbolicLdlt {
    /// `mass` is the lower triangle of M, column after column. The work stops, with a useless
    /// result, once the graph has more than `most_nodes`. If `is_dependent(j, pivot)`, equation j
    /// is left out and x_j is zero.
    SymbolicLdlt(Graph& g, std::vector<Id> mass, std::vector<Id> b,
                 std::size_t most_nodes = std::numeric_limits<std::size_t>::max(),
                 const std::function<bool(std::size_t, Id)>& is_dependent = {})
        : solution(std::move(b)) {
        const std::size_t size = solution.size();
        const auto at = [&](std::size_t i, std::size_t j) -> Id& {
            return mass[j * size - j * (j + 1) / 2 + i];
        };
        for (std::size_t j = 0; j < size; ++j) {
            diagonal.push_back(at(j, j));
        }
        for (std::size_t j = 0; j < size; ++j) {
            pivots.push_back(at(j, j));
            const Id inverse =
                is_dependent && is_dependent(j, at(j, j)) ? Graph::zero : g.reciprocal(at(j, j));
            for (std::size_t k = j + 1; k < size; ++k) {
                const Id factor = g.multiply(at(k, j), inverse);
                for (std::size_t i = k; i < size && factor != Graph::zero; ++i) {
                    at(i, k) = g.subtract(at(i, k), g.multiply(factor, at(i, j)));
                }
                solution[k] = g.subtract(solution[k], g.multiply(factor, solution[j]));
                at(k, j) = factor;
            }
            reduced_loads.push_back(solution[j]);
            solution[j] = g.multiply(solution[j], inverse);
            if (g.size() > most_nodes) {
                return;
            }
        }
        for (std::size_t j = size; j-- > 0;) {
            for (std::size_t i = size - 1; i > j; --i) {
                solution[j] = g.subtract(solution[j], g.multiply(at(i, j), solution[i]));
            }
        }
    }

    /// x.
    std::vector<Id> solution;
    /// The diagonals of M and of D.
    std::vector<Id> diagonal;
    std::vector<Id> pivots;
    /// y = L⁻¹ b, so that bᵀM⁻¹ b = Σ y_j²/D_j.
    std::vector<Id> reduced_loads;
};

} // namespace routh::detail
