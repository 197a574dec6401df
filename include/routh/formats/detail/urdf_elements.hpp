#pragma once

#include <routh/formats/detail/link_inertia.hpp>
#include <routh/formats/detail/urdf_values.hpp>
#include <routh/formats/detail/xml_file.hpp>
#include <routh/formats/robot.hpp>
#include <routh/formats/urdf_options.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <array>
#include <cstddef>
#include <iomanip>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// A `<link>`, with its inertia in its own frame.
template <class...>
struct UrdfLink {
    std::string name;
    XmlElement element;
    LinkInertia<> inertia = {};
};

/// A `<joint>`. If it mimics, its position is `multiplier` times its leader's, plus `offset`.
template <class...>
struct UrdfJoint : RobotJoint {
    XmlElement element = nullptr;
    Frame<3> origin = {};
    Eigen::Vector3d axis{1, 0, 0};
    double multiplier = 1;
    double offset = 0;

    std::size_t freedoms() const {
        switch (type) {
        case fixed: return 0;
        case planar: return 3;
        case floating: return 6;
        default: return 1;
        }
    }
};

/// The links and joints of a URDF file in its own order, each checked by itself. They are the
/// direct children of `<robot>`, so those within a `<transmission>` or `<ros2_control>` do not
/// count.
template <class...>
class UrdfElements {
public:
    explicit UrdfElements(XmlFile<>& file) : file_(&file), values_(file) {
        const XmlElement robot = file.root();
        values_.require_expanded();
        if (XmlFile<>::tag(robot) != "robot") {
            file.refuse(robot, "is the outermost element, so this is not URDF, which has <robot>; "
                               "convert the file to URDF");
        }
        std::size_t freedoms = 0;
        for (XmlElement each = robot->first_node(); each != nullptr; each = each->next_sibling()) {
            if (XmlFile<>::tag(each) == "link") {
                links.push_back(link(each));
            } else if (XmlFile<>::tag(each) == "joint") {
                joints.push_back(joint(each));
                freedoms += joints.back().freedoms();
            }
            if (links.size() > max_urdf_links || joints.size() > max_urdf_links) {
                file.refuse(each, "is past the limit of ", max_urdf_links,
                            " links and their joints; merge those that are fixed together");
            }
            if (freedoms > max_urdf_freedoms) {
                file.refuse(each, "is past the limit of ", max_urdf_freedoms,
                            " degrees of freedom; make some joints fixed");
            }
        }
        if (links.empty()) {
            file.refuse(robot, "has no <link>; if xacro made the file from macros alone, expand "
                               "the file that calls them");
        }
    }

    std::vector<UrdfLink<>> links;
    std::vector<UrdfJoint<>> joints;

private:
    XmlElement required_child(XmlElement element, const char* tag, const char* key) {
        const XmlElement child = file_->child(element, tag);
        if (!file_->attribute(child, key)) {
            file_->refuse(element, "has no ", tag, "; add <", tag, " ", key, "=\"...\"/>");
        }
        return child;
    }

    UrdfLink<> link(XmlElement element) {
        UrdfLink<> read{values_.name(element, "name"), element};
        const XmlElement inertial = file_->child(element, "inertial");
        if (inertial != nullptr && inertial->first_node() != nullptr) {
            const XmlElement mass = required_child(inertial, "mass", "value");
            read.inertia.mass = *values_.number(mass, "value");
            if (read.inertia.mass < 0) {
                file_->refuse(mass, "is ", read.inertia.mass, "; give a mass that is not negative");
            }
            read_tensor(inertial, read.inertia);
            read.inertia = read.inertia.placed(values_.origin(file_->child(inertial, "origin")));
        }
        return read;
    }

