#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/lyapunov.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

// A Schur form rounds each pole to the size of the fastest in its irreducible block, so a penalty
// spring's mode would drown all others. Here the states are those of `count` modes, η and then η',
// and A is made block triangular between the slow poles and the fast ones.

namespace routh::detail {

/// Removes the drag of each mode on those that are so much slower that they do not feel it. The
/// drag the other way stays, since it is part of the force in the stiff spring.
template <class...>
void drop_fast_drag(Index count, Eigen::MatrixXd& a) {
    for (Index slow = 0; slow < count; ++slow) {
        const double square = -a(count + slow, slow);
        const double damping = -a(count + slow, count + slow);
        for (Index fast = 0; fast < count && square > 0; ++fast) {
            const double fast_square = -a(count + fast, fast);
            double& drag = a(count + slow, count + fast);
            // The fast mode yields by this share of the slow one's motion.
            const double share = abs(drag) * sqrt(square) / fast_square;
            if (square < tolerance::rank * fast_square && share < tolerance::rank &&
                abs(drag) * share <= tolerance::rank * damping) {
                drag = 0;
            }
        }
    }
}

/// Gives a mode that is far overdamped the state η' − λ η in place of η', where λ is its slow pole.
template <class...>
void split_overdamped(Index position, Index rate, NoisySystem<double>& system) {
    Eigen::MatrixXd& a = system.a;
    const double square = -a(rate, position);
    const double damping = -a(rate, rate);
    if (!(square > 0 && tolerance::distinct * damping > sqrt(square))) {
        return;
    }
    const double pole = -2 * square / damping / (1 + sqrt(1 - 4 * square / damping / damping));
    const auto add_row = [&](double factor, Eigen::MatrixXd& matrix) {
        for (Index k = 0; k < matrix.cols(); ++k) {
            matrix(rate, k) += factor * matrix(position, k);
        }
    };
    const auto add_column = [&](double factor, Eigen::MatrixXd& matrix) {
        add_scaled(factor, column_of(matrix, rate), matrix.rows(), column_of(matrix, position));
    };
    add_row(-pole, a);
    add_row(-pole, system.b);
    add_row(-pole, system.b_sizes);
    add_column(pole, a);
    add_column(pole, system.c);
    add_column(-pole, system.c_sizes);
    a(rate, position) = 0;
}

template <class...>
void separate_fast_modes(Index count, NoisySystem<double>& system) {
    drop_fast_drag(count, system.a);
    for (Index j = 0; j < count; ++j) {
        split_overdamped(j, count + j, system);
    }
}

} // namespace routh::detail
