#pragma once

#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>
#include <routh/numerics/symmetric_qr.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh::detail {

/// The eigenvectors of a dense matrix's symmetric part, by descending eigenvalue.
template <class...>
Eigen::MatrixXd principal_axes(const Eigen::MatrixXd& matrix) {
    const Eigen::MatrixXd even = mirrored_part(matrix, Mirror::symmetric);
    const Eigen::MatrixXd axes = SymmetricQr<double>::turned(identity<double>(even.rows()), even);
    const Eigen::MatrixXd images = even * axes;
    Eigen::VectorXd negated = zeros<double>(axes.cols());
    for (Index j = 0; j < axes.cols(); ++j) {
        negated[j] = -axes.col(j).dot(images.col(j));
    }
    std::vector<Index> order = indices(axes.cols());
    sort_by(order, negated);
    return selected_columns(axes, order);
}

} // namespace routh::detail
