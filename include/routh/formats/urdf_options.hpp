#pragma once

#include <routh/detail/prologue.hpp>

#include <cstddef>

namespace routh {

/// What `read_urdf` makes of a file.
struct UrdfOptions {
    /// Whether the root link moves on a free joint named "base", whose coordinates come first.
    bool floating_base = false;
    /// Whether each joint has the force −damping q' of its `<dynamics>`.
    bool damping = false;
    /// Whether each joint has the dry friction of its `<dynamics>`, which holds it until the load
    /// exceeds that many N or N m.
    bool friction = false;
    /// Whether each joint stops, without a rebound, at the `lower` and `upper` of its `<limit>`.
    bool limits = false;
    /// Whether a joint with a `<mimic>` follows its leader. If not, it has a coordinate of its own.
    bool mimic = true;
};

/// The largest URDF file that is read: 16 MiB.
inline constexpr std::size_t max_urdf_bytes = std::size_t{1} << 24U;
/// The most elements that may lie one within another.
inline constexpr std::size_t max_urdf_nesting = 64;
/// The most links.
inline constexpr std::size_t max_urdf_links = 5000;
/// The most degrees of freedom of all joints together, with those that mimic others.
inline constexpr std::size_t max_urdf_freedoms = 128;

} // namespace routh

#include <routh/detail/epilogue.hpp>
