#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

// The terms of K w cancel to 1e-14 of their size in a finely meshed beam, so they are summed in
// about twice the working precision.

namespace routh::detail {

/// A sum of products that carries its own rounding error, by Knuth's two-sum and Dekker's product.
/// Every multiplication in it is exact, so it is the same whether or not the compiler fuses one
/// with an addition. Boost's numbers, which have digits to spare, are summed plainly.
template <Real Scalar>
class CompensatedSum {
public:
    void add_product(const Scalar& a, const Scalar& b) {
        if constexpr (std::floating_point<Scalar>) {
            const Scalar a_high = upper_half(a);
            const Scalar b_high = upper_half(b);
            const Scalar a_low = a - a_high;
            const Scalar b_low = b - b_high;
            add(a_high * b_high);
            add(a_high * b_low + a_low * b_high);
            error_ += a_low * b_low;
        } else {
            sum_ += a * b;
        }
    }

    void add_product(const CompensatedSum& a, const Scalar& b) {
        add_product(a.sum_, b);
        add_product(a.error_, b);
    }

    Scalar value() const { return sum_ + error_; }

    /// The power of two that shifts a number by half its digits.
    static constexpr Scalar splitter() requires std::floating_point<Scalar> {
        return static_cast<Scalar>(std::uint64_t{1}
                                   << (std::numeric_limits<Scalar>::digits + 1) / 2);
    }

    /// The leading half of the digits, by Veltkamp's splitting; all of them if that would overflow.
    static Scalar upper_half(const Scalar& x) {
        constexpr Scalar shift = splitter();
        constexpr Scalar largest = (std::numeric_limits<Scalar>::max)() / shift / 2;
        if (x > largest || x < -largest) {
            return x;
        }
        const Scalar raised = x * shift + x;
        return raised - (raised - x);
    }

private:
    void add(const Scalar& term) {
        const Scalar total = sum_ + term;
        const Scalar taken = total - sum_;
        error_ += (sum_ - (total - taken)) + (term - taken);
        sum_ = total;
    }

    Scalar sum_ = 0;
    Scalar error_ = 0;
};

template <Real Scalar>
Scalar compensated_dot(const Column<Scalar>& a, const Column<Scalar>& b) {
    CompensatedSum<Scalar> sum;
    for (Index i = 0; i < a.size(); ++i) {
        sum.add_product(a[i], b[i]);
    }
    return sum.value();
}

/// xᵀA x for a symmetric A.
template <Real Scalar>
Scalar quadratic_form(const Dense<Scalar>& matrix, const Scalar* x) {
    CompensatedSum<Scalar> sum;
    for (Index j = 0; j < matrix.cols(); ++j) {
        if (x[j] == 0) {
            continue;
        }
        const Scalar* const column = column_of(matrix, j);
        CompensatedSum<Scalar> row;
        row.add_product(Scalar(column[j] / 2), x[j]);
        for (Index i = 0; i < j; ++i) {
            if (column[i] != 0) {
                row.add_product(column[i], x[i]);
            }
        }
        sum.add_product(row, x[j]);
    }
    return 2 * sum.value();
}

/// AᵀX for a dense or sparse A that is stored by columns, with each entry rounded only once.
template <class Matrix, Real Scalar = typename Matrix::Scalar>
Dense<Scalar> compensated_product(const Matrix& matrix, const Dense<typename Matrix::Scalar>& x) {
    const Dense<Scalar> rows = transposed(x);
    Dense<Scalar> result = zeros<Scalar>(x.cols(), matrix.cols());
    std::vector<CompensatedSum<Scalar>> sums(static_cast<std::size_t>(x.cols()));
    for (Index j = 0; j < matrix.cols(); ++j) {
        std::fill(sums.begin(), sums.end(), CompensatedSum<Scalar>());
        for (Eigen::InnerIterator<Matrix> entry(matrix, j); entry; ++entry) {
            if (const Scalar factor = entry.value(); factor != 0) {
                const Scalar* next = column_of(rows, entry.row());
                for (CompensatedSum<Scalar>& sum : sums) {
                    sum.add_product(factor, *next++);
                }
            }
        }
        std::transform(sums.begin(), sums.end(), column_of(result, j),
                       [](const CompensatedSum<Scalar>& sum) { return sum.value(); });
    }
    return transposed(result);
}

} // namespace routh::detail
