#pragma once

#include <routh/formats/detail/link_inertia.hpp>
#include <routh/formats/detail/near_names.hpp>
#include <routh/formats/detail/urdf_tree.hpp>
#include <routh/formats/detail/xml_file.hpp>
#include <routh/formats/robot.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/nonlinear/mechanism.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace routh::detail {

/// Makes a robot's joints and bodies. Links that are fixed to each other become one body, which is
/// named after the first of them, so that the equations grow only with the joints that move.
template <class...>
class RobotBuilder {
public:
    RobotBuilder(const XmlFile<>& file, const UrdfTree<>& tree) : file_(&file), tree_(&tree) {
        weld();
    }

    Robot build(bool has_floating_base) {
        Robot robot{std::string(file_->attribute(file_->root(), "name").value_or(""))};
        Mechanism<>& parts = robot.mechanism.set_gravity({0, 0, -9.81});
        const auto is_zero = [](const LinkInertia<>& body) { return body.is_zero(); };
        if (std::all_of(bodies_.begin(), bodies_.end(), is_zero)) {
            MechanismAccess::parts(parts).why_massless = why_massless();
        } else {
            require_masses();
        }
        const std::map<std::string, std::size_t> taken = names_in_use();
        const Frame<3> base = has_floating_base && !floats_already()
                                  ? parts.free_joint(base_name(taken), Frame<3>())
                                  : Frame<3>();
        const std::vector<Expr> positions = joint_positions(static_cast<std::size_t>(parts.size()));

        add_link(robot, base);
        for (std::size_t i = 0; i < tree_->joints.size(); ++i) {
            const UrdfJoint<>& joint = tree_->joints[i];
            robot.joints.push_back(static_cast<const RobotJoint&>(joint));
            robot.joints.back().position = positions[i];
            const Weld& parent = welds_[tree_->parents[i]];
            const Frame<3> mount = robot.links[parent.first].frame * (parent.frame * joint.origin);
            add_link(robot, add_joint(parts, i, mount, positions[i]));
        }
        return robot;
    }

private:
    /// The first link of the body to which a link belongs, and the link's frame in that one's.
    struct Weld {
        std::size_t first;
        Frame<3> frame = {};
    };

    void weld() {
        bodies_.resize(tree_->links.size());
        for (std::size_t link = 0; link < tree_->links.size(); ++link) {
            if (link > 0 && tree_->joints[link - 1].type == RobotJoint::fixed) {
                const Weld& parent = welds_[tree_->parents[link - 1]];
                welds_.push_back({parent.first, parent.frame * tree_->joints[link - 1].origin});
            } else {
                welds_.push_back({link});
            }
            bodies_[welds_[link].first].add(tree_->links[link].inertia.placed(welds_[link].frame));
        }
    }

