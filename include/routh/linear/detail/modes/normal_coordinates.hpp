#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <vector>

namespace routh::detail {

/// The coordinates η, q = W η, in which the mass is I and a symmetric stiffness is diagonal. They
/// all have one unit, so whatever is computed in them is free of the user's units.
template <Real Scalar>
struct NormalForm {
    /// W. The first `rigid_count` columns span the null space of K + N.
    Dense<Scalar> shapes;
    /// W without its components along the rigid modes: (K + N) W = (K + N) strains, but the second
    /// product has no cancellation.
    Dense<Scalar> strains;
    /// W⁻¹ = WᵀM.
    Dense<Scalar> projection;
    /// ω² for each column if N = 0, in no order. Those of the rigid modes are exactly 0.
    Column<Scalar> eigenvalues;
    Index rigid_count = 0;
    /// The fraction of its terms below which a stiffness was taken for none.
    Scalar zero_level = 0;
    /// Whether K is known to be so far from singular that no mode is near its rounding.
    bool is_beyond_doubt = false;

    /// η from q, or η' from v.
    Column<Scalar> project(const Scalar* values) const {
        Column<Scalar> modal = zeros<Scalar>(shapes.cols());
        add_product(projection, values, modal.data());
        return modal;
    }

    /// Wᵀ loads. A load that is balanced along a rigid mode gives exactly zero there.
    Dense<Scalar> modal_loads(const Dense<Scalar>& loads) const {
        return clean_product(transposed(shapes), loads);
    }
};

/// Orders coordinates from the softest to the stiffest, by |K_ii| / M_ii.
template <Real Scalar>
void sort_by_hardness(std::vector<Index>& coordinates, const Dense<Scalar>& mass,
                      const Dense<Scalar>& restoring) {
    Column<Scalar> hardness = zeros<Scalar>(mass.rows());
    for (Index i = 0; i < mass.rows(); ++i) {
        hardness[i] = abs(restoring(i, i)) / mass(i, i);
    }
    sort_by(coordinates, hardness);
}

template <Real Scalar>
void require_finite_frequencies(const NormalForm<Scalar>& form) {
    if (!all_finite(form.eigenvalues)) {
        fail("a natural frequency overflows the scalar type; choose other units or a wider type");
    }
}

} // namespace routh::detail
