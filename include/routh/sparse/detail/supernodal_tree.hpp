#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/sparse/elimination_tree.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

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

    ROUTH_ENGINE
    explicit EliminationTree(const Sparse& pattern);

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
    ROUTH_ENGINE
    void set_order(const Eigen::VectorXi& given);

    /// Calls `visit` with the place of each entry in column k of the reordered pattern.
    template <class Visit>
    void for_neighbours(const Sparse& pattern, Index k, const Visit& visit) const {
        for (Sparse::InnerIterator entry(pattern, order[k]); entry; ++entry) {
            visit(place[entry.row()]);
        }
    }

    /// The elimination tree: the first row below the diagonal in each column of L, or −1.
    ROUTH_ENGINE
    Eigen::VectorXi parents(const Sparse& pattern) const;

    /// A postorder of the tree, in which each subtree is contiguous. It has the same fill.
    ROUTH_ENGINE
    Eigen::VectorXi postordered(const Eigen::VectorXi& parent) const;

    /// The column counts: the number of entries below the diagonal in each column of L.
    ROUTH_ENGINE
    Eigen::VectorXi heights(const Sparse& pattern, const Eigen::VectorXi& parent) const;

    /// Forms the supernodes: a column joins its last child's front if that stores few explicit
    /// zeros.
    ROUTH_ENGINE
    void group(const Eigen::VectorXi& parent, const Eigen::VectorXi& height);

    ROUTH_ENGINE
    void list_rows(const Sparse& pattern);
};

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/supernodal_tree.ipp>
#endif
