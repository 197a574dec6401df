#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/callbacks.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/constraint_rules.hpp>
#include <routh/nonlinear/description.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/variables.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <memory>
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
        return with_generalized(detail::as_expressions(force(at.q, at.v, at.t)));
    }

    /// The same for `force(q, v, t, lambda)`, where lambda has the multipliers of the constraints
    /// so far.
    template <RecordableWithMultipliers<N> Force>
    [[nodiscard]] Lagrangian with_multiplier_force(const Force& force) const {
        const detail::Variables<N> at(size());
        return with_generalized(detail::as_expressions(
            force(at.q, at.v, at.t, detail::multiplier_variables(constraint_count()))));
    }

    /// A copy with the constraints c(q, t) = 0, for a number or a vector `constraint(q, t)`. Each
    /// exerts the force λ ∂c/∂q.
    template <RecordableOfPositions<N> Constraint>
    [[nodiscard]] Lagrangian with_holonomic(const Constraint& constraint) const {
        const detail::Variables<N> at(size());
        return with_constraints(detail::ConstraintKind::holonomic,
                                detail::as_expressions(constraint(at.q, at.t)));
    }

    /// A copy with the constraints c(q, v, t) = 0, for a number or a vector `constraint(q, v, t)`.
    /// Each exerts the force λ ∂c/∂v. Throws `Error` if one has positions but no velocity.
    template <Recordable<N> Constraint>
    [[nodiscard]] Lagrangian with_nonholonomic(const Constraint& constraint) const {
        const detail::Variables<N> at(size());
        return with_constraints(detail::ConstraintKind::nonholonomic,
                                detail::as_expressions(constraint(at.q, at.v, at.t)));
    }

    /// A copy with the constraints c(q, t) ≥ 0, for a number or a vector `gap(q, t)`. Each exerts
    /// λ ∂c/∂q with λ ≥ 0 while c = 0, and an impact turns c' into −restitution · c'. Throws
    /// `Error` unless 0 ≤ restitution ≤ 1.
    template <RecordableOfPositions<N> Gap>
    [[nodiscard]] Lagrangian with_one_sided(const Gap& gap, const Expr& restitution = 0) const {
        const detail::Variables<N> at(size());
        return with_constraints(detail::ConstraintKind::one_sided,
                                detail::as_expressions(gap(at.q, at.t)), restitution);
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
        detail::Description description = dynamics_->model->description;
        description.add_friction(detail::as_expressions(slip(at.q, at.v, at.t)), normal, friction);
        return described_by(std::move(description));
    }

    /// A copy with the further force −∂R/∂v of Rayleigh's function `dissipation(q, v, t)`, in W.
    template <Recordable<N> Dissipation>
    [[nodiscard]] Lagrangian with_dissipation(const Dissipation& dissipation) const {
        const detail::Variables<N> at(size());
        return with_loads(
            {{-1, detail::as_expression("the dissipation", dissipation(at.q, at.v, at.t))}});
    }

    /// A copy with the further force `force(q, v, t)`, which is called with plain numbers at every
    /// step: a table, say, or a controller. `linearize`, `acceleration_derivatives` and `Stiff`
    /// also need `derivatives(q, v, t)`: the n × (2n + 1) matrix [∂Q/∂q, ∂Q/∂v, ∂Q/∂t]. A result of
    /// the wrong size throws `Error` when it is evaluated.
    template <Numeric<N> Force, class Derivatives = std::nullptr_t>
    requires Numeric<Derivatives, N> || std::same_as<Derivatives, std::nullptr_t>
    [[nodiscard]] Lagrangian with_numeric_force(Force force,
                                                Derivatives derivatives = nullptr) const {
        detail::BoundModel bound = *dynamics_;
        bound.callbacks.push_back(
            {detail::adding<N>("the force", std::move(force), size(), 1),
             detail::adding<N>("the force's derivatives", std::move(derivatives), size(),
                               2 * size() + 1)});
        return Lagrangian(std::move(bound));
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
        detail::BoundModel bound = *dynamics_;
        detail::add_breakpoints(times, bound.breakpoints);
        return Lagrangian(std::move(bound));
    }

    /// A copy with another value for a named `parameter`; nothing is recorded again. Throws `Error`
    /// if there is none of that name, or the value is not finite or makes a part's mass negative.
    [[nodiscard]] Lagrangian with_parameter(const std::string& name, double value) const {
        detail::require_finite(name.c_str(), value);
        detail::BoundModel bound = *dynamics_;
        bound.parameters[parameter_index(name)] = value;
        return Lagrangian(std::move(bound));
    }

    /// A copy with names for its coordinates. Throws `Error` unless each has a name of its own.
    [[nodiscard]] Lagrangian with_names(const std::vector<std::string>& names) const {
        detail::require_names(names, size());
        detail::BoundModel bound = *dynamics_;
        bound.names = names;
        return Lagrangian(std::move(bound));
    }

    /// The number of coordinates.
    Eigen::Index size() const { return N == Eigen::Dynamic ? dynamics_->size() : N; }
    /// The number of constraints, and so of multipliers.
    Eigen::Index constraint_count() const { return dynamics_->constraints().size(); }
    /// The coordinates' names; q0, q1, … unless given.
    const std::vector<std::string>& names() const { return dynamics_->names; }
    /// The times at which a force may jump, ascending.
    const std::vector<double>& breakpoints() const { return dynamics_->breakpoints; }
    /// Whether the accelerations, as they are written, contain v.
    bool depends_on_velocity() const { return depends_on(detail::Op::velocity); }
    /// Whether they contain t.
    bool depends_on_time() const { return depends_on(detail::Op::time); }

    /// The parameters' names, in the order in which they were first used.
    const std::vector<std::string>& parameter_names() const {
        return dynamics_->model->recording.parameter_names;
    }

    /// A parameter's place in `parameter_names`. Throws `Error` if there is none of that name.
    std::size_t parameter_index(const std::string& name) const {
        const std::vector<std::string>& known = parameter_names();
        const auto found = std::find(known.begin(), known.end(), name);
        if (found == known.end()) {
            std::string list;
            for (const std::string& other : known) {
                list += " " + other;
            }
            detail::fail("there is no parameter \"", name, "\"; make it by routh::parameter",
                         known.empty() ? "" : ", or use one of:", list);
        }
        return static_cast<std::size_t>(found - known.begin());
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
            dynamics_->run_dynamics({at.q.data(), at.v.data(), time}, size()) + size(), size());
    }

    /// Writes q'' without checking its arguments. Without constraints it does not allocate.
    void accelerate(const Eigen::Map<const Vector>& q, const Eigen::Map<const Vector>& v,
                    double time, Eigen::Map<Vector> result) const {
        const detail::Point point{q.data(), v.data(), time};
        std::fill_n(result.data(), size(), 0.0);
        dynamics_->add_callbacks(point, result.data());
        if (dynamics_->is_constrained()) {
            detail::accelerate_constrained(*dynamics_, point, result.data());
        } else {
            dynamics_->accelerate<N>(point, result.data());
        }
    }

    /// The three calls that Odeint's steppers make; see `Ode`.
    template <OdeintVector<double> X, class... Rest>
    void operator()(const X& x, Rest&&... rest) const {
        ode (*this)(x, std::forward<Rest>(rest)...);
    }

