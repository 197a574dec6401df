#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/matrix_symmetry.hpp>
#include <routh/numerics/symmetric_qr.hpp>

#include <Eigen/Core>

#include <concepts>
#include <iterator>
#include <type_traits>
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

template <Real Scalar>
using Wider =
    std::conditional_t<std::same_as<Scalar, float>, double,
                       std::conditional_t<std::same_as<Scalar, double>, long double, Scalar>>;

/// xᵀA x for a symmetric A, summed in a wider type where there is one.
template <Real Scalar>
Wider<Scalar> quadratic_form(const Dense<Scalar>& matrix, const Scalar* x) {
    using Wide = Wider<Scalar>;
    Wide sum = 0;
    for (Index j = 0; j < matrix.cols(); ++j) {
        Wide row = static_cast<Wide>(matrix(j, j)) * static_cast<Wide>(x[j]) / 2;
        for (Index i = 0; i < j; ++i) {
            if (matrix(i, j) != 0) {
                row += static_cast<Wide>(matrix(i, j)) * static_cast<Wide>(x[i]);
            }
        }
        sum += 2 * row * static_cast<Wide>(x[j]);
    }
    return sum;
}

/// A mass-orthonormal basis that begins with the rigid modes and goes on from the softest
/// coordinate to the stiffest, so that no stiff spring enters the first columns' energy.
template <Real Scalar>
NormalForm<Scalar> graded_basis(const Dense<Scalar>& mass, const Dense<Scalar>& restoring) {
    const Index size = mass.rows();
    const Column<Scalar> weights = mass_weights(mass);
    const Elimination<Scalar> springs(restoring, weights, weights);
    std::vector<Index> held = springs.pivot_columns();
    Column<Scalar> hardness = weights;
    for (Index i = 0; i < size; ++i) {
        hardness[i] = abs(restoring(i, i)) / mass(i, i);
    }
    sort_by(held, hardness);

    NormalForm<Scalar> form;
    form.rigid_count = size - std::ssize(held);
    Dense<Scalar> basis = zeros<Scalar>(size, size);
    Index column = form.rigid_count;
    for (const Index coordinate : held) {
        basis(coordinate, column++) = 1;
    }
    form.strains = basis;
    set_columns(basis, 0, springs.null_space());

    const Dense<Scalar> factor = inverse_factor(sandwich(basis, mass, basis));
    form.shapes = product(basis, factor);
    form.strains = product(form.strains, factor);
    return form;
}

/// Rotates the flexible columns by the eigenvectors of their reduced stiffness matrix.
template <Real Scalar, class Eigenvectors>
void turn_flexible(NormalForm<Scalar>& form, const Dense<Scalar>& stiffness,
                   const Eigenvectors& eigenvectors) {
    const Index count = form.shapes.cols() - form.rigid_count;
    const auto shapes = columns_as<Dense<Scalar>>(form.shapes, form.rigid_count, count);
    const auto strains = columns_as<Dense<Scalar>>(form.strains, form.rigid_count, count);
    const Dense<Scalar> vectors =
        eigenvectors(mirrored_part(sandwich(strains, stiffness, strains), Mirror::symmetric));
    set_columns(form.shapes, form.rigid_count, product(shapes, vectors));
    set_columns(form.strains, form.rigid_count, product(strains, vectors));
}

/// Takes each ω² from its Rayleigh quotient, whose error is of second order in the shape's.
template <Real Scalar>
void finish(NormalForm<Scalar>& form, const Dense<Scalar>& mass, const Dense<Scalar>& stiffness) {
    form.eigenvalues = zeros<Scalar>(mass.rows());
    for (Index j = form.rigid_count; j < mass.rows(); ++j) {
        form.eigenvalues[j] =
            static_cast<Scalar>(quadratic_form(stiffness, column_of(form.strains, j)) /
                                quadratic_form(mass, column_of(form.shapes, j)));
    }
    form.projection = product(transposed(form.shapes), mass);
    if (!all_finite(form.eigenvalues)) {
        fail("a natural frequency overflows the scalar type; choose other units or a wider type");
    }
}

/// A function that gives the eigenvectors of a symmetric matrix, as columns.
template <Real Scalar>
using Eigenvectors = Dense<Scalar> (*)(Dense<Scalar>);

/// The normal form for M, K and K + N, by Jacobi's method. Above 32 flexible modes a faster but
/// less accurate solver, `rough`, goes first if given, and Jacobi's method only refines.
template <Real Scalar>
NormalForm<Scalar> normal_form(const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                               const Dense<Scalar>& restoring, Eigenvectors<Scalar> rough) {
    NormalForm<Scalar> form = graded_basis(mass, restoring);
    if (rough != nullptr && mass.rows() - form.rigid_count > 32) {
        turn_flexible(form, stiffness, rough);
    }
    turn_flexible(form, stiffness, &jacobi_vectors<Scalar>);
    finish(form, mass, stiffness);
    return form;
}

template <Real Scalar, int N>
NormalForm<Scalar> normal_form(const Coefficients<Scalar, N>& terms) {
    // Fixed sizes skip the QR solver to save compile time, and it does not support Boost 1.74's
    // numbers.
    Eigenvectors<Scalar> rough = nullptr;
    if constexpr (N == Eigen::Dynamic && std::floating_point<Scalar>) {
        rough = &qr_vectors<Scalar>;
    }
    return normal_form(dense(terms.mass), dense(terms.stiffness), terms.restoring(), rough);
}

/// η'' + damping η' + stiffness η = 0: all the terms, in normal coordinates.
template <Real Scalar>
struct ModalMatrices {
    Dense<Scalar> damping;
    Dense<Scalar> stiffness;
};

template <Real Scalar, int N>
ModalMatrices<Scalar> modal_matrices(const Coefficients<Scalar, N>& terms,
                                     const NormalForm<Scalar>& form) {
    const auto part = [&form](const Dense<Scalar>& matrix, Mirror mirror) {
        return mirrored_part(clean_sandwich(form.shapes, matrix, form.shapes), mirror);
    };
    ModalMatrices<Scalar> modal{plus(part(dense(terms.damping), Mirror::symmetric),
                                     part(dense(terms.gyroscopic), Mirror::skew)),
                                identity<Scalar>(form.shapes.cols())};
    for (Index j = 0; j < form.shapes.cols(); ++j) {
        modal.stiffness(j, j) = form.eigenvalues[j];
    }
    if (!all_zero(terms.circulatory)) {
        modal.stiffness = clean_sandwich(form.shapes, terms.restoring(), form.strains);
    }
    return modal;
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template NormalForm<double> normal_form(const Dense<double>&, const Dense<double>&,
                                               const Dense<double>&, Eigenvectors<double>);
} // namespace routh::detail
#endif
