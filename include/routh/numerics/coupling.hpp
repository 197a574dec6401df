#pragma once

#include <routh/core/scalar.hpp>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace routh::detail {

/// The connected components of a graph whose edges are given one by one (union-find).
class Partition {
public:
    explicit Partition(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), std::size_t{0});
    }

    void join(std::size_t a, std::size_t b) {
        a = root_of(a);
        b = root_of(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    /// For each of the first `count` vertices, the first vertex of its component.
    std::vector<std::size_t> groups(std::size_t count) {
        std::vector<std::size_t> roots(count);
        for (std::size_t i = 0; i < count; ++i) {
            roots[i] = root_of(i);
        }
        return roots;
    }

private:
    std::size_t root_of(std::size_t vertex) {
        while (parents_[vertex] != vertex) {
            parents_[vertex] = parents_[parents_[vertex]];
            vertex = parents_[vertex];
        }
        return vertex;
    }

    std::vector<std::size_t> parents_;
};

/// Which coordinates act on each other, and how their units compare.
template <Real Scalar>
struct Coupling {
    /// Raises each coordinate's size to the largest in its group, converted into its own unit at
    /// equal kinetic energy: s_i = max_j s_j √(M_jj / M_ii). One without mass keeps its own.
    void spread(std::vector<Scalar>& sizes) {
        largest.assign(sizes.size(), Scalar(0));
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            largest[groups[i]] = std::max<Scalar>(largest[groups[i]], sizes[i] * weights[i]);
        }
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            sizes[i] = weights[i] > 0 ? Scalar(largest[groups[i]] / weights[i]) : sizes[i];
        }
    }

    /// For each coordinate, the first one of its group.
    std::vector<std::size_t> groups;
    /// √M_ii, or for a tree of joints the root of a pivot of M.
    std::vector<Scalar> weights;
    /// The workspace of `spread`.
    std::vector<Scalar> largest = {};
};

} // namespace routh::detail
