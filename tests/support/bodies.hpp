#pragma once

#include "mechanisms.hpp"

#include <Eigen/Geometry>

// Bodies on ball and free joints. Their states are made and read by Eigen's quaternions.

namespace test {

using Space = routh::Frame<3>;
using Eigen::Quaterniond;
using Eigen::Vector3d;

/// A body on a ball joint at its centre.
inline Nonlinear free_body(const Vector3d& moments) {
    routh::Mechanism<> parts;
    return parts.add_body(1, moments, parts.ball_joint("body", {})).build();
}

/// It sleeps above 2 sqrt(I1 m g l)/I3 = 76.72027112 rad/s.
inline Nonlinear heavy_top() {
    routh::Mechanism<> parts;
    const Space top = parts.ball_joint("top", {});
    parts.add_body(0.2, {1e-4, 1e-4, 2e-4}, top.translated({0, 0, 0.05}));
    return parts.set_gravity({0, 0, -9.81}).build();
}

inline Vector entries_of(const Quaterniond& q) {
    return column({q.w(), q.x(), q.y(), q.z()});
}

inline Quaterniond turn_about(const Vector3d& axis, double angle) {
    return Quaterniond(Eigen::AngleAxisd(angle, axis.normalized()));
}

/// A ball joint's state, for an angular velocity in the body's axes.
inline State spinning(const Vector3d& spin, const Quaterniond& attitude = Quaterniond::Identity()) {
    return {entries_of(attitude),
            entries_of(attitude * Quaterniond(0, spin[0], spin[1], spin[2])) / 2};
}

/// Two states, one after the other.
inline State joined(const State& a, const State& b) {
    State both = at_rest(a.q.size() + b.q.size());
    both.q << a.q, b.q;
    both.v << a.v, b.v;
    return both;
}

inline Quaterniond quaternion_at(const Vector& all, Eigen::Index first = 0) {
    return {all[first], all[first + 1], all[first + 2], all[first + 3]};
}

inline Matrix rotation_at(const State& state, Eigen::Index first = 0) {
    return quaternion_at(state.q, first).toRotationMatrix();
}

/// In the body's axes.
inline Vector spin_at(const State& state, Eigen::Index first = 0) {
    return 2 * (quaternion_at(state.q, first).conjugate() * quaternion_at(state.v, first)).vec();
}

} // namespace test
