#pragma once

#include <routh/detail/prologue.hpp>

#include <Eigen/Core>

#include <complex>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

// What `campbell_diagram` takes and gives. Speeds and frequencies are in rad/s.

namespace routh {

/// How the orbits of a rotor's mode turn.
enum class Whirl {
    /// With the spin.
    forward,
    /// Against it.
    backward,
    /// Some with it, and some against it.
    mixed,
    /// They are straight lines.
    planar,
    /// The mode does not oscillate, or moves none of the coordinates that whirl is judged by.
    unknown,
};

/// The enumerator's name.
inline std::string to_string(Whirl whirl) {
    switch (whirl) {
    case Whirl::forward: return "forward";
    case Whirl::backward: return "backward";
    case Whirl::mixed: return "mixed";
    case Whirl::planar: return "planar";
    default: return "unknown";
    }
}

/// Writes `to_string(whirl)`.
inline std::ostream& operator<<(std::ostream& stream, Whirl whirl) {
    return stream << to_string(whirl);
}

/// The names of two coordinates that make an orbit: a point's displacements across the shaft, or a
/// disc's tilts. The spin turns x toward y.
struct OrbitAxes {
    std::string x;
    std::string y;
};

struct CampbellOptions {
    /// The orbits that whirl is judged by. Without any, it is judged by the gyroscopic matrix: a
    /// mode is forward if that stiffens it, and backward if it softens it.
    std::vector<OrbitAxes> orbits = {};
    /// The excitations, as multiples of the speed: 1 for unbalance.
    std::vector<double> orders = {1};
    /// How many modes to follow: those of least |s| that oscillate just above the first speed. By
    /// default there is one for each coordinate of a dense system, and a sparse one is refused.
    std::optional<Eigen::Index> count = {};
};

/// A speed at which a mode's damped frequency is `order` times the speed.
struct CriticalSpeed {
    double speed;
    double order;
    /// The mode's column in the diagram.
    Eigen::Index mode;
    Whirl whirl;
    double damping_ratio;
    /// w in q = Re(w e^(s t)), with wᴴM w = 1.
    Eigen::VectorX<std::complex<double>> shape;
};

/// A rotor's poles s against its speed. Each table has a row for each speed and a column for each
/// mode, and a mode keeps its column where it crosses another.
struct CampbellDiagram {
    Eigen::VectorXd speeds;
    /// Im s, which is zero for a mode that does not oscillate.
    Eigen::MatrixXd angular_frequencies;
    /// Re s, in 1/s.
    Eigen::MatrixXd growth_rates;
    /// −Re s/|s|, which is negative for an unstable mode, and zero for s = 0.
    Eigen::MatrixXd damping_ratios;
    /// As whirls[row][column].
    std::vector<std::vector<Whirl>> whirls;
    std::vector<double> orders;
    /// Those of the diagram's modes within its range, ascending.
    std::vector<CriticalSpeed> critical_speeds;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
