#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <functional>
#include <memory>
#include <vector>

namespace routh::detail {

class Chart;
class Dynamics;
enum class ChartStyle;
struct Callback;

/// Makes one chart. That records the system again.
using ChartMaker = std::function<std::shared_ptr<const Chart>()>;

/// What attitudes add to a system, as function pointers that a `Description` receives with its
/// first attitude. A program without any therefore does not compile them.
struct AttitudeEngine {
    /// Ends a mechanism's description: gives each |q| an inertia, and applies `on_units`.
    void (*finish)(Description&);
    /// Applies `unit_quaternions` to the whole description.
    void (*on_units)(Description&);
    /// A callback without its force along each quaternion, which would only change the length.
    Callback (*tangential)(const Description&, const Callback&);
    /// Makes a simulation's rules check and normalise the quaternions too.
    void (*add_rules)(const std::shared_ptr<const Dynamics>&, Rules<double>&);
    Supervise<double> supervise;
    /// The charts about a state with unit quaternions, at a time.
    std::vector<ChartMaker> (*charts)(const Dynamics&, const State<double>&, double, ChartStyle);
    /// For the start and the end of a period, and the time of the start: the orthogonal map of q
    /// by which the attitudes have moved on. Guess 0 allows only whole turns, which may change a
    /// quaternion's sign, and the others allow turns about the body's and the parent's axes.
    Eigen::MatrixXd (*closure)(const Dynamics&, const State<double>&, const State<double>&, double,
                               int);
    static constexpr int closure_guesses = 4;
    /// Gives a description the attitudes of another, of whose coordinates it has kept these.
    void (*inherit)(Description&, const Description&, const std::vector<Index>&);
};

} // namespace routh::detail
