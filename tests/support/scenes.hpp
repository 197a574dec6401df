#pragma once

#include "mechanisms.hpp"

#include <random>

namespace test {

/// Numbers that are the same with every standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * std::ldexp(static_cast<double>(random_()), -32);
    }

    int from(int least, int most) { return static_cast<int>(between(least, most + 1)); }

    /// A quarter of the time zero.
    double up_to(double high) { return std::max(0.0, between(-high / 3, high)); }

private:
    std::mt19937 random_;
};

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
