#pragma once

#include <routh/expression/detail/replacement.hpp>
#include <routh/nonlinear/detail/geometry/poses.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace routh::detail {

struct FrameAccess {
    template <class Spatial>
    static void set(Spatial& frame, const Pose& pose) {
        std::copy(pose.origin.begin(), pose.origin.end(), frame.origin_.data());
        std::copy(pose.axes.begin(), pose.axes.end(), frame.rotation_.data());
        std::copy(pose.spin.begin(), pose.spin.end(), frame.spin_.data());
    }
};

template <int Dimension>
Pose pose_of(const Frame<Dimension>& frame) {
    Pose pose{.dimension = Dimension};
    const auto origin = frame.origin();
    const auto rotation = frame.rotation();
    const auto spin = frame.angular_velocity();
    std::copy_n(origin.data(), Dimension, pose.origin.data());
    for (Index j = 0; j < Dimension; ++j) {
        std::copy_n(rotation.data() + Dimension * j, Dimension, pose.axes.data() + 3 * j);
    }
    std::copy_n(spin.data(), spin.size(), pose.spin.data() + 3 - spin.size());
    if constexpr (Dimension == 2) {
        pose.angle = frame.angle();
    }
    return pose;
}

template <int Dimension>
Frame<Dimension> frame_of(const Pose& pose) {
    if constexpr (Dimension == 2) {
        return {{pose.origin[0], pose.origin[1]}, pose.angle};
    } else {
        Frame<Dimension> frame;
        FrameAccess::set(frame, pose);
        return frame;
    }
}

ROUTH_ENGINE
Expr marked(Description& description, const Expr& value) {
    require_own(description, {value});
    Part& part = description.parts.back();
    return part.markers.emplace_back(marker(on_attitudes(description, value),
                                            description.parts.size() - 1,
                                            part.name.empty() ? part.kind : part.name));
}

template <int Dimension>
Frame<Dimension> marked(Description& description, const Frame<Dimension>& frame) {
    Pose pose = pose_of(frame);
    const auto mark = [&description](Expr& entry) { entry = marked(description, entry); };
    std::for_each_n(pose.origin.begin(), Dimension, mark);
    if constexpr (Dimension == 2) {
        mark(pose.angle);
    } else {
        std::for_each(pose.axes.begin(), pose.axes.end(), mark);
        std::for_each(pose.spin.begin(), pose.spin.end(), mark);
    }
    Frame<Dimension> result = frame_of<Dimension>(pose);
    description.parts.back().poses.push_back(pose_of(result));
    return result;
}

ROUTH_ENGINE
Components marked(Description& description, const Components& point) {
    Pose pose{.dimension = point.size() == 3 ? 3 : 2, .origin = point.entries()};
    for (std::size_t i = 0; i < point.size(); ++i) {
        pose.origin[i] = marked(description, pose.origin[i]);
    }
    description.parts.back().poses.push_back(pose);
    const auto& [x, y, z] = pose.origin;
    if (point.size() < 2) {
        return point.size() == 0 ? point : Components(x);
    }
    return point.size() == 2 ? Components(x, y) : Components(x, y, z);
}

ROUTH_ENGINE
Pose turn_of(const std::array<Expr, 4>& quaternion) {
    const Expr& w = quaternion[0];
    const auto u = [&quaternion](std::size_t i) { return quaternion[1 + i % 3]; };
    const Expr factor = 2 / ((w * w + u(0) * u(0)) + (u(1) * u(1) + u(2) * u(2)));
    Pose pose;
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t j = (i + 1) % 3;
        const std::size_t k = (i + 2) % 3;
        pose.axes[4 * i] = 1 - factor * (u(j) * u(j) + u(k) * u(k));
        pose.axes[j + 3 * i] = factor * (u(i) * u(j) + w * u(k));
        pose.axes[i + 3 * j] = factor * (u(i) * u(j) - w * u(k));
        pose.spin[i] =
            factor * ((w * rate(u(i)) - u(i) * rate(w)) + (u(k) * rate(u(j)) - u(j) * rate(u(k))));
    }
    return pose;
}

ROUTH_ENGINE
Eigen::Vector3d unit_axis(const char* kind, const std::string& name, const Eigen::Vector3d& axis) {
    const double length = std::hypot(axis[0], axis[1], axis[2]);
    if (!(length > 0) || !std::isfinite(length)) {
        fail("the axis of the ", kind, name.empty() ? "" : " \"" + name + "\"", " is (", axis[0],
             ", ", axis[1], ", ", axis[2], "); give a direction");
    }
    return {axis[0] / length, axis[1] / length, axis[2] / length};
}

ROUTH_ENGINE
Frame<3> with_z_along(const Frame<3>& frame, const Eigen::Vector3d& axis) {
    const Eigen::Vector3d unit = unit_axis("hinge", {}, axis);
    return frame.rotated_z(std::atan2(unit[1], unit[0]))
        .rotated_y(std::atan2(std::hypot(unit[0], unit[1]), unit[2]));
}

} // namespace routh::detail
