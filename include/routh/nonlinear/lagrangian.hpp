#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/nonlinear/callbacks.hpp>
#include <routh/nonlinear/description.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/lagrangian_traits.hpp>
#include <routh/nonlinear/detail/model/numeric_forces.hpp>
#include <routh/nonlinear/variables.hpp>
#include <routh/numerics/packed_ldlt.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace routh {

/// The system  d/dt ∂L/∂v − ∂L/∂q = Q + Σ λ ∂c/∂q  for any L(q, v, t) whose mass matrix
/// M = ∂²L/∂v² is regular on the motions that its constraints c allow. Made by `lagrangian` or a
/// `Mechanism`.
///
/// L is in J, and Q in N or N m. A system is an immutable value, cheap to copy and safe to share
/// between threads, and an Odeint system for x = (q, v). Wherever q'' is needed, a singular M or
/// a NaN throws `SimulationError` with the time, the state and the coordinates at fault.
template <int N = Eigen::Dynamic>
class Lagrangian {
public:
    using Scalar = double;
    using Vector = Eigen::Vector<double, N>;
    using Matrix = Eigen::Matrix<double, N, N>;
    static constexpr int size_at_compile_time = N;

    // There is no move, so that no system is ever left empty.
    Lagrangian(const Lagrangian&) = default;
    Lagrangian& operator=(const Lagrangian&) = default;
    ~Lagrangian() = default;

    /// A copy with the further generalized force `force(q, v, t)`, a vector that is recorded as L
    /// is. Throws `Error` if it has the wrong size.
    template <Recordable<N> Force>
    [[nodiscard]] Lagrangian with_force(const Force& force) const {
        const detail::Variables<N> at(size());
        return Lagrangian(dynamics_->with_force(detail::as_expressions(force(at.q, at.v, at.t))));
    }

    /// The same for `force(q, v, t, lambda)`, where lambda has the multipliers of the constraints
    /// so far.
    template <RecordableWithMultipliers<N> Force>
    [[nodiscard]] Lagrangian with_multiplier_force(const Force& force) const {
        const detail::Variables<N> at(size());
        return Lagrangian(dynamics_->with_force(detail::as_expressions(
            force(at.q, at.v, at.t, detail::multiplier_variables(constraint_count())))));
    }

    /// A copy with the constraints c(q, t) = 0, for a number or a vector `constraint(q, t)`. Each
    /// exerts the force λ ∂c/∂q.
    template <RecordableOfPositions<N> Constraint>
    [[nodiscard]] Lagrangian with_holonomic(const Constraint& constraint) const {
        const detail::Variables<N> at(size());
        return Lagrangian(dynamics_->with_constraints(
            detail::ConstraintKind::holonomic, detail::as_expressions(constraint(at.q, at.t)), 0));
    }

    /// A copy with the constraints c(q, v, t) = 0, for a number or a vector `constraint(q, v, t)`.
    /// Each exerts the force λ ∂c/∂v. Throws `Error` if one has positions but no velocity.
    template <Recordable<N> Constraint>
    [[nodiscard]] Lagrangian with_nonholonomic(const Constraint& constraint) const {
        const detail::Variables<N> at(size());
        return Lagrangian(
            dynamics_->with_constraints(detail::ConstraintKind::nonholonomic,
                                        detail::as_expressions(constraint(at.q, at.v, at.t)), 0));
    }

    /// A copy with the constraints c(q, t) ≥ 0, for a number or a vector `gap(q, t)`. Each exerts
    /// λ ∂c/∂q with λ ≥ 0 while c = 0, and an impact turns c' into −restitution · c'. Throws
    /// `Error` unless 0 ≤ restitution ≤ 1.
    template <RecordableOfPositions<N> Gap>
    [[nodiscard]] Lagrangian with_one_sided(const Gap& gap, const Expr& restitution = 0) const {
        const detail::Variables<N> at(size());
        return Lagrangian(dynamics_->with_constraints(detail::ConstraintKind::one_sided,
                                                      detail::as_expressions(gap(at.q, at.t)),
                                                      restitution));
    }

