#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

inline constexpr const char* massless_remedy =
    "give it a mass, or remove it by static condensation, with condense";

/// A coordinate for a message: by its name, or by its index while there are no names.
inline std::string coordinate_text(const std::vector<std::string>& names, Index coordinate) {
    return names.empty() ? "coordinate " + std::to_string(coordinate)
                         : names[static_cast<std::size_t>(coordinate)];
}

/// The upper triangular U with Uᵀ M U = I: the inverse of M's Cholesky factor. Unlike Eigen's LLT
/// it names the coordinate at which M fails, and refuses a pivot that is only rounding.
template <Real Scalar>
Dense<Scalar> inverse_factor(const Dense<Scalar>& mass, const std::vector<std::string>& names = {},
                             const char* remedy = massless_remedy) {
    const Index size = mass.rows();
    Dense<Scalar> lower = mass;
    Dense<Scalar> inverse = identity<Scalar>(size);
    for (Index j = 0; j < size; ++j) {
        // The pivot is xᵀ M x for the column x built so far, whose terms have about this size.
        Scalar magnitude = 0;
        for (Index i = 0; i <= j; ++i) {
            magnitude += inverse(i, j) * inverse(i, j) * abs(mass(i, i));
        }
        if (is_rounding(lower(j, j), magnitude)) {
            fail("mass is singular, so not positive definite: some motion of ",
                 coordinate_text(names, j), " carries no mass; ", remedy);
        }
        if (!(lower(j, j) > 0)) {
            fail("mass is not positive definite: some motion of ", coordinate_text(names, j),
                 " has a negative kinetic energy; check the signs and sizes in its row");
        }
        const Scalar scale = 1 / sqrt(lower(j, j));
        for (Index i = 0; i < size; ++i) {
            (i <= j ? inverse(i, j) : lower(i, j)) *= scale;
        }
        for (Index k = j + 1; k < size; ++k) {
            const Scalar factor = lower(k, j);
            if (factor == 0) {
                continue;
            }
            add_scaled<Scalar>(-factor, &lower(k, j), size - k, &lower(k, k));
            add_scaled<Scalar>(-factor, column_of(inverse, j), j + 1, column_of(inverse, k));
        }
    }
    return inverse;
}

template <Real Scalar>
Dense<Scalar> inverse_of_mass(const Dense<Scalar>& mass,
                              const std::vector<std::string>& names = {}) {
    const Dense<Scalar> factor = inverse_factor(mass, names);
    return product(factor, transposed(factor));
}

/// 1/√M_ii. Weighted by these, entries that belong to different coordinates have the same unit.
template <class Matrix>
Column<typename Matrix::Scalar> mass_weights(const Matrix& mass) {
    auto weights = zeros<typename Matrix::Scalar>(mass.rows());
    for (Index i = 0; i < mass.rows(); ++i) {
        weights[i] = 1 / sqrt(mass(i, i));
    }
    return weights;
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Dense<double> inverse_of_mass(const Dense<double>&,
                                              const std::vector<std::string>&);
} // namespace routh::detail
#endif
