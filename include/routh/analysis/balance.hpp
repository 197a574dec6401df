#pragma once

#include <routh/core/checks.hpp>
#include <routh/core/coordinates.hpp>
#include <routh/core/error.hpp>
#include <routh/core/mass_solver.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/evaluation.hpp>
#include <routh/integrate/simulation_error.hpp>
#include <routh/nonlinear/acceleration_derivatives.hpp>
#include <routh/nonlinear/bound_model.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace routh {

/// Which balance of forces is meant, with all rates zero. By default every coordinate stays at
/// rest, at all times. Functions that take one throw `Error` if an index is out of range.
struct Balance {
    /// Coordinates that something outside holds where they are. Their forces need not balance.
    std::vector<Eigen::Index> held = {};
    /// Coordinates that are left to accelerate, such as a towed cart's, while the others keep
    /// still.
    std::vector<Eigen::Index> accelerating = {};
    /// The instant (s) at which a system that depends on time is frozen.
    std::optional<double> time = std::nullopt;
};

namespace detail {

/// The unbalanced forces R = F(q, 0, t) − M a, with their derivatives.
///
/// Column 0 is R, the next n are M, and ∂R/∂q, ∂R/∂v and ∂R/∂t follow. `magnitudes` has the size of
/// the terms behind each entry.
template <Real Scalar>
struct Forces {
    using Matrix = Eigen::MatrixX<Scalar>;

    Index size() const { return values.rows(); }
    static Index mass_column(Index j) { return 1 + j; }
    Index position_column(Index j) const { return 1 + size() + j; }
    Index velocity_column(Index j) const { return 1 + 2 * size() + j; }

    /// An entry, or exactly zero if it is only rounding.
    Scalar operator()(Index row, Index column) const {
        return unless_rounding(values(row, column), magnitudes(row, column));
    }

    Matrix values;
    Matrix magnitudes;
};

/// The equations of a balance. Their unknowns z are the positions of the coordinates that are not
/// held, except that an accelerating one has its acceleration instead.
template <Real Scalar>
class BalanceEquations {
public:
    using Vector = Eigen::VectorX<Scalar>;
    using Matrix = Eigen::MatrixX<Scalar>;

    BalanceEquations(const Dynamics& dynamics, const Balance& balance, const Vector& q)
        : dynamics_(&dynamics), balance_(balance), q_(q) {
        require_finite("time", time());
        for (const std::vector<Index>* listed : {&balance.held, &balance.accelerating}) {
            for (const Index coordinate : *listed) {
                require_coordinate(coordinate, q.size());
            }
        }
        for (Index i = 0; i < q.size(); ++i) {
            if (std::count(balance.held.begin(), balance.held.end(), i) == 0) {
                active_.push_back(i);
            }
        }
    }

    const Dynamics& dynamics() const { return *dynamics_; }
    Scalar time() const { return balance_.time.value_or(0); }
    Index size() const { return std::ssize(active_); }
    /// The coordinate of equation and unknown k.
    Index coordinate(Index k) const { return active_[static_cast<std::size_t>(k)]; }

    bool accelerates(Index k) const {
        return std::count(balance_.accelerating.begin(), balance_.accelerating.end(),
                          coordinate(k)) > 0;
    }

    /// The given positions, and no acceleration.
    Vector start() const {
        Vector z(size());
        for (Index k = 0; k < size(); ++k) {
            z[k] = accelerates(k) ? 0 : q_[coordinate(k)];
        }
        return z;
    }

    Vector positions(const Vector& z) const { return scattered(z, q_, false); }

    /// The times besides `time()` at which a balance must hold as well.
    std::vector<Scalar> other_times() const {
        const bool varies =
            (dynamics_->model->inputs & input_bit(Op::time)) != 0 || !dynamics_->callbacks.empty();
        return varies && !balance_.time
                   ? std::vector<Scalar>{0.0137035999, 0.5772156649, 14.134725142}
                   : std::vector<Scalar>{};
    }

