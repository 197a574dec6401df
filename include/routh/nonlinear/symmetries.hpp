#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/attitudes/angular_momenta.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/variables.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <string>
#include <vector>

// Symmetries are those at the present values of the parameters. A numeric force breaks them all.

namespace routh {
namespace detail {

struct ChargeAccess;

} // namespace detail

/// The constant directions z along which L, the forces and the constraints do not change, and no
/// force or constraint pushes. They are the columns of Z: a unit vector for each cyclic coordinate,
/// and combinations such as two azimuths' (1, 1). Each is 1 at a coordinate at which the others are
/// 0, and they are in the order of those coordinates.
template <int N>
Eigen::Matrix<double, N, Eigen::Dynamic> symmetries(const Lagrangian<N>& system) {
    return detail::cyclic_directions_of(detail::dynamics_of(system)).columns;
}

/// Those columns, and then one for each symmetry that turns ball or free joints, whose direction
/// depends on the state. Such a turn is by one radian about an axis of the joint's parent or of its
/// body, and need not leave the forces as they are. Throws `Error` if the state has the wrong size
/// or is not finite.
template <int N, int M = N>
Eigen::Matrix<double, N, Eigen::Dynamic>
symmetries(const Lagrangian<N>& system, const State<double, M>& state, double time = 0) {
    const State<double> at = detail::dynamic_state(system, state);
    return detail::symmetries_at(detail::dynamics_of(system), {at.q.data(), at.v.data(), time});
}

/// A name for each of those, such as "x", "psi + phi" or "top about its own z".
template <int N>
std::vector<std::string> symmetry_names(const Lagrangian<N>& system) {
    return detail::symmetry_names(detail::dynamics_of(system));
}

/// Whether all of the `symmetries` are proved from the expressions. If not, one is supported only
/// by test points, as when it rests on log(a b) = log a + log b.
template <int N>
bool are_symmetries_proved(const Lagrangian<N>& system) {
    const detail::Dynamics& dynamics = detail::dynamics_of(system);
    return detail::cyclic_directions_of(dynamics).are_proved() &&
           detail::rotations_of(dynamics).are_proved;
}

/// The indices, ascending, of the coordinates that are `symmetries` by themselves.
template <int N>
std::vector<Eigen::Index> cyclic_coordinates(const Lagrangian<N>& system) {
    const detail::Directions& found = detail::cyclic_directions_of(detail::dynamics_of(system));
    std::vector<Eigen::Index> cyclic;
    for (Eigen::Index k = 0; k < found.count(); ++k) {
        if (found.is_one_coordinate(k)) {
            cyclic.push_back(found.own[static_cast<std::size_t>(k)]);
        }
    }
    return cyclic;
}

/// p = Zᵀ ∂L/∂v, one for each column of Z = `symmetries(system, state)`, in kg m/s or kg m²/s.
/// Throws as `momenta` does.
template <int N, int M = N>
Eigen::VectorXd conserved_momenta(const Lagrangian<N>& system, const State<double, M>& state,
                                  double time = 0) {
    return symmetries(system, state, time).transpose().lazyProduct(momenta(system, state, time));
}

/// A quantity that is constant along every motion. Made by `noether_charge`.
class Charge {
public:
    /// Its value at a state and a time (s). Throws `Error` if the state has the wrong size, or it
    /// or the value is not finite.
    template <int M = Eigen::Dynamic>
    double operator()(const State<double, M>& state, double time = 0) const {
        const auto q = detail::checked_vector<double, Eigen::Dynamic>("state.q", state.q, size_);
        const auto v = detail::checked_vector<double, Eigen::Dynamic>("state.v", state.v, size_);
        return detail::checked_result(
            "the charge", value_({q.data(), v.data(), time, nullptr, parameters_.data()})[0].value);
    }

    /// Whether its symmetry is proved from the expressions, and not only supported by test points.
    bool is_proved() const { return is_proved_; }

private:
    friend struct detail::ChargeAccess;
    Charge() = default;

    Eigen::Index size_ = 0;
    detail::Evaluator value_;
    std::vector<double> parameters_;
    bool is_proved_ = true;
};

namespace detail {

struct ChargeAccess {
    /// For the change δq = ξ, δt = τ, under which L dt changes by d(gauge).
    ROUTH_ENGINE
    static Charge make(const Dynamics& dynamics, const std::vector<Expr>& shift, double delay,
                       const Expr& gauge);
};

} // namespace detail

/// Noether's p·ξ − gauge, for a change δq = ξ(q, t) = `generator(q, t)` under which L changes by
/// the total time derivative of `gauge(q, t)`. Throws `Error`, saying what breaks it, unless that
/// is a symmetry of L, the forces and the constraints for all q and v.
template <int N, RecordableOfPositions<N> Generator, RecordableOfPositions<N> Gauge>
Charge noether_charge(const Lagrangian<N>& system, const Generator& generator, const Gauge& gauge) {
    const detail::Variables<N> at(system.size());
    return detail::ChargeAccess::make(detail::dynamics_of(system),
                                      detail::as_expressions(generator(at.q, at.t)), 0,
                                      detail::as_expression("the gauge", gauge(at.q, at.t)));
}

/// The same for a change that leaves L as it is.
template <int N, RecordableOfPositions<N> Generator>
Charge noether_charge(const Lagrangian<N>& system, const Generator& generator) {
    return noether_charge(system, generator,
                          [](const auto& /*q*/, const Expr& /*t*/) { return 0; });
}

/// Jacobi's integral p·v − L, in J. It is `energy`, but throws `Error` unless it is conserved: L
/// must not depend on time, and no force or constraint may do work. An impact may still lower it.
template <int N, int M = N>
double jacobi_integral(const Lagrangian<N>& system, const State<double, M>& state,
                       double time = 0) {
    try {
        detail::ChargeAccess::make(detail::dynamics_of(system),
                                   std::vector<Expr>(system.names().size()), -1, 0);
    } catch (const Error&) {
        detail::fail("Jacobi's integral is not conserved, because L depends on time or a force or "
                     "constraint can do work; use energy and energy_balance");
    }
    return energy(system, state, time);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/symmetry/noether.ipp>
#endif

#include <routh/detail/epilogue.hpp>
