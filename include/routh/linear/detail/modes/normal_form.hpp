#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/modes/mode_rounding.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/matrix_symmetry.hpp>
#include <routh/numerics/symmetric_qr.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <concepts>
#include <iterator>
#include <optional>
#include <utility>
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

/// A mass-orthonormal basis that begins with the rigid modes and goes on from the softest
/// coordinate to the stiffest, so that no stiff spring enters the first columns' energy.
template <Real Scalar>
NormalForm<Scalar> graded_basis(const Dense<Scalar>& mass, const Dense<Scalar>& restoring,
                                const Elimination<Scalar>& springs) {
    const Index size = mass.rows();
    std::vector<Index> held = springs.pivot_columns();
    Column<Scalar> hardness = zeros<Scalar>(size);
    for (Index i = 0; i < size; ++i) {
        hardness[i] = abs(restoring(i, i)) / mass(i, i);
    }
    sort_by(held, hardness);

    NormalForm<Scalar> form;
    form.rigid_count = size - std::ssize(held);
    form.zero_level = springs.zero_level();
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
        form.eigenvalues[j] = quadratic_form(stiffness, column_of(form.strains, j)) /
                              quadratic_form(mass, column_of(form.shapes, j));
    }
    form.projection = product(transposed(form.shapes), mass);
    if (!all_finite(form.eigenvalues)) {
        fail("a natural frequency overflows the scalar type; choose other units or a wider type");
    }
}

/// A function that gives the eigenvectors of a symmetric matrix, as columns.
template <Real Scalar>
using Eigenvectors = Dense<Scalar> (*)(Dense<Scalar>);

/// Fixed sizes skip the QR solver to save compile time, and it does not support Boost 1.74's
/// numbers.
template <Real Scalar, int N>
Eigenvectors<Scalar> rough_solver() {
    if constexpr (N == Eigen::Dynamic && std::floating_point<Scalar>) {
        return &qr_vectors<Scalar>;
    }
    return nullptr;
}

/// The normal form for M, K and K + N, which `springs` has eliminated, by Jacobi's method. Above 32
/// flexible modes a faster but less accurate solver, `rough`, goes first if given, and Jacobi's
/// method only refines.
template <Real Scalar>
NormalForm<Scalar> normal_form(const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                               const Dense<Scalar>& restoring, const Elimination<Scalar>& springs,
                               Eigenvectors<Scalar> rough) {
    NormalForm<Scalar> form = graded_basis(mass, restoring, springs);
    if (rough != nullptr && mass.rows() - form.rigid_count > 32) {
        turn_flexible(form, stiffness, rough);
    }
    turn_flexible(form, stiffness, &jacobi_vectors<Scalar>);
    finish(form, mass, stiffness);
    return form;
}

/// The modes of a form beside the rounding of K, the rigid ones with the stiffness that K gives
/// them.
template <Real Scalar>
ModeRounding<Scalar> rounding_of(const NormalForm<Scalar>& form, const Dense<Scalar>& stiffness) {
    Column<Scalar> squares = form.eigenvalues;
    for (Index j = 0; j < form.rigid_count; ++j) {
        squares[j] = quadratic_form(stiffness, column_of(form.shapes, j));
    }
    return {std::move(squares), form.shapes, product(absolute(stiffness), absolute(form.shapes))};
}

/// How many modes of a system, whose normal form this is, rounding leaves in doubt.
template <Real Scalar, int N>
Index doubtful_count(const Coefficients<Scalar, N>& terms, const NormalForm<Scalar>& form) {
    if (!all_zero(terms.circulatory)) {
        return 0;
    }
    return std::max(terms.rigidity.doubtful_count,
                    rounding_of(form, dense(terms.stiffness))
                        .doubtful_count(form.eigenvalues, terms.rigidity.zero_level.has_value()));
}

/// Whether two eliminations have found the same null space, to eight digits under the `weights`.
template <Real Scalar>
bool have_one_null_space(const Elimination<Scalar>& a, const Elimination<Scalar>& b,
                         const Column<Scalar>& weights) {
    if (a.free_columns() != b.free_columns()) {
        return false;
    }
    const Dense<Scalar> gaps = absolute(moved(a.null_space(), Scalar(-1), b.null_space()));
    Index direction = 0;
    for (const Index own : a.free_columns()) {
        for (Index i = 0; i < gaps.rows(); ++i) {
            if (gaps(i, direction) * weights[own] >
                static_cast<Scalar>(tolerance::given) * weights[i]) {
                return false;
            }
        }
        ++direction;
    }
    return true;
}

/// The elimination of a symmetric K after a close call in the `usual` one, which may have dropped
/// real stiffness. It is repeated with only the last digit taken for rounding, and if the rank then
/// rises, the modes decide it.
template <Real Scalar>
Elimination<Scalar> settled_by_modes(Elimination<Scalar> usual, const Dense<Scalar>& mass,
                                     const Dense<Scalar>& stiffness, Eigenvectors<Scalar> rough) {
    const Column<Scalar> weights = mass_weights(mass);
    const Elimination<Scalar> strict(stiffness, weights, weights, epsilon<Scalar>());
    if (have_one_null_space(usual, strict, weights)) {
        return usual;
    }
    const NormalForm<Scalar> form = normal_form(mass, stiffness, stiffness, strict, rough);
    const ModeRounding<Scalar> modes = rounding_of(form, stiffness);
    const Index rigid = std::max<Index>(std::ssize(modes.rigid_modes()), form.rigid_count);
    if (rigid == std::ssize(usual.free_columns()) && modes.doubtful_count() == 0) {
        return usual;
    }
    return with_nullity(stiffness, weights, rigid, epsilon<Scalar>());
}

/// The elimination of K + N. Its null space is the rigid modes, for every analysis of the system.
template <Real Scalar, int N>
Elimination<Scalar> eliminate_stiffness(const Coefficients<Scalar, N>& terms) {
    const Column<Scalar> weights = mass_weights(terms.mass);
    const std::optional<Scalar>& declared = terms.rigidity.zero_level;
    Elimination<Scalar> springs(terms.restoring(), weights, weights,
                                declared ? *declared : rounding<Scalar>());
    if (declared || !springs.has_close_call() || !all_zero(terms.circulatory)) {
        return springs;
    }
    return settled_by_modes(std::move(springs), dense(terms.mass), dense(terms.stiffness),
                            rough_solver<Scalar, N>());
}

template <Real Scalar, int N>
NormalForm<Scalar> normal_form(const Coefficients<Scalar, N>& terms) {
    return normal_form(dense(terms.mass), dense(terms.stiffness), terms.restoring(),
                       eliminate_stiffness(terms), rough_solver<Scalar, N>());
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template NormalForm<double> normal_form(const Dense<double>&, const Dense<double>&,
                                               const Dense<double>&, const Elimination<double>&,
                                               Eigenvectors<double>);
extern template ModeRounding<double> rounding_of(const NormalForm<double>&, const Dense<double>&);
extern template Elimination<double> settled_by_modes(Elimination<double>, const Dense<double>&,
                                                     const Dense<double>&, Eigenvectors<double>);
} // namespace routh::detail
#endif