    /// A copy with Coulomb friction at one contact. `slip(q, v, t)` is the speed of one surface
    /// over the other, or up to three components of it, and `normal(q, v, t, lambda)` the force
    /// that presses them together. Each component of slip counts as a constraint, whose multiplier
    /// is the force of friction along it. Throws `Error` for a bad `Friction`.
    template <Recordable<N> Slip, RecordableWithMultipliers<N> Normal>
    [[nodiscard]] Lagrangian with_friction(const Slip& slip, const Normal& normal,
                                           const Friction& friction) const {
        const detail::Variables<N> at(size());
        return with_friction(
            slip,
            detail::as_expression(
                "the normal force",
                normal(at.q, at.v, at.t, detail::multiplier_variables(constraint_count()))),
            friction);
    }

    /// The same under a known normal force, in N.
    template <Recordable<N> Slip>
    [[nodiscard]] Lagrangian with_friction(const Slip& slip, const Expr& normal,
                                           const Friction& friction) const {
        const detail::Variables<N> at(size());
        return Lagrangian(dynamics_->with_friction(detail::as_expressions(slip(at.q, at.v, at.t)),
                                                   normal, friction));
    }

    /// A copy with the further force −∂R/∂v of Rayleigh's function `dissipation(q, v, t)`, in W.
    template <Recordable<N> Dissipation>
    [[nodiscard]] Lagrangian with_dissipation(const Dissipation& dissipation) const {
        const detail::Variables<N> at(size());
        return Lagrangian(dynamics_->with_loads(
            {{-1, detail::as_expression("the dissipation", dissipation(at.q, at.v, at.t))}}));
    }

    /// A copy with the further force `force(q, v, t)`, which is called with plain numbers at every
    /// step: a table, say, or a controller. `linearize`, `acceleration_derivatives` and `Stiff`
    /// also need `derivatives(q, v, t)`: the n × (2n + 1) matrix [∂Q/∂q, ∂Q/∂v, ∂Q/∂t]. A result of
    /// the wrong size throws `Error` when it is evaluated.
    template <Numeric<N> Force, class Derivatives = std::nullptr_t>
    requires Numeric<Derivatives, N> || std::same_as<Derivatives, std::nullptr_t>
    [[nodiscard]] Lagrangian with_numeric_force(Force force,
                                                Derivatives derivatives = nullptr) const {
        return Lagrangian(dynamics_->with_callback(
            {detail::adding<N>("the force", std::move(force), size(), 1),
             detail::adding<N>("the force's derivatives", std::move(derivatives), size(),
                               2 * size() + 1)}));
    }

    /// A copy with the further force −C v of Rayleigh's function ½ vᵀC v, where the matrix
    /// C = `damping(q, v, t)` is computed in plain numbers, as for `with_numeric_force`.
    template <Numeric<N> Damping>
    [[nodiscard]] Lagrangian with_numeric_damping(Damping damping) const {
        return with_numeric_force(
            [damping = std::move(damping)](const Vector& q, const Vector& v, double t) {
                const auto matrix = detail::as_matrix(damping(q, v, t));
                detail::require_shape("the damping", matrix, v.size(), v.size());
                return Vector(-matrix.lazyProduct(v));
            });
    }

    /// A copy with further times (s) at which a force jumps, so that no method steps over a pulse.
    /// Throws `Error` if one is not finite.
    [[nodiscard]] Lagrangian with_breakpoints(const std::vector<double>& times) const {
        return Lagrangian(dynamics_->with_breakpoints(times));
    }

    /// A copy with another value for a named `parameter`; nothing is recorded again. Throws `Error`
    /// if there is none of that name, or the value is not finite or makes a part's mass negative.
    [[nodiscard]] Lagrangian with_parameter(const std::string& name, double value) const {
        return Lagrangian(dynamics_->with_parameter(name, value));
    }

    /// A copy with names for its coordinates. Throws `Error` unless each has a name of its own.
    [[nodiscard]] Lagrangian with_names(const std::vector<std::string>& names) const {
        return Lagrangian(dynamics_->with_names(names));
    }

