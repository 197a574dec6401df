#pragma once

#include <routh/detail/config.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/jacobi.hpp>

#include <Eigen/Core>

#include <array>
#include <cmath>
#include <utility>

namespace routh::detail {

/// A rigid body's mass, its centre, and its inertia tensor about that, in one frame.
template <class...>
struct LinkInertia {
    double mass = 0;
    Eigen::Vector3d centre{0, 0, 0};
    Dense<double> tensor = zeros<double>(3, 3);

    bool is_zero() const { return mass == 0 && tensor(0, 0) + tensor(1, 1) + tensor(2, 2) == 0; }

    /// The same body in another frame, in which the present one has a constant place.
    LinkInertia placed(const Frame<3>& frame) const {
        const Frame<3>::Vector point = frame.point({centre[0], centre[1], centre[2]});
        const Frame<3>::Rotation rotation = frame.rotation();
        LinkInertia moved = *this;
        Dense<double> inverse = zeros<double>(3, 3);
        for (Index i = 0; i < 3; ++i) {
            moved.centre[i] = *point[i].constant();
            for (Index j = 0; j < 3; ++j) {
                inverse(j, i) = *rotation(i, j).constant();
            }
        }
        moved.tensor = sandwich(inverse, tensor, inverse);
        return moved;
    }

    /// Welds on another body, by the parallel-axis theorem about the common centre.
    void add(const LinkInertia& other) {
        const double share = other.mass == 0 ? 0 : other.mass / (mass + other.mass);
        const Eigen::Vector3d arm{other.centre[0] - centre[0], other.centre[1] - centre[1],
                                  other.centre[2] - centre[2]};
        for (Index i = 0; i < 3; ++i) {
            const double across = std::pow(arm[(i + 1) % 3], 2) + std::pow(arm[(i + 2) % 3], 2);
            for (Index j = 0; j < 3; ++j) {
                tensor(i, j) +=
                    other.tensor(i, j) + mass * share * (i == j ? across : -arm[i] * arm[j]);
            }
            centre[i] += share * arm[i];
        }
        mass += other.mass;
    }

    /// Ascending.
    std::array<double, 3> principal_moments() const {
        const Dense<double> axes = jacobi_vectors(tensor);
        const Dense<double> diagonal = sandwich(axes, tensor, axes);
        std::array<double, 3> moments{diagonal(0, 0), diagonal(1, 1), diagonal(2, 2)};
        for (const unsigned i : {0U, 1U, 0U}) {
            if (moments[i] > moments[i + 1]) {
                std::swap(moments[i], moments[i + 1]);
            }
        }
        return moments;
    }
};

} // namespace routh::detail