    /// If `exact`, a callback must bring its derivatives. Otherwise differences stand in for
    /// missing ones, which steers a search as well and does not enter its result.
    Forces<Scalar> forces(const Vector& z, Scalar time, bool exact = false) const {
        const Index n = q_.size();
        Vector q = positions(z);
        const Vector v = Vector::Zero(n);
        const Vector a = scattered(z, v, true);
        const Point point{q.data(), v.data(), time, a.data(), dynamics_->parameters.data()};
        Forces<Scalar> result{Matrix(n, 3 * n + 2), Matrix(n, 3 * n + 2)};
        Index next = 0;
        for (const Measured& entry : dynamics_->model->measured()(point)) {
            result.values(next) = entry.value;
            result.magnitudes(next++) = entry.magnitude;
        }
        if (dynamics_->callbacks.empty()) {
            return result;
        }
        Matrix added = Matrix::Zero(n, 3 * n + 2);
        dynamics_->add_callbacks(point, added.data());
        if (exact) {
            add_callback_derivatives(*dynamics_, point, &added(0, result.position_column(0)));
        }
        for (Index j = 0; j < n && !exact; ++j) {
            const Scalar own = q[j];
            const Scalar nudge = 1e-7 * (abs(own) + 1e-3);
            q[j] += nudge;
            dynamics_->add_callbacks(point, &added(0, result.position_column(j)));
            q[j] = own;
            added.col(result.position_column(j)) =
                (added.col(result.position_column(j)) - added.col(0)) / nudge;
        }
        result.values += added;
        result.magnitudes += added.cwiseAbs();
        return result;
    }

    /// R, for the coordinates that are not held.
    Vector residual(const Forces<Scalar>& forces) const {
        Vector r(size());
        for (Index k = 0; k < size(); ++k) {
            r[k] = forces.values(coordinate(k), 0);
        }
        return r;
    }

    /// ∂R/∂z.
    Matrix jacobian(const Forces<Scalar>& forces) const {
        Matrix j(size(), size());
        for (Index l = 0; l < size(); ++l) {
            for (Index k = 0; k < size(); ++k) {
                j(k, l) = accelerates(l)
                              ? -forces(coordinate(k), forces.mass_column(coordinate(l)))
                              : forces(coordinate(k), forces.position_column(coordinate(l)));
            }
        }
        return j;
    }

    /// The coordinates whose force is more than `tolerance` of its terms, and more than moving each
    /// coordinate by `slack` would change it.
    std::vector<Index> unbalanced(const Forces<Scalar>& forces, Scalar tolerance,
                                  Scalar slack) const {
        std::vector<Index> found;
        for (const Index i : active_) {
            Scalar allowed = tolerance * forces.magnitudes(i, 0);
            for (Index j = 0; j < forces.size() && slack > 0; ++j) {
                const Scalar slope = abs(forces.values(i, forces.position_column(j)));
                allowed += is_finite(slope) ? slack * slope : 0;
            }
            if (!(abs(forces.values(i, 0)) <= allowed) || !is_finite(forces.values(i, 0))) {
                found.push_back(i);
            }
        }
        return found;
    }

    /// Throws, with the state and the forces that are left on `culprits`.
    [[noreturn]] void refuse(const char* fault, const Vector& z, Scalar time,
                             const std::vector<Index>& culprits, const char* remedy) const {
        const State<double> state{positions(z), Vector::Zero(q_.size())};
        const Forces<Scalar> left = forces(z, time);
        std::string list;
        for (const Index i : culprits) {
            list += text(list.empty() ? "" : ", ", left.values(i, 0), " on ",
                         name_of(dynamics_->names, i));
        }
        throw SimulationError(text(fault, ": at t = ", time, ", where ",
                                   describe_state(state, dynamics_->names, culprits),
                                   ", the residual force is ", list, "; ", remedy),
                              time, state, culprits);
    }

private:
    Vector scattered(const Vector& z, Vector all, bool accelerations) const {
        for (Index k = 0; k < size(); ++k) {
            if (accelerates(k) == accelerations) {
                all[coordinate(k)] = z[k];
            }
        }
        return all;
    }

    const Dynamics* dynamics_;
    Balance balance_;
    Vector q_;
    std::vector<Index> active_;
};

} // namespace detail
} // namespace routh
