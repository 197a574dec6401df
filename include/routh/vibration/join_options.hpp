#pragma once

#include <routh/detail/prologue.hpp>

#include <string>
#include <vector>

namespace routh {

/// The constraint follower = ratio · leader, between two coordinates by their names. The leader
/// stays a coordinate. For two gears that mesh, the ratio is −(leader's teeth)/(follower's teeth).
struct Tie {
    std::string follower;
    std::string leader;
    double ratio = 1;
};

/// How `join` connects its components. In `ties` and `held`, a name that several components have,
/// and that is not joined, is given with its component's label, as in "left.tip".
struct JoinOptions {
    /// The names at which the components are joined. If there is none, and no tie, they are all the
    /// names that two or more components have, except those of modes.
    std::vector<std::string> at = {};
    /// Connections between coordinates of different names, or through a ratio.
    std::vector<Tie> ties = {};
    /// Coordinates that are held at zero.
    std::vector<std::string> held = {};
    /// A label for each component; part0, part1, … if there is none.
    std::vector<std::string> labels = {};
    /// Whether a component may stand beside the others without a connection.
    bool allow_unconnected = false;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
