#pragma once

// A humanoid of 28 revolute joints. On a floating base it has 35 coordinates.

#include <array>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

namespace robots {

/// A joint of the left side or of the middle, and the link that it moves. Lengths are in m.
struct Segment {
    const char* name;
    /// 0, 1 or 2 for x (forward), y (left) or z (up).
    int axis;
    std::array<double, 3> origin;
    double mass;
    std::array<double, 3> centre;
    /// The sides of a box with the link's moments of inertia.
    std::array<double, 3> box;
};

/// Writes a link, mirrored if `side` is −1. Like a real one it has products of inertia.
inline void write_link(std::ostream& urdf, const std::string& name, const Segment& segment,
                       double side) {
    const auto [x, y, z] = segment.box;
    const double share = segment.mass / 12;
    urdf << "<link name='" << name << "'><inertial><origin xyz='" << segment.centre[0] << ' '
         << side * segment.centre[1] << ' ' << segment.centre[2] << "'/><mass value='"
         << segment.mass << "'/><inertia ixx='" << share * (y * y + z * z) << "' iyy='"
         << share * (x * x + z * z) << "' izz='" << share * (x * x + y * y) << "' ixy='"
         << side * 0.05 * share * x * y << "' ixz='" << -0.08 * share * x * z << "' iyz='"
         << side * 0.03 * share * y * z << "'/></inertial></link>\n";
}

inline void write_chain(std::ostream& urdf, std::string parent, const std::string& prefix,
                        const std::vector<Segment>& chain, double side) {
    for (const Segment& segment : chain) {
        const std::string name = prefix + segment.name;
        write_link(urdf, name + "_link", segment, side);
        urdf << "<joint name='" << name << "' type='revolute'><parent link='" << parent
             << "'/><child link='" << name << "_link'/><origin xyz='" << segment.origin[0] << ' '
             << side * segment.origin[1] << ' ' << segment.origin[2] << "'/><axis xyz='"
             << std::array{"1 0 0", "0 1 0", "0 0 1"}.at(static_cast<std::size_t>(segment.axis))
             << "'/><limit lower='-3' upper='3' effort='100' velocity='10'/></joint>\n";
        parent = name + "_link";
    }
}

inline std::string humanoid_urdf() {
    const std::vector<Segment> trunk{
        {"waist_yaw", 2, {0, 0, 0.08}, 2.9, {-0.01, 0.002, 0.02}, {0.12, 0.14, 0.08}},
        {"waist_pitch", 1, {0, 0, 0.04}, 16.5, {-0.03, 0.001, 0.19}, {0.22, 0.32, 0.38}}};
    const std::vector<Segment> neck{
        {"neck_pitch", 1, {0.01, 0, 0.37}, 0.7, {-0.002, 0.003, 0.03}, {0.06, 0.07, 0.08}},
        {"neck_yaw", 2, {0, 0, 0.06}, 1.4, {0.015, -0.001, 0.09}, {0.18, 0.15, 0.19}}};
    const std::vector<Segment> leg{
        {"hip_yaw", 2, {-0.02, 0.09, -0.12}, 1.8, {0.02, 0.004, 0.03}, {0.14, 0.1, 0.1}},
        {"hip_roll", 0, {0, 0, -0.03}, 2.1, {-0.015, 0.008, -0.01}, {0.13, 0.11, 0.1}},
        {"hip_pitch", 1, {0, 0, 0}, 6.2, {0.012, 0.04, -0.17}, {0.14, 0.13, 0.4}},
        {"knee", 1, {0, 0, -0.39}, 3.7, {0.015, 0.02, -0.14}, {0.11, 0.1, 0.35}},
        {"ankle_pitch", 1, {0, 0, -0.34}, 1.2, {-0.01, 0.03, 0.02}, {0.1, 0.1, 0.08}},
        {"ankle_roll", 0, {0, 0, 0}, 1.5, {0.02, 0.002, -0.07}, {0.22, 0.12, 0.06}}};
    const std::vector<Segment> arm{
        {"shoulder_pitch", 1, {0, 0.17, 0.29}, 2.4, {-0.004, 0.06, 0.01}, {0.1, 0.14, 0.1}},
        {"shoulder_roll", 0, {0.005, 0.09, 0}, 1.7, {0.01, 0.003, -0.04}, {0.1, 0.09, 0.13}},
        {"shoulder_yaw", 2, {0, 0, -0.11}, 1.9, {0.007, -0.002, -0.1}, {0.09, 0.08, 0.2}},
        {"elbow", 1, {0.02, 0, -0.17}, 1.3, {-0.008, 0.004, -0.07}, {0.08, 0.08, 0.17}},
        {"wrist_yaw", 2, {-0.02, 0, -0.15}, 0.9, {0.002, 0.003, -0.06}, {0.07, 0.06, 0.12}},
        {"wrist_roll", 0, {0, 0, -0.11}, 0.8, {0.004, -0.006, -0.07}, {0.09, 0.05, 0.16}}};
    std::ostringstream urdf;
    urdf.imbue(std::locale::classic());
    urdf << "<robot name='humanoid'>\n";
    write_link(urdf, "pelvis", {"", 0, {}, 12.5, {-0.04, 0.001, -0.03}, {0.2, 0.3, 0.2}}, 1);
    write_chain(urdf, "pelvis", "", trunk, 1);
    write_chain(urdf, "waist_pitch_link", "", neck, 1);
    for (const double side : {1, -1}) {
        write_chain(urdf, "pelvis", side > 0 ? "left_" : "right_", leg, side);
        write_chain(urdf, "waist_pitch_link", side > 0 ? "left_" : "right_", arm, side);
    }
    urdf << "</robot>\n";
    return urdf.str();
}

} // namespace robots
