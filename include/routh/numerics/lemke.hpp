#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Lemke's method for the linear complementarity problem
///
///     w = A z + b,    w ≥ 0,    z ≥ 0,    wᵀz = 0
///
/// with entries of the order of one. The lexicographic ratio test never returns to a basis, so the
/// method ends. It ends at a solution if A is positive semidefinite and there is one, and for any
/// impact with Coulomb friction between bodies that are not wedged (Anitescu and Potra, 1997).
template <class... None>
class Lemke {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;
    using Matrix = Deferred<Eigen::MatrixXd, None...>;

    Lemke(const Matrix& matrix, const Vector& offsets)
        : size_(offsets.size()), basis_(static_cast<std::size_t>(size_)) {
        tableau_.setZero(2 * size_ + 2, size_);
        for (Index i = 0; i < size_; ++i) {
            tableau_(0, i) = offsets[i];
            tableau_(1 + i, i) = 1;
            for (Index j = 0; j < size_; ++j) {
                tableau_(1 + size_ + j, i) = -matrix(i, j);
            }
            tableau_(artificial(), i) = -1;
        }
        std::iota(basis_.begin(), basis_.end(), 1);
    }

    /// z, or nothing if the method ends on a ray.
    std::optional<Vector> solve() {
        Index first = 0;
        for (Index i = 1; i < size_; ++i) {
            first = tableau_(0, i) <= tableau_(0, first) ? i : first;
        }
        Index entering = artificial();
        // Rounding could defeat the lexicographic rule, so the pivots are counted too.
        Index pivots_left = 100 * size_;
        for (Index row = first; size_ > 0 && std::abs(tableau_(0, first)) > tolerance::solved;
             row = blocking_row(entering)) {
            if (entering == artificial() && tableau_(0, first) > 0) {
                break;
            }
            if (row < 0 || pivots_left-- == 0) {
                return std::nullopt;
            }
            const Index leaving = pivot(row, entering);
            if (leaving == artificial()) {
                break;
            }
            entering = leaving > size_ ? leaving - size_ : leaving + size_;
        }
        Vector z = Vector::Zero(size_);
        for (Index i = 0; i < size_; ++i) {
            if (const Index j = basic(i) - 1 - size_; j >= 0 && j < size_) {
                z[j] = std::max(0.0, tableau_(0, i));
            }
        }
        return z;
    }

private:
    Index artificial() const { return 2 * size_ + 1; }
    Index basic(Index row) const { return basis_[static_cast<std::size_t>(row)]; }

    /// The row whose basic variable first reaches zero as another grows, or −1 if none does. Ties
    /// go to the artificial variable, and are otherwise broken by the inverse of the basis.
    Index blocking_row(Index entering) const {
        std::vector<Index> rows;
        for (Index i = 0; i < size_; ++i) {
            if (tableau_(entering, i) > tolerance::rank) {
                rows.push_back(i);
            }
        }
        for (Index k = 0; k <= size_ && rows.size() > 1; ++k) {
            double bound = std::numeric_limits<double>::infinity();
            for (const Index i : rows) {
                bound =
                    std::min(bound, (tableau_(k, i) + rounding<double>()) / tableau_(entering, i));
            }
            std::erase_if(rows,
                          [&](Index i) { return tableau_(k, i) / tableau_(entering, i) > bound; });
            for (const Index i : rows) {
                if (basic(i) == artificial()) {
                    return i;
                }
            }
        }
        return rows.empty() ? -1 : rows[0];
    }

    /// Makes a variable basic in a row, and returns the one that was.
    Index pivot(Index row, Index entering) {
        tableau_.col(row) /= tableau_(entering, row);
        for (Index i = 0; i < size_; ++i) {
            if (const double factor = tableau_(entering, i); i != row && factor != 0) {
                tableau_.col(i) -= factor * tableau_.col(row);
            }
        }
        return std::exchange(basis_[static_cast<std::size_t>(row)], entering);
    }

    Index size_;
    /// A column for each equation: its right side, then the factors of w, of z, and of the
    /// artificial variable. A variable is known by its place there.
    Matrix tableau_;
    std::vector<Index> basis_;
};

} // namespace routh::detail
