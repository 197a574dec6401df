#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/nonlinear/detail/symmetry/reduced_model.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <utility>
#include <vector>

namespace routh {

/// A system with symmetries removed at fixed momenta. Made by `reduce`.
///
/// The coordinates are split as q = Z z + y, where z = q[removed] and y is zero there. Beside a
/// cyclic coordinate y is simply q[kept]. One that is measured from a removed coordinate has `_rel`
/// added to its name.
template <int N = Eigen::Dynamic>
class Reduction {
public:
    /// The system of y, whose Lagrangian is the Routhian L − p·z'. Each momentum is a parameter,
    /// `p_` and its coordinate's name. A parameter on which the symmetry rests cannot be changed.
    Lagrangian<> system() const { return model_.reduced; }
    /// y and y' at the start.
    State<double> start() const { return model_.start; }
    /// The indices in q of the coordinates y, ascending.
    std::vector<Eigen::Index> kept() const { return model_.kept; }
    /// The indices in q of the coordinates z, ascending.
    std::vector<Eigen::Index> removed() const { return model_.symmetries.own; }
    /// Z, with a column for each removed coordinate.
    Eigen::Matrix<double, N, Eigen::Dynamic> directions() const {
        return model_.symmetries.columns;
    }

    /// Whether the symmetries, and that L is quadratic in their rates, are proved from the
    /// expressions. If not, test points alone support them.
    bool is_proved() const { return model_.is_proved; }

    /// p = Zᵀ ∂L/∂v, in kg m/s or kg m²/s.
    Eigen::VectorXd momenta() const { return model_.momenta(); }

    /// The reduction at other momenta, from the same positions and the same y'. Throws `Error`
    /// unless there is a finite number for each removed coordinate.
    template <class Derived>
    [[nodiscard]] Reduction with_momenta(const Eigen::DenseBase<Derived>& momenta) const {
        Reduction other = *this;
        other.model_.set_momenta(detail::checked_vector<double, Eigen::Dynamic>(
            "momenta", momenta.derived().matrix(), model_.symmetries.count()));
        return other;
    }

    /// The amended potential U + ½ pᵀM_zz⁻¹ p at y and a time (s), in J. Its stationary points are
    /// the steady motions. Throws as `potential_energy` does.
    template <class Derived>
    double amended_potential(const Eigen::DenseBase<Derived>& y, double time = 0) const {
        return potential_energy(model_.reduced, at_rest(y), time);
    }

    /// The skew matrix G(y) of the gyroscopic force −G y' that the momenta cause, with any that L
    /// has itself. Throws `Error` if y has the wrong size, or it or G is not finite.
    template <class Derived>
    Eigen::MatrixXd gyroscopic(const Eigen::DenseBase<Derived>& y, double time = 0) const {
        return model_.gyroscopic(at_rest(y), time);
    }

    /// The full state for one of `system()`, with z where it was at the start. Throws `Error` if
    /// the state has the wrong size or is not finite.
    template <int M = Eigen::Dynamic>
    State<double, N> lift(const State<double, M>& state, double time = 0) const {
        const State<double> all = model_.lift(detail::dynamic_state(model_.reduced, state), time);
        return {all.q, all.v};
    }

    /// The motion of all coordinates, with z integrated from where it was at the start. Between
    /// samples it follows the true motion, so a coarse grid is as good as a fine one. Throws
    /// `Error` if the path has the wrong size, begins at another time or has been reset by an
    /// event or steered by a controller.
    template <int M>
    Trajectory<double, N> lift(const Trajectory<double, M>& path) const {
        detail::require_no_inputs("lift", path, "simulate the full system with the controller");
        return detail::Recorder<double, N>::resized(
            model_.lift(detail::Recorder<double, Eigen::Dynamic>::resized(path)));
    }

private:
    friend struct detail::ReductionAccess;

    explicit Reduction(detail::ReducedModel model) : model_(std::move(model)) {}

    template <class Derived>
    State<double> at_rest(const Eigen::DenseBase<Derived>& y) const {
        return {detail::checked_vector<double, Eigen::Dynamic>("y", y.derived().matrix(),
                                                               model_.reduced.size()),
                Eigen::VectorXd::Zero(model_.reduced.size())};
    }

    detail::ReducedModel model_;
};

/// Removes the system's `symmetries`, fixing their momenta at their values in `start` at a time
/// (s). Those that would move one of the `untouched` coordinates are left in. Throws as
/// `accelerations` does at the start, and `Error` if L is not quadratic in the removed rates.
template <int N, int M = N>
Reduction<N> reduce(const Lagrangian<N>& system, const State<double, M>& start, double time = 0,
                    const std::vector<Eigen::Index>& untouched = {}) {
    return detail::ReductionAccess::make<Reduction<N>>(detail::ReducedModel(
        detail::of_dynamic_size(system), detail::dynamic_state(system, start, "start.q", "start.v"),
        time, untouched));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
