#pragma once

#include <routh/core/scalar.hpp>
#include <routh/sparse/detail/supernodal_tree.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

/// P A Pᵀ = L D Lᵀ for a real or complex symmetric A, by the multifrontal method, without pivoting.
/// Eigen's simplicial factorisation reads an index for each number, and uses no dense kernels.
template <class Scalar>
class SparseLdlt {
public:
    using Vector = Eigen::VectorX<Scalar>;
    using Front = EliminationTree::Front;

    /// A has both triangles, within the tree's pattern. A pivot smaller than its coordinate's
    /// entry of `floors` is replaced by that. Without `keeps_factor` there are only the pivots.
    SparseLdlt(std::shared_ptr<const EliminationTree> tree,
               const Eigen::SparseMatrix<Scalar>& matrix, const Eigen::VectorXd& floors,
               bool keeps_factor = true)
        : pivots(tree->size()), tree_(std::move(tree)),
          values_(keeps_factor ? tree_->value_count : 0) {
        Vector room(tree_->largest_front * tree_->largest_front);
        Work work{Eigen::VectorXi(tree_->size())};
        for (const Front& front : tree_->fronts) {
            Block block(room.data(), front.width + front.height, front.width + front.height);
            assemble(matrix, front, block, work);
            eliminate(front, floors, block);
            Scalar* value = keeps_factor ? values_.data() + front.first_value : nullptr;
            for (Index j = 0; j < front.width && keeps_factor; ++j) {
                value = std::copy_n(&block(j, j) + 1, block.rows() - j - 1, value);
            }
            for (Index j = front.width; j < block.rows(); ++j) {
                work.remainders.insert(work.remainders.end(), &block(j, j),
                                       &block(j, j) + block.rows() - j);
            }
            if (front.height > 0) {
                work.waiting.push_back(&front);
            }
        }
    }

    /// L⁻¹P b.
    Vector forward(const Vector& b) const {
        Vector x(b.size());
        std::transform(tree_->order.begin(), tree_->order.end(), x.begin(),
                       [&b](int i) { return b[i]; });
        Vector room(tree_->largest_front);
        for (const Front& front : tree_->fronts) {
            const Scalar* column = values_.data() + front.first_value;
            const int* const rows = tree_->rows.data() + front.first_row;
            Scalar* const own = x.data() + front.first;
            auto below = room.head(front.height);
            for (Index j = 0; j < front.width; ++j) {
                const Scalar factor = own[j];
                for (Index i = j + 1; i < front.width; ++i) {
                    own[i] -= *column++ * factor;
                }
                if (front.height < short_column) {
                    for (Index i = 0; i < front.height; ++i) {
                        x[rows[i]] -= column[i] * factor;
                    }
                } else if (j == 0) {
                    below = Part(column, front.height) * factor;
                } else {
                    below += Part(column, front.height) * factor;
                }
                column += front.height;
            }
            for (Index i = 0; i < front.height && front.height >= short_column; ++i) {
                x[rows[i]] -= below[i];
            }
        }
        return x;
    }

    /// PᵀL⁻ᵀx.
    Vector backward(Vector x) const {
        Vector room(tree_->largest_front);
        for (auto front = tree_->fronts.rbegin(); front != tree_->fronts.rend(); ++front) {
            const int* const rows = tree_->rows.data() + front->first_row;
            const Index size = front->width + front->height;
            for (Index i = 0; i < front->height; ++i) {
                room[front->width + i] = x[rows[i]];
            }
            const Scalar* column =
                values_.data() + front->first_value + front->width * (size + front->height - 1) / 2;
            for (Index j = front->width; j-- > 0;) {
                const Index length = size - j - 1;
                column -= length;
                Scalar sum = 0;
                if (length < short_column) {
                    for (Index i = 0; i < length; ++i) {
                        sum += column[i] * room[j + 1 + i];
                    }
                } else {
                    sum = Part(column, length).cwiseProduct(room.segment(j + 1, length)).sum();
                }
                room[j] = x[front->first + j] -= sum;
            }
        }
        Vector result(x.size());
        std::transform(tree_->place.begin(), tree_->place.end(), result.begin(),
                       [&x](int k) { return x[k]; });
        return result;
    }

