#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <vector>

namespace routh::detail {

/// An orthonormal basis of the rows of A, by Gram-Schmidt with pivoting, for least-norm solutions
/// and orthonormal null spaces. Eigen's complete orthogonal decomposition takes seconds to compile.
template <Real Scalar>
class RowSpace {
public:
    /// Takes Aᵀ, scaled to be free of units. A row depends on the others if what is left of it is
    /// no longer than `threshold`.
    RowSpace(const Dense<Scalar>& transposed, const Scalar& threshold)
        : size_(transposed.rows()), rest_(transposed),
          shares_(zeros<Scalar>(std::min(size_, transposed.cols()), transposed.cols())),
          waiting_(indices(transposed.cols())) {
        while (rank() < shares_.rows()) {
            auto next = waiting_.begin();
            Scalar longest = 0;
            for (auto row = waiting_.begin(); row != waiting_.end(); ++row) {
                if (const Scalar found = length(*row); clearly_larger(found, longest)) {
                    longest = found;
                    next = row;
                }
            }
            if (!(longest > threshold)) {
                break;
            }
            const Index row = *next;
            waiting_.erase(next);
            pick(row);
        }
    }

    Index rank() const { return std::ssize(picked_); }

    /// The shortest x that meets A x = b in the independent rows.
    Column<Scalar> shortest(Column<Scalar> b) const {
        Column<Scalar> x = zeros<Scalar>(size_);
        for (Index k = 0; k < rank(); ++k) {
            const Scalar along = b[picked(k)] / shares_(k, picked(k));
            add_scaled(along, column_of(rest_, picked(k)), size_, x.data());
            for (Index l = k + 1; l < rank(); ++l) {
                b[picked(l)] -= along * shares_(k, picked(l));
            }
        }
        return x;
    }

    /// The y, zero in the dependent rows, for which Aᵀy is nearest to `target`.
    Column<Scalar> combination(const Column<Scalar>& target) const {
        Column<Scalar> y = zeros<Scalar>(rest_.cols());
        for (Index k = rank(); k-- > 0;) {
            Scalar along = overlap(picked(k), target.data());
            for (Index l = k + 1; l < rank(); ++l) {
                along -= shares_(k, picked(l)) * y[picked(l)];
            }
            y[picked(k)] = along / shares_(k, picked(k));
        }
        return y;
    }

    /// An orthonormal basis of A x = 0, as columns.
    Dense<Scalar> null_space() const {
        Dense<Scalar> projector = identity<Scalar>(size_);
        for (Index j = 0; j < size_; ++j) {
            for (const Index row : picked_) {
                remove(row, column_of(projector, j));
            }
        }
        // While a projector has a rank, one of its columns is at least 1/√size long.
        const RowSpace range(projector, 1 / static_cast<Scalar>(2 * size_));
        return selected_columns(range.rest_, range.picked_);
    }

private:
    Index picked(Index k) const { return picked_[static_cast<std::size_t>(k)]; }

    Scalar overlap(Index row, const Scalar* x) const {
        return std::inner_product(x, x + size_, column_of(rest_, row), Scalar(0));
    }

    Scalar length(Index row) const { return sqrt(overlap(row, column_of(rest_, row))); }

    /// Subtracts from x its part along a picked row, and returns that part.
    Scalar remove(Index row, Scalar* x) const {
        const Scalar along = overlap(row, x);
        const Scalar* const direction = column_of(rest_, row);
        for (Index i = 0; i < size_; ++i) {
            x[i] -= along * direction[i];
        }
        return along;
    }

    void pick(Index row) {
        // A second pass restores the orthogonality that cancellation has cost.
        for (Index k = 0; k < rank(); ++k) {
            shares_(k, row) += remove(picked(k), column_of(rest_, row));
        }
        shares_(rank(), row) = length(row);
        for (Index i = 0; i < size_; ++i) {
            rest_(i, row) /= shares_(rank(), row);
        }
        for (const Index other : waiting_) {
            shares_(rank(), other) = remove(row, column_of(rest_, other));
        }
        picked_.push_back(row);
    }

    Index size_;
    /// The unit vector of each picked row, and what is left of each other one.
    Dense<Scalar> rest_;
    /// Row i of A has shares_(k, i) of the k-th unit vector.
    Dense<Scalar> shares_;
    std::vector<Index> waiting_;
    std::vector<Index> picked_;
};

} // namespace routh::detail
