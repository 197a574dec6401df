#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/symmetric_qr.hpp>

#include <Eigen/Core>
#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

/// Up to `most` orthonormal columns in the span of the given ones, by Gram-Schmidt with pivoting.
/// It stops when no column has more than the length `least` left.
template <class Matrix>
Matrix spanning_columns(Matrix columns, Index most, double least) {
    Index rank = 0;
    for (; rank < most; ++rank) {
        Index best = rank;
        for (Index j = rank; j < columns.cols(); ++j) {
            best = columns.col(j).squaredNorm() > columns.col(best).squaredNorm() ? j : best;
        }
        if (!(columns.col(best).norm() > least)) {
            break;
        }
        columns.col(rank).swap(columns.col(best));
        for (Index j = 0; j < rank; ++j) {
            columns.col(rank) -= columns.col(j).dot(columns.col(rank)) * columns.col(j);
        }
        columns.col(rank).normalize();
        for (Index j = rank + 1; j < columns.cols(); ++j) {
            columns.col(j) -= columns.col(rank).dot(columns.col(j)) * columns.col(rank);
        }
    }
    return columns.leftCols(rank);
}

/// The complex Schur form A = U T Uᴴ of a small matrix, whose eigenvalues can be put in any order.
template <class Complex = std::complex<double>>
struct OrderedSchur {
    using Matrix = Eigen::MatrixX<Complex>;

    /// If A `is_symmetric` and real, U is real and T diagonal.
    OrderedSchur(const Matrix& matrix, bool is_symmetric) {
        if (!matrix.allFinite()) {
            fail("the search for the modes has left the range of double; choose other units");
        }
        const double size =
            matrix.real().cwiseAbs().maxCoeff() + matrix.imag().cwiseAbs().maxCoeff();
        const Matrix scaled = matrix / (size > 0 ? size : 1);
        if (is_symmetric) {
            const Eigen::MatrixXd even = (scaled + scaled.transpose()).real() / 2;
            const Eigen::MatrixXd turn =
                SymmetricQr<double>::turned(identity<double>(even.rows()), even);
            vectors = turn.cast<Complex>();
            triangle = Matrix::Zero(even.rows(), even.rows());
            triangle.diagonal().real() = size * sandwich(turn, even, turn).diagonal();
            return;
        }
        const Eigen::HessenbergDecomposition<Matrix> form(scaled);
        Eigen::ComplexSchur<Matrix> schur;
        schur.computeFromHessenberg(Matrix(form.matrixH()), unitary_of(form));
        if (schur.info() != Eigen::Success) {
            fail("the poles did not converge; ask for another number of modes");
        }
        vectors = schur.matrixU();
        triangle = size * schur.matrixT();
    }

    /// Brings the eigenvalues that are now in these places to the front, in this order.
    void lead_with(const std::vector<Index>& places) {
        std::vector<Index> now = indices(triangle.rows());
        for (std::size_t goal = 0; goal < places.size(); ++goal) {
            auto at = static_cast<std::size_t>(std::find(now.begin(), now.end(), places[goal]) -
                                               now.begin());
            for (; at > goal; --at) {
                swap_with_next(static_cast<Index>(at - 1));
                std::swap(now[at - 1], now[at]);
            }
        }
    }

    Matrix vectors;
    Matrix triangle;

private:
    /// `matrixQ`, which would compile all of Eigen's blocked products.
    static Matrix unitary_of(const Eigen::HessenbergDecomposition<Matrix>& form) {
        Matrix normals = form.packedMatrix();
        const Index size = normals.rows();
        Matrix unitary = Matrix::Identity(size, size);
        Eigen::VectorX<Complex> workspace(size);
        for (Index k = size - 1; k-- > 0;) {
            const Index rest = size - k - 1;
            unitary.bottomRightCorner(rest, rest)
                .applyHouseholderOnTheLeft(normals.col(k).tail(rest - 1),
                                           std::conj(form.householderCoefficients()[k]),
                                           workspace.data());
        }
        return unitary;
    }

    /// A plane rotation turns the second eigenvector of the 2 × 2 block into its first axis.
    void swap_with_next(Index k) {
        const Complex first = triangle(k, k);
        const Complex second = triangle(k + 1, k + 1);
        const double length = std::hypot(std::abs(triangle(k, k + 1)), std::abs(second - first));
        const Complex c = length > 0 ? triangle(k, k + 1) / length : 0;
        const Complex s = length > 0 ? (second - first) / length : 1;
        const auto turn = [](Complex& x, Complex& y, const Complex& a, const Complex& b) {
            y = std::conj(a) * y - std::conj(b) * std::exchange(x, a * x + b * y);
        };
        for (Index i = 0; i < triangle.rows(); ++i) {
            turn(vectors(i, k), vectors(i, k + 1), c, s);
            if (i <= k + 1) {
                turn(triangle(i, k), triangle(i, k + 1), c, s);
            }
        }
        for (Index j = k; j < triangle.rows(); ++j) {
            turn(triangle(k, j), triangle(k + 1, j), std::conj(c), std::conj(s));
        }
        triangle(k, k) = second;
        triangle(k + 1, k) = 0;
        triangle(k + 1, k + 1) = first;
    }
};

} // namespace routh::detail
