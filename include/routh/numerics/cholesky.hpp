#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

inline constexpr const char* massless_remedy =
    "give it a mass, or remove it by static condensation, with condense";

/// A coordinate for a message: by its name, or by its index while there are no names.
inline std::string coordinate_text(const std::vector<std::string>& names, Index coordinate) {
    return names.empty() ? "coordinate " + std::to_string(coordinate)
                         : names[static_cast<std::size_t>(coordinate)];
}

/// The upper triangular U with Uᵀ M U = I: the inverse of M's Cholesky factor. It reads the lower
/// triangle, and stops at the first pivot that is negative or only rounding.
template <Real Scalar>
struct InverseFactor {
    explicit InverseFactor(const Dense<Scalar>& mass) : upper(identity<Scalar>(mass.rows())) {
        const Index size = mass.rows();
        Dense<Scalar> lower = mass;
        for (Index j = 0; j < size; rank = ++j) {
            for (Index k = 0; k < j; ++k) {
                if (const Scalar factor = lower(j, k); factor != 0) {
                    add_scaled<Scalar>(-factor, &lower(j, k), size - j, &lower(j, j));
                    add_scaled<Scalar>(-factor, column_of(upper, k), k + 1, column_of(upper, j));
                }
            }
            // The pivot is xᵀ M x for the column x built so far, whose terms have about this size.
            Scalar magnitude = 0;
            for (Index i = 0; i <= j; ++i) {
                magnitude += upper(i, j) * upper(i, j) * abs(mass(i, i));
            }
            is_singular = is_rounding(lower(j, j), magnitude);
            if (is_singular || !(lower(j, j) > 0)) {
                return;
            }
            const Scalar scale = 1 / sqrt(lower(j, j));
            for (Index i = 0; i < size; ++i) {
                (i <= j ? upper(i, j) : lower(i, j)) *= scale;
            }
        }
    }

    Dense<Scalar> upper;
    /// The number of pivots that were accepted.
    Index rank = 0;
    /// Whether the next one was rounding.
    bool is_singular = false;
};

/// That U, or an error. Unlike Eigen's LLT it names the coordinate at which M fails, and refuses a
/// pivot that is only rounding.
template <Real Scalar>
Dense<Scalar> inverse_factor(const Dense<Scalar>& mass, const std::vector<std::string>& names = {},
                             const char* remedy = massless_remedy) {
    InverseFactor<Scalar> factor(mass);
    if (factor.is_singular) {
        fail("mass is singular, so not positive definite: some motion of ",
             coordinate_text(names, factor.rank), " carries no mass; ", remedy);
    }
    if (factor.rank < mass.rows()) {
        fail("mass is not positive definite: some motion of ", coordinate_text(names, factor.rank),
             " has a negative kinetic energy; check the signs and sizes in its row");
    }
    return std::move(factor.upper);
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
