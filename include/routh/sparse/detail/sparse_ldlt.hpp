#pragma once

#include <routh/core/scalar.hpp>
#include <routh/sparse/detail/supernodal_tree.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

/// P A Pᵀ = L D Lᵀ for a real or complex symmetric A, by the multifrontal method, without pivoting.
/// Eigen's simplicial factorisation reads an index for each number, and uses no dense kernels.
///
/// If only the pattern of A is symmetric, it is L D U. Each step is then done for two sides: on the
/// lower triangle of A, which gives L, and on that of Aᵀ, which gives Uᵀ.
template <class Scalar>
class SparseLdlt {
public:
    using Vector = Eigen::VectorX<Scalar>;
    using Front = EliminationTree::Front;

    /// A has both triangles, within the tree's pattern. A pivot smaller than its coordinate's
    /// entry of `floors` is replaced by that. Without `keeps_factor` there are only the pivots.
    SparseLdlt(std::shared_ptr<const EliminationTree> tree,
               const Eigen::SparseMatrix<Scalar>& matrix, const Eigen::VectorXd& floors,
               bool keeps_factor = true, bool is_symmetric = true);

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
                    own[i] -= times(*column++, factor);
                }
                if (front.height < short_column) {
                    for (Index i = 0; i < front.height; ++i) {
                        x[rows[i]] -= times(column[i], factor);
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

    /// PᵀL⁻ᵀx, or PᵀU⁻¹x.
    Vector backward(Vector x) const {
        const Scalar* const upper = values_.col(values_.cols() - 1).data();
        constexpr std::ptrdiff_t line = 64 / sizeof(Scalar);
        constexpr std::ptrdiff_t lead = 32 * line;
        const Scalar* ahead = upper + values_.rows();
        Vector room(tree_->largest_front);
        for (auto front = tree_->fronts.rbegin(); front != tree_->fronts.rend(); ++front) {
            const int* const rows = tree_->rows.data() + front->first_row;
            const Index size = front->width + front->height;
            for (Index i = 0; i < front->height; ++i) {
                room[front->width + i] = x[rows[i]];
            }
            const Scalar* column =
                upper + front->first_value + front->width * (size + front->height - 1) / 2;
            for (Index j = front->width; j-- > 0;) {
                const Index length = size - j - 1;
                column -= length;
                // Each column is read upward, but their order is downward, which no processor
                // foresees.
                for (; ahead > upper && column - ahead < lead;
                     ahead -= std::min(line, ahead - upper)) {
                    Eigen::internal::prefetch(ahead - 1);
                }
                Scalar sum = 0;
                if (length < short_column) {
                    for (Index i = 0; i < length; ++i) {
                        sum += times(column[i], room[j + 1 + i]);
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

    /// a b, without the test for NaN that follows each product of two `std::complex`.
    static Scalar times(const Scalar& a, const Scalar& b) {
        if constexpr (Eigen::NumTraits<Scalar>::IsComplex) {
            return {a.real() * b.real() - a.imag() * b.imag(),
                    a.real() * b.imag() + a.imag() * b.real()};
        } else {
            return a * b;
        }
    }

    /// The work on one triangle.
    struct Side {
        const Eigen::SparseMatrix<Scalar>* matrix;
        /// Holds the frontal matrix.
        Vector room;
        /// A stack of the fronts whose parents are still to come, and the lower triangles of their
        /// update matrices (Schur complements).
        std::vector<const Front*> waiting = {};
        std::vector<Scalar> remainders = {};

        Block block(const Front& front) {
            return {room.data(), front.width + front.height, front.width + front.height};
        }
    };

    /// Builds the frontal matrix from the entries of A and the children's updates (extend-add).
    /// `local` becomes each row's place in the front.
    void assemble(const Front& front, Side& side, Eigen::VectorXi& local) const {
        Block block = side.block(front);
        for (int i = 0; i < block.rows(); ++i) {
            local[i < front.width
                      ? front.first + i
                      : tree_->rows[static_cast<std::size_t>(front.first_row + i - front.width)]] =
                i;
            std::fill_n(&block(i, i), block.rows() - i, Scalar(0));
        }
        for (Index j = 0; j < front.width; ++j) {
            const Index k = front.first + j;
            for (typename Eigen::SparseMatrix<Scalar>::InnerIterator entry(*side.matrix,
                                                                           tree_->order[k]);
                 entry; ++entry) {
                if (const int row = tree_->place[entry.row()]; row >= k) {
                    block(local[row], j) = entry.value();
                }
            }
        }
        for (Index child = 0; child < front.children; ++child) {
            const Index height = side.waiting.back()->height;
            const int* const rows = tree_->rows.data() + side.waiting.back()->first_row;
            const auto first = side.remainders.end() - height * (height + 1) / 2;
            auto value = first;
            for (Index j = 0; j < height; ++j) {
                Scalar* const column = &block(0, local[rows[j]]);
                for (Index i = j; i < height; ++i) {
                    column[local[rows[i]]] += *value++;
                }
            }
            side.remainders.erase(first, side.remainders.end());
            side.waiting.pop_back();
        }
    }

    /// Blocked partial factorisation: leaves the factor in the front's own columns, and the Schur
    /// complement in the others.
    void eliminate(const Front& front, const Eigen::VectorXd& floors, std::vector<Side>& sides) {
        constexpr Index panel = 32;
        Block lower = sides.front().block(front);
        Block upper = sides.back().block(front);
        const auto for_each_side = [&](const auto& step) {
            step(lower, upper);
            if (sides.size() > 1) {
                step(upper, lower);
            }
        };
        const Index size = lower.rows();
        for (Index first = 0; first < front.width; first += panel) {
            const Index end = std::min(first + panel, front.width);
            const bool is_wide = end - first > 3 && size - end > short_column;
            for (Index j = first; j < end; ++j) {
                const double floor = floors[tree_->order[front.first + j]];
                const Scalar pivot = std::abs(lower(j, j)) < floor ? Scalar(floor) : lower(j, j);
                const Scalar inverse = Scalar(1) / pivot;
                pivots[front.first + j] = pivot;
                for_each_side([&](Block& own, const Block& other) {
                    for (Index k = j + 1; k < (is_wide ? end : size); ++k) {
                        own.col(k).tail(size - k) -=
                            own.col(j).tail(size - k) * (other(k, j) * inverse);
                    }
                });
                for_each_side([&](Block& own, const Block& /*other*/) {
                    own.col(j).tail(size - j - 1) *= inverse;
                });
            }
            if (is_wide) {
                for_each_side([&](Block& own, Block& other) {
                    const Eigen::MatrixX<Scalar> scaled =
                        other.block(end, first, size - end, end - first) *
                        pivots.segment(front.first + first, end - first).asDiagonal();
                    own.bottomRightCorner(size - end, size - end)
                        .template triangularView<Eigen::Lower>() -=
                        own.block(end, first, size - end, end - first) * scaled.transpose();
                });
            }
        }
    }

    /// Writes the front's columns of the factor, unless `value` is null, and stacks its update.
    static void store(const Front& front, Side& side, Scalar* value) {
        Block block = side.block(front);
        for (Index j = 0; j < front.width && value != nullptr; ++j) {
            value = std::copy_n(&block(j, j) + 1, block.rows() - j - 1, value);
        }
        for (Index j = front.width; j < block.rows(); ++j) {
            side.remainders.insert(side.remainders.end(), &block(j, j),
                                   &block(j, j) + block.rows() - j);
        }
        if (front.height > 0) {
            side.waiting.push_back(&front);
        }
    }

    std::shared_ptr<const EliminationTree> tree_;
    /// A column for L, and one for Uᵀ if that differs.
    Eigen::MatrixX<Scalar> values_;
};

template <class Scalar>
SparseLdlt<Scalar>::SparseLdlt(std::shared_ptr<const EliminationTree> tree,
                               const Eigen::SparseMatrix<Scalar>& matrix,
                               const Eigen::VectorXd& floors, bool keeps_factor, bool is_symmetric)
    : pivots(tree->size()), tree_(std::move(tree)),
      values_(keeps_factor ? tree_->value_count : 0, is_symmetric ? 1 : 2) {
    Eigen::SparseMatrix<Scalar> mirror;
    std::vector<Side> sides;
    sides.push_back({&matrix, Vector(tree_->largest_front * tree_->largest_front)});
    if (!is_symmetric) {
        mirror = matrix.transpose();
        sides.push_back({&mirror, Vector(sides[0].room.size())});
    }
    Eigen::VectorXi local(tree_->size());
    for (const Front& front : tree_->fronts) {
        for (Side& side : sides) {
            assemble(front, side, local);
        }
        eliminate(front, floors, sides);
        for (Index k = 0; k < values_.cols(); ++k) {
            store(front, sides[static_cast<std::size_t>(k)],
                  keeps_factor ? values_.col(k).data() + front.first_value : nullptr);
        }
    }
}

#ifdef ROUTH_SEPARATE_COMPILATION
extern template class SparseLdlt<double>;
extern template class SparseLdlt<std::complex<double>>;
#endif

} // namespace routh::detail
