#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/detail/symmetry/routhian.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

struct ReductionAccess;

} // namespace detail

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
    Lagrangian<> system() const { return reduced_; }
    /// y and y' at the start.
    State<double> start() const { return start_; }
    /// The indices in q of the coordinates y, ascending.
    std::vector<Eigen::Index> kept() const { return kept_; }
    /// The indices in q of the coordinates z, ascending.
    std::vector<Eigen::Index> removed() const { return symmetries_.own; }
    /// Z, with a column for each removed coordinate.
    Eigen::Matrix<double, N, Eigen::Dynamic> directions() const { return symmetries_.columns; }

    /// p = Zᵀ ∂L/∂v, in kg m/s or kg m²/s.
    Eigen::VectorXd momenta() const {
        const std::vector<double>& all = detail::dynamics_of(reduced_).parameters;
        return Eigen::Map<const Eigen::VectorXd>(all.data(), std::ssize(all))
            .tail(symmetries_.count());
    }

    /// The reduction at other momenta, from the same positions and the same y'. Throws `Error`
    /// unless there is a finite number for each removed coordinate.
    template <class Derived>
    [[nodiscard]] Reduction with_momenta(const Eigen::MatrixBase<Derived>& momenta) const {
        const auto p =
            detail::checked_vector<double, Eigen::Dynamic>("momenta", momenta, symmetries_.count());
        detail::BoundModel bound = detail::dynamics_of(reduced_);
        std::copy_n(p.data(), p.size(), bound.parameters.end() - p.size());
        Reduction other = *this;
        other.reduced_ = detail::NonlinearAccess::make<Lagrangian<>>(std::move(bound));
        return other;
    }

    /// The amended potential U + ½ pᵀM_zz⁻¹ p at y and a time (s), in J. Its stationary points are
    /// the steady motions. Throws as `potential_energy` does.
    template <class Derived>
    double amended_potential(const Eigen::MatrixBase<Derived>& y, double time = 0) const {
        return potential_energy(reduced_, at_rest(y), time);
    }

    /// The skew matrix G(y) of the gyroscopic force −G y' that the momenta cause, with any that L
    /// has itself. Throws `Error` if y has the wrong size, or it or G is not finite.
    template <class Derived>
    Eigen::MatrixXd gyroscopic(const Eigen::MatrixBase<Derived>& y, double time = 0) const {
        const Eigen::VectorXd slopes = evaluate(slopes_, at_rest(y), time, "the gyroscopic matrix");
        const Eigen::Map<const Eigen::MatrixXd> matrix(slopes.data(), reduced_.size(),
                                                       reduced_.size());
        return matrix - matrix.transpose();
    }

    /// The full state for one of `system()`, with z where it was at the start. Throws `Error` if
    /// the state has the wrong size or is not finite.
    template <int M = Eigen::Dynamic>
    State<double, N> lift(const State<double, M>& state, double time = 0) const {
        return joined(detail::checked_state(reduced_, state), offset_, time);
    }

    /// The motion of all coordinates, with z integrated from where it was at the start. Between
    /// samples it follows the true motion, so a coarse grid is as good as a fine one. Throws
    /// `Error` if the path has the wrong size, begins at another time or has been reset by an
    /// event.
    template <int M>
    Trajectory<double, N> lift(const Trajectory<double, M>& path) const {
        if (full_.depends_on_time() && path.time(0) != start_time_) {
            detail::fail("path begins at t = ", path.time(0),
                         ", and the momenta are those at t = ", start_time_,
                         "; give reduce the time of the start");
        }
        detail::Recorder<double, N> recorder(path.grid(), full_.size());
        const double step = path.grid().step();
        const double direction = path.grid().last() < path.grid().first() ? -1 : 1;
        State<double, N> last = lift(path.front(), path.time(0));
        double time = path.time(0);
        const auto move_on = [&](const State<double>& state, double until) {
            if (until != time) {
                last = simulate(full_, last, TimeGrid<double>{time, until, step},
                                Adaptive{.tolerance = 1e-12, .max_step = std::abs(step)})
                           .back();
            }
            time = until;
            last = joined(state, last.q(symmetries_.own), time);
            return State<double>{last.q, last.v};
        };
        auto event = path.events().begin();
        for (std::size_t i = 0; i < path.size(); ++i) {
            for (; i > 0 && event != path.events().end() &&
                   (path.time(i) - event->time) * direction >= 0;
                 ++event) {
                if (event->kind == Happening::event &&
                    (event->before.q != event->after.q || event->before.v != event->after.v)) {
                    detail::fail(
                        "path is reset at t = ", event->time,
                        ", and what that does to the momenta is unknown; simulate the full system");
                }
                recorder.on_event({event->time, event->kind, event->index,
                                   move_on(event->before, event->time),
                                   move_on(event->after, event->time)});
            }
            move_on(detail::checked_state(reduced_, path.state(i)), path.time(i));
            recorder(last, time);
        }
        return recorder.finish();
    }

