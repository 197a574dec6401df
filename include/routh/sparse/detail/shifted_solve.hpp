#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/split_mix.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/sparse/detail/sparse_ldlt.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

namespace routh::detail {

/// Numbers that are uniform in (−1, 1), and the same for each `seed`.
template <class Vector = Eigen::VectorXd>
Vector uniform_noise(Index size, Index seed) {
    Vector noise(size);
    const std::uint64_t stream = split_mix(0, static_cast<std::uint64_t>(seed));
    for (Index i = 0; i < size; ++i) {
        const std::uint64_t bits = split_mix(stream, static_cast<std::uint64_t>(i));
        noise[i] = static_cast<double>(bits >> 11U) * 0x1p-52 - 1;
    }
    return noise;
}

/// Writes Aᵀx, for a real A and a real or complex x.
template <class Scalar>
void transposed_product(const Sparse& matrix, const Scalar* x, Scalar* result) {
    const int* const starts = matrix.outerIndexPtr();
    const int* const rows = matrix.innerIndexPtr();
    const double* const values = matrix.valuePtr();
    const int* const counts = matrix.innerNonZeroPtr();
    for (Index j = 0; j < matrix.cols(); ++j) {
        const int first = starts[j];
        const int end = counts != nullptr ? first + counts[j] : starts[j + 1];
        // The first entry is apart, because that of a lumped mass is the only one.
        Scalar sum = first < end ? values[first] * x[rows[first]] : Scalar(0);
        for (int k = first + 1; k < end; ++k) {
            sum += values[k] * x[rows[k]];
        }
        result[j] = sum;
    }
}

/// M + 1e-12 diag(M): a metric in which a motion without mass is small, but more than rounding.
template <class System>
Sparse mass_metric(const System& system) {
    return system.mass() + sparse_diagonal(tolerance::solved * system.mass().diagonal());
}

[[noreturn]] inline void refuse_shift(double rate) {
    fail("the matrices cannot be factorised accurately near ", rate,
         " rad/s; look for stiffnesses or masses that are 1e12 times the others");
}

/// Many solves with one matrix that may be indefinite or nearly singular. Its factorisation does
/// not pivot, so a trial solve settles how many rounds of refinement each of them needs.
template <class Scalar>
class ShiftedSolve {
public:
    using Vector = Eigen::VectorX<Scalar>;
    /// A small term of the matrix that is left out of the factorisation, as its product with x.
    using Correction = std::function<Vector(const Vector&)>;

    /// `terms` are the sizes of those on the diagonal.
    ShiftedSolve(const SparseMatrices& matrices, Eigen::SparseMatrix<Scalar> matrix,
                 const Eigen::VectorXd& terms, Correction correction = nullptr)
        : correction_(std::move(correction)) {
        constexpr int most_rounds = 8;
        matrix_.swap(matrix);
        const Vector roots = terms.cwiseSqrt().cast<Scalar>();
        const Vector load = uniform_noise<Vector>(terms.size(), 0).cwiseProduct(roots);
        for (const double floor : {1e-15, 1e-8}) {
            factors_.emplace(matrices.tree(), matrix_, floor * terms, true,
                             matrices.is_symmetric());
            Vector x = factors_->solve(load);
            for (rounds_ = 0; rounds_ <= most_rounds; ++rounds_) {
                const Vector rest = residual(load, x);
                const double size = x.cwiseProduct(roots).norm();
                if (is_finite(size) &&
                    rest.cwiseQuotient(roots).norm() <= tolerance::solved * size) {
                    return;
                }
                x += factors_->solve(rest);
            }
        }
        factors_.reset();
    }

    /// Whether the refinement has converged. If not, there is no solve.
    bool is_accurate() const { return factors_.has_value(); }

    Vector operator()(const Vector& b) const {
        Vector x = factors_->solve(b);
        for (int round = 0; round < rounds_; ++round) {
            x += factors_->solve(residual(b, x));
        }
        return x;
    }

private:
    Vector residual(const Vector& b, const Vector& x) const {
        Vector rest = b;
        rest.noalias() -= matrix_ * x;
        if (correction_) {
            rest -= correction_(x);
        }
        return rest;
    }

    Eigen::SparseMatrix<Scalar> matrix_;
    Correction correction_;
    std::optional<SparseLdlt<Scalar>> factors_;
    int rounds_ = 0;
};

} // namespace routh::detail
