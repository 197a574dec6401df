#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/polymorphic.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/balance_constraints.hpp>
#include <routh/nonlinear/detail/model/constraint_engine.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// The equations R = 0 of a balance, that is, an equilibrium or a steady motion. Their unknowns z
/// are the positions of the coordinates that are not held, except that an accelerating one has its
/// acceleration instead. Not thread-safe.
template <Real Scalar>
class BalanceEquations {
public:
    using Vector = Eigen::VectorX<Scalar>;
    using Matrix = Eigen::MatrixX<Scalar>;

    /// With nonzero rates `v` the balance is a steady motion.
    BalanceEquations(const Dynamics& dynamics, const Balance& balance, const Vector& q,
                     const Vector& v = {})
        : dynamics_(&dynamics), balance_(balance), q_(q),
          v_(v.size() > 0 ? v : zeros<Scalar>(q.size())) {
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
        if (dynamics.is_constrained()) {
            constraints_ = dynamics.description().engine->balance(
                dynamics, {q_.data(), v_.data(), time()}, balance.held);
        }
    }

    /// Changes to other parameter values and rates, and keeps the contact state.
    void rebind(const Dynamics& dynamics, const Vector& v) {
        dynamics_ = &dynamics;
        v_ = v;
        if (constraints_) {
            constraints_->rebind(dynamics, {q_.data(), v_.data(), time()});
        }
    }

    /// Throws unless the given state is on the constraints.
    void require_consistent() const {
        const std::string breach =
            constraints_ ? constraints_->breach_at({q_.data(), v_.data(), time()}, 1e-7) : "";
        if (!breach.empty()) {
            fail("the state is not consistent: ", breach,
                 "; find one by equilibrium or consistent_state");
        }
    }

    /// Switches one contact or friction that violates its law at z. Returns whether there was one.
    bool mend(const Vector& z) {
        forces(z, time());
        return constraints_ && constraints_->mend();
    }

    /// Closes a further contact, and returns whether there was one.
    bool close_another() {
        forces(start(), time());
        return constraints_ && constraints_->close_another();
    }

    const Dynamics& dynamics() const { return *dynamics_; }
    Scalar time() const { return balance_.time.value_or(0); }
    bool is_moving() const { return !all_zero(v_); }
    Index size() const { return std::ssize(active_); }
    /// The coordinate of equation and unknown k.
    Index coordinate(Index k) const { return active_[static_cast<std::size_t>(k)]; }

    bool accelerates(Index k) const { return is_accelerating(coordinate(k)); }

    bool is_accelerating(Index i) const {
        return std::count(balance_.accelerating.begin(), balance_.accelerating.end(), i) > 0;
    }

    /// The given positions, and no acceleration.
    Vector start() const { return with_positions(zeros<Scalar>(size()), q_); }

    Vector with_positions(Vector z, const Vector& q) const {
        for (Index k = 0; k < size(); ++k) {
            z[k] = accelerates(k) ? z[k] : q[coordinate(k)];
        }
        return z;
    }

    /// All positions q for the unknowns z, projected onto the constraints.
    Vector positions(const Vector& z) const {
        Vector q = scattered(z, q_, false);
        if (constraints_) {
            constraints_->project({q.data(), v_.data(), time()}, q);
        }
        return q;
    }

    /// The times besides `time()` at which a balance must hold as well.
    std::vector<Scalar> other_times() const {
        const bool varies =
            (dynamics_->model->inputs & input_bit(Op::time)) != 0 || !dynamics_->callbacks.empty();
        return (varies && !balance_.time) || is_moving()
                   ? std::vector<Scalar>{0.0137035999, 0.5772156649, 14.134725142}
                   : std::vector<Scalar>{};
    }

