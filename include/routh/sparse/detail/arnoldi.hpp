#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace routh::detail {

/// A Krylov decomposition T V = X B + V H + v bᵀ of an operator T. X is a basis of the invariant
/// subspace that is locked so far. The columns of X, V and v are orthonormal in a metric W.
template <class Scalar>
class Arnoldi {
public:
    using Vector = Eigen::VectorX<Scalar>;
    using Matrix = Eigen::MatrixX<Scalar>;
    /// Writes a matrix times the vector at its first argument to its second.
    using Product = std::function<void(const Scalar*, Scalar*)>;

    Arnoldi(Index rows, Product apply, Product weigh)
        : apply_(std::move(apply)), weigh_(std::move(weigh)), basis_(rows, 0), weighed_(rows) {}

    Index rows() const { return basis_.rows(); }
    /// The numbers of columns in X and in V.
    Index locked() const { return locked_; }
    Index size() const { return size_; }

    auto coupling() const { return small_.topLeftCorner(locked_, size_); }
    auto projection() const { return small_.block(locked_, 0, size_, size_); }
    auto residuals() const { return small_.row(locked_ + size_).head(size_); }
    /// The first columns of X, V and v, side by side.
    auto columns(Index count) const { return basis_.leftCols(count); }

    /// Empties V, with room for `capacity` columns, and sets v to T x. Returns the length of that
    /// for a unit x, both taken outside X. It is 0 if X holds the whole range of T.
    double start(const Vector& x, Index capacity) {
        size_ = 0;
        small_.setZero(locked_ + capacity + 1, capacity);
        if (basis_.cols() < small_.rows()) {
            basis_.conservativeResize(Eigen::NoChange, small_.rows());
        }
        Vector unused = Vector::Zero(locked_);
        basis_.col(locked_ + 1) = x;
        if (orthonormalise(basis_.col(locked_ + 1).data(), locked_, unused.data()) == 0) {
            return 0;
        }
        apply_(basis_.col(locked_ + 1).data(), basis_.col(locked_).data());
        return orthonormalise(basis_.col(locked_).data(), locked_, unused.data());
    }

    /// One step of Arnoldi's method: v joins V. Returns false if V has become invariant.
    bool extend() {
        const Index next = locked_ + size_ + 1;
        apply_(basis_.col(next - 1).data(), basis_.col(next).data());
        const double length = orthonormalise(basis_.col(next).data(), next, &small_(0, size_));
        small_(next, size_++) = length;
        return length > 0;
    }

    /// V becomes V Y, for orthonormal columns Y that span an invariant subspace of H.
    void shrink(const Matrix& kept) {
        constexpr Index strip = 256;
        const Index count = kept.cols();
        Matrix turned;
        for (Index first = 0; first < rows(); first += strip) {
            const Index height = std::min(strip, rows() - first);
            turned.noalias() = basis_.block(first, locked_, height, size_) * kept;
            basis_.block(first, locked_, height, count) = turned;
        }
        basis_.col(locked_ + count) = basis_.col(locked_ + size_);
        turned = small_.leftCols(size_).lazyProduct(kept);
        small_.setZero();
        small_.topLeftCorner(locked_, count) = turned.topRows(locked_);
        small_.block(locked_, 0, count, count) =
            kept.adjoint().lazyProduct(turned.middleRows(locked_, size_));
        small_.row(locked_ + count).head(count) = turned.row(locked_ + size_);
        size_ = count;
    }

    /// V joins X, and v stays the column after it.
    void lock() { locked_ += std::exchange(size_, 0); }

private:
    using Column = Eigen::Map<Vector>;

    /// Classical Gram-Schmidt against the first `count` columns, repeated while a pass takes away
    /// much (Daniel, Gragg, Kaufman and Stewart's test). Adds the components to `parts`, and
    /// returns the length that was left, or 0 if that is only rounding.
    double orthonormalise(Scalar* values, Index count, Scalar* parts) {
        Column x(values, rows());
        double whole = 0;
        // In the metric of the energy T is nearly normal, and H nearly tridiagonal. So a first pass
        // against the last two columns takes most, and one over them all is then enough.
        for (Index pass = count > 2 ? 0 : 1; pass < 5; ++pass) {
            const Index first = pass == 0 ? count - 2 : 0;
            weigh_(values, weighed_.data());
            const double before = std::real(x.dot(weighed_));
            whole = std::max(whole, before);
            const Vector taken = basis_.middleCols(first, count - first).adjoint() * weighed_;
            subtract(first, taken, rounding<double>() * std::sqrt(std::abs(before)), x, parts);
            const double after = before - taken.squaredNorm();
            if (pass > 0 && after > before / 2) {
                if (after <= rounding<double>() * rounding<double>() * whole) {
                    break;
                }
                x *= 1 / std::sqrt(after);
                return std::sqrt(after);
            }
        }
        x.setZero();
        return 0;
    }

    /// Takes from x the columns from `first` on, times those `amounts` that exceed `least`, and
    /// adds those to `parts`. The last come first, as they are still in the cache, and four at a
    /// time, which keeps up with the memory better than the general product.
    void subtract(Index first, const Vector& amounts, double least, Column& x,
                  Scalar* parts) const {
        std::vector<Index> due;
        for (Index j = amounts.size(); j-- > 0;) {
            if (!(std::abs(amounts[j]) <= least)) {
                due.push_back(j);
                parts[first + j] += amounts[j];
            }
        }
        const auto term = [&](std::size_t k) {
            return basis_.col(first + due[k]) * amounts[due[k]];
        };
        std::size_t k = 0;
        for (; k + 4 <= due.size(); k += 4) {
            x -= term(k) + term(k + 1) + term(k + 2) + term(k + 3);
        }
        for (; k < due.size(); ++k) {
            x -= term(k);
        }
    }

    Product apply_;
    Product weigh_;
    /// X, V and v.
    Matrix basis_;
    /// B above H above bᵀ.
    Matrix small_;
    Vector weighed_;
    Index locked_ = 0;
    Index size_ = 0;
};

} // namespace routh::detail
