#pragma once

#include <routh/core/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/stepper_copies.hpp>
#include <routh/integrate/stepping.hpp>

#include <boost/numeric/odeint/stepper/controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/dense_output_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>

namespace routh {

/// A method for `simulate`: Odeint's Dormand-Prince 5(4) with dense output, and nothing to set up.
/// `simulate` throws `Error` if the tolerance is not positive or is below the scalar's epsilon.
struct Adaptive {
    /// The error allowed in one step, as a fraction of |x_i| + s. Here s is the largest coordinate
    /// (or rate) so far, up to 1, so a motion of nanometres is as accurate as one of metres.
    /// The default is 1e-10, or 1.2e-6 for `float`.
    std::optional<double> tolerance = std::nullopt;
    /// The longest step, in s.
    double max_step = std::numeric_limits<double>::infinity();
    /// The most steps beyond one for each sample.
    std::size_t max_steps = default_max_steps;
};

namespace detail {

/// Odeint's ErrorChecker for `Adaptive::tolerance`.
template <Real Scalar>
class MotionScaledError {
public:
    MotionScaledError(const Scalar& tolerance, const Scalar& duration)
        : tolerance_(tolerance), duration_(duration) {}

    template <class Algebra, class X>
    Scalar error(Algebra& /*algebra*/, const X& x, const X& rate, const X& error,
                 const Scalar& step) {
        const Index size = x.size() / 2;
        for (Index i = 0; i < size; ++i) {
            peak_q_ = std::max<Scalar>(peak_q_, abs(x[i]));
            peak_v_ = std::max<Scalar>(peak_v_, abs(x[size + i]));
        }
        // At an equilibrium the rates are rounding noise, so they borrow a scale from q.
        const Scalar floor_q = floor_from(peak_q_);
        const Scalar floor_v = floor_from(std::max<Scalar>(peak_v_, peak_q_ / duration_));
        Scalar worst = 0;
        for (Index i = 0; i < x.size(); ++i) {
            const Scalar scale = abs(x[i]) + abs(step * rate[i]) + (i < size ? floor_q : floor_v);
            worst = std::max<Scalar>(worst, abs(error[i]) / scale);
        }
        return worst / tolerance_;
    }

private:
    static Scalar floor_from(const Scalar& peak) {
        return peak == 0 ? Scalar(1) : std::min(peak, Scalar(1));
    }

    Scalar tolerance_;
    Scalar duration_;
    Scalar peak_q_ = 0;
    Scalar peak_v_ = 0;
};

ROUTH_DETAIL_BEGIN_STEPPER_COPIES

template <Real Scalar, int N>
auto dormand_prince(const Adaptive& method, const Scalar& duration) {
    const Scalar tolerance =
        method.tolerance ? static_cast<Scalar>(*method.tolerance)
                         : std::max<Scalar>(static_cast<Scalar>(1e-10), 10 * epsilon<Scalar>());
    require_positive("tolerance", tolerance);
    if (tolerance < epsilon<Scalar>()) {
        fail("tolerance is ", tolerance, ", below the rounding of the scalar type; give ",
             epsilon<Scalar>(), " or more, or use a wider type");
    }
    // The algebra is named, because the default changes if a user includes Odeint's eigen.hpp.
    using X = PhaseVector<Scalar, N>;
    using Pair = odeint::runge_kutta_dopri5<X, Scalar, X, Scalar, odeint::range_algebra>;
    using Controlled = odeint::controlled_runge_kutta<Pair, MotionScaledError<Scalar>>;
    using Dense = odeint::dense_output_runge_kutta<Controlled>;
    return Stepping<Dense>{Dense(Controlled(MotionScaledError<Scalar>(tolerance, duration))),
                           method.max_step, method.max_steps};
}

ROUTH_DETAIL_END_STEPPER_COPIES

} // namespace detail
} // namespace routh
