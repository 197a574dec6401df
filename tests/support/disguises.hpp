#pragma once

#include "mechanisms.hpp"

#include <string>
#include <vector>

namespace test {

/// The same mechanics in other units, about another origin, or beside an uncoupled body. No
/// decision of the library may depend on which.
struct Disguise {
    std::string name;
    /// The new units in each old one: 1e9 for lengths in nanometres.
    double length = 1;
    double time = 1;
    double mass = 1;
    /// Added to each length before it is converted.
    double shift = 0;
    /// If it has a mass, a further and last coordinate moves a body that is coupled to nothing. It
    /// coasts at a speed, or rests on a spring that gives it an angular frequency.
    double bystander_mass = 0;
    double bystander_speed = 0;
    double bystander_frequency = 0;
    /// The coordinates that are angles, and so keep their unit and origin.
    std::vector<Eigen::Index> angles = {};

    /// A force that contains multipliers must be proportional to them. Numeric forces are not kept.
    Nonlinear operator()(const Nonlinear& system) const;
    State operator()(const State& state) const;

    /// A disguised state in the plain coordinates, without the bystander.
    State plain(const State& state) const;

    /// The new units of a coordinate in each old one, and its shift.
    double unit_of(Eigen::Index coordinate) const;
    double shift_of(Eigen::Index coordinate) const;
};

enum class Bystander { coasts, rests };

/// Nanometres, kilometres, atoms in SI units, other times and masses, an origin moved by 1e6, a
/// body 1e9 times as heavy, one 1e9 times as fast, and units drawn from the seed.
std::vector<Disguise> disguises(Bystander bystander, const std::vector<Eigen::Index>& angles = {},
                                unsigned seed = 1);

} // namespace test
