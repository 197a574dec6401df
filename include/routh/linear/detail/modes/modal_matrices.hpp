#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

namespace routh::detail {

/// η'' + damping η' + stiffness η = 0: all the terms, in normal coordinates.
template <Real Scalar>
struct ModalMatrices {
    Dense<Scalar> damping;
    Dense<Scalar> stiffness;
};

/// wᵀC w of a flexible mode if its terms cancel about as far as those of wᵀK w do, and 0 if
/// further.
template <Real Scalar>
Scalar marginal_damping(const Dense<Scalar>& damping, const Dense<Scalar>& stiffness,
                        const NormalForm<Scalar>& form, Index mode) {
    const Dense<Scalar> size = absolute(columns_as<Dense<Scalar>>(form.shapes, mode, 1));
    const Scalar own = quadratic_form(damping, column_of(form.shapes, mode));
    const bool is_real =
        2 * abs(own) * quadratic_form(absolute(stiffness), size.data()) >
        abs(form.eigenvalues[mode]) * quadratic_form(absolute(damping), size.data());
    return is_real && form.eigenvalues[mode] != 0 ? own : Scalar(0);
}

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
    for (Index j = form.rigid_count; j < form.shapes.cols(); ++j) {
        // The first mode of a fine mesh cancels so far in K, and in C = β K, that it was dropped
        // above.
        if (modal.stiffness(j, j) == 0 && form.rigid_count == 0 &&
            form.zero_level < rounding<Scalar>()) {
            modal.stiffness(j, j) = form.eigenvalues[j];
        }
        if (modal.damping(j, j) == 0 && !all_zero(terms.damping)) {
            modal.damping(j, j) =
                marginal_damping(dense(terms.damping), dense(terms.stiffness), form, j);
        }
    }
    return modal;
}

} // namespace routh::detail
