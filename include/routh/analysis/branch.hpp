#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/state.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/stability.hpp>

#include <string>
#include <vector>

namespace routh {

/// A curve of equilibria or steady motions. Made by `follow_equilibrium`, `follow_steady_motion`
/// and `follow_rate`. Each `value` is the parameter's, and all lists are in the curve's order.
struct Branch {
    struct Point {
        double value;
        State<double> state;
        Stability<double> stability;
        /// In all coordinates. Each keeps its place along the branch, as in `follow_modes`.
        std::vector<ComplexMode<double>> modes;
    };

    /// Where the parameter turns back.
    struct Fold {
        double value;
        State<double> state;
    };

    /// Where the verdict changes.
    struct Change {
        double value;
        State<double> state;
        Verdict before;
        Verdict after;
    };

    /// At the range's values, and between them where the curve is steep or bent.
    std::vector<Point> points;
    std::vector<Fold> folds;
    std::vector<Change> changes;
    /// Empty if the curve has left the range by either end, and otherwise why it went no further.
    std::string stopped;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
