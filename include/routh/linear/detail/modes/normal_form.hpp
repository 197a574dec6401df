#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/modes/large_normal_form.hpp>
#include <routh/linear/detail/modes/mode_rounding.hpp>
#include <routh/linear/detail/modes/normal_coordinates.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/large_products.hpp>
#include <routh/numerics/matrix_symmetry.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// A mass-orthonormal basis that begins with the rigid modes and goes on from the softest
/// coordinate to the stiffest, so that no stiff spring enters the first columns' energy.
template <Real Scalar>
NormalForm<Scalar> graded_basis(const Dense<Scalar>& mass, const Dense<Scalar>& restoring,
                                const Elimination<Scalar>& springs) {
    const Index size = mass.rows();
    std::vector<Index> held = springs.pivot_columns();
    sort_by_hardness(held, mass, restoring);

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
template <Real Scalar>
void turn_flexible(NormalForm<Scalar>& form, const Dense<Scalar>& stiffness) {
    const Index count = form.shapes.cols() - form.rigid_count;
    const auto shapes = columns_as<Dense<Scalar>>(form.shapes, form.rigid_count, count);
    const auto strains = columns_as<Dense<Scalar>>(form.strains, form.rigid_count, count);
    const Dense<Scalar> vectors =
        jacobi_vectors(mirrored_part(sandwich(strains, stiffness, strains), Mirror::symmetric));
    set_columns(form.shapes, form.rigid_count, product(shapes, vectors));
    set_columns(form.strains, form.rigid_count, product(strains, vectors));
}

/// The normal form for M, K and K + N, which `springs` has eliminated, by Jacobi's method. Each ω²
/// is a Rayleigh quotient, whose error is of second order in the shape's.
template <Real Scalar>
NormalForm<Scalar> small_normal_form(const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                                     const Dense<Scalar>& restoring,
                                     const Elimination<Scalar>& springs) {
    NormalForm<Scalar> form = graded_basis(mass, restoring, springs);
    turn_flexible(form, stiffness);
    form.eigenvalues = zeros<Scalar>(mass.rows());
    for (Index j = form.rigid_count; j < mass.rows(); ++j) {
        form.eigenvalues[j] = quadratic_form(stiffness, column_of(form.strains, j)) /
                              quadratic_form(mass, column_of(form.shapes, j));
    }
    form.projection = product(transposed(form.shapes), mass);
    require_finite_frequencies(form);
    return form;
}

/// The same by the method that suits its size.
template <Real Scalar>
NormalForm<Scalar> any_normal_form(const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                                   const Dense<Scalar>& restoring,
                                   const Elimination<Scalar>& springs) {
    if (mass.rows() <= largest_plain_size) {
        return small_normal_form(mass, stiffness, restoring, springs);
    }
    NormalForm<Scalar> form = large_normal_form(mass, stiffness, restoring, springs.null_space(),
                                                springs.pivot_columns());
    form.zero_level = springs.zero_level();
    return form;
}

template <Real Scalar>
using FormSolver = NormalForm<Scalar> (*)(const Dense<Scalar>&, const Dense<Scalar>&,
                                          const Dense<Scalar>&, const Elimination<Scalar>&);

/// The one of those two that a system of compile-time size N needs.
template <Real Scalar, int N>
FormSolver<Scalar> form_solver() {
    if constexpr (may_be_large<Scalar, N>) {
        return &any_normal_form<Scalar>;
    } else {
        return &small_normal_form<Scalar>;
    }
}

/// The modes of a form beside the rounding of K, the rigid ones with the stiffness that K gives
/// them.
template <Real Scalar>
ModeRounding<Scalar> rounding_of(const NormalForm<Scalar>& form, const Dense<Scalar>& stiffness,
                                 decltype(&product<Scalar>) multiply = &product<Scalar>) {
    Column<Scalar> squares = form.eigenvalues;
    for (Index j = 0; j < form.rigid_count; ++j) {
        squares[j] = quadratic_form(stiffness, column_of(form.shapes, j));
    }
    return {std::move(squares), form.shapes, multiply(absolute(stiffness), absolute(form.shapes))};
}

/// How many modes of a system, whose normal form this is, rounding leaves in doubt.
template <Real Scalar, int N>
Index doubtful_count(const Coefficients<Scalar, N>& terms, const NormalForm<Scalar>& form) {
    if (!all_zero(terms.circulatory)) {
        return 0;
    }
    if (form.is_beyond_doubt) {
        return terms.rigidity.doubtful_count;
    }
    return std::max(terms.rigidity.doubtful_count,
                    rounding_of(form, dense(terms.stiffness), &sized_product<N, Scalar>)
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
                                     const Dense<Scalar>& stiffness, FormSolver<Scalar> solver) {
    const Column<Scalar> weights = mass_weights(mass);
    const Elimination<Scalar> strict(stiffness, weights, weights, epsilon<Scalar>());
    if (have_one_null_space(usual, strict, weights)) {
        return usual;
    }
    const NormalForm<Scalar> form = solver(mass, stiffness, stiffness, strict);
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
                            form_solver<Scalar, N>());
}

template <Real Scalar, int N>
NormalForm<Scalar> normal_form(const Coefficients<Scalar, N>& terms) {
    if constexpr (may_be_large<Scalar, N>) {
        const Dense<Scalar>& mass = terms.mass;
        const Dense<Scalar>& stiffness = terms.stiffness;
        if (mass.rows() > largest_plain_size && !terms.rigidity.zero_level &&
            all_zero(terms.circulatory) && is_clearly_definite(stiffness)) {
            NormalForm<Scalar> form = large_normal_form(
                mass, stiffness, stiffness, zeros<Scalar>(mass.rows(), 0), indices(mass.rows()));
            form.zero_level = rounding<Scalar>();
            form.is_beyond_doubt = true;
            return form;
        }
    }
    return form_solver<Scalar, N>()(dense(terms.mass), dense(terms.stiffness), terms.restoring(),
                                    eliminate_stiffness(terms));
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template NormalForm<double> small_normal_form(const Dense<double>&, const Dense<double>&,
                                                     const Dense<double>&,
                                                     const Elimination<double>&);
extern template ModeRounding<double> rounding_of(const NormalForm<double>&, const Dense<double>&,
                                                 decltype(&product<double>));
extern template Elimination<double> settled_by_modes(Elimination<double>, const Dense<double>&,
                                                     const Dense<double>&, FormSolver<double>);
} // namespace routh::detail
#endif
