#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/hessenberg.hpp>

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <vector>

namespace routh::detail {

/// The strongly connected components of a matrix's graph, in an order that makes the matrix block
/// upper triangular.
template <Real Scalar>
std::vector<std::vector<Index>> irreducible_blocks(const Dense<Scalar>& matrix) {
    const Index size = matrix.rows();
    // Warshall's closure: reach(i, j) > 0 if state j acts on state i.
    Dense<Scalar> reach = plus(absolute(matrix), identity<Scalar>(size));
    for (Index k = 0; k < size; ++k) {
        for (Index j = 0; j < size; ++j) {
            for (Index i = 0; reach(k, j) > 0 && i < size; ++i) {
                reach(i, j) = std::max(reach(i, j), reach(i, k));
            }
        }
    }
    Column<Scalar> influence = zeros<Scalar>(size);
    for (Index j = 0; j < size; ++j) {
        for (Index i = 0; i < size; ++i) {
            influence[j] += reach(i, j) > 0 ? 1 : 0;
        }
    }
    std::vector<Index> order = indices(size);
    sort_by(order, influence);
    std::vector<std::vector<Index>> blocks;
    for (const Index i : order) {
        const auto own = std::find_if(blocks.begin(), blocks.end(), [&](const auto& block) {
            return reach(i, block[0]) > 0 && reach(block[0], i) > 0;
        });
        (own == blocks.end() ? blocks.emplace_back() : *own).push_back(i);
    }
    return blocks;
}

/// Osborne's balancing of an irreducible matrix: overwrites A with D⁻¹A D, whose rows and columns
/// have like norms, and returns the powers of two in D.
template <std::floating_point Scalar>
Column<Scalar> balance_irreducible(Dense<Scalar>& matrix) {
    auto scales = filled<Column<Scalar>>(matrix.rows(), 1, 1);
    for (bool has_changed = matrix.rows() > 1; has_changed;) {
        has_changed = false;
        for (Index i = 0; i < matrix.rows(); ++i) {
            Scalar row = 0;
            Scalar column = 0;
            for (Index k = 0; k < matrix.rows(); ++k) {
                row += k == i ? 0 : abs(matrix(i, k));
                column += k == i ? 0 : abs(matrix(k, i));
            }
            const Scalar factor = std::exp2(round((std::log2(row) - std::log2(column)) / 2));
            if (20 * (row / factor + column * factor) < 19 * (row + column)) {
                for (Index k = 0; k < matrix.rows(); ++k) {
                    matrix(i, k) /= factor;
                    matrix(k, i) *= factor;
                }
                scales[i] *= factor;
                has_changed = true;
            }
        }
    }
    return scales;
}

/// The complex Schur form A = V T V⁻¹. Each irreducible block of A is balanced and reduced by
/// itself, so that its rounding is its own, whatever the units and the other blocks.
template <std::floating_point Scalar>
class TriangularForm {
public:
    using Complex = std::complex<Scalar>;
    using Matrix = Eigen::MatrixX<Complex>;

    /// Where an eigenvalue lies. It is `marginal` if rounding could move it to the imaginary axis.
    enum class Side { stable, marginal, unstable };

    /// Some states of A, and V = diag(scales) · unitary on them. They begin at `first` in T.
    struct Block {
        std::vector<Index> states;
        Index first;
        Column<Scalar> scales;
        Matrix unitary;
    };

    explicit TriangularForm(const Dense<Scalar>& matrix) {
        std::vector<Matrix> diagonal;
        for (const std::vector<Index>& states : irreducible_blocks(matrix)) {
            diagonal.push_back(add_block(matrix, states));
        }
        triangle_ = rows_changed(columns_changed(matrix));
        for (std::size_t k = 0; k < blocks_.size(); ++k) {
            const Index first = blocks_[k].first;
            for (Index j = 0; j < diagonal[k].cols(); ++j) {
                std::copy_n(column_of(diagonal[k], j), diagonal[k].rows(),
                            &triangle_(first, first + j));
            }
        }
    }

    const Matrix& triangle() const { return triangle_; }
    const std::vector<Block>& blocks() const { return blocks_; }
    Side side(Index i) const { return sides_[static_cast<std::size_t>(i)]; }

    /// Eigenvalue i. A marginal one is exactly imaginary, and exactly zero if rounding may have
    /// split it from a double zero.
    Complex eigenvalue(Index i) const { return eigenvalues_[static_cast<std::size_t>(i)]; }

