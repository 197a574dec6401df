#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// A symmetric A that nearly annuls the `shapes`, rebuilt as F A_kk Fᵀ from the coordinates k that
/// remain when one is held for each shape. F has the combinations that the shapes leave unchanged.
/// Each entry then has only the rounding of its own terms, which is how a null space is recognised.
template <Real Scalar>
Dense<Scalar> rebuilt(const Dense<Scalar>& matrix, const Dense<Scalar>& shapes,
                      const Column<Scalar>& weights) {
    const Elimination<Scalar> held(transposed(shapes), Column<Scalar>::Ones(shapes.cols()),
                                   weights);
    const Dense<Scalar> forms = transposed(held.null_space());
    const Dense<Scalar> kept =
        selected_rows(selected_columns(matrix, held.free_columns()), held.free_columns());
    return mirrored_part(sandwich(forms, kept, forms), Mirror::symmetric);
}

/// PᵀA P for a symmetric A, where P projects the `shapes` out, orthogonally in the `metric`. They
/// are then in the null space of the result.
template <Real Scalar>
Dense<Scalar> deflated(const Dense<Scalar>& matrix, const Dense<Scalar>& shapes,
                       const Dense<Scalar>& metric) {
    if (shapes.cols() == 0) {
        return matrix;
    }
    Dense<Scalar> rest = identity<Scalar>(matrix.rows());
    Dense<Scalar> terms = rest;
    for (Index j = 0; j < shapes.cols(); ++j) {
        const Column<Scalar> own = times_vector<Scalar>(rest, shapes.col(j));
        const Column<Scalar> weighted = times_vector(metric, own);
        const Dense<Scalar> along = own * (weighted / weighted.dot(own)).transpose();
        rest -= along;
        terms += along.cwiseAbs();
    }
    rest = without_rounding(rest, terms);
    return rebuilt<Scalar>(clean_sandwich(rest, matrix, rest), shapes,
                           metric.diagonal().cwiseSqrt());
}

} // namespace routh::detail
