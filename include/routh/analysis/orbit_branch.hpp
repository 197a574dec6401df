#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/branch.hpp>
#include <routh/analysis/orbit_result.hpp>

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

namespace routh {

/// How a multiplier leaves or enters the unit circle.
enum class Bifurcation {
    none,
    /// Through 1, where the parameter turns back.
    fold,
    /// Through 1, where another branch crosses: a pitchfork or a transcritical point.
    fork,
    /// Through −1, where a branch of twice the period begins.
    period_doubling,
    /// As a complex pair (Neimark-Sacker), where a second frequency sets in.
    torus,
};

/// The name in words, such as "period doubling".
inline std::string to_string(Bifurcation kind) {
    switch (kind) {
    case Bifurcation::fold: return "fold";
    case Bifurcation::fork: return "fork";
    case Bifurcation::period_doubling: return "period doubling";
    case Bifurcation::torus: return "torus";
    default: return "none";
    }
}

/// Writes `to_string(kind)`.
inline std::ostream& operator<<(std::ostream& stream, Bifurcation kind) {
    return stream << to_string(kind);
}

/// A curve of periodic motions. Made by `response_curve`, `follow_orbit`, `backbone` and
/// `switch_branch`. All lists are in the curve's order.
struct OrbitBranch {
    struct Point : Orbit {
        /// The parameter's, or along a backbone the energy above `datum`.
        double value = 0;
        Bifurcation kind = Bifurcation::none;
        /// For a bifurcation or a peak, the index in `points` of the first point beyond it.
        std::size_t next = 0;
    };

    /// At the range's values, and between them where the curve is steep or bent.
    std::vector<Point> points;
    /// Where the parameter turns back.
    std::vector<Point> folds;
    /// Those of every kind, with the folds.
    std::vector<Point> bifurcations;
    /// The local maxima of the amplitude of `OrbitOptions::coordinate`.
    std::vector<Point> peaks;
    /// The bifurcations at which the orbit gains or loses its stability.
    std::vector<Branch::Change> changes;
    /// Empty if the curve has left the range by either end, and otherwise why it went no further.
    std::string stopped;
    /// The parameter's name; empty for a backbone.
    std::string parameter;
    /// The coordinates' names.
    std::vector<std::string> names;
    /// For a response curve, the period in periods of the forcing. Otherwise 0.
    int cycles = 0;
    /// For a response curve, whether the parameter is a frequency in Hz, and not in rad/s.
    bool is_in_hertz = false;
    /// For a backbone, the energy from which the values count, in J.
    double datum = 0;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
