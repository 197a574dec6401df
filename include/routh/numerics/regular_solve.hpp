#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/packed_ldlt.hpp>

#include <algorithm>
#include <vector>

namespace routh::detail {

/// Overwrites b with the solution of M x = b for any regular M, also an indefinite one, given as
/// its lower triangle. If M is singular it returns the coordinates that take part in its null
/// space.
template <Real Scalar>
std::vector<Index> solve_regular(const Scalar* lower, Scalar* b, Index size) {
    const Dense<Scalar> mass = from_triangle(lower, size);
    Column<Scalar> weights = zeros<Scalar>(size);
    Column<Scalar> load = weights;
    for (Index j = 0; j < size; ++j) {
        Scalar reference = abs(mass(j, j));
        for (Index i = 0; i < size && reference == 0; ++i) {
            reference = abs(mass(i, j));
        }
        weights[j] = reference > 0 ? Scalar(1 / sqrt(reference)) : Scalar(1);
        load[j] = b[j];
    }
    const Elimination<Scalar> factors(mass, weights, weights);
    std::copy_n(factors.solve(load).data(), size, b);
    const Dense<Scalar> massless = factors.null_space();
    std::vector<Index> culprits;
    for (Index i = 0; i < size; ++i) {
        bool takes_part = false;
        Index k = 0;
        for (const Index own : factors.free_columns()) {
            takes_part = takes_part ||
                         abs(massless(i, k)) * weights[own] > sqrt(epsilon<Scalar>()) * weights[i];
            ++k;
        }
        if (takes_part) {
            culprits.push_back(i);
        }
    }
    return culprits;
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template std::vector<Index> solve_regular(const double*, double*, Index);
} // namespace routh::detail
#endif