private:
    friend struct detail::ReductionAccess;

    Reduction(const Lagrangian<N>& full, detail::Directions symmetries,
              std::vector<Eigen::Index> kept, detail::RouthianWriter writer)
        : full_(full), symmetries_(std::move(symmetries)), kept_(std::move(kept)),
          reduced_(detail::NonlinearAccess::make<Lagrangian<>>(writer.write())) {
        const detail::Model& model = *detail::dynamics_of(reduced_).model;
        detail::Recording recording = model.recording;
        detail::Importer import_expr(recording);
        std::vector<detail::Id> outputs;
        for (const Expr& rate : writer.rates()) {
            outputs.push_back(import_expr(rate));
        }
        rates_ = detail::Evaluator(recording.graph, outputs);
        outputs.clear();
        detail::ForwardSweeps sweeps(recording.graph, model.momenta);
        for (std::size_t j = 0; j < kept_.size(); ++j) {
            outputs = detail::concatenated(outputs, sweeps.by(detail::Op::position, j));
        }
        slopes_ = detail::Evaluator(recording.graph, outputs);
    }

    template <class Derived>
    State<double> at_rest(const Eigen::MatrixBase<Derived>& y) const {
        return {detail::checked_vector<double, Eigen::Dynamic>("y", y, reduced_.size()),
                Eigen::VectorXd::Zero(reduced_.size())};
    }

    Eigen::VectorXd evaluate(const detail::Evaluator& outputs, const State<double>& state,
                             double time, const char* name) const {
        const std::vector<detail::Measured> values =
            outputs({state.q.data(), state.v.data(), time, nullptr,
                     detail::dynamics_of(reduced_).parameters.data()});
        Eigen::VectorXd result(values.size());
        std::transform(values.begin(), values.end(), result.data(),
                       [name](const detail::Measured& entry) {
                           return detail::checked_result(name, entry.value);
                       });
        return result;
    }

    State<double, N> joined(const State<double>& y, const Eigen::VectorXd& z, double time) const {
        State<double, N> state{symmetries_.columns.lazyProduct(z),
                               symmetries_.columns.lazyProduct(
                                   evaluate(rates_, y, time, "a removed coordinate's rate"))};
        state.q(kept_) += y.q;
        state.v(kept_) += y.v;
        return state;
    }

    Eigen::VectorXd relative(const Eigen::VectorXd& q) const {
        const Eigen::VectorXd y =
            q - symmetries_.columns.lazyProduct(Eigen::VectorXd(q(symmetries_.own)));
        return y(kept_);
    }

    Lagrangian<N> full_;
    detail::Directions symmetries_;
    std::vector<Eigen::Index> kept_;
    Lagrangian<> reduced_;
    /// z', and ∂²R/∂y'∂y.
    detail::Evaluator rates_;
    detail::Evaluator slopes_;
    State<double> start_;
    double start_time_ = 0;
    Eigen::VectorXd offset_;
};

namespace detail {

struct ReductionAccess {
    template <int N>
    static Reduction<N> make(const Lagrangian<N>& system, const Directions& symmetries,
                             const State<double, N>& start, double time) {
        // Singular coordinates are refused by name.
        accelerations(system, start, time);
        const std::vector<Index> kept = other_coordinates(symmetries.own, system.size());
        Reduction<N> result(system, symmetries, kept,
                            RouthianWriter(dynamics_of(system), symmetries, kept));
        result.start_ = {result.relative(start.q), result.relative(start.v)};
        result.start_time_ = time;
        result.offset_ = start.q(symmetries.own);
        return result.with_momenta(
            symmetries.columns.transpose().lazyProduct(momenta(system, start, time)));
    }
};

} // namespace detail

/// Removes the system's `symmetries`, fixing their momenta at their values in `start` at a time
/// (s). Those that would move one of the `untouched` coordinates are left in. Throws as
/// `accelerations` does at the start, and `Error` if L is not quadratic in the removed rates.
template <int N, int M = N>
Reduction<N> reduce(const Lagrangian<N>& system, const State<double, M>& start, double time = 0,
                    const std::vector<Eigen::Index>& untouched = {}) {
    for (const Eigen::Index coordinate : untouched) {
        detail::require_coordinate(coordinate, system.size());
    }
    return detail::ReductionAccess::make(
        system, detail::symmetries_of(detail::dynamics_of(system), untouched),
        detail::checked_state(system, start, "start.q", "start.v"), time);
}

} // namespace routh
