#pragma once

#include "robots.hpp"

#include <routh/formats/urdf.hpp>
#include <routh/nonlinear/mechanism.hpp>

#include <Eigen/Geometry>

#include <sstream>
#include <string>
#include <vector>

namespace robots {

inline routh::Robot read_robot(const std::string& robot) {
    std::istringstream text(urdf_of(robot));
    return routh::read_urdf(text, {.floating_base = floats(robot), .mimic = false});
}

inline routh::Lagrangian<> recorded(const std::string& robot) {
    return read_robot(robot).mechanism.build();
}

inline Eigen::Quaterniond quaternion_at(const double* first) {
    return {first[0], first[1], first[2], first[3]};
}

/// The state at which a robot with these coordinates is timed.
inline routh::State<double> timed_state(const std::string& robot,
                                        const std::vector<std::string>& coordinates) {
    const auto size = static_cast<Eigen::Index>(coordinates.size());
    routh::State<double> state{Eigen::VectorXd(size), Eigen::VectorXd(size)};
    for (Eigen::Index i = 0; i < size; ++i) {
        const auto [q, v] = state_of(coordinates[static_cast<std::size_t>(i)]);
        state.q[i] = q;
        state.v[i] = v;
    }
    if (floats(robot)) {
        const Eigen::Quaterniond q = quaternion_at(base_attitude.data());
        const Eigen::Quaterniond twice =
            q * Eigen::Quaterniond(0, base_spin[0], base_spin[1], base_spin[2]);
        const Eigen::Vector3d velocity = q * Eigen::Vector3d(base_velocity.data());
        for (Eigen::Index i = 0; i < 4; ++i) {
            state.q[3 + i] = q.coeffs()[(i + 3) % 4];
            state.v[3 + i] = twice.coeffs()[(i + 3) % 4] / 2;
            state.v[i % 3] = velocity[i % 3];
        }
    }
    return state;
}

/// The accelerations q'' at that state, by name.
inline Results named(const std::string& robot, const std::vector<std::string>& coordinates,
                     const double* accelerations) {
    Results results;
    for (std::size_t i = floats(robot) ? 7 : 0; i < coordinates.size(); ++i) {
        results[coordinates[i]] = accelerations[i];
    }
    if (floats(robot)) {
        const Eigen::Quaterniond back = quaternion_at(base_attitude.data()).conjugate();
        const Eigen::Vector3d linear = back * Eigen::Vector3d(accelerations);
        const Eigen::Vector3d turning =
            Eigen::Vector3d(base_spin.data()).cross(Eigen::Vector3d(base_velocity.data()));
        const Eigen::Quaterniond half = back * quaternion_at(accelerations + 3);
        for (int i = 0; i < 3; ++i) {
            results["linear " + std::to_string(i)] = linear[i] - turning[i];
            results["angular " + std::to_string(i)] = 2 * half.coeffs()[i];
        }
    }
    return results;
}

} // namespace robots
