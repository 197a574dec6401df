#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/strips.hpp>

#include <concepts>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// `CompensatedSum` for a slice, with half as many extra digits: only the product of the factors'
/// upper halves is summed exactly. That is enough for a Rayleigh quotient. If its terms cancel by a
/// factor c, this errs by c ε √ε, and the shape's own rounding by (c ε)².
template <std::floating_point Scalar>
struct SliceSum {
    using Slice = StripSlice<Scalar>;

    /// Adds a x, where a = a_high + a_low and x = x_high + x_low.
    EIGEN_ALWAYS_INLINE void add_product(const Slice& a_high, const Slice& a_low, const Slice& x,
                                         const Slice& x_high, const Slice& x_low) {
        const Slice term = a_high * x_high;
        const Slice total = sum + term;
        const Slice taken = total - sum;
        const Slice lost = (sum - (total - taken)) + (term - taken);
        error = error + lost.plus(a_high, x_low).plus(a_low, x);
        sum = total;
    }

    /// The leading half of the digits, by Veltkamp's splitting. It is NaN if that overflows.
    EIGEN_ALWAYS_INLINE static Slice upper_half(const Slice& x) {
        const Slice raised = x.plus(x, Slice::all(CompensatedSum<Scalar>::splitter()));
        return raised - (raised - x);
    }

    Slice sum = Slice::all(0);
    Slice error = Slice::all(0);
};

/// `quadratic_form` for each column of `vectors`, twenty times as fast at 400 rows.
template <std::floating_point Scalar>
Column<Scalar> quadratic_forms(const Dense<Scalar>& matrix, const Dense<Scalar>& vectors) {
    using Slice = StripSlice<Scalar>;
    using Sum = SliceSum<Scalar>;
    const Index size = matrix.rows();
    // The upper triangle with half the diagonal, split, and where each of its columns begins.
    Dense<Scalar> halves;
    halves.resize(size + 1, size);
    std::vector<Index> starts = indices(size);
    Scalar* next = halves.data();
    for (Index j = 0; j < size; ++j) {
        const Index first = nonzero_span(column_of(matrix, j), j).first;
        starts[static_cast<std::size_t>(j)] = first;
        for (Index i = first; i <= j; ++i, next += 2) {
            const Scalar entry = i == j ? matrix(i, j) / 2 : matrix(i, j);
            next[0] = CompensatedSum<Scalar>::upper_half(entry);
            next[1] = entry - next[0];
        }
    }

    Column<Scalar> strip = zeros<Scalar>(size * Slice::height);
    Column<Scalar> highs = strip;
    const Scalar* const slices = strip.data();
    Column<Scalar> forms = zeros<Scalar>(vectors.cols() + Slice::height);
    for (Index first = 0; first < vectors.cols(); first += Slice::height) {
        pack_transposed_strip(vectors, first, strip.data());
        const Scalar* entry = halves.data();
        Sum form;
        for (Index j = 0; j < size; ++j) {
            const Slice own = Slice::at(slices + j * Slice::height);
            const Slice own_high = Sum::upper_half(own);
            own_high.store(highs.data() + j * Slice::height);
            Sum row;
            for (Index i = starts[static_cast<std::size_t>(j)]; i <= j; ++i, entry += 2) {
                const Slice x = Slice::at(slices + i * Slice::height);
                const Slice high = Slice::at(highs.data() + i * Slice::height);
                row.add_product(Slice::all(entry[0]), Slice::all(entry[1]), x, high, x - high);
            }
            const Slice high = Sum::upper_half(row.sum);
            form.add_product(high, (row.sum - high) + row.error, own, own_high, own - own_high);
        }
        (form.sum + form.error).store(&forms[first]);
    }
    Column<Scalar> result = zeros<Scalar>(vectors.cols());
    for (Index j = 0; j < vectors.cols(); ++j) {
        result[j] =
            is_finite(forms[j]) ? 2 * forms[j] : quadratic_form(matrix, column_of(vectors, j));
    }
    return result;
}

} // namespace routh::detail
