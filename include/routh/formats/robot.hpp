#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/nonlinear/mechanism.hpp>

#include <concepts>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace routh {

/// A link of a `Robot`.
struct RobotLink {
    std::string name;
    /// The link's own frame, whose origin is at its joint and not at its centre of mass.
    Frame<3> frame = {};
    /// In kg.
    double mass = 0;
};

/// A joint of a `Robot`, with the numbers of its file, whether or not they are in force. Their
/// units are rad and N m for a joint that turns, and m and N for one that slides.
struct RobotJoint {
    enum Type { fixed, revolute, continuous, prismatic, planar, floating };

    std::string name;
    Type type = fixed;
    /// The names of its links.
    std::string parent = {};
    std::string child = {};
    /// The name of the joint that it mimics, if any.
    std::string leader = {};
    /// Its angle or travel, also if it mimics. It is 0 for a fixed, planar or floating joint.
    Expr position = 0;
    /// The range of that position.
    double lower = -std::numeric_limits<double>::infinity();
    double upper = std::numeric_limits<double>::infinity();
    /// The largest force and speed of its motor. routh never enforces them.
    double effort = std::numeric_limits<double>::infinity();
    double velocity = std::numeric_limits<double>::infinity();
    /// The force per speed, and the force of dry friction.
    double damping = 0;
    double friction = 0;
};

struct Robot;

namespace detail {

ROUTH_ENGINE
const RobotLink& link_named(const Robot& robot, std::string_view name);

ROUTH_ENGINE
const RobotJoint& joint_named(const Robot& robot, std::string_view name);

} // namespace detail

/// A tree of links and joints, as `read_urdf` gives it.
struct Robot {
    std::string name;
    /// Its joints and bodies under gravity. Further parts may be added before it is built.
    Mechanism<> mechanism = {};
    /// The root link first, then depth first, with siblings in the order of their joints' names.
    std::vector<RobotLink> links = {};
    /// `joints[i]` carries `links[i + 1]`.
    std::vector<RobotJoint> joints = {};
    /// What is doubtful in the file, each with its line.
    std::vector<std::string> warnings = {};

    /// The frame of a link. Throws `Error`, with the nearest names, if there is no such link.
    template <std::convertible_to<std::string_view> Name>
    Frame<3> frame(const Name& link) const {
        return detail::link_named(*this, link).frame;
    }

    /// A joint by its name. Throws likewise.
    template <std::convertible_to<std::string_view> Name>
    RobotJoint joint(const Name& joint_name) const {
        return detail::joint_named(*this, joint_name);
    }
};

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/formats/detail/robot.ipp>
#endif

#include <routh/detail/epilogue.hpp>