    void read_tensor(XmlElement inertial, LinkInertia<>& inertia) {
        const XmlElement element = file_->child(inertial, "inertia");
        std::string missing;
        for (Index i = 0; i < 3; ++i) {
            for (Index j = i; j < 3; ++j) {
                const std::string key{'i', static_cast<char>('x' + i), static_cast<char>('x' + j)};
                const std::optional<double> entry = values_.number(element, key.c_str());
                inertia.tensor(i, j) = inertia.tensor(j, i) = entry.value_or(0);
                missing += entry ? "" : " " + key + ",";
            }
        }
        if (!missing.empty()) {
            file_->warn(element == nullptr ? inertial : element, "has no", missing,
                        " so 0 is taken");
        }
        check_moments(element, inertia);
    }

    void check_moments(XmlElement element, const LinkInertia<>& inertia) {
        const auto [least, middle, most] = inertia.principal_moments();
        // What a tensor that is typed to a few digits may be off by. `add_body` allows twice this.
        const double slack = tolerance::distinct / 2 * (least + middle + most);
        if (least < -slack || most > least + middle + slack) {
            const std::string moments = text(std::setprecision(6), "has the principal moments ",
                                             least, ", ", middle, " and ", most);
            if (least < -slack) {
                file_->refuse(element, moments,
                              ", and a negative one would make the kinetic "
                              "energy negative; check the entries");
            }
            file_->warn(element, moments,
                        ", which break the triangle inequality, as those of no "
                        "real body do; they are used as they are");
        }
    }

    UrdfJoint<> joint(XmlElement element) {
        UrdfJoint<> read;
        read.element = element;
        read.name = values_.name(element, "name");
        read.type = type_of(element);
        read.parent = values_.name(required_child(element, "parent", "link"), "link");
        read.child = values_.name(required_child(element, "child", "link"), "link");
        read.origin = values_.origin(file_->child(element, "origin"));
        if (read.type != RobotJoint::fixed && read.type != RobotJoint::floating) {
            read.axis = values_.axis(file_->child(element, "axis"));
        }
        if (read.freedoms() == 1) {
            read_motion(read);
        } else if (const XmlElement mimic = element->first_node("mimic");
                   mimic != nullptr && read.type != RobotJoint::fixed) {
            file_->refuse(mimic, "cannot set the several coordinates of that joint; remove it");
        }
        return read;
    }

    RobotJoint::Type type_of(XmlElement element) const {
        const std::string given = values_.name(element, "type");
        int type = 0;
        for (const char* const known :
             {"fixed", "revolute", "continuous", "prismatic", "planar", "floating"}) {
            if (trimmed(given) == known) {
                return static_cast<RobotJoint::Type>(type);
            }
            ++type;
        }
        file_->refuse(element, "has the type ", excerpt(given),
                      "; give revolute, continuous, prismatic, fixed, planar or floating");
    }

    /// The elements that only a joint with one coordinate has.
    void read_motion(UrdfJoint<>& read) {
        const XmlElement limit = file_->child(read.element, "limit");
        if (read.type != RobotJoint::continuous) {
            const std::optional<double> lower = values_.bound(limit, "lower");
            const std::optional<double> upper = values_.bound(limit, "upper");
            if (lower || upper) {
                read.lower = lower.value_or(0);
                read.upper = upper.value_or(0);
            }
        }
        read.effort = values_.bound(limit, "effort").value_or(read.effort);
        read.velocity = values_.bound(limit, "velocity").value_or(read.velocity);
        const XmlElement dynamics = file_->child(read.element, "dynamics");
        read.damping = values_.number(dynamics, "damping").value_or(0);
        read.friction = values_.number(dynamics, "friction").value_or(0);
        if (const XmlElement mimic = file_->child(read.element, "mimic")) {
            read.leader = values_.name(mimic, "joint");
            read.multiplier = values_.number(mimic, "multiplier").value_or(1);
            read.offset = values_.number(mimic, "offset").value_or(0);
        }
    }

    XmlFile<>* file_;
    UrdfValues<> values_;
};

} // namespace routh::detail
