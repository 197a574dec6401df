#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <Eigen/Core>

#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

/// A system near one state in coordinates y, with three local angles in place of each attitude's
/// quaternion. The angles are zero at that state. This base class serves a system without
/// attitudes, for which y = q.
class Chart {
public:
    /// The system must outlive the chart.
    Chart(const Dynamics& system, State<double> given)
        : dynamics(SharedDynamics(), &system), state(std::move(given)) {}
    Chart(const Chart&) = default;
    Chart& operator=(const Chart&) = delete;
    virtual ~Chart() = default;

    /// The coordinates y that stand for some of the coordinates q. Throws if those are only a part
    /// of a quaternion.
    virtual std::vector<Index> places(const std::vector<Index>& listed) const { return listed; }

    /// q(y), and its rate.
    virtual State<double> lifted(const State<double>& own) const { return own; }

    /// (∂q/∂y) times some columns, at the positions y.
    virtual Eigen::MatrixXd lifted(const Eigen::VectorXd& /*y*/,
                                   const Eigen::MatrixXd& columns) const {
        return columns;
    }

    /// y' from v, at the chart's own state.
    virtual Eigen::VectorXd rates(const Eigen::VectorXd& v) const { return v; }

    /// An expression of q and v as one of y and y'.
    virtual Expr rewritten(const Expr& expr) const { return expr; }

    /// `dynamics` at the parameter values of another copy of the original system.
    virtual SharedDynamics rebound(const SharedDynamics& system) const { return system; }

    /// For a chart in `ChartStyle::body_axes`: y from q.
    virtual Eigen::VectorXd coordinates(const Eigen::VectorXd& q) const { return q; }

    /// For the same: the chart at rest at other positions q, without recording again.
    virtual std::shared_ptr<const Chart> centred(const Eigen::VectorXd& q) const {
        auto moved = std::make_shared<Chart>(*this);
        moved->state.q = q;
        return moved;
    }

    /// The system in y. Its parameters are the original's, and then the chart's own.
    SharedDynamics dynamics;
    /// The given state, in y.
    State<double> state;
};

/// Which angles a chart takes.
enum class ChartStyle {
    /// A body at rest on its joint has small turns about its own axes. One that turns has angles in
    /// which its motion is steady.
    body_axes,
    /// Turns that are symmetries become coordinates too, at rest as well.
    symmetric,
    /// The same, but a free joint keeps its coordinates of travel as they are.
    symmetric_in_place,
    /// For a body that spins about an axis of symmetry of both itself and its parent, the tilt is
    /// in
    /// axes that turn steadily about it. There are no such charts if no body does.
    rotating,
};

} // namespace routh::detail
