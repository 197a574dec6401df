#pragma once

#include "../robots.hpp"

#include <pinocchio/multibody/model.hpp>
#include <pinocchio/parsers/urdf.hpp>

#include <string>
#include <vector>

namespace robots {

inline pinocchio::Model pinocchio_model(const std::string& robot) {
    pinocchio::Model model;
    if (floats(robot)) {
        pinocchio::urdf::buildModelFromXML(urdf_of(robot), pinocchio::JointModelFreeFlyer(), model);
    } else {
        pinocchio::urdf::buildModelFromXML(urdf_of(robot), model);
    }
    return model;
}

/// Without the fixed frame and a floating base.
inline std::vector<std::string> joints_of(const std::string& robot, const pinocchio::Model& model) {
    return {model.names.begin() + (floats(robot) ? 2 : 1), model.names.end()};
}

} // namespace robots
