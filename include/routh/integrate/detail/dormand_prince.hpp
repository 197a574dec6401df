#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/detail/stepper_copies.hpp>
#include <routh/integrate/detail/stepper_state.hpp>
#include <routh/integrate/stepping.hpp>
#include <routh/numerics/error_norm.hpp>

#include <boost/numeric/odeint/stepper/controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/dense_output_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// Odeint's ErrorChecker for `Adaptive::tolerance`.
template <Real Scalar>
class MotionScaledError {
public:
    template <MechanicalSystem System>
    MotionScaledError(const Adaptive& method, const System& system, const StateOf<System>& start,
                      const TimeGrid<Scalar>& grid)
        : norm_(checked_tolerance(method), weights_of(system, start, grid.first())),
          duration_(abs(grid.last() - grid.first())) {}

    template <class Algebra, class X>
    Scalar error(Algebra& /*algebra*/, const X& x, const X& rate, const X& error,
                 const Scalar& step) {
        const Index size = x.size() / 2;
        for (Index i = 0; i < size; ++i) {
            // At an equilibrium the rates are rounding noise, so they borrow a scale from q.
            norm_.note(i, x[i], std::max<Scalar>(abs(x[size + i]), abs(x[i] / duration_)));
        }
        return norm_(error.data(), size,
                     [&](Index i) -> Scalar { return abs(x[i]) + abs(step * rate[i]); });
    }

private:
    static Scalar checked_tolerance(const Adaptive& method) {
        Scalar tolerance =
            method.tolerance ? static_cast<Scalar>(*method.tolerance)
                             : std::max<Scalar>(static_cast<Scalar>(1e-10), 10 * epsilon<Scalar>());
        require_positive("tolerance", tolerance);
        if (tolerance < epsilon<Scalar>()) {
            fail("tolerance is ", tolerance, ", below the rounding of the scalar type; give ",
                 epsilon<Scalar>(), " or more, or use a wider type");
        }
        return tolerance;
    }

    /// √M_ii at the start, if the system tells its mass.
    template <MechanicalSystem System>
    static std::vector<Scalar> weights_of(const System& system, const StateOf<System>& start,
                                          const Scalar& time) {
        std::vector<Scalar> weights;
        if constexpr (requires { system.mass(start, time); }) {
            const auto mass = system.mass(start, time);
            weights.reserve(static_cast<std::size_t>(system.size()));
            for (Index i = 0; i < system.size(); ++i) {
                weights.push_back(sqrt(abs(mass(i, i))));
            }
        }
        return weights;
    }

    ErrorNorm<Scalar> norm_;
    Scalar duration_;
};

ROUTH_DETAIL_BEGIN_STEPPER_COPIES

template <int N, Real Scalar>
auto dormand_prince(const Adaptive& method, const MotionScaledError<Scalar>& checker) {
    // The algebra is named, because the default changes if a user includes Odeint's eigen.hpp.
    using X = PhaseVector<Scalar, N>;
    using Pair = odeint::runge_kutta_dopri5<X, Scalar, X, Scalar, odeint::range_algebra>;
    using Controlled = odeint::controlled_runge_kutta<Pair, MotionScaledError<Scalar>>;
    using Dense = odeint::dense_output_runge_kutta<Controlled>;
    return Stepping<Dense>{Dense(Controlled(checker)), method.max_step, method.max_steps};
}

ROUTH_DETAIL_END_STEPPER_COPIES

} // namespace routh::detail