    /// The number of coordinates.
    Eigen::Index size() const { return N == Eigen::Dynamic ? dynamics_->size() : N; }
    /// The number of constraints, and so of multipliers.
    Eigen::Index constraint_count() const { return dynamics_->constraint_count(); }
    /// The coordinates' names; q0, q1, … unless given.
    const std::vector<std::string>& names() const { return dynamics_->names; }
    /// A coordinate's place in `names`. Throws `Error` if there is none of that name.
    Eigen::Index coordinate_index(const std::string& name) const {
        return detail::index_of_coordinate(names(), name);
    }
    /// The times at which a force may jump, ascending.
    const std::vector<double>& breakpoints() const { return dynamics_->breakpoints; }
    /// Whether the accelerations, as they are written, contain v.
    bool depends_on_velocity() const { return dynamics_->depends_on(detail::Op::velocity); }
    /// Whether they contain t.
    bool depends_on_time() const { return dynamics_->depends_on(detail::Op::time); }

    /// The parameters' names, in the order in which they were first used.
    const std::vector<std::string>& parameter_names() const { return dynamics_->parameter_names(); }

    /// A parameter's place in `parameter_names`. Throws `Error` if there is none of that name.
    std::size_t parameter_index(const std::string& name) const {
        return dynamics_->parameter_index(name);
    }

    /// A parameter's present value. Throws as `parameter_index` does.
    double parameter(const std::string& name) const {
        return dynamics_->parameters[parameter_index(name)];
    }

    /// M = ∂²L/∂v². Throws `Error` if the state has the wrong size or is not finite.
    template <int M = N>
    Matrix mass(const State<double, M>& state, double time = 0) const {
        const State<double, N> at = detail::checked_state(*this, state);
        return detail::from_triangle(
            dynamics_->forces_and_mass({at.q.data(), at.v.data(), time}) + size(), size());
    }

    /// Writes q'' without checking its arguments. Without constraints it does not allocate.
    void accelerate(const Eigen::Map<const Vector>& q, const Eigen::Map<const Vector>& v,
                    double time, Eigen::Map<Vector> result) const {
        dynamics_->accelerate(q.data(), v.data(), time, result.data());
    }

    /// The three calls that Odeint's steppers make; see `Ode`.
    template <OdeintVector<double> X, class... Rest>
    void operator()(const X& x, Rest&&... rest) const {
        ode (*this)(x, std::forward<Rest>(rest)...);
    }

private:
    friend struct detail::NonlinearAccess;

    explicit Lagrangian(detail::SharedDynamics dynamics) : dynamics_(std::move(dynamics)) {}

    detail::SharedDynamics dynamics_;
};

/// The state of rest with all coordinates zero, but with each ball or free joint's quaternion
/// (1, 0, 0, 0). It need not obey the constraints.
template <int N>
State<double, N> neutral_state(const Lagrangian<N>& system) {
    State<double, N> state;
    state.q.setZero(system.size());
    state.v.setZero(system.size());
    for (const detail::Attitude& attitude : detail::dynamics_of(system).description().attitudes) {
        state.q[attitude.first] = 1;
    }
    return state;
}

/// The system of `size` coordinates whose Lagrangian is `function(q, v, t)`, in J. The function is
/// called once, with Eigen vectors of `Expr` and an `Expr`. Throws `Error` if the size is not
/// positive or not N, or two parameters share a name.
template <int N = Eigen::Dynamic, Recordable<N> Function>
Lagrangian<N> lagrangian(Eigen::Index size, const Function& function) {
    const detail::Variables<N> at(size);
    const Expr value = detail::as_expression("the Lagrangian", function(at.q, at.v, at.t));
    return detail::NonlinearAccess::make<N>(detail::record_dynamics(
        {static_cast<std::size_t>(size), value}, detail::default_names(size),
        &detail::accelerate_unconstrained<detail::unrolled_size<N>>));
}

/// The same for N coordinates.
template <int N, Recordable<N> Function>
requires(N > 0) Lagrangian<N> lagrangian(const Function& function) {
    return lagrangian<N>(N, function);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/constraints/constraint_engine.ipp>
#endif

#include <routh/detail/epilogue.hpp>
