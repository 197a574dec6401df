#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/detail/stepper_fit.hpp>
#include <routh/integrate/detail/stepper_state.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/integrate/stepping.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/exact/propagator.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>
#include <boost/numeric/odeint/stepper/stepper_categories.hpp>

#include <concepts>
#include <limits>
#include <memory>
#include <optional>
#include <type_traits>

namespace routh {

/// The exact motion of a `LinearLagrangian` as a model of Odeint's Stepper concept, for use in its
/// `integrate_*` functions. It analyses a system at the first step, and again if given another.
template <Real Scalar, int N = Eigen::Dynamic>
class ExactStepper {
public:
    using state_type = PhaseVector<Scalar, N>;
    using deriv_type = state_type;
    using value_type = Scalar;
    using time_type = Scalar;
    using order_type = unsigned short;
    using stepper_category = boost::numeric::odeint::stepper_tag;

    ExactStepper() = default;

    /// Analyses the system now, so that copies of the stepper need not. Deduces the type too.
    /// `forcing_tolerance` is that of `Exact`.
    explicit ExactStepper(const LinearLagrangian<Scalar, N>& system, double forcing_tolerance = 0)
        : forcing_tolerance_(forcing_tolerance) {
        detail::require_non_negative("forcing_tolerance", forcing_tolerance);
        adopt(system);
    }

    /// The largest value of the type: there is no truncation error.
    static order_type order() { return std::numeric_limits<order_type>::max(); }

    /// Advances x = (q, v) from `time` by `step` (s), which may be negative. Throws `Error` if x
    /// has the wrong length or a number is not finite, and `SimulationError` if the motion
    /// overflows; x is then unchanged.
    template <class System, OdeintVector<Scalar> X>
    void do_step(const System& system, X& x, const Scalar& time, const Scalar& step) {
        adopt(detail::unwrapped(system));
        const Eigen::Index size = terms_->mass.rows();
        detail::require_length(x, 2 * size);
        detail::require_finite("time", time);
        detail::require_finite("step", step);
        detail::read_stepper_state(x, state_);
        detail::require_finite_sample(state_, time, terms_->names);

        // Adding the change keeps the rounding of the projection from building up step by step.
        propagator_->project(state_.q.data(), state_.v.data(), before_);
        after_ = before_;
        propagator_->renew_steps();
        propagator_->advance(after_, time, time + step, step);
        after_ -= before_;
        propagator_->add_expansion(after_, state_.q.data(), state_.v.data());
        detail::require_finite_sample<Scalar>(state_, time + step, terms_->names);
        detail::write_stepper_state(state_, x);
    }

    /// The same from `in` to `out`.
    template <class System, OdeintVector<Scalar> X>
    void do_step(const System& system, const X& in, const Scalar& time, X& out,
                 const Scalar& step) {
        out = in;
        do_step(system, out, time, step);
    }

private:
    void adopt(const LinearLagrangian<Scalar, N>& system) {
        if (terms_ != detail::LinearAccess::shared(system)) {
            propagator_ = detail::Propagator<Scalar>(detail::terms_of(system), default_max_steps,
                                                     static_cast<Scalar>(forcing_tolerance_));
            terms_ = detail::LinearAccess::shared(system);
            state_.q.setZero(system.size());
            state_.v.setZero(system.size());
        }
    }

    double forcing_tolerance_ = 0;
    std::shared_ptr<const detail::Coefficients<Scalar, N>> terms_;
    std::optional<detail::Propagator<Scalar>> propagator_;
    State<Scalar, N> state_{};
    detail::Column<Scalar> before_;
    detail::Column<Scalar> after_;
};

template <Real Scalar, int N>
struct detail::StepperFit<ExactStepper<Scalar, N>> {
    template <class System>
    static auto check() {
        constexpr bool fits = std::derived_from<System, LinearLagrangian<Scalar, N>>;
        static_assert(fits, "routh: an ExactStepper is for a LinearLagrangian of its own size; "
                            "write ExactStepper(system), or leave the method out");
        return std::bool_constant<fits>{};
    }
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
