#pragma once

#include "mechanisms.hpp"

namespace test {

/// A mechanism with contacts, and how it is let go.
struct Scene {
    Nonlinear system;
    State start;
    /// The rows of its one-sided constraints, and the coordinates that are angles.
    std::vector<Eigen::Index> gaps;
    std::vector<Eigen::Index> angles;
};

/// Two to five hinged rods that fall on a rough floor.
Scene falling_chain(unsigned seed);

/// Three to seven smooth balls that fall into a narrow box.
Scene balls_in_a_box(unsigned seed);

/// A plate that slides, and mostly spins, on three to five rough feet.
Scene sliding_plate(unsigned seed);

/// A block that is thrown onto a rough floor, in space.
Scene thrown_block(unsigned seed);

} // namespace test