    Vector solve(const Vector& b) const { return backward(forward(b).cwiseQuotient(pivots)); }

    /// D.
    Vector pivots;

private:
    using Block = Eigen::Map<Eigen::MatrixX<Scalar>>;
    using Part = Eigen::Map<const Vector>;

    /// Columns shorter than this use a scalar loop, which has less overhead than a vector one.
    static constexpr Index short_column = 12;

    struct Work {
        /// Each row's place in the present front.
        Eigen::VectorXi local;
        /// A stack of the fronts whose parents are still to come, and the lower triangles of their
        /// update matrices (Schur complements).
        std::vector<const Front*> waiting = {};
        std::vector<Scalar> remainders = {};
    };

    /// Builds the frontal matrix from the entries of A and the children's updates (extend-add).
    void assemble(const Eigen::SparseMatrix<Scalar>& matrix, const Front& front, Block& block,
                  Work& work) const {
        for (int i = 0; i < block.rows(); ++i) {
            work.local[i < front.width ? front.first + i
                                       : tree_->rows[static_cast<std::size_t>(front.first_row + i -
                                                                              front.width)]] = i;
            std::fill_n(&block(i, i), block.rows() - i, Scalar(0));
        }
        for (Index j = 0; j < front.width; ++j) {
            const Index k = front.first + j;
            for (typename Eigen::SparseMatrix<Scalar>::InnerIterator entry(matrix, tree_->order[k]);
                 entry; ++entry) {
                if (const int row = tree_->place[entry.row()]; row >= k) {
                    block(work.local[row], j) = entry.value();
                }
            }
        }
        for (Index child = 0; child < front.children; ++child) {
            const Index height = work.waiting.back()->height;
            const int* const rows = tree_->rows.data() + work.waiting.back()->first_row;
            const auto first = work.remainders.end() - height * (height + 1) / 2;
            auto value = first;
            for (Index j = 0; j < height; ++j) {
                Scalar* const column = &block(0, work.local[rows[j]]);
                for (Index i = j; i < height; ++i) {
                    column[work.local[rows[i]]] += *value++;
                }
            }
            work.remainders.erase(first, work.remainders.end());
            work.waiting.pop_back();
        }
    }

    /// Blocked partial LDLᵀ: leaves L in the front's own columns, and the Schur complement in the
    /// others.
    void eliminate(const Front& front, const Eigen::VectorXd& floors, Block& block) {
        constexpr Index panel = 32;
        const Index size = block.rows();
        for (Index first = 0; first < front.width; first += panel) {
            const Index end = std::min(first + panel, front.width);
            const bool is_wide = end - first > 3 && size - end > short_column;
            for (Index j = first; j < end; ++j) {
                const double floor = floors[tree_->order[front.first + j]];
                const Scalar pivot = std::abs(block(j, j)) < floor ? Scalar(floor) : block(j, j);
                const Scalar inverse = Scalar(1) / pivot;
                pivots[front.first + j] = pivot;
                for (Index k = j + 1; k < (is_wide ? end : size); ++k) {
                    block.col(k).tail(size - k) -=
                        block.col(j).tail(size - k) * (block(k, j) * inverse);
                }
                block.col(j).tail(size - j - 1) *= inverse;
            }
            if (is_wide) {
                const auto lower = block.block(end, first, size - end, end - first);
                const Eigen::MatrixX<Scalar> scaled =
                    lower * pivots.segment(front.first + first, end - first).asDiagonal();
                block.bottomRightCorner(size - end, size - end)
                    .template triangularView<Eigen::Lower>() -= lower * scaled.transpose();
            }
        }
    }

    std::shared_ptr<const EliminationTree> tree_;
    Vector values_;
};

} // namespace routh::detail
