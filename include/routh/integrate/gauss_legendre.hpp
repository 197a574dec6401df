#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/stop.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/system.hpp>
#include <routh/integrate/detail/gauss_tableau.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>
#include <routh/integrate/ode.hpp>

#include <Eigen/Core>
#include <boost/numeric/odeint/stepper/stepper_categories.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

namespace routh {

/// The Gauss-Legendre method of order 2, 4 or 6, as an Odeint stepper for x = (q, v).
///
/// It steps the canonical variables (q, p), so it is symplectic for any Lagrangian, with M(q) and
/// magnetic terms too: at a constant step the energy shows no trend. Its implicit equations are
/// iterated to rounding, which needs a step below about a quarter of the fastest period.
template <int Order, Real Scalar = double>
requires(Order == 2 || Order == 4 || Order == 6) class GaussLegendre {
public:
    using state_type = Eigen::VectorX<Scalar>;
    using deriv_type = state_type;
    using value_type = Scalar;
    using time_type = Scalar;
    using order_type = unsigned short;
    using stepper_category = boost::numeric::odeint::stepper_tag;

    /// 2, 4 or 6.
    static order_type order() { return Order; }

    /// Advances x from `time` by `step` (s). Throws `Error` if x has the wrong length, and
    /// `SimulationError` if the iteration does not converge; x is then unchanged.
    template <class System, OdeintVector<Scalar> X>
    void do_step(const System& system, X& x, const Scalar& time, const Scalar& step) {
        const Eigen::Index size = detail::unwrapped(system).size();
        detail::require_length(x, 2 * size);
        first_.q = Eigen::Map<const Vector>(x.data(), size);
        first_.v = Eigen::Map<const Vector>(x.data() + size, size);
        first_.time = detail::system_time(system, time);
        evaluate(detail::unwrapped(system), first_);
        for (std::size_t i = 0; i < stages; ++i) {
            Scalar fraction = 0;
            for (const Scalar& weight : tableau_.a[i]) {
                fraction += weight;
            }
            stages_[i].time = detail::system_time(system, Scalar(time + fraction * step));
            stages_[i].v = first_.v;
        }
        converge(detail::unwrapped(system), [&] {
            for (std::size_t i = 0; i < stages; ++i) {
                place(stages_[i], tableau_.a[i], step);
                evaluate(detail::unwrapped(system), stages_[i]);
            }
            for (std::size_t i = 0; i < stages; ++i) {
                correct(detail::unwrapped(system), stages_[i], tableau_.a[i], step);
            }
        });
        // The end's rates are those that give its momenta.
        last_.time = detail::system_time(system, Scalar(time + step));
        last_.v = stages_.back().v;
        place(last_, tableau_.b, step);
        converge(detail::unwrapped(system), [&] {
            evaluate(detail::unwrapped(system), last_);
            correct(detail::unwrapped(system), last_, tableau_.b, step);
        });
        std::copy_n(last_.q.data(), size, x.data());
        std::copy_n(last_.v.data(), size, x.data() + size);
    }

    /// The same from `in` to `out`.
    template <class System, OdeintVector<Scalar> X>
    void do_step(const System& system, const X& in, const Scalar& time, X& out,
                 const Scalar& step) {
        out = in;
        do_step(system, out, time, step);
    }

private:
    using Vector = Eigen::VectorX<Scalar>;
    static constexpr std::size_t stages = Order / 2;
    using Weights = std::array<Scalar, stages>;

    struct Stage {
        Scalar time = 0;
        Vector q;
        Vector v;
        detail::CanonicalTerms<Scalar> terms;
    };

    /// A system that gives no momenta is stepped in (q, v), which is as good if it is linear.
    template <MechanicalSystem System>
    static void evaluate(const System& system, Stage& stage) {
        using Terms = detail::StepperTerms<System>;
        stage.terms.momenta = stage.v;
        stage.terms.forces.resize(stage.v.size());
        if constexpr (requires { &Terms::canonical; }) {
            Terms::canonical(system, stage.q.data(), stage.v.data(), stage.time, stage.terms);
        } else {
            stage.terms.mass.set(nullptr, 0);
            detail::accelerate(system, stage.q.data(), stage.v.data(), stage.time,
                               stage.terms.forces.data());
        }
    }

    void place(Stage& stage, const Weights& weights, const Scalar& step) {
        change_.setZero(first_.q.size());
        for (std::size_t j = 0; j < stages; ++j) {
            change_ += stages_[j].v * Scalar(weights[j] * step);
        }
        stage.q = first_.q + change_;
    }

    /// One Newton step on the stage's rates, toward p = p₀ + h Σ weight p'.
    template <MechanicalSystem System>
    void correct(const System& system, Stage& stage, const Weights& weights, const Scalar& step) {
        change_ = first_.terms.momenta - stage.terms.momenta;
        for (std::size_t j = 0; j < stages; ++j) {
            change_ += stages_[j].terms.forces * Scalar(weights[j] * step);
        }
        stage.terms.mass.solve(change_.data(), stage.time, stage.q.data(), stage.v.data(),
                               system.names());
        stage.v += change_;
        for (Eigen::Index i = 0; i < change_.size(); ++i) {
            using std::abs;
            const Scalar size = abs(change_[i]);
            culprit_ = size > largest_change_ ? i : culprit_;
            largest_change_ = std::max(size, largest_change_);
            reach_ = std::max<Scalar>(reach_, abs(stage.v[i]) + abs(stage.q[i] / step));
            settled_ = settled_ && size <= detail::epsilon<Scalar>() * abs(stage.v[i]);
        }
    }

    /// Repeats a sweep until the rates stand still, or only rounding still moves them. Stopping at
    /// a tolerance instead would give the energy a trend.
    template <MechanicalSystem System, class Sweep>
    void converge(const System& system, const Sweep& sweep) {
        constexpr int most_sweeps = 20 * std::numeric_limits<Scalar>::digits10;
        Scalar least = std::numeric_limits<Scalar>::infinity();
        int idle = 0;
        for (int count = 0; count < most_sweeps && idle < 20; ++count) {
            settled_ = true;
            largest_change_ = 0;
            reach_ = 0;
            sweep();
            idle = largest_change_ < least ? 0 : idle + 1;
            least = std::min(least, largest_change_);
            if (settled_ ||
                (idle >= 2 && largest_change_ <= 1e4F * detail::epsilon<Scalar>() * reach_)) {
                return;
            }
        }
        // Constraints that are about to lose rank magnify the rounding.
        if (largest_change_ <= detail::sqrt(detail::epsilon<Scalar>()) * reach_) {
            return;
        }
        detail::stop_at(first_.time, first_.q.data(), first_.v.data(), system.names(), {culprit_},
                        "the Gauss-Legendre iteration does not converge for",
                        "take smaller steps, or use Stiff if the system is stiff");
    }

    detail::GaussTableau<Scalar, stages> tableau_;
    Stage first_;
    std::array<Stage, stages> stages_;
    Stage last_;
    Vector change_;
    Scalar largest_change_ = 0;
    Scalar reach_ = 0;
    Eigen::Index culprit_ = 0;
    bool settled_ = true;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
