#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>
#include <routh/nonlinear/detail/control/control_law.hpp>
#include <routh/nonlinear/detail/control/input_setter.hpp>
#include <routh/nonlinear/detail/control/law_slopes.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_derivatives.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/packed_ldlt.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// A control law, tied to the parameters of a simulation's own `Dynamics`.
template <class...>
class Feedback {
public:
    /// `inputs` are indices of parameters.
    Feedback(Dynamics& dynamics, const std::vector<std::size_t>& inputs, ControlLaw law,
             const TimeGrid<double>& grid)
        : dynamics_(&dynamics), inputs_(inputs), law_(std::move(law)), setter_(dynamics, inputs),
          slopes_(grid), state_{zeros<double>(dynamics.size()), zeros<double>(dynamics.size())} {}

    /// The inputs that were set last.
    const std::vector<double>& values() const { return values_; }

    /// Calls the law, and sets the inputs.
    void apply(const State<double>& state, double time) {
        law_(state, time, values_);
        if (values_.size() != inputs_.size()) {
            fail("the controller's law returned ", values_.size(), " values at t = ", time,
                 "; return ", inputs_.size(), ", one for each of its inputs");
        }
        for (std::size_t k = 0; k < values_.size(); ++k) {
            if (!is_finite(values_[k])) {
                stop(state, time,
                     text("the controller's law returned ", values_[k], " for \"",
                          dynamics_->parameter_names()[inputs_[k]],
                          "\"; make it finite along the whole motion"));
            }
        }
        try {
            setter_.set(values_);
        } catch (const Error& error) {
            stop(state, time, text("the controller's law is out of range: ", error.what()));
        }
    }

    /// The same at a point of a trial step. If that is not finite, the law is not to blame.
    void apply(const Point& point) {
        std::copy_n(point.q, state_.q.size(), state_.q.data());
        std::copy_n(point.v, state_.v.size(), state_.v.data());
        if (all_finite(state_.q) && all_finite(state_.v)) {
            apply(state_, point.time);
        }
    }

    /// Adds the derivatives by (q, v, t) of the force that has the law's effect on the motion:
    /// M (∂a/∂u) (∂u/∂(q, v, t)). That holds wherever an input stands, also under constraints.
    void add_derivatives(const Point& point, double* columns) {
        const Index n = dynamics_->size();
        apply(point);
        by_parameter_.resize(n, std::ssize(dynamics_->parameters));
        differentiate(*dynamics_, Outputs::by_parameter, point, solver_, by_parameter_);
        const Dense<double> mass = from_triangle(dynamics_->forces_and_mass(point) + n, n);
        const Dense<double> forces =
            product(mass, selected_columns(by_parameter_, {inputs_.begin(), inputs_.end()}));
        const Dense<double>& slopes = slopes_(law_, state_, point.time, values_);
        for (Index j = 0; j < slopes.cols(); ++j) {
            add_product(forces, column_of(slopes, j), columns + j * n);
        }
    }

private:
    [[noreturn]] void stop(const State<double>& state, double time,
                           const std::string& message) const {
        stop_with(time, state.q.data(), state.v.data(), dynamics_->names, {}, message);
    }

    const Dynamics* dynamics_;
    std::vector<std::size_t> inputs_;
    ControlLaw law_;
    InputSetter<> setter_;
    LawSlopes<> slopes_;
    std::vector<double> values_;
    /// The state of the last trial point.
    State<double> state_;
    MassSolver<double> solver_;
    Eigen::MatrixXd by_parameter_;
};

} // namespace routh::detail
