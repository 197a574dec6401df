#pragma once

#include <routh/numerics/heap.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

namespace routh::detail {

/// The row and column of an entry of a sparse matrix.
struct MatrixPlace {
    std::size_t row;
    std::size_t column;
};

/// For each vertex of the graph whose edges are the places, its neighbours in ascending order.
template <class...>
std::vector<std::vector<std::size_t>> neighbours_of(std::size_t size,
                                                    const std::vector<MatrixPlace>& places) {
    std::vector<std::vector<std::size_t>> neighbours(size);
    for (const auto& [row, column] : places) {
        if (row != column) {
            neighbours[row].push_back(column);
            neighbours[column].push_back(row);
        }
    }
    for (std::vector<std::size_t>& list : neighbours) {
        std::sort(list.begin(), list.end());
        list.erase(std::unique(list.begin(), list.end()), list.end());
    }
    return neighbours;
}

/// An order of elimination with little fill-in, for the pattern of A + Aᵀ: the minimum-degree rule
/// on the elimination graph. Of equal degrees the higher index goes first, which takes a tree from
/// its leaves. Rows of more than 4 √size entries go last, since each step would rewrite them.
///
/// Eigen's ordering would bring its sparse module into every program.
template <class...>
std::vector<std::size_t> minimum_degree_order(std::size_t size,
                                              const std::vector<MatrixPlace>& places) {
    std::vector<std::vector<std::size_t>> neighbours = neighbours_of(size, places);
    std::vector<char> is_taken(size);
    std::vector<std::size_t> last;
    for (std::size_t i = 0; i < size; ++i) {
        if (neighbours[i].size() * neighbours[i].size() > 16 * size) {
            is_taken[i] = 1;
            last.push_back(i);
        }
    }
    Heap candidates;
    const auto key_of = [&](std::size_t i) {
        return ~std::uint64_t{neighbours[i].size()} << 32U | i;
    };
    const auto update = [&](std::size_t i) {
        std::erase_if(neighbours[i], [&](std::size_t j) { return j == i || is_taken[j] != 0; });
        candidates.push(key_of(i));
    };
    for (std::size_t i = 0; i < size; ++i) {
        update(i);
    }
    std::vector<std::size_t> order;
    std::vector<std::size_t> merged;
    while (!candidates.is_empty()) {
        const std::uint64_t key = candidates.pop();
        const std::size_t pivot = static_cast<std::uint32_t>(key);
        if (is_taken[pivot] != 0 || key != key_of(pivot)) {
            continue;
        }
        is_taken[pivot] = 1;
        order.push_back(pivot);
        std::vector<std::size_t> clique;
        clique.swap(neighbours[pivot]);
        for (const std::size_t i : clique) {
            merged.clear();
            std::set_union(clique.begin(), clique.end(), neighbours[i].begin(), neighbours[i].end(),
                           std::back_inserter(merged));
            neighbours[i].swap(merged);
            update(i);
        }
    }
    order.insert(order.end(), last.begin(), last.end());
    return order;
}

} // namespace routh::detail
