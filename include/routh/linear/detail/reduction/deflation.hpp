#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

namespace routh::detail {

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
    return mirrored_part(clean_sandwich(rest, matrix, rest), Mirror::symmetric);
}

} // namespace routh::detail
