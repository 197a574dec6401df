#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/normal_coordinates.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/large_forms.hpp>
#include <routh/numerics/large_products.hpp>
#include <routh/numerics/symmetric_qr.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <concepts>
#include <utility>
#include <vector>

// The normal form of a large system. The QL iteration does the bulk of the work, and a refinement
// restores the digits that it loses of a soft mode beside a stiff one.

namespace routh::detail {

/// Whether K is so far from singular that no xᵀK x is near its rounding, be it a pivot of
/// `Elimination` or a mode's ω². With K scaled to a unit diagonal, it is at least |x|² / trace K⁻¹,
/// and its terms are at most n |x|².
template <std::floating_point Scalar>
bool is_clearly_definite(const Dense<Scalar>& stiffness) {
    const Index size = stiffness.rows();
    const InverseFactor<Scalar> factor(stiffness);
    if (factor.rank < size) {
        return false;
    }
    Column<Scalar> flexibility = zeros<Scalar>(size);
    for (Index j = 0; j < size; ++j) {
        for (Index i = 0; i <= j; ++i) {
            flexibility[i] += factor.upper(i, j) * factor.upper(i, j);
        }
    }
    Scalar trace = 0;
    for (Index i = 0; i < size; ++i) {
        trace += stiffness(i, i) * flexibility[i];
    }
    return trace * static_cast<Scalar>(size) * rounding<Scalar>() <
           static_cast<Scalar>(tolerance::distinct);
}

/// vectors · V, for the eigenvectors V of a nearly diagonal matrix, to the accuracy of
/// `jacobi_vectors`. Only pairs that need a large angle are rotated one by one. The angles of the
/// others are below √(ε/n), so that they add up as a first-order perturbation, in one product.
template <std::floating_point Scalar>
Dense<Scalar> refined_vectors(Dense<Scalar> vectors, Dense<Scalar> matrix) {
    const Index size = matrix.rows();
    const Scalar negligible = epsilon<Scalar>() * sqrt(static_cast<Scalar>(size));
    const Scalar slight = sqrt(epsilon<Scalar>() / static_cast<Scalar>(size));
    Column<Scalar> diagonal = zeros<Scalar>(size);
    Column<Scalar> roots = diagonal;
    const auto note = [&](Index i) { roots[i] = sqrt(abs(diagonal[i] = matrix(i, i))); };
    for (Index i = 0; i < size; ++i) {
        note(i);
    }
    const auto is_slight = [&](Index p, Index q) {
        return abs(matrix(p, q)) <
               slight * std::min(abs(diagonal[q] - diagonal[p]), roots[p] * roots[q]);
    };
    const auto sweep = [&] {
        bool has_rotated = false;
        for (Index q = 1; q < size; ++q) {
            for (Index p = 0; p < q; ++p) {
                if (!is_slight(p, q) && !(abs(matrix(p, q)) <= negligible * roots[p] * roots[q])) {
                    annihilate(matrix, vectors, p, q);
                    note(p);
                    note(q);
                    has_rotated = true;
                }
            }
        }
        return has_rotated;
    };
    for (int sweeps = 1; sweep(); ++sweeps) {
        if (sweeps == most_jacobi_sweeps) {
            refuse_unconverged_modes();
        }
    }
    // Each entry becomes its angle.
    for (Index q = 0; q < size; ++q) {
        for (Index p = 0; p < size; ++p) {
            matrix(p, q) = is_slight(p, q) ? matrix(p, q) / (diagonal[q] - diagonal[p]) : 0;
        }
    }
    return plus(large_product(vectors, matrix), vectors);
}

/// Bᵀ A B for a symmetric A.
template <std::floating_point Scalar>
Dense<Scalar> large_congruence(const Dense<Scalar>& matrix, const Dense<Scalar>& basis) {
    return large_product(basis, large_product(matrix, basis), ProductKind::symmetric_inner);
}

/// A symmetric matrix in the coordinates `held`, after `free` rows and columns of zeros.
template <std::floating_point Scalar>
Dense<Scalar> held_block(const Dense<Scalar>& matrix, const std::vector<Index>& held, Index free) {
    Dense<Scalar> block = zeros<Scalar>(matrix.rows(), matrix.rows());
    Index j = free;
    for (const Index column : held) {
        std::transform(held.begin(), held.end(), &block(free, j++),
                       [&](Index row) { return matrix(row, column); });
    }
    return block;
}

/// The modes in the coordinates y of q = rigid y_free + y_held, the rigid ones first.
template <std::floating_point Scalar>
Dense<Scalar> split_modes(const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                          const Dense<Scalar>& rigid, const std::vector<Index>& held) {
    const Index size = mass.rows();
    const Index free = rigid.cols();
    Dense<Scalar> modes = held_block(mass, held, free);
    const Dense<Scalar> momenta = large_product(mass, rigid);
    const Dense<Scalar> inertia = large_product(rigid, momenta, ProductKind::inner);
    // The factorisation reads only the lower triangle.
    for (Index j = 0; j < free; ++j) {
        std::transform(held.begin(), held.end(),
                       std::copy_n(column_of(inertia, j), free, column_of(modes, j)),
                       [&](Index row) { return momenta(row, j); });
    }
    modes = inverse_factor(modes);
    if (free < size) {
        const Dense<Scalar> springs = held_block(stiffness, held, free);
        auto flexible = columns_as<Dense<Scalar>>(modes, free, size - free);
        Dense<Scalar> reduced = large_congruence(springs, flexible);
        flexible = SymmetricQr<Scalar>::turned(std::move(flexible), std::move(reduced));
        reduced = large_congruence(springs, flexible);
        set_columns(modes, free, refined_vectors(std::move(flexible), std::move(reduced)));
    }
    return modes;
}

/// wᵀM w for each shape, to about its last digit. Unless its terms cancel, the projection gives
/// that in n steps.
template <std::floating_point Scalar>
Column<Scalar> modal_masses(const NormalForm<Scalar>& form, const Dense<Scalar>& mass) {
    constexpr int most_cancellation = 4;
    Column<Scalar> masses = zeros<Scalar>(mass.rows());
    for (Index j = 0; j < mass.rows(); ++j) {
        CompensatedSum<Scalar> sum;
        Scalar terms = 0;
        for (Index i = 0; i < mass.rows(); ++i) {
            sum.add_product(form.projection(j, i), form.shapes(i, j));
            terms += mass(i, i) * form.shapes(i, j) * form.shapes(i, j);
        }
        if (!(terms <= most_cancellation)) {
            return quadratic_forms(mass, form.shapes);
        }
        masses[j] = sum.value();
    }
    return masses;
}

/// The normal form for M, K and K + N, whose null space is `rigid` and has its pivots at the
/// coordinates `held`. It starts from the same basis as `graded_basis`.
template <std::floating_point Scalar>
NormalForm<Scalar> large_normal_form(const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                                     const Dense<Scalar>& restoring, const Dense<Scalar>& rigid,
                                     std::vector<Index> held) {
    const Index size = mass.rows();
    const Index free = rigid.cols();
    sort_by_hardness(held, mass, restoring);
    const Dense<Scalar> modes = split_modes(mass, stiffness, rigid, held);
    NormalForm<Scalar> form;
    form.rigid_count = free;
    form.strains = zeros<Scalar>(size, size);
    Dense<Scalar> drifts = zeros<Scalar>(free, size);
    for (Index j = 0; j < size; ++j) {
        std::copy_n(column_of(modes, j), free, column_of(drifts, j));
        Index i = free;
        for (const Index coordinate : held) {
            form.strains(coordinate, j) = modes(i++, j);
        }
    }
    form.shapes = plus(large_product(rigid, drifts), form.strains);
    form.projection = large_product(form.shapes, mass, ProductKind::inner);
    // The error of a Rayleigh quotient is of second order in the shape's.
    form.eigenvalues = quadratic_forms(stiffness, form.strains);
    const Column<Scalar> masses = modal_masses(form, mass);
    for (Index j = 0; j < size; ++j) {
        form.eigenvalues[j] = j < free ? 0 : form.eigenvalues[j] / masses[j];
    }
    require_finite_frequencies(form);
    return form;
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template bool is_clearly_definite(const Dense<double>&);
extern template NormalForm<double> large_normal_form(const Dense<double>&, const Dense<double>&,
                                                     const Dense<double>&, const Dense<double>&,
                                                     std::vector<Index>);
} // namespace routh::detail
#endif