private:
    friend struct detail::NonlinearAccess;

    explicit Lagrangian(detail::BoundModel bound)
        : dynamics_(std::make_shared<detail::Dynamics>(std::move(bound))) {}

    bool depends_on(detail::Op leaf) const {
        return (dynamics_->model->inputs & detail::input_bit(leaf)) != 0 ||
               !dynamics_->callbacks.empty();
    }

    Lagrangian with_generalized(const std::vector<Expr>& force) const {
        if (std::ssize(force) != size()) {
            detail::fail("the force has ", force.size(), " entries; return ", size(),
                         ", one for each coordinate");
        }
        std::vector<detail::Load> loads;
        loads.reserve(force.size());
        for (const Expr& entry : force) {
            loads.push_back({entry, detail::variable(detail::Op::velocity, std::ssize(loads))});
        }
        return with_loads(loads);
    }

    Lagrangian with_loads(const std::vector<detail::Load>& loads) const {
        detail::Description description = dynamics_->model->description;
        description.loads.insert(description.loads.end(), loads.begin(), loads.end());
        return described_by(std::move(description));
    }

    Lagrangian with_constraints(detail::ConstraintKind kind, const std::vector<Expr>& values,
                                const Expr& restitution = 0) const {
        detail::Description description = dynamics_->model->description;
        description.constrain(kind, values, restitution);
        return described_by(std::move(description));
    }

    Lagrangian described_by(detail::Description description) const {
        detail::BoundModel bound = *dynamics_;
        bound.model =
            std::make_shared<detail::Model>(std::move(description), bound.model->recording);
        const std::vector<double>& recorded = bound.model->recording.parameter_values;
        bound.parameters.insert(bound.parameters.end(),
                                recorded.begin() + std::ssize(bound.parameters), recorded.end());
        return Lagrangian(std::move(bound));
    }

    std::shared_ptr<const detail::Dynamics> dynamics_;
};

namespace detail {

template <int N>
Lagrangian<N> build_lagrangian(Description description, std::vector<std::string> names) {
    const auto model = std::make_shared<Model>(std::move(description));
    return NonlinearAccess::make<Lagrangian<N>>(
        {model, model->recording.parameter_values, std::move(names), {}, {}});
}

template <int N>
const Dynamics& dynamics_of(const Lagrangian<N>& system) {
    return NonlinearAccess::dynamics(system);
}

template <int N>
struct RulesOf<Lagrangian<N>> {
    static bool has_rules(const Lagrangian<N>& system) {
        return dynamics_of(system).is_constrained();
    }

    static Rules<double> adopt(Lagrangian<N>& system, const TimeGrid<double>& grid) {
        return has_rules(system)
                   ? constraint_rules(NonlinearAccess::shared(system), grid.first(), grid.last())
                   : Rules<double>{};
    }

    static void require_smooth(const Lagrangian<N>& system) {
        if (dynamics_of(system).constraints().has_contacts && !dynamics_of(system).contacts) {
            fail("the system has friction or one-sided constraints, whose sticking and impacts "
                 "Odeint alone would miss; hand the stepper to simulate");
        }
    }
};

} // namespace detail

/// The system of `size` coordinates whose Lagrangian is `function(q, v, t)`, in J. The function is
/// called once, with Eigen vectors of `Expr` and an `Expr`. Throws `Error` if the size is not
/// positive or not N, or two parameters share a name.
template <int N = Eigen::Dynamic, Recordable<N> Function>
Lagrangian<N> lagrangian(Eigen::Index size, const Function& function) {
    const detail::Variables<N> at(size);
    const Expr value = detail::as_expression("the Lagrangian", function(at.q, at.v, at.t));
    return detail::build_lagrangian<N>({static_cast<std::size_t>(size), value},
                                       detail::default_names(size));
}

/// The same for N coordinates.
template <int N, Recordable<N> Function>
requires(N > 0) Lagrangian<N> lagrangian(const Function& function) {
    return lagrangian<N>(N, function);
}

} // namespace routh
