#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/pencil.hpp>
#include <routh/linear/detail/modes/pencil_inverse.hpp>
#include <routh/numerics/complex_columns.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/split_mix.hpp>

#include <algorithm>
#include <complex>
#include <concepts>
#include <cstdint>
#include <vector>

namespace routh::detail {

/// The null space of Q(s) by block inverse iteration, in n² steps for each of its dimensions. It
/// works on Q scaled as in `Pencil::null_space`, and judges by the residual in Q itself.
template <std::floating_point Scalar>
class InverseIteration {
public:
    using Complex = std::complex<Scalar>;

    InverseIteration(const Pencil<Scalar>& pencil, const PencilInverse<Scalar>& inverse, Complex s)
        : modal_(pencil.modal), inverse_(inverse), s_(s), scales_(pencil.scales_at(abs(s))),
          size_(scales_.size() / 2) {}

    /// One complex column η for each dimension, and at least one; none if the iteration breaks
    /// down. The block is doubled until half of it lies outside the null space, or `enough`
    /// dimensions are found.
    Dense<Scalar> null_vectors(Scalar tolerance, Index enough) const {
        for (Index count = 2;; count = std::min(2 * count, size_)) {
            const Dense<Scalar> block = least_singular_vectors(count);
            if (!all_finite(block)) {
                return {};
            }
            const Dense<Scalar> found = within(tolerance, block);
            if (2 * found.cols() <= count || found.cols() >= enough || count == size_) {
                return times_scales(found);
            }
        }
    }

private:
    Dense<Scalar> times_scales(Dense<Scalar> x) const {
        for (Index j = 0; j < x.cols(); ++j) {
            for (Index i = 0; i < x.rows(); ++i) {
                x(i, j) *= scales_[i];
            }
        }
        return x;
    }

    Dense<Scalar> over_scales(Dense<Scalar> x) const {
        for (Index j = 0; j < x.cols(); ++j) {
            for (Index i = 0; i < x.rows(); ++i) {
                x(i, j) /= scales_[i];
            }
        }
        return x;
    }

    Dense<Scalar> residuals(const Dense<Scalar>& x) const {
        const Dense<Scalar> eta = times_scales(x);
        const Dense<Scalar> rates = multiples(s_, eta);
        return times_scales(plus(plus(multiples(s_, rates), images(modal_.damping, rates)),
                                 images(modal_.stiffness, eta)));
    }

    Dense<Scalar> solved(const Dense<Scalar>& b) const {
        return over_scales(inverse_.solve(s_, over_scales(b)));
    }

    /// An orthonormal block that holds the right singular vectors of the least singular values. The
    /// left ones come first, since at a defective pole Q⁻¹ does not amplify its own null vector.
    Dense<Scalar> least_singular_vectors(Index count) const {
        Dense<Scalar> start = zeros<Scalar>(2 * size_, count);
        for (Index j = 0; j < count; ++j) {
            for (Index i = 0; i < size_; ++i) {
                const std::uint64_t bits = split_mix(0, static_cast<std::uint64_t>(j * size_ + i));
                start(i, j) = static_cast<Scalar>(bits >> 44U) / (1U << 19U) - 1;
            }
        }
        const Dense<Scalar> left =
            orthonormal_columns(over_scales(inverse_.solve_adjoint(s_, over_scales(start))));
        const Dense<Scalar> right = orthonormal_columns(solved(left));
        // What the residuals have outside the left vectors is the error of the solve.
        Dense<Scalar> errors = residuals(right);
        for (Index j = 0; j < count; ++j) {
            for (Index k = 0; k < count; ++k) {
                remove_part(column_of(left, k), size_, column_of(errors, j));
            }
        }
        return orthonormal_columns(moved(right, Scalar(-1), solved(errors)));
    }

    /// The combinations of a block whose residuals are within the tolerance, or else the best one.
    /// Gram-Schmidt with pivoting takes out the largest residual in turn.
    Dense<Scalar> within(Scalar tolerance, Dense<Scalar> block) const {
        Dense<Scalar> rest = residuals(block);
        std::vector<Index> kept = indices(block.cols());
        while (kept.size() > 1) {
            Index worst = -1;
            Scalar largest = tolerance;
            for (const Index j : kept) {
                if (const Scalar size = rest.col(j).norm() / block.col(j).norm(); size > largest) {
                    largest = size;
                    worst = j;
                }
            }
            if (worst < 0) {
                break;
            }
            kept.erase(std::find(kept.begin(), kept.end(), worst));
            const Scalar length = rest.col(worst).norm();
            rest.col(worst) /= length;
            for (const Index j : kept) {
                const Complex part = remove_part(column_of(rest, worst), size_, column_of(rest, j));
                add_multiple(-part / length, column_of(block, worst), size_, size_,
                             column_of(block, j));
            }
        }
        return selected_columns(block, kept);
    }

    const ModalMatrices<Scalar>& modal_;
    const PencilInverse<Scalar>& inverse_;
    Complex s_;
    Column<Scalar> scales_;
    Index size_;
};

} // namespace routh::detail
