#pragma once

#include <routh/nonlinear/detail/recursion/symbols.hpp>

#include <array>
#include <cstddef>
#include <optional>

// Featherstone's spatial vectors and inertias, on symbols. "Outward" is from a parent to its child,
// and "inward" is back.

namespace routh::detail {

/// The rotation that takes components in a child's axes to those in its parent's.
struct Turn {
    SymbolMatrix matrix;
    /// The coordinate axis about which it turns, if it is known to have one.
    std::optional<std::size_t> axis = {};
};

template <class...>
Turn turn_about(Graph& g, std::size_t axis, Symbol cosine, Symbol sine) {
    const auto [j, k] = axes_after(axis);
    Turn turn{isotropic(cosine), axis};
    turn.matrix[axis][axis] = {&g, Graph::one};
    turn.matrix[k][j] = sine;
    turn.matrix[j][k] = -sine;
    return turn;
}

/// R A Rᵀ. A turn about a coordinate axis leaves the trace and the skew part of the 2 × 2 block in
/// its plane alone, which saves a third of the products.
template <class...>
SymbolMatrix turned_inward(const Turn& turn, const SymbolMatrix& a) {
    SymbolMatrix result = turn.matrix * a * transpose(turn.matrix);
    const auto [j, k] = axes_after(turn.axis.value_or(0));
    const Symbol sine = turn.matrix[k][j];
    const Symbol both = sine * turn.matrix[j][j];
    if (turn.axis && !both.is_zero()) {
        const Symbol spread = a[k][k] - a[j][j];
        const Symbol shear = a[j][k] + a[k][j];
        const Symbol along = sine * sine * spread - both * shear;
        const Symbol across = sine * sine * shear + both * spread;
        result[j][j] = a[j][j] + along;
        result[k][k] = a[k][k] - along;
        result[j][k] = a[j][k] - across;
        result[k][j] = a[k][j] - across;
    }
    return result;
}

/// An angular acceleration and that of the origin, or a moment about the origin and a force.
struct SpatialVector {
    Symbol& operator[](std::size_t i) { return i < 3 ? angular[i] : linear[i - 3]; }
    Symbol operator[](std::size_t i) const { return i < 3 ? angular[i] : linear[i - 3]; }

    SymbolVector angular = {};
    SymbolVector linear = {};
};

template <class...>
SpatialVector operator+(const SpatialVector& a, const SpatialVector& b) {
    return {a.angular + b.angular, a.linear + b.linear};
}

template <class...>
SpatialVector operator*(Symbol factor, const SpatialVector& a) {
    return {factor * a.angular, factor * a.linear};
}

template <class...>
SpatialVector operator*(const SymbolMatrix& rotation, const SpatialVector& a) {
    return {rotation * a.angular, rotation * a.linear};
}

template <class...>
Symbol inner(const SpatialVector& a, const SpatialVector& b) {
    return inner(a.angular, b.angular) + inner(a.linear, b.linear);
}

/// A force at a child's origin, which lies at `offset`, about the parent's.
template <class...>
SpatialVector shifted_inward(const SymbolVector& offset, const SpatialVector& force) {
    return {force.angular + cross(offset, force.linear), force.linear};
}

/// A motion of a parent, at the child's origin.
template <class...>
SpatialVector shifted_outward(const SymbolVector& offset, const SpatialVector& motion) {
    return {motion.angular, motion.linear + cross(motion.angular, offset)};
}

/// The inertia of a rigid body about an origin.
struct RigidInertia {
    Symbol mass = {};
    /// The mass times its centre.
    SymbolVector first_moment = {};
    SymbolMatrix tensor = {};
};

template <class...>
RigidInertia operator+(const RigidInertia& a, const RigidInertia& b) {
    return {a.mass + b.mass, a.first_moment + b.first_moment, a.tensor + b.tensor};
}

template <class...>
RigidInertia turned_inward(const Turn& turn, const RigidInertia& body) {
    return {body.mass, turn.matrix * body.first_moment, mirrored(turned_inward(turn, body.tensor))};
}

/// Steiner's theorem.
template <class...>
RigidInertia shifted_inward(const SymbolVector& offset, const RigidInertia& body) {
    RigidInertia result{body.mass, body.first_moment + body.mass * offset, body.tensor};
    const SymbolVector both = body.first_moment + result.first_moment;
    for (std::size_t i = 0; i < 3; ++i) {
        const auto [j, k] = axes_after(i);
        result.tensor[i][i] = body.tensor[i][i] + (offset[j] * both[j] + offset[k] * both[k]);
        result.tensor[j][k] = result.tensor[k][j] =
            body.tensor[j][k] -
            (offset[j] * result.first_moment[k] + offset[k] * body.first_moment[j]);
    }
    return result;
}

/// The symmetric matrix [angular, coupling; couplingᵀ, linear] of an articulated body.
struct SpatialInertia {
    Symbol at(std::size_t i, std::size_t j) const {
        if (i < 3) {
            return j < 3 ? angular[i][j] : coupling[i][j - 3];
        }
        return j < 3 ? coupling[j][i - 3] : linear[i - 3][j - 3];
    }

    /// Sets the entries (i, j) and (j, i), for i ≤ j.
    void set(std::size_t i, std::size_t j, Symbol value) {
        if (j < 3) {
            angular[i][j] = angular[j][i] = value;
        } else if (i < 3) {
            coupling[i][j - 3] = value;
        } else {
            linear[i - 3][j - 3] = linear[j - 3][i - 3] = value;
        }
    }

    SymbolMatrix angular = {};
    SymbolMatrix coupling = {};
    SymbolMatrix linear = {};
};

template <class...>
SpatialInertia spatial_inertia(const RigidInertia& body) {
    SpatialInertia result{body.tensor, {}, isotropic(body.mass)};
    for (std::size_t i = 0; i < 3; ++i) {
        const auto [j, k] = axes_after(i);
        result.coupling[k][j] = body.first_moment[i];
        result.coupling[j][k] = -body.first_moment[i];
    }
    return result;
}

template <class...>
SpatialInertia operator+(const SpatialInertia& a, const SpatialInertia& b) {
    return {a.angular + b.angular, a.coupling + b.coupling, a.linear + b.linear};
}

template <class...>
SpatialVector operator*(const SpatialInertia& inertia, const SpatialVector& motion) {
    return {inertia.angular * motion.angular + inertia.coupling * motion.linear,
            transpose(inertia.coupling) * motion.angular + inertia.linear * motion.linear};
}

template <class...>
SpatialInertia turned_inward(const Turn& turn, const SpatialInertia& inertia) {
    return {mirrored(turned_inward(turn, inertia.angular)), turned_inward(turn, inertia.coupling),
            mirrored(turned_inward(turn, inertia.linear))};
}

/// With P = offset × and the blocks A, B and C: B' = B + P C, and A' = A + P Bᵀ − B' P.
template <class...>
SpatialInertia shifted_inward(const SymbolVector& offset, const SpatialInertia& inertia) {
    const auto crossed = [&offset](const SymbolMatrix& rows) {
        return SymbolMatrix{cross(offset, rows[0]), cross(offset, rows[1]), cross(offset, rows[2])};
    };
    const SymbolMatrix coupling = inertia.coupling + transpose(crossed(inertia.linear));
    return {mirrored(inertia.angular + transpose(crossed(inertia.coupling)) + crossed(coupling)),
            coupling, inertia.linear};
}

} // namespace routh::detail
