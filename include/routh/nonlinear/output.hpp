#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/constraints/constraint_queries.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>
#include <routh/nonlinear/detail/outputs/output_model.hpp>
#include <routh/nonlinear/expr_list.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/mechanism.hpp>
#include <routh/nonlinear/variables.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {
struct OutputAccess;
} // namespace detail

/// Expressions y(q, v, t) of a system, with their exact derivatives. Made by `output`.
///
/// It is an immutable value that keeps its system, is cheap to copy and is safe to share between
/// threads. Times are in s. Where q'' is needed and not given, it is that of `accelerations`. Each
/// member throws as that does, and `Error` if an entry of its result is not finite. An output that
/// holds a multiplier has a value, and no derivatives.
class Output {
public:
    explicit Output(std::shared_ptr<const detail::OutputModel<>> model,
                    std::vector<std::string> names)
        : model_(std::move(model)), names_(std::move(names)) {}

    // There is no move, so that no output is ever left empty.
    Output(const Output&) = default;
    Output& operator=(const Output&) = default;
    ~Output() = default;

    /// The number of entries of y.
    Eigen::Index size() const { return std::ssize(names_); }
    /// A name for each, as CSV files and plots show it.
    const std::vector<std::string>& names() const { return names_; }

    /// y.
    template <int M = Eigen::Dynamic>
    Eigen::VectorXd operator()(const State<double, M>& state, double time = 0) const {
        return at(detail::OutputKind::value, detail::given_state(state, time));
    }

    /// y' = (∂y/∂q) v + (∂y/∂v) q'' + ∂y/∂t.
    template <int M = Eigen::Dynamic>
    Eigen::VectorXd rate(const State<double, M>& state, double time = 0) const {
        return at(detail::OutputKind::rate, detail::given_state(state, time));
    }

    /// y''. If y holds velocities this needs q''', and so throws as `acceleration_derivatives`
    /// does.
    template <int M = Eigen::Dynamic>
    Eigen::VectorXd acceleration(const State<double, M>& state, double time = 0) const {
        return at(detail::OutputKind::acceleration, detail::given_state(state, time));
    }

    /// y' for given accelerations q''.
    template <int M = Eigen::Dynamic, class Vector>
    Eigen::VectorXd rate(const State<double, M>& state,
                         const Eigen::MatrixBase<Vector>& accelerations, double time = 0) const {
        return at(detail::OutputKind::rate, detail::given_state(state, accelerations, time));
    }

    /// y'' for given accelerations q''. Throws `Error` if y holds velocities.
    template <int M = Eigen::Dynamic, class Vector>
    Eigen::VectorXd acceleration(const State<double, M>& state,
                                 const Eigen::MatrixBase<Vector>& accelerations,
                                 double time = 0) const {
        return at(detail::OutputKind::acceleration,
                  detail::given_state(state, accelerations, time));
    }

    /// ∂y/∂q, with a row for each entry and a column for each coordinate. The constraints play no
    /// part in it. Throws `Error` if y holds accelerations.
    template <int M = Eigen::Dynamic>
    Eigen::MatrixXd jacobian(const State<double, M>& state, double time = 0) const {
        return detail::output_slopes(*model_, detail::OutputKind::by_position,
                                     detail::given_state(state, time));
    }

    /// The same for ∂y/∂v.
    template <int M = Eigen::Dynamic>
    Eigen::MatrixXd velocity_jacobian(const State<double, M>& state, double time = 0) const {
        return detail::output_slopes(*model_, detail::OutputKind::by_velocity,
                                     detail::given_state(state, time));
    }

    /// y at one sample of a path, under the inputs that a `Controller` applied there.
    template <int M>
    Eigen::VectorXd at_sample(const Trajectory<double, M>& path, std::size_t index) const {
        return at(detail::OutputKind::value, detail::given_sample(path, index));
    }

    /// The same along a path, with a row for each sample.
    template <int M>
    Eigen::MatrixXd operator()(const Trajectory<double, M>& path) const {
        return along(detail::OutputKind::value, path);
    }

    /// The same for y'.
    template <int M>
    Eigen::MatrixXd rate(const Trajectory<double, M>& path) const {
        return along(detail::OutputKind::rate, path);
    }

    /// The same for y''.
    template <int M>
    Eigen::MatrixXd acceleration(const Trajectory<double, M>& path) const {
        return along(detail::OutputKind::acceleration, path);
    }

private:
    friend struct detail::OutputAccess;

    template <class Given>
    Eigen::VectorXd at(detail::OutputKind what, const Given& given) const {
        return detail::output_values(*model_, what, given);
    }

    template <int M>
    Eigen::MatrixXd along(detail::OutputKind what, const Trajectory<double, M>& path) const {
        return detail::by_sample(path, size(), [&](std::size_t index) {
            return at(what, detail::given_sample(path, index));
        });
    }

    std::shared_ptr<const detail::OutputModel<>> model_;
    std::vector<std::string> names_;
};

namespace detail {

struct OutputAccess {
    static const OutputModel<>& model(const Output& output) { return *output.model_; }
};

template <class Subject>
Output make_output(const Subject& subject, const ExprList& quantity, const OutputNames& labels) {
    std::vector<std::string> names = entry_names(ListShape(quantity), labels);
    return Output(record_output(subject, quantity.entries(), names), names);
}

} // namespace detail

/// Any expressions of a system's coordinates, rates, time, parameters and multipliers, as an
/// `Output`. They may hold accelerations too, as `rate(rate(x))`. Parameters have the values that
/// they have in the system. A matrix is flattened column after column.
///
/// `names` is a list with one for each entry, or one for all, such as "tip". That gives tip_x,
/// tip_y and tip_z for an Eigen vector of the fixed size 2 or 3, tip_0_0, tip_1_0, … for a matrix,
/// and otherwise tip_0, tip_1, …. Throws `Error` if there are no entries, the names do not fit, or
/// an expression is of another mechanism.
template <int N>
Output output(const Lagrangian<N>& system, const ExprList& quantity,
              const detail::OutputNames& names = "output") {
    return detail::make_output(detail::NonlinearAccess::shared(system), quantity, names);
}

/// The same for what `function(q, v, t)` returns. It is recorded as L is.
template <int N, class Function>
requires(!std::convertible_to<Function, ExprList> && Recordable<Function, N>) Output
    output(const Lagrangian<N>& system, const Function& function,
           const detail::OutputNames& names = "output") {
    const detail::Variables<N> at(system.size());
    const ExprList quantity = function(at.q, at.v, at.t);
    return output(system, quantity, names);
}

/// The same for kinematics alone, which need no masses. What needs multipliers or q'' throws
/// `Error`, unless q'' is given.
template <int N>
Output output(const Mechanism<N>& mechanism, const ExprList& quantity,
              const detail::OutputNames& names = "output") {
    return detail::make_output(detail::MechanismAccess::parts(mechanism), quantity, names);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
