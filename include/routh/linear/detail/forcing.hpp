#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The force `patterns · u(t)`.
template <Real Scalar>
struct Forcing {
    Dense<Scalar> patterns;
    /// Writes u(t), a finite number for each column of `patterns`.
    std::function<void(const Scalar&, Scalar*)> signals;
};

/// sum += patterns · u(time), allocating at most once in a thread.
template <Real Scalar>
void add_forcing(const Forcing<Scalar>& forcing, const Dense<Scalar>& patterns, const Scalar& time,
                 Scalar* sum) {
    if (patterns.cols() == 1) {
        Scalar signal = 0;
        forcing.signals(time, &signal);
        add_product(patterns, &signal, sum);
        return;
    }
    // A reused buffer. It is moved out while in use, since a signal may evaluate another system.
    thread_local std::vector<Scalar> spare;
    std::vector<Scalar> signals = std::move(spare);
    signals.resize(static_cast<std::size_t>(patterns.cols()));
    forcing.signals(time, signals.data());
    add_product(patterns, signals.data(), sum);
    spare = std::move(signals);
}

template <Real Scalar>
void require_finite_forcing(const Scalar& value, const Scalar& time) {
    if (!is_finite(value)) {
        fail("the forcing is ", value, " at t = ", time, "; make it finite over the whole run");
    }
}

/// The force `pattern · signal(t)`.
template <Real Scalar, class Signal>
Forcing<Scalar> forcing_of(Dense<Scalar> pattern, Signal signal) {
    return {std::move(pattern), [signal = std::move(signal)](const Scalar& time, Scalar* value) {
                *value = static_cast<Scalar>(signal(time));
                require_finite_forcing(*value, time);
            }};
}

/// The given breakpoints, with any that the signal has itself.
template <Real Scalar, class Signal>
std::vector<Scalar> breakpoints_with(const Signal& signal, std::vector<Scalar> given) {
    if constexpr (requires { signal.breakpoints().begin(); }) {
        const auto& own = signal.breakpoints();
        given.insert(given.end(), own.begin(), own.end());
    }
    return given;
}

/// Copies the vector that a user's forcing returned, and checks its size and that it is finite.
template <class Plain, Real Scalar>
void copy_forcing(const Plain& force, const Scalar& time, Index size, Scalar* values) {
    if (force.size() != size) {
        fail("the forcing has ", force.size(), " entries at t = ", time, "; return ", size,
             ", one for each coordinate");
    }
    for (Index i = 0; i < size; ++i) {
        values[i] = force.data()[i];
        require_finite_forcing(values[i], time);
    }
}

} // namespace routh::detail
