#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/detail/error_control.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/integrate/stepping.hpp>

#include <boost/numeric/odeint/stepper/stepper_categories.hpp>

#include <concepts>
#include <utility>

// The kinds of Odeint's steppers, and how their states and histories are handled.

namespace routh::detail {

namespace odeint = boost::numeric::odeint;

template <class Stepper>
concept DenseStepper =
    std::derived_from<typename Stepper::stepper_category, odeint::dense_output_stepper_tag>;

template <class Stepper>
concept ControlledStepper =
    std::derived_from<typename Stepper::stepper_category, odeint::controlled_stepper_tag>;

/// The state of Odeint's symplectic steppers.
template <class X>
concept PairState = requires(X x) {
    x.first;
    x.second;
};

template <class Container>
void size_container(Container& x, Index length) {
    if constexpr (requires { x.resize(length); }) {
        if (x.size() == 0) {
            x.resize(static_cast<decltype(x.size())>(length));
        }
    }
    require_length(x, length);
}

/// The addresses of q and v within a stepper's state.
template <class X>
auto halves(X& x, Index size) {
    if constexpr (PairState<X>) {
        return std::pair(x.first.data(), x.second.data());
    } else {
        return std::pair(x.data(), x.data() + size);
    }
}

template <class X, Real Scalar, int N>
void write_stepper_state(const State<Scalar, N>& state, X& x) {
    const auto [q, v] = halves(x, state.q.size());
    for (Index i = 0; i < state.q.size(); ++i) {
        q[i] = state.q[i];
        v[i] = state.v[i];
    }
}

template <class X, Real Scalar, int N>
X to_stepper_state(const State<Scalar, N>& state) {
    const Index size = state.q.size();
    X x{};
    if constexpr (PairState<X>) {
        size_container(x.first, size);
        size_container(x.second, size);
    } else {
        size_container(x, 2 * size);
    }
    write_stepper_state(state, x);
    return x;
}

template <class X, Real Scalar, int N>
void read_stepper_state(const X& x, State<Scalar, N>& state) {
    const auto [q, v] = halves(x, state.q.size());
    for (Index i = 0; i < state.q.size(); ++i) {
        state.q[i] = q[i];
        state.v[i] = v[i];
    }
}

/// Drops the derivatives and the history that a stepper carries from one step to the next.
template <OdeintStepper Stepper>
void forget_history(Stepper& stepper) {
    if constexpr (requires { stepper.reset(); }) {
        stepper.reset();
    }
}

/// Sizes a stepper's temporaries and clears its history. Odeint sizes them on the first step only,
/// which is not enough for a stepper that has been used before.
template <OdeintStepper Stepper, class X>
void prepare(Stepper& stepper, const X& x) {
    if constexpr (DenseStepper<Stepper>) {
        // Its adjust_size does not compile, and the stepper inside it is out of reach.
        if (stepper.current_state().size() != 0) {
            require_length(stepper.current_state(), static_cast<Index>(x.size()));
        }
    } else if constexpr (PairState<X>) {
        stepper.adjust_size(x.first);
    } else if constexpr (requires { stepper.adjust_size(x); }) {
        stepper.adjust_size(x);
        if constexpr (requires { stepper.stepper().adjust_size(x); }) {
            stepper.stepper().adjust_size(x);
        }
    }
    if constexpr (requires { ControlAccess::of(stepper); }) {
        ControlAccess::of(stepper).forget();
    }
    forget_history(stepper);
}

} // namespace routh::detail
