#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/stepper_copies.hpp>
#include <routh/integrate/stepping.hpp>

#include <boost/numeric/odeint/stepper/controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/dense_output_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

namespace routh {

/// A method for `simulate`: Odeint's Dormand-Prince 5(4) with dense output, and nothing to set up.
/// `simulate` throws `Error` if the tolerance is not positive or is below the scalar's epsilon.
struct Adaptive {
    /// The error allowed in one step, as a fraction of |x_i| + s_i. Here s_i is the size of the
    /// whole motion so far, converted by the masses into x_i's unit, and at most 1; so a motion of
    /// nanometres is as accurate as one of metres. The default is 1e-10, or 1.2e-6 for `float`.
    std::optional<double> tolerance = std::nullopt;
    /// The longest step, in s. If it is not set: the grid's spacing, or a hundredth of its span if
    /// that is less.
    double max_step = std::numeric_limits<double>::infinity();
    /// The most steps beyond one for each sample.
    std::size_t max_steps = default_max_steps;
};

namespace detail {

/// Odeint's ErrorChecker for `Adaptive::tolerance`.
template <Real Scalar>
class MotionScaledError {
public:
    template <MechanicalSystem System>
    MotionScaledError(const Adaptive& method, const System& system, const StateOf<System>& start,
                      const TimeGrid<Scalar>& grid)
        : tolerance_(method.tolerance
                         ? static_cast<Scalar>(*method.tolerance)
                         : std::max<Scalar>(static_cast<Scalar>(1e-10), 10 * epsilon<Scalar>())),
          duration_(abs(grid.last() - grid.first())),
          weights_(static_cast<std::size_t>(system.size()), Scalar(1)) {
        require_positive("tolerance", tolerance_);
        if (tolerance_ < epsilon<Scalar>()) {
            fail("tolerance is ", tolerance_, ", below the rounding of the scalar type; give ",
                 epsilon<Scalar>(), " or more, or use a wider type");
        }
        if constexpr (requires { system.mass(start, grid.first()); }) {
            const auto mass = system.mass(start, grid.first());
            Index i = 0;
            for (Scalar& weight : weights_) {
                weight = sqrt(abs(mass(i, i)));
                ++i;
            }
        }
    }

    template <class Algebra, class X>
    Scalar error(Algebra& /*algebra*/, const X& x, const X& rate, const X& error,
                 const Scalar& step) {
        const Index size = x.size() / 2;
        const Scalar* const weights = weights_.data();
        for (Index i = 0; i < size; ++i) {
            positions_.note(x[i], weights[i]);
            rates_.note(x[size + i], weights[i]);
            // At an equilibrium the rates are rounding noise, so they borrow a scale from q.
            rates_.note(x[i] / duration_, weights[i]);
        }
        Scalar worst = 0;
        for (Index i = 0; i < x.size(); ++i) {
            const Scalar floor =
                i < size ? positions_.floor(weights[i]) : rates_.floor(weights[i - size]);
            worst =
                std::max<Scalar>(worst, abs(error[i]) / (abs(x[i]) + abs(step * rate[i]) + floor));
        }
        return worst / tolerance_;
    }

private:
    /// The largest entry so far, as it is and times √mass.
    struct Peak {
        void note(const Scalar& value, const Scalar& weight) {
            plain = std::max<Scalar>(plain, abs(value));
            weighted = std::max<Scalar>(weighted, abs(value) * weight);
        }

        Scalar floor(const Scalar& weight) const {
            const Scalar limit = plain == 0 ? Scalar(1) : std::min(plain, Scalar(1));
            return weighted > 0 && weighted < limit * weight ? Scalar(weighted / weight) : limit;
        }

        Scalar plain = 0;
        Scalar weighted = 0;
    };

    Scalar tolerance_;
    Scalar duration_;
    std::vector<Scalar> weights_;
    Peak positions_;
    Peak rates_;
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

} // namespace detail
} // namespace routh