    /// V⁻¹ B.
    template <class Plain>
    Matrix rows_changed(const Plain& b) const {
        auto result = filled<Matrix>(b.rows(), b.cols(), 0);
        for (const Block& block : blocks_) {
            for (Index j = 0; j < b.cols(); ++j) {
                for (Index k = 0; k < block.unitary.cols(); ++k) {
                    for (Index i = 0; const Index state : block.states) {
                        result(block.first + k, j) +=
                            std::conj(block.unitary(i, k)) * b(state, j) / block.scales[i];
                        ++i;
                    }
                }
            }
        }
        return result;
    }

    /// C V.
    Matrix columns_changed(const Dense<Scalar>& c) const {
        auto result = filled<Matrix>(c.rows(), c.cols(), 0);
        for (const Block& block : blocks_) {
            for (Index k = 0; k < block.unitary.cols(); ++k) {
                for (Index i = 0; const Index state : block.states) {
                    const Complex factor = block.unitary(i, k) * block.scales[i];
                    for (Index row = 0; row < c.rows(); ++row) {
                        result(row, block.first + k) += c(row, state) * factor;
                    }
                    ++i;
                }
            }
        }
        return result;
    }

private:
    /// Returns the block's own triangle.
    Matrix add_block(const Dense<Scalar>& matrix, const std::vector<Index>& states) {
        Dense<Scalar> own = selected_rows(selected_columns(matrix, states), states);
        Block block{states, static_cast<Index>(sides_.size()), balance_irreducible(own), {}};
        const Scalar norm = one_norm(own);
        const Dense<Scalar> turn =
            own.rows() > 2 ? transposed(reduce_to_hessenberg(own)) : identity<Scalar>(own.rows());
        Eigen::ComplexSchur<Matrix> schur;
        schur.computeFromHessenberg(copy_as<Matrix>(own), copy_as<Matrix>(turn));
        if (schur.info() != Eigen::Success) {
            fail("the poles did not converge; choose other units");
        }
        block.unitary = schur.matrixU();
        blocks_.push_back(block);
        const Matrix& t = schur.matrixT();
        for (Index i = 0; i < t.rows(); ++i) {
            // The point between the eigenvalue and the axis tells it from another one on the axis.
            // It is at the golden section, where no third is likely to lie.
            const auto is_reached = [&](double share) {
                const Complex point(static_cast<Scalar>(share) * t(i, i).real(), t(i, i).imag());
                return is_pseudo_eigenvalue(t, point, rounding<Scalar>() * norm);
            };
            const Side half = t(i, i).real() < 0 ? Side::stable : Side::unstable;
            const bool is_marginal = is_reached(0) && is_reached(0.381966);
            const bool is_zero = abs(t(i, i)) <= sqrt(rounding<Scalar>()) * norm;
            sides_.push_back(is_marginal ? Side::marginal : half);
            eigenvalues_.push_back(is_marginal ? Complex(0, is_zero ? 0 : t(i, i).imag())
                                               : t(i, i));
        }
        return t;
    }

    /// Whether a change of the triangle by `noise` could make s an eigenvalue, which is whether
    /// ‖(s − T)⁻¹‖ ≥ 1/noise. The norm is estimated by one step of inverse iteration.
    static bool is_pseudo_eigenvalue(const Matrix& t, Complex s, Scalar noise) {
        auto x = filled<Matrix>(t.rows(), 1, 1);
        Scalar before = 0;
        Scalar after = 0;
        for (Index j = t.rows(); j-- > 0;) {
            if (abs(s - t(j, j)) <= noise) {
                return true;
            }
            x(j) /= s - t(j, j);
            for (Index i = 0; i < j; ++i) {
                x(i) += t(i, j) * x(j);
            }
            before += std::norm(noise * x(j));
        }
        for (Index j = 0; j < t.rows(); ++j) {
            x(j) *= noise;
            for (Index i = 0; i < j; ++i) {
                x(j) += std::conj(t(i, j)) * x(i);
            }
            x(j) /= std::conj(s - t(j, j));
            after += std::norm(noise * x(j));
        }
        return !(after < before);
    }

    std::vector<Block> blocks_;
    std::vector<Side> sides_;
    std::vector<Complex> eigenvalues_;
    Matrix triangle_;
};

} // namespace routh::detail
