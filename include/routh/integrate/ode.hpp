#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/integrate/detail/odeint_resizing.hpp>
#include <routh/integrate/detail/rules.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace routh {

/// A container that Odeint can step and routh can read: an Eigen vector, `std::vector` or
/// `std::array` of the system's scalar.
template <class Container, class Scalar>
concept OdeintVector = requires(const Container& x) {
    { x.data() } -> std::convertible_to<const Scalar*>;
    x.size();
};

namespace detail {

template <class Container>
void require_length(const Container& x, Index length) {
    if (static_cast<Index>(x.size()) != length) {
        fail("an Odeint state has ", x.size(), " entries where this system needs ", length,
             "; give a state of that length, and a stepper that has not been used at another");
    }
}

} // namespace detail

/// A system in the three forms that Odeint's steppers call. Made by `ode`.
/// Each form throws `Error` if a vector has the wrong length.
template <class Held>
requires MechanicalSystem<std::remove_cvref_t<Held>>
class Ode {
public:
    using System = std::remove_cvref_t<Held>;
    using Scalar = typename System::Scalar;

    /// Throws `Error` if the system has contacts or friction, which only `simulate` can follow.
    explicit Ode(Held system) : system_(std::forward<Held>(system)) {
        if constexpr (requires { &detail::RulesOf<System>::require_smooth; }) {
            detail::RulesOf<System>::require_smooth(system_);
        }
    }

    /// The system behind the adaptor.
    const System& system() const { return system_; }

    /// x' = (v, a(q, v, t)) for x = (q, v): Runge-Kutta, Bulirsch-Stoer and Adams steppers.
    template <OdeintVector<Scalar> X, OdeintVector<Scalar> Rate>
    EIGEN_ALWAYS_INLINE void operator()(const X& x, Rate& rate, const Scalar& time) const {
        const Eigen::Index size = system_.size();
        detail::require_length(x, 2 * size);
        detail::require_length(rate, 2 * size);
        for (Eigen::Index i = 0; i < size; ++i) {
            rate.data()[i] = x.data()[size + i];
        }
        detail::accelerate(system_, x.data(), x.data() + size, time, rate.data() + size);
    }

    /// a(q, t), for `velocity_verlet` on the pair (q, v). Throws `Error` if a depends on v, under
    /// which that stepper gains energy without bound.
    template <OdeintVector<Scalar> X, OdeintVector<Scalar> Rate>
    void operator()(const X& q, const X& v, Rate& acceleration, const Scalar& time) const {
        if (system_.depends_on_velocity()) {
            detail::fail("the stepper is one of Odeint's symplectic ones, which are wrong under "
                         "damping and gyroscopic forces; use runge_kutta4 or the default method");
        }
        detail::require_length(q, system_.size());
        detail::require_length(v, system_.size());
        detail::require_length(acceleration, system_.size());
        detail::accelerate(system_, q.data(), v.data(), time, acceleration.data());
    }

    /// a(q), for `symplectic_euler` and the `symplectic_rkn_*` steppers on the pair (q, v).
    /// Throws `Error` if a depends on v or on t, neither of which they pass.
    template <OdeintVector<Scalar> X, OdeintVector<Scalar> Rate>
    void operator()(const X& q, Rate& acceleration) const {
        if (system_.depends_on_time()) {
            detail::fail("the stepper is one of Odeint's symplectic Nystrom ones, which do not "
                         "pass the time to a forcing; use velocity_verlet or the default method");
        }
        (*this)(q, q, acceleration, Scalar(0));
    }

private:
    Held system_;
};

/// The system as an Odeint system that costs nothing to copy, which Odeint does at every step.
/// It refers to `system`, which must outlive it.
template <MechanicalSystem System>
Ode<const System&> ode(const System& system) {
    return Ode<const System&>(system);
}

/// The same for a temporary, which the adaptor keeps alive.
template <MechanicalSystem System>
requires(!std::is_reference_v<System>) Ode<std::remove_const_t<System>> ode(System&& system) {
    return Ode<std::remove_const_t<System>>(std::forward<System>(system));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
