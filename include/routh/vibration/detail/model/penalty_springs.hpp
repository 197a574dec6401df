#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <Eigen/Core>

#include <iterator>

// A penalty spring holds a coordinate by a stiffness that dwarfs the structure's own.

namespace routh::detail {

/// The shapes of modes with the squared frequencies `squares`, in which each coordinate that is far
/// stiffer than a mode has been solved from its own row of (K − ω² M) w = 0. An eigensolver may
/// round such an entry to 0, and with it the force in a penalty spring.
template <class...>
Eigen::MatrixXd with_stiff_rows_solved(const HeldSystem& held, const Eigen::VectorXd& squares,
                                       Eigen::MatrixXd shapes) {
    const Eigen::MatrixXd& mass = held.terms.mass;
    const Eigen::MatrixXd& stiffness = held.terms.stiffness;
    for (Index j = 0; j < shapes.cols(); ++j) {
        for (Index i = 0; squares[j] > 0 && i < held.size; ++i) {
            if (mass(i, i) > 0 && squares[j] * mass(i, i) < epsilon<double>() * stiffness(i, i)) {
                double pull = 0;
                for (Index k = 0; k < held.size; ++k) {
                    pull += k == i ? 0 : (squares[j] * mass(k, i) - stiffness(k, i)) * shapes(k, j);
                }
                shapes(i, j) = pull / stiffness(i, i);
            }
        }
    }
    return shapes;
}

/// Throws if a penalty gives a free coordinate over 1e12 times the frequency of its neighbour. The
/// rounding of that mode would then outweigh the structure's own motion in a `result`.
template <class...>
void require_moderate_penalties(const WholeSystem& whole, const HeldSystem& held,
                                const char* result) {
    if (!whole.stiffness) {
        return;
    }
    const Eigen::VectorXd masses = diagonal_of(whole.mass, std::ssize(whole.names));
    const Eigen::VectorXd springs = diagonal_of(whole.stiffness, masses.size());
    const auto rate = [&](Index i) {
        const bool has_one = place_of(held, i) >= 0 && masses[i] > 0 && springs[i] > 0;
        return has_one ? sqrt(springs[i] / masses[i]) : 0;
    };
    whole.stiffness([&](Index i, Index j, double coupling) {
        if (rate(j) > 0 && tolerance::solved * rate(i) > rate(j) &&
            abs(coupling) < tolerance::given * geometric_mean(springs[i], springs[j])) {
            fail(name_of(whole.names, i), " is held by a penalty stiffness of ", springs[i],
                 ", whose rounding would swamp ", result,
                 "; make that coordinate a support, or mark it as fixed by 1e36");
        }
    });
}

} // namespace routh::detail