    /// Refuses a joint that moves nothing, by itself or through its followers.
    void require_masses() const {
        const std::size_t count = tree_->joints.size();
        // Whether there is a mass, or any inertia, in each link and those beyond it.
        std::vector<char> has_mass(count + 1);
        std::vector<char> has_inertia(count + 1);
        std::vector<char> is_loaded(count);
        for (std::size_t i = count; i-- > 0;) {
            const LinkInertia<>& own = tree_->links[i + 1].inertia;
            if (own.mass > 0 || has_mass[i + 1] != 0) {
                has_mass[i + 1] = has_mass[tree_->parents[i]] = 1;
            }
            if (!own.is_zero() || has_inertia[i + 1] != 0) {
                has_inertia[i + 1] = has_inertia[tree_->parents[i]] = 1;
            }
            const RobotJoint::Type type = tree_->joints[i].type;
            const bool turns = type == RobotJoint::revolute || type == RobotJoint::continuous;
            if ((turns ? has_inertia : has_mass)[i + 1] != 0 &&
                tree_->gearings[i].multiplier != 0) {
                is_loaded[tree_->gearings[i].leader] = 1;
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            const UrdfJoint<>& joint = tree_->joints[i];
            if (has_coordinates(i) && is_loaded[i] == 0) {
                file_->refuse(joint.element, "moves no mass; give ", in_quotes(joint.child),
                              " or a link beyond it an <inertial>, or make the joint fixed");
            }
        }
    }

    /// What `build` says if no link has an inertia, unless the user adds one.
    std::string why_massless() const {
        std::string mover = "it";
        for (std::size_t i = tree_->joints.size(); i-- > 0;) {
            mover = has_coordinates(i) ? "the joint " + in_quotes(tree_->joints[i].name) : mover;
        }
        return text(file_->name(), " gives no link an inertia, so no mass moves with ", mover,
                    " and the robot has kinematics only; give its links an <inertial>, or add "
                    "bodies on their frames");
    }

    bool has_coordinates(std::size_t joint) const {
        return tree_->joints[joint].freedoms() > 0 && tree_->gearings[joint].leader == joint;
    }

    /// Whether the root is only a world without mass, in which all else floats.
    bool floats_already() const {
        bool has_floating_child = false;
        for (std::size_t i = 0; i < tree_->joints.size(); ++i) {
            const RobotJoint::Type type = tree_->joints[i].type;
            if (welds_[tree_->parents[i]].first == 0 && type != RobotJoint::fixed) {
                if (type != RobotJoint::floating) {
                    return false;
                }
                has_floating_child = true;
            }
        }
        return has_floating_child && bodies_[0].is_zero();
    }

    /// What follows a joint's name in the names of its coordinates.
    static std::vector<const char*> suffixes(RobotJoint::Type type) {
        switch (type) {
        case RobotJoint::planar: return {"_x", "_y", "_angle"};
        case RobotJoint::floating: return {"_x", "_y", "_z", "_qw", "_qx", "_qy", "_qz"};
        default: return {};
        }
    }

    /// The names of the joints and of their coordinates, which must all differ, with each one's
    /// joint.
    std::map<std::string, std::size_t> names_in_use() const {
        std::map<std::string, std::size_t> taken;
        for (const UrdfJoint<>& joint : tree_->joints) {
            taken.emplace(joint.name, taken.size());
        }
        for (std::size_t i = 0; i < tree_->joints.size(); ++i) {
            const UrdfJoint<>& joint = tree_->joints[i];
            for (const char* const suffix : suffixes(joint.type)) {
                if (const auto [other, is_new] = taken.emplace(joint.name + suffix, i); !is_new) {
                    file_->refuse(joint.element, "has the coordinate ", in_quotes(other->first),
                                  ", and so does the joint of line ",
                                  file_->line(tree_->joints[other->second].element),
                                  "; rename one");
                }
            }
        }
        return taken;
    }

    static std::string base_name(const std::map<std::string, std::size_t>& taken) {
        std::string name = "base";
        const auto is_taken = [&](const char* suffix) { return taken.contains(name + suffix); };
        const std::vector<const char*> ends = suffixes(RobotJoint::floating);
        while (is_taken("") || std::any_of(ends.begin(), ends.end(), is_taken)) {
            name.insert(0, "floating_");
        }
        return name;
    }

    /// Each joint's angle or travel. A follower may come before its leader, or even carry it, so
    /// the coordinates are made ahead of their joints, from the index `next` on.
    std::vector<Expr> joint_positions(std::size_t next) const {
        std::vector<Expr> positions(tree_->joints.size());
        for (std::size_t i = 0; i < positions.size(); ++i) {
            const UrdfJoint<>& joint = tree_->joints[i];
            if (has_coordinates(i) && joint.freedoms() == 1) {
                positions[i] = ExprAccess::make(Op::position, {}, next++, joint.name);
            }
            next += suffixes(joint.type).size();
        }
        for (std::size_t i = 0; i < positions.size(); ++i) {
            if (const auto [leader, multiplier, offset] = tree_->gearings[i]; leader != i) {
                positions[i] = multiplier * positions[leader] + offset;
            }
        }
        return positions;
    }

    /// Returns the frame of the joint's child.
    Frame<3> add_joint(Mechanism<>& parts, std::size_t index, const Frame<3>& mount,
                       const Expr& position) const {
        const UrdfJoint<>& joint = tree_->joints[index];
        const std::string& name = joint.name;
        const auto geared = has_coordinates(index) ? std::nullopt : std::optional(position);
        switch (joint.type) {
        case RobotJoint::fixed: return mount;
        case RobotJoint::floating: return parts.free_joint(name, mount);
        case RobotJoint::planar: return add_planar_joint(parts, name, mount, joint.axis);
        case RobotJoint::prismatic: return parts.prismatic_joint(name, mount, joint.axis, geared);
        default: return parts.revolute_joint(name, mount, joint.axis, geared);
        }
    }

    /// The plane's x is the projection of the mount's axis that comes after the normal's largest
    /// component, in the cycle x, y, z. Its y is the normal times that.
    static Frame<3> add_planar_joint(Mechanism<>& parts, const std::string& name,
                                     const Frame<3>& mount, const Eigen::Vector3d& normal) {
        Index largest = 2;
        for (const Index i : {1, 0}) {
            largest = std::abs(normal[i]) > std::abs(normal[largest]) ? i : largest;
        }
        const Index next = (largest + 1) % 3;
        Eigen::Vector3d x{-normal[next] * normal[0], -normal[next] * normal[1],
                          -normal[next] * normal[2]};
        x[next] += 1;
        const Eigen::Vector3d y{normal[1] * x[2] - normal[2] * x[1],
                                normal[2] * x[0] - normal[0] * x[2],
                                normal[0] * x[1] - normal[1] * x[0]};
        const Frame<3> along_x = parts.prismatic_joint(name + "_x", mount, x);
        const Frame<3> along_y = parts.prismatic_joint(name + "_y", along_x, y);
        return parts.revolute_joint(name + "_angle", along_y, normal);
    }

    /// Appends the next link, and the body that begins with it, if any.
    void add_link(Robot& robot, const Frame<3>& frame) const {
        const UrdfLink<>& link = tree_->links[robot.links.size()];
        const LinkInertia<>& body = bodies_[robot.links.size()];
        robot.links.push_back({link.name, frame, link.inertia.mass});
        if (body.is_zero()) {
            return;
        }
        // Rounding may have left the tensor unsymmetric, or a thin rod's moment below zero.
        Eigen::Matrix3d tensor;
        for (Index i = 0; i < 3; ++i) {
            tensor(i, i) = std::max(body.tensor(i, i), 0.0);
            tensor(i, (i + 1) % 3) = tensor((i + 1) % 3, i) = body.tensor(i, (i + 1) % 3);
        }
        const Frame<3> centre = frame.translated({body.centre[0], body.centre[1], body.centre[2]});
        robot.mechanism.add_body(body.mass, tensor, centre).named(link.name);
        MechanismAccess::parts(robot.mechanism).description.parts.back().is_from_file = true;
    }

    const XmlFile<>* file_;
    const UrdfTree<>* tree_;
    std::vector<Weld> welds_;
    /// For each link, the body that begins with it.
    std::vector<LinkInertia<>> bodies_;
};

} // namespace routh::detail
