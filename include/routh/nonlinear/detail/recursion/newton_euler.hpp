#pragma once

#include <routh/nonlinear/detail/recursion/links.hpp>
#include <routh/nonlinear/detail/recursion/spatial_algebra.hpp>
#include <routh/nonlinear/detail/recursion/symbols.hpp>

#include <cstddef>
#include <vector>

// The outward pass of the recursive Newton-Euler algorithm.

namespace routh::detail {

/// A link's motion, in its own axes.
struct LinkMotion {
    /// ω and ω'.
    SymbolVector spin = {};
    SymbolVector spin_rate = {};
    /// Of the origin, less gravity.
    SymbolVector acceleration = {};
    /// W = ω'× + ω×ω×, so that a point r of the link accelerates by W r more than the origin.
    SymbolMatrix gradient = {};
};

template <class...>
LinkMotion motion_of(const TreeLink& link, const LinkMotion& parent) {
    const auto& [x, y, z] = link.travel;
    LinkMotion own{parent.spin, parent.spin_rate,
                   parent.acceleration + parent.gradient * link.offset +
                       2 * cross(parent.spin, {x.rate, y.rate, z.rate}) +
                       SymbolVector{x.bias, y.bias, z.bias}};
    for (const Turn& step : link.steps) {
        const SymbolMatrix back = transpose(step.matrix);
        own = {back * own.spin, back * own.spin_rate, back * own.acceleration};
    }
    const SymbolVector relative =
        link.attitude ? link.attitude->spin : SymbolVector{{{}, {}, link.rotation.rate}};
    const SymbolVector change =
        link.attitude ? link.attitude->spin_rate : SymbolVector{{{}, {}, link.rotation.bias}};
    own.spin_rate = own.spin_rate + cross(own.spin, relative) + change;
    own.spin = own.spin + relative;
    const SymbolVector& w = own.spin;
    for (std::size_t i = 0; i < 3; ++i) {
        const auto [j, k] = axes_after(i);
        own.gradient[i][i] = -(w[j] * w[j] + w[k] * w[k]);
        own.gradient[k][j] = w[j] * w[k] + own.spin_rate[i];
        own.gradient[j][k] = w[j] * w[k] - own.spin_rate[i];
    }
    return own;
}

/// The moment I ω' + ω × I ω + h × a and the force m a + W h that a body needs for a motion.
template <class...>
SpatialVector force_for(const RigidInertia& body, const LinkMotion& motion) {
    const SymbolVector& w = motion.spin;
    const SymbolMatrix& tensor = body.tensor;
    SpatialVector force{cross(body.first_moment, motion.acceleration),
                        body.mass * motion.acceleration + motion.gradient * body.first_moment};
    for (std::size_t i = 0; i < 3; ++i) {
        const auto [j, k] = axes_after(i);
        force[i] = force[i] + tensor[i][i] * motion.spin_rate[i] +
                   (tensor[k][k] - tensor[j][j]) * (w[j] * w[k]) +
                   tensor[j][k] * (w[j] * w[j] - w[k] * w[k]) +
                   tensor[i][k] * motion.gradient[j][i] - tensor[i][j] * motion.gradient[k][i];
    }
    return force;
}

/// For each link, the force that its own inertia needs while all unknowns are zero.
template <class...>
std::vector<SpatialVector> bias_forces(const std::vector<TreeLink>& links,
                                       const SymbolVector& gravity) {
    std::vector<LinkMotion> motions{{.acceleration = -1 * gravity}};
    std::vector<SpatialVector> forces(1);
    for (std::size_t i = 1; i < links.size(); ++i) {
        motions.push_back(motion_of(links[i], motions[links[i].parent]));
        forces.push_back(force_for(links[i].inertia, motions[i]));
    }
    return forces;
}

} // namespace routh::detail
