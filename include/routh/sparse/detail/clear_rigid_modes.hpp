#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/sparse/detail/shifted_solve.hpp>
#include <routh/sparse/detail/shifted_stiffness.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <optional>

namespace routh::detail {

/// The rigid modes of M and K, orthonormal in M, if they stand so far below the flexible ones that
/// inverse iteration finds each in a few solves. A close call is left to `SparseModes`, whose
/// Lanczos runs take ten times as long.
template <class Matrix = Eigen::MatrixXd>
std::optional<Matrix> clear_rigid_modes(const SparseLagrangian& system,
                                        const ShiftedStiffness& shifted) {
    using Vector = Eigen::VectorX<typename Matrix::Scalar>;
    constexpr int most_rounds = 8;
    constexpr Index most_modes = 24;
    const double lift = -shifted.shift;
    const Index massive = (system.mass().diagonal().array() > 0).count();
    const Vector springs = system.stiffness().diagonal().cwiseAbs();
    Matrix rigid(system.size(), 0);
    while (lift < 2e-12 * shifted.typical && rigid.cols() < std::min(massive, most_modes)) {
        Vector x = shifted.factor.backward(uniform_noise(system.size(), rigid.cols()));
        double change = 1;
        for (int round = 0; round < most_rounds && change > tolerance::rank; ++round) {
            Vector next = shifted.factor.solve(system.mass() * x);
            for (int pass = 0; pass < 2 && rigid.cols() > 0; ++pass) {
                next -= rigid * Vector(rigid.transpose() * Vector(system.mass() * next));
            }
            next /= std::sqrt(next.dot(system.mass() * next));
            x -= next;
            change = std::sqrt(x.dot(system.mass() * x));
            x = next;
            // A rigid mode would have gained 1e4 in each round on a shape as stiff as this.
            if (round == 2 && x.dot(system.stiffness() * x) > 1e4 * lift) {
                return rigid;
            }
        }
        const double square =
            compensated_dot(Vector(compensated_product(system.stiffness(), x)), x);
        if (square > 100 * lift) {
            return rigid;
        }
        if (!(change <= tolerance::rank && std::abs(square) <= lift / 100 &&
              is_rounding(square, x.cwiseAbs2().dot(springs)))) {
            break;
        }
        rigid.conservativeResize(Eigen::NoChange, rigid.cols() + 1);
        rigid.col(rigid.cols() - 1) = x;
    }
    return std::nullopt;
}

} // namespace routh::detail
