#pragma once

// The robots' state and results in Pinocchio's conventions.

#include "../robots.hpp"

#include <string>
#include <vector>

namespace robots {

struct PinocchioState {
    /// The joints are in Pinocchio's order, without a floating base.
    PinocchioState(const std::string& robot, std::vector<std::string> names)
        : joints(std::move(names)), first(floats(robot) ? 6 : 0) {
        if (floats(robot)) {
            const auto [w, x, y, z] = base_attitude;
            q = {0.1, 0.2, 0.3, x, y, z, w};
            v.assign(base_velocity.begin(), base_velocity.end());
            v.insert(v.end(), base_spin.begin(), base_spin.end());
        }
        for (const std::string& joint : joints) {
            q.push_back(state_of(joint)[0]);
            v.push_back(state_of(joint)[1]);
        }
        torques.resize(v.size());
    }

    Results named(const double* accelerations) const {
        Results results;
        for (std::size_t i = 0; i < v.size(); ++i) {
            results[i < first ? (i < 3 ? "linear " : "angular ") + std::to_string(i % 3)
                              : joints[i - first]] = accelerations[i];
        }
        return results;
    }

    std::vector<std::string> joints;
    /// The index of the first joint's rate.
    std::size_t first;
    std::vector<double> q;
    std::vector<double> v;
    std::vector<double> torques;
};

} // namespace robots
