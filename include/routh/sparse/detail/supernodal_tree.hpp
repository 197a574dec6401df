#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/sparse/elimination_tree.hpp>

#include <Eigen/Core>
#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

using Sparse = Eigen::SparseMatrix<double>;

/// The symbolic analysis of a sparse LDLᵀ: an approximate minimum degree ordering, and the pattern
/// of L. Adjacent columns with about the same rows form a relaxed supernode, here a `Front`, which
/// is stored and computed as one dense block.
class EliminationTree {
public:
    struct Front {
        /// Its columns.
        Index first;
        Index width;
        /// How many rows it has below them, and where `rows` lists those.
        Index height;
        Index first_row = 0;
        /// Where its values begin. Each column is stored from below its diagonal.
        Index first_value = 0;
        /// The number of its children in the tree, whose update matrices it assembles.
        Index children = 0;
    };

    explicit EliminationTree(const Sparse& pattern) {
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

    Index size() const { return order.size(); }

    /// The coordinate that is eliminated in each place, and each coordinate's place.
    Eigen::VectorXi order;
    Eigen::VectorXi place;
    /// Each comes after its children.
    std::vector<Front> fronts;
    std::vector<int> rows;
    Index value_count = 0;
    Index largest_front = 0;

private:
    void set_order(const Eigen::VectorXi& given) {
        order = given;
        place.resize(size());
        for (int k = 0; k < size(); ++k) {
            place[order[k]] = k;
        }
    }

    /// Calls `visit` with the place of each entry in column k of the reordered pattern.
    template <class Visit>
    void for_neighbours(const Sparse& pattern, Index k, const Visit& visit) const {
        for (Sparse::InnerIterator entry(pattern, order[k]); entry; ++entry) {
            visit(place[entry.row()]);
        }
    }

    /// The elimination tree: the first row below the diagonal in each column of L, or −1.
    Eigen::VectorXi parents(const Sparse& pattern) const {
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

    /// A postorder of the tree, in which each subtree is contiguous. It has the same fill.
    Eigen::VectorXi postordered(const Eigen::VectorXi& parent) const {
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

    /// The column counts: the number of entries below the diagonal in each column of L.
    Eigen::VectorXi heights(const Sparse& pattern, const Eigen::VectorXi& parent) const {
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

    /// Forms the supernodes: a column joins its last child's front if that stores few explicit
    /// zeros.
    void group(const Eigen::VectorXi& parent, const Eigen::VectorXi& height) {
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

    void list_rows(const Sparse& pattern) {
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
};

} // namespace routh::detail
