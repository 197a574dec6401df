#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/callback_terms.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/polymorphic.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/expression/detail/series.hpp>
#include <routh/nonlinear/detail/model/balance_constraints.hpp>
#include <routh/nonlinear/detail/model/constraint_engine.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// What to do about a switch that a balance may meet later, which shows no time scale.
enum class LaterSwitches {
    /// Look for one over a few of the user's units of time.
    sought,
    /// The caller says in its result that the equations change.
    ignored,
};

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
          v_(v.size() > 0 ? v : zeros<Scalar>(q.size())),
          groups_(coupled_groups(dynamics.model->measured(), q.size())) {
        require_finite("time", time());
        for (const std::vector<Index>* listed : {&balance.held, &balance.accelerating}) {
            for (const Index coordinate : *listed) {
                require_coordinate(coordinate, q.size());
            }
        }
        for (const Index coordinate : balance.held) {
            if (is_accelerating(coordinate)) {
                fail(name_of(dynamics.names, coordinate),
                     " is both held and accelerating; list it in one of them");
            }
        }
        active_ = other_coordinates(balance.held, q.size());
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
            constraints_
                ? constraints_->breach_at({q_.data(), v_.data(), time()}, tolerance::negligible)
                : "";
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

    /// Closes the nearest further contacts, and returns whether there were any.
    bool close_another() {
        forces(start(), time());
        return constraints_ && constraints_->close_another();
    }

    /// Opens the contacts that touch without a force at z, and returns whether there were any.
    bool open_unloaded(const Vector& z) {
        forces(z, time());
        return constraints_ && constraints_->open_unloaded();
    }

    /// Whether a friction that sticks at z needs all of its limit.
    bool is_about_to_slip(const Vector& z) const {
        forces(z, time());
        return constraints_ && constraints_->is_about_to_slip();
    }

    /// `BalanceConstraints::reserves` at z and a time, for a system with constraints.
    std::vector<Measured> reserves(const Vector& z, Scalar time) const {
        forces(z, time);
        return constraints_->reserves();
    }

    const Dynamics& dynamics() const { return *dynamics_; }
    Scalar time() const { return balance_.time.value_or(0); }
    bool is_moving() const { return !all_zero(v_); }
    Index size() const { return std::ssize(active_); }
    /// The coordinate of equation and unknown k.
    Index coordinate(Index k) const { return active_[static_cast<std::size_t>(k)]; }

    /// A label that coordinates share if they are coupled. A callback may couple any.
    Index group_of(Index i) const {
        return dynamics_->callbacks.empty() ? groups_[static_cast<std::size_t>(i)] : 0;
    }

    const Vector& rates() const { return v_; }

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

    /// The arguments at which `forces` were evaluated, at `time()`.
    Point point_of(const Forces<Scalar>& forces) const {
        return {forces.q.data(),
                v_.data(),
                time(),
                forces.a.data(),
                dynamics_->parameters.data(),
                forces.multipliers.data()};
    }

    /// The time scales that the equations show along the motion.
    Scales scales(const Forces<Scalar>& forces) const {
        Departure motion{.time = Series::monomial(1, 1)};
        for (const Scalar rate : v_) {
            motion.q.push_back(Series::monomial(rate, 1));
        }
        return scales_along(dynamics_->model->measured(), point_of(forces), motion);
    }

    /// The times besides `time()` at which a balance must hold as well: three for each time scale
    /// that the equations show along the motion.
    std::vector<Scalar> other_times(const Forces<Scalar>& forces,
                                    LaterSwitches switches = LaterSwitches::sought) const {
        if (!is_moving() && (balance_.time || !dynamics_->depends_on(Op::time))) {
            return {};
        }
        auto [lengths, may_switch] = scales(forces);
        // A callback shows no scale either.
        if (!dynamics_->callbacks.empty() ||
            (may_switch ? switches == LaterSwitches::sought : lengths.empty())) {
            lengths.push_back(1);
        }
        std::vector<Scalar> times;
        for (const Scalar scale : lengths) {
            // No simple multiple of one of these is another, or a whole period.
            for (const Scalar share : {0.0137035999, 0.5772156649, 14.134725142}) {
                times.push_back(time() + share * scale);
            }
        }
        return times;
    }

    /// R and its derivatives at z. If `exact`, callbacks must supply their derivatives. Otherwise
    /// those may be finite differences, which affect a search's convergence but not its result.
    /// With a `side`, the result is the limit along that curve.
    Forces<Scalar> forces(const Vector& z, Scalar time, bool exact = false,
                          const Departure* side = nullptr) const {
        const Index n = q_.size();
        Forces<Scalar> result{zeros<Scalar>(n, 3 * n + 2), zeros<Scalar>(n, 3 * n + 2),
                              moved(positions(z), time - this->time(), v_)};
        result.a = scattered(z, zeros<Scalar>(n), true);
        Point point{result.q.data(), v_.data(), time, result.a.data(),
                    dynamics_->parameters.data()};
        const Matrix added = callback_terms(*dynamics_, point, result, exact);
        if (constraints_) {
            result.breach = constraints_->solve(point, columns_as<Vector>(added, 0, 1), exact);
            point.multipliers = constraints_->multipliers();
        }
        const std::vector<Measured> measured = evaluated(point, side);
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
        if (!dynamics_->callbacks.empty()) {
            add_callback_rounding(added, groups_, result);
        }
        if (constraints_) {
            constraints_->complete(result, rest);
            require_apart(result);
            if (!result.holding.empty()) {
                spread_rounding(0, result);
            }
            for (Index j = 1; j < result.values.cols() && result.inputs.size() > 0; ++j) {
                spread_rounding(j, result);
            }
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

    /// The coordinates whose force is more than a `share` of its terms, and more than moving the
    /// coordinates by any `slack` would change it.
    std::vector<Index> unbalanced(const Forces<Scalar>& forces, Scalar share,
                                  const Vector& slack = {}) const {
        std::vector<Index> found;
        for (const Index i : active_) {
            Scalar allowed = share * forces.magnitudes(i, 0);
            for (Index j = 0; j < slack.size(); ++j) {
                const Scalar slope = abs(forces.values(i, forces.position_column(j)));
                allowed += is_finite(slope) ? slack[j] * slope : 0;
            }
            if (!(abs(forces.values(i, 0)) <= allowed) || !is_finite(forces.values(i, 0))) {
                found.push_back(i);
            }
        }
        return found;
    }

    /// Throws, with the state and the forces that are left on `culprits`. If one of those is not
    /// finite, that is given as the cause, since no digits or guess near it would help.
    [[noreturn]] void refuse(const char* fault, const Vector& z, Scalar time,
                             const std::vector<Index>& culprits, const char* remedy) const {
        const State<double> state{positions(z), v_};
        const Forces<Scalar> left = forces(z, time);
        std::string list;
        for (const Index i : culprits) {
            list += text(list.empty() ? "" : ", ", left.values(i, 0), " on ",
                         name_of(dynamics_->names, i));
            if (left.breach.empty() && !is_finite(left.values(i, 0))) {
                remedy = "check the roots, logarithms and divisions in the equations at that state";
            }
        }
        throw SimulationError(
            text(fault, ": at t = ", time, ", where ",
                 describe_state(state, dynamics_->names, culprits), ", ",
                 left.breach.empty() ? text("the residual force is ", list) : left.breach, "; ",
                 remedy),
            time, state, culprits);
    }

private:
    /// The model's `measured` outputs. Where a force is 0/0, as a rotation vector's are at zero,
    /// they are limits from one side; `take_limits` checks that the side does not matter.
    std::vector<Measured> evaluated(const Point& point, const Departure* side) const {
        const Evaluator& outputs = dynamics_->model->measured();
        if (side != nullptr) {
            return limits_along(outputs, point, *side);
        }
        std::vector<Measured> values = outputs(point);
        const auto is_defined = [](const Measured& x) { return !std::isnan(x.value); };
        if (std::all_of(values.begin(), values.begin() + q_.size(), is_defined) ||
            !is_singular_at(outputs, point)) {
            return values;
        }
        Departure any_side;
        for (Index i = 0; i < q_.size(); ++i) {
            any_side.q.push_back(Series::monomial(sqrt(static_cast<Scalar>(i + 2)), 1));
        }
        return limits_along(outputs, point, any_side);
    }

    /// Gives each entry of a column the rounding of the largest in its group, in the metric of the
    /// masses. The reactions mix the forces so, and the derivatives too where they stay in the
    /// equations.
    void spread_rounding(Index column, Forces<Scalar>& forces) const {
        Vector largest = zeros<Scalar>(forces.size());
        for (const Index i : active_) {
            Scalar& own = largest[group_of(i)];
            own = std::max(own, forces.magnitudes(i, column) * forces.weight(i));
        }
        for (const Index i : active_) {
            forces.magnitudes(i, column) = largest[group_of(i)] / forces.weight(i);
        }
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
    /// The `coupled_groups` of the recorded equations.
    std::vector<Index> groups_;
    std::vector<Index> active_;
    /// Mutable because it holds the constraint solver's workspace.
    mutable Polymorphic<BalanceConstraints> constraints_;
};

} // namespace routh::detail
