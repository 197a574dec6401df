#pragma once

#include "support/checks.hpp"

#include <routh/formats/urdf.hpp>
#include <routh/nonlinear/inverse_dynamics.hpp>
#include <routh/nonlinear/output.hpp>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace test::robots {

using Names = std::vector<std::string>;

inline std::string contents(const std::filesystem::path& file) {
    std::ostringstream stream;
    stream << std::ifstream(file).rdbuf();
    return stream.str();
}

inline std::filesystem::path quirks_file() {
    return std::filesystem::path(__FILE__).replace_filename("quirks.urdf");
}

inline routh::Robot from_text(const std::string& text, const routh::UrdfOptions& options = {}) {
    return routh::read_urdf(std::istringstream(text), options, "r.urdf");
}

/// The link "base" is in line 1, and each further link and joint has a line of its own.
inline routh::Robot robot_of(const std::string& elements, const routh::UrdfOptions& options = {}) {
    return from_text("<robot name='r'><link name='base'/>\n" + elements + "</robot>", options);
}

inline std::string bare_link(const std::string& name) {
    return "<link name='" + name + "'/>\n";
}

inline std::string moments(const std::string& x, const std::string& y, const std::string& z) {
    return "<inertia ixx='" + x + "' iyy='" + y + "' izz='" + z + "' ixy='0' ixz='0' iyz='0'/>";
}

inline std::string body(const std::string& name, const std::string& mass = "2",
                        const std::string& rest = moments("1", "1", "1")) {
    return "<link name='" + name + "'><inertial><mass value='" + mass + "'/>" + rest +
           "</inertial></link>\n";
}

inline std::string joint(const std::string& name, const std::string& type,
                         const std::string& parent, const std::string& child,
                         const std::string& rest = "") {
    return "<joint name='" + name + "' type='" + type + "'><parent link='" + parent +
           "'/><child link='" + child + "'/>" + rest + "</joint>\n";
}

/// A mass of 2 kg on the prismatic joint "j".
inline routh::Robot slider(const std::string& rest, const routh::UrdfOptions& options = {}) {
    return robot_of(body("a") + joint("j", "prismatic", "base", "a", rest), options);
}

inline Matrix mass_of(const routh::Robot& robot) {
    const auto system = robot.mechanism.build();
    return system.mass(routh::neutral_state(system));
}

/// A link's axes and then its origin, as columns. It needs no masses.
inline Matrix pose_of(const routh::Robot& robot, const std::string& link, const Vector& q) {
    const routh::Frame<3> frame = robot.frame(link);
    const Vector entries = routh::output(robot.mechanism, {frame.rotation(), frame.origin()})(
        State{q, Vector::Zero(q.size())});
    return Matrix::Map(entries.data(), 3, 4);
}

/// A robot's values at one state. If its base floats, q begins with the origin and the quaternion
/// (x, y, z, w), and the other vectors with a linear and an angular part in the base's own axes.
struct Reference {
    Names names;
    Vector q, v, a, tau;
    Vector mass_diagonal, gravity_torques, inverse_dynamics, forward_dynamics;
    /// These may be left out. The matrices are listed by rows.
    Vector mass = {};
    std::string end_frame = {};
    Vector end_position = {};
    Vector end_rotation = {};
};

/// A reference's state in routh's coordinates, where v = map · u and q'' = map · u' + drift.
struct Converted {
    explicit Converted(const Reference& given)
        : state{given.q, given.v}, map(unit_matrix(given.v.size())),
          drift(Vector::Zero(given.q.size())) {
        if (given.q.size() == given.v.size()) {
            return;
        }
        const Eigen::Quaterniond turn(given.q[6], given.q[3], given.q[4], given.q[5]);
        const auto entries = [](const Eigen::Quaterniond& p) {
            return Eigen::Vector4d(p.w(), p.x(), p.y(), p.z());
        };
        const Eigen::Index joints = given.v.size() - 6;
        map = Matrix::Zero(joints + 7, joints + 6);
        map.topLeftCorner(3, 3) = turn.toRotationMatrix();
        map.block(3, 3, 4, 1) = entries(turn * Eigen::Quaterniond(0, 0.5, 0, 0));
        map.block(3, 4, 4, 1) = entries(turn * Eigen::Quaterniond(0, 0, 0.5, 0));
        map.block(3, 5, 4, 1) = entries(turn * Eigen::Quaterniond(0, 0, 0, 0.5));
        map.bottomRightCorner(joints, joints) = unit_matrix(joints);
        const Eigen::Vector3d speed(given.v[0], given.v[1], given.v[2]);
        const Eigen::Vector3d spin(given.v[3], given.v[4], given.v[5]);
        drift.head(3) = turn * spin.cross(speed);
        drift.segment(3, 4) = entries(turn) * (-spin.squaredNorm() / 4);
        state.q.segment(3, 4) = entries(turn);
        state.v = map.lazyProduct(given.v);
    }

    /// The left inverse of `map`, whose columns are orthogonal.
    Matrix inverse() const {
        Matrix rows = map.transpose();
        for (Eigen::Index i = 0; i < rows.rows(); ++i) {
            rows.row(i) /= map.col(i).squaredNorm();
        }
        return rows;
    }

    State state;
    Matrix map;
    Vector drift;
};

/// The largest error of a robot's values, each relative to the largest entry of its kind.
inline double error_against(const routh::Robot& robot, const Reference& expected) {
    const auto times = [](const Matrix& a, const Matrix& b) -> Matrix { return a.lazyProduct(b); };
    double worst = 0;
    const auto compare = [&](const Matrix& found, const Vector& wanted) {
        if (wanted.size() > 0) {
            const Matrix by_rows = found.transpose();
            worst = std::max(worst, gap(Vector::Map(by_rows.data(), by_rows.size()), wanted) /
                                        wanted.cwiseAbs().maxCoeff());
        }
    };
    const auto system = robot.mechanism.build();
    CHECK(Names(system.names().end() - std::ssize(expected.names), system.names().end()) ==
          expected.names);

    const Converted at(expected);
    const Matrix back = at.map.transpose();
    const Matrix mass = times(back, times(system.mass(at.state), at.map));
    compare(mass, expected.mass);
    compare(mass.diagonal(), expected.mass_diagonal);

    const Vector zero = Vector::Zero(system.size());
    const Vector a = times(at.map, expected.a) + at.drift;
    compare(times(back, routh::inverse_dynamics(system, State{at.state.q, zero}, zero)),
            expected.gravity_torques);
    compare(times(back, routh::inverse_dynamics(system, at.state, a)), expected.inverse_dynamics);

    const Vector force = times(at.inverse().transpose(), expected.tau);
    const auto driven =
        system.with_force([&](const auto&, const auto&, const auto&) { return Vector(force); });
    compare(times(at.inverse(), routh::accelerations(driven, at.state) - at.drift),
            expected.forward_dynamics);

    if (!expected.end_frame.empty()) {
        const Matrix pose = pose_of(robot, expected.end_frame, at.state.q);
        compare(pose.leftCols(3), expected.end_rotation);
        compare(pose.col(3), expected.end_position);
    }
    return worst;
}

} // namespace test::robots
