#pragma once

#include <routh/core/error.hpp>
#include <routh/sparse/detail/supernodal_tree.hpp>

#include <Eigen/OrderingMethods>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
EliminationTree::EliminationTree(const Sparse& pattern) {
    Eigen::PermutationMatrix<Eigen::Dynamic> ordering;
    if (pattern.rows() > 0) {
        Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), ordering);
    }
    set_order(ordering.indices());
    set_order(postordered(parents(pattern)));
    const Eigen::VectorXi parent = parents(pattern);
    group(parent, heights(pattern, parent));
    list_rows(pattern);
}

ROUTH_ENGINE
void EliminationTree::set_order(const Eigen::VectorXi& given) {
    order = given;
    place.resize(size());
    for (int k = 0; k < size(); ++k) {
        place[order[k]] = k;
    }
}

ROUTH_ENGINE
Eigen::VectorXi EliminationTree::parents(const Sparse& pattern) const {
    Eigen::VectorXi parent = Eigen::VectorXi::Constant(size(), -1);
    Eigen::VectorXi shortcut = parent;
    for (int k = 0; k < size(); ++k) {
        for_neighbours(pattern, k, [&](int i) {
            while (i >= 0 && i < k) {
                parent[i] = shortcut[i] < 0 ? k : parent[i];
                i = std::exchange(shortcut[i], k);
            }
        });
    }
    return parent;
}

ROUTH_ENGINE
Eigen::VectorXi EliminationTree::postordered(const Eigen::VectorXi& parent) const {
    Eigen::VectorXi sizes = Eigen::VectorXi::Ones(size());
    for (int k = 0; k < size(); ++k) {
        if (parent[k] >= 0) {
            sizes[parent[k]] += sizes[k];
        }
    }
    // From the roots down, each subtree takes the last places that its parent has left.
    Eigen::VectorXi result(size());
    Eigen::VectorXi end(size());
    auto roots_end = static_cast<int>(size());
    for (Index k = size(); k-- > 0;) {
        int& free_end = parent[k] < 0 ? roots_end : end[parent[k]];
        end[k] = free_end - 1;
        result[end[k]] = order[k];
        free_end -= sizes[k];
    }
    return result;
}

ROUTH_ENGINE
Eigen::VectorXi EliminationTree::heights(const Sparse& pattern,
                                         const Eigen::VectorXi& parent) const {
    Eigen::VectorXi height = Eigen::VectorXi::Zero(size());
    Eigen::VectorXi seen = Eigen::VectorXi::Constant(size(), -1);
    Index total = 0;
    for (int k = 0; k < size(); ++k) {
        for_neighbours(pattern, k, [&](int i) {
            for (; i < k && seen[i] != k; i = parent[i]) {
                seen[i] = k;
                ++height[i];
                ++total;
            }
        });
        if (total > max_factor_entries) {
            fail("the matrices are coupled so widely that their factor would have more than ",
                 max_factor_entries, " entries; use a coarser model");
        }
    }
    return height;
}

ROUTH_ENGINE
void EliminationTree::group(const Eigen::VectorXi& parent, const Eigen::VectorXi& height) {
    Index zeros = 0;
    for (Index k = 0; k < size(); ++k) {
        if (k > 0 && parent[k - 1] == k) {
            Front& last = fronts.back();
            const Index added = last.width * (height[k] + 1 - last.height);
            if (added == 0 || zeros + added <= 8 + last.width * height[k] / 16) {
                zeros += added;
                last = {last.first, last.width + 1, height[k]};
                continue;
            }
        }
        zeros = 0;
        fronts.push_back({k, 1, height[k]});
    }
}

ROUTH_ENGINE
void EliminationTree::list_rows(const Sparse& pattern) {
    Eigen::VectorXi seen = Eigen::VectorXi::Constant(size(), -1);
    std::vector<const Front*> waiting;
    for (Front& front : fronts) {
        const auto end = static_cast<int>(front.first + front.width);
        const auto add = [&](int row) {
            if (row >= end && std::exchange(seen[row], end) != end) {
                rows.push_back(row);
            }
        };
        const auto row_of = [this](const Front& child, Index i) {
            return rows[static_cast<std::size_t>(child.first_row + i)];
        };
        front.first_row = std::ssize(rows);
        for (; !waiting.empty() && row_of(*waiting.back(), 0) < end; waiting.pop_back()) {
            for (Index i = 0; i < waiting.back()->height; ++i) {
                add(row_of(*waiting.back(), i));
            }
            ++front.children;
        }
        for (Index k = front.first; k < end; ++k) {
            for_neighbours(pattern, k, add);
        }
        std::sort(rows.begin() + front.first_row, rows.end());
        if (front.height > 0) {
            waiting.push_back(&front);
        }
        front.first_value = value_count;
        value_count += front.width * front.height + front.width * (front.width - 1) / 2;
        largest_front = std::max(largest_front, front.width + front.height);
    }
}

} // namespace routh::detail
