#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <limits>
#include <optional>

namespace routh::detail {

/// The quasi-triangular T of the real Schur form A = U T Uᵀ, or nothing if the QR iteration stalls.
/// These are the steps of `RealSchur::compute`, which takes seconds to compile the U that it skips.
template <Real Scalar>
std::optional<Dense<Scalar>> schur_form(Dense<Scalar> matrix) {
    Scalar largest = 0;
    for (Index k = 0; k < matrix.size(); ++k) {
        largest = std::max<Scalar>(largest, abs(matrix(k)));
    }
    if (largest < std::numeric_limits<Scalar>::min()) {
        return zeros<Scalar>(matrix.rows(), matrix.cols());
    }
    for (Index k = 0; k < matrix.size(); ++k) {
        matrix(k) /= largest;
    }
    const Dense<Scalar> hessenberg =
        Eigen::HessenbergDecomposition<Dense<Scalar>>(matrix).matrixH();
    Eigen::RealSchur<Dense<Scalar>> schur;
    schur.setMaxIterations(400 * matrix.rows());
    if (schur.computeFromHessenberg(hessenberg, matrix, false).info() != Eigen::Success) {
        return std::nullopt;
    }
    return scaled(largest, schur.matrixT());
}

} // namespace routh::detail
