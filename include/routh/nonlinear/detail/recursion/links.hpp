#pragma once

#include <routh/nonlinear/detail/recursion/spatial_algebra.hpp>
#include <routh/nonlinear/detail/recursion/symbols.hpp>
#include <routh/numerics/space_vector.hpp>

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// A travel or an angle x(q, t), with x'' = Σ slope · q'' + bias.
struct JointVariable {
    Symbol rate = {};
    Symbol bias = {};
    /// Each coordinate on which it depends, with ∂x/∂q.
    std::vector<std::pair<std::size_t, Symbol>> slopes = {};
};

/// The turn of a ball or free joint. The unknowns of its coordinates are not their q'', but the
/// accelerations of the link relative to its parent, in the link's own axes.
struct LinkAttitude {
    /// The index of the quaternion's w. The unknown of x, y and z is ω', and w has none.
    std::size_t first;
    /// Whether the three coordinates before it are the link's travel.
    bool is_free;
    SymbolMatrix rotation;
    /// ω, and |q|'/|q|.
    SymbolVector spin;
    Symbol swelling;
    /// ω', where that is no unknown.
    SymbolVector spin_rate = {};
};

/// A frame of the tree. From its parent's frame it is reached by the `offset`, then the fixed turn
/// `mount`, and then a turn about the `axis` or by the `attitude`, if it has either.
struct TreeLink {
    bool turns() const { return axis || attitude; }

    /// It comes earlier in the list. The first link is the fixed frame.
    std::size_t parent = 0;
    SymbolVector offset = {};
    SymbolMatrix mount = {};
    std::optional<SpaceVector> axis = {};
    Symbol angle = {};
    std::optional<LinkAttitude> attitude = {};
    RigidInertia inertia = {};

    // The rest is set by `prepare_links`.

    /// The mount and the joint's turn, as factors from the parent outward. The axis is then z.
    std::vector<Turn> steps = {};
    std::array<JointVariable, 3> travel = {};
    JointVariable rotation = {};
    /// The mass from here outward, and the order of its moments of inertia about this origin. They
    /// say when a pivot is only rounding.
    Symbol carried_mass = {};
    Symbol carried_moment = {};
};

/// For each coordinate on which a link's offset depends, the derivative of the offset.
template <class...>
std::map<std::size_t, SymbolVector> directions_of(const TreeLink& link) {
    std::map<std::size_t, SymbolVector> directions;
    for (std::size_t i = 0; i < 3; ++i) {
        for (const auto& [k, slope] : link.travel[i].slopes) {
            directions[k][i] = slope;
        }
    }
    return directions;
}

} // namespace routh::detail