    /// R and its derivatives at z. If `exact`, callbacks must supply their derivatives. Otherwise
    /// those are finite differences, which affect a search's convergence but not its result.
    Forces<Scalar> forces(const Vector& z, Scalar time, bool exact = false) const {
        const Index n = q_.size();
        Forces<Scalar> result{zeros<Scalar>(n, 3 * n + 2), zeros<Scalar>(n, 3 * n + 2),
                              moved(positions(z), time - this->time(), v_)};
        result.a = scattered(z, zeros<Scalar>(n), true);
        Point point{result.q.data(), v_.data(), time, result.a.data(),
                    dynamics_->parameters.data()};
        const Matrix added = from_callbacks(point, result, exact);
        if (constraints_) {
            result.breach = constraints_->solve(point, columns_as<Vector>(added, 0, 1), exact);
            point.multipliers = constraints_->multipliers();
        }
        const std::vector<Measured> measured = dynamics_->model->measured()(point);
        Matrix rest(dynamics_->model->whole_size() - n, 2 * n + 1);
        auto entry = measured.begin();
        for (Index j = 0; j < added.cols(); ++j) {
            for (Index i = 0; i < n; ++i, ++entry) {
                result.values(i, j) = entry->value + added(i, j);
                result.magnitudes(i, j) = entry->magnitude + abs(added(i, j));
            }
            for (Index i = 0; i < rest.rows() && j > n; ++i, ++entry) {
                rest(i, j - n - 1) = unless_rounding(entry->value, entry->magnitude);
            }
        }
        if (constraints_) {
            constraints_->complete(result, rest);
            require_apart(result);
        } else {
            result.free = active_;
            result.basis = selected_columns(identity<Scalar>(n), active_);
        }
        if (!result.breach.empty()) {
            std::fill_n(result.values.data(), n, std::numeric_limits<Scalar>::quiet_NaN());
        }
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

    /// Zᵀr, for forces on the coordinates that are not held.
    Vector reduced(const Forces<Scalar>& forces, const Vector& r) const {
        return times_vector(selected_columns(transposed(forces.basis), active_), r);
    }

    /// The change Z y of the unknowns.
    Vector expanded(const Forces<Scalar>& forces, const Vector& y) const {
        return selected_entries(times_vector(forces.basis, y), active_);
    }

    /// Zᵀ ∂R/∂z Z.
    Matrix jacobian(const Forces<Scalar>& forces) const {
        Matrix j(forces.basis.cols(), forces.basis.cols());
        for (Index l = 0; l < j.cols(); ++l) {
            const bool by_mass = is_accelerating(forces.free[static_cast<std::size_t>(l)]);
            for (Index k = 0; k < j.rows(); ++k) {
                const auto entry = forces.reduced(
                    k, l, by_mass ? forces.mass_column(0) : forces.position_column(0));
                j(k, l) = (by_mass ? -1 : 1) * unless_rounding(entry[0], entry[1]);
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
        const State<double> state{positions(z), v_};
        const Forces<Scalar> left = forces(z, time);
        std::string list;
        for (const Index i : culprits) {
            list += text(list.empty() ? "" : ", ", left.values(i, 0), " on ",
                         name_of(dynamics_->names, i));
        }
        throw SimulationError(
            text(fault, ": at t = ", time, ", where ",
                 describe_state(state, dynamics_->names, culprits), ", ",
                 left.breach.empty() ? text("the residual force is ", list) : left.breach, "; ",
                 remedy),
            time, state, culprits);
    }

private:
    Matrix from_callbacks(Point point, const Forces<Scalar>& layout, bool exact) const {
        const Index n = q_.size();
        Matrix added = zeros<Scalar>(n, 3 * n + 2);
        if (dynamics_->callbacks.empty()) {
            return added;
        }
        Vector q = layout.q;
        point.q = q.data();
        dynamics_->add_callbacks(point, added.data());
        if (exact) {
            dynamics_->add_callback_derivatives(point, &added(0, layout.position_column(0)));
        }
        for (Index j = 0; j < n && !exact; ++j) {
            const Scalar nudge = 1e-7 * (abs(q[j]) + 1e-3);
            q[j] += nudge;
            dynamics_->add_callbacks(point, &added(0, layout.position_column(j)));
            q[j] = layout.q[j];
            Scalar* const slopes = column_of(added, layout.position_column(j));
            for (Index i = 0; i < n; ++i) {
                slopes[i] = (slopes[i] - added(i, 0)) / nudge;
            }
        }
        return added;
    }

    /// Throws if a constraint couples an accelerating coordinate to one that is not.
    void require_apart(const Forces<Scalar>& forces) const {
        for (Index l = 0; l < forces.basis.cols(); ++l) {
            const Index free = forces.free[static_cast<std::size_t>(l)];
            for (const Index i : active_) {
                if (forces.basis(i, l) != 0 && is_accelerating(i) != is_accelerating(free)) {
                    fail("a constraint ties ", name_of(dynamics_->names, i), " to ",
                         name_of(dynamics_->names, free),
                         ", and only one of them is accelerating; list both, or measure the other "
                         "from the accelerating part");
                }
            }
        }
    }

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
    Vector v_;
    std::vector<Index> active_;
    /// Mutable because it holds the constraint solver's workspace.
    mutable Polymorphic<BalanceConstraints> constraints_;
};

} // namespace routh::detail
