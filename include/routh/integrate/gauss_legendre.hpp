#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/system.hpp>
#include <routh/integrate/detail/fixed_point.hpp>
#include <routh/integrate/detail/gauss_tableau.hpp>
#include <routh/integrate/detail/sensitivity.hpp>
#include <routh/integrate/detail/step_hints.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>
#include <boost/numeric/odeint/stepper/stepper_categories.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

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

    /// Advances x from `time` by `step` (s). Throws `Error` if x has the wrong length or a
    /// number is not finite, and
    /// `SimulationError` if the iteration does not converge; x is then unchanged.
    template <class System, OdeintVector<Scalar> X>
    void do_step(const System& system, X& x, const Scalar& time, const Scalar& step) {
        const Eigen::Index size = detail::unwrapped(system).size();
        detail::require_length(x, 2 * size);
        detail::require_finite("time", time);
        detail::require_finite("step", step);
        // The floors belong to one motion.
        if (detail::abs(time - reached_) > detail::abs(step) / 2) {
            convergence_.floors.clear();
        }
        reached_ = time + step;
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
        converge(system, x.data(), time, step, [&] {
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
        converge(system, x.data(), time, step, [&] {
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
            convergence_.note(static_cast<std::size_t>(i), change_[i], stage.v[i]);
        }
    }

    /// Repeats a sweep of the step from x until the rates stand still, or only rounding still moves
    /// them. Stopping at a tolerance instead would give the energy a trend.
    template <class Wrapped, class Sweep>
    void converge(const Wrapped& wrapped, const Scalar* x, const Scalar& time, const Scalar& step,
                  const Sweep& sweep) {
        constexpr int most_sweeps = 20 * std::numeric_limits<Scalar>::digits10;
        constexpr int most_idle_sweeps = 20;
        convergence_.begin(static_cast<std::size_t>(first_.v.size()));
        bool has_floors = false;
        for (int count = 0; count < most_sweeps && convergence_.idle() < most_idle_sweeps;
             ++count) {
            convergence_.begin_sweep();
            try {
                sweep();
            } catch (const SimulationError&) {
                // Where an iteration has strayed to, the model is not to blame.
                if (count == 0 || convergence_.change() < Scalar(1) / 10) {
                    throw;
                }
                give_up(detail::unwrapped(wrapped));
            }
            convergence_.end_sweep();
            if (convergence_.is_done()) {
                return;
            }
            if (convergence_.idle() >= 2 && !has_floors) {
                measure_floors(wrapped, x, time, step);
                has_floors = true;
            }
        }
        // Constraints that are about to lose rank magnify the rounding.
        if (!(convergence_.change() <= detail::sqrt(detail::epsilon<Scalar>()))) {
            give_up(detail::unwrapped(wrapped));
        }
    }

    /// A coordinate that hardly moves is judged by the rounding of its acceleration and its
    /// momentum, and by a negligible part of the speeds of those that are coupled to it.
    template <class Wrapped>
    void measure_floors(const Wrapped& wrapped, const Scalar* x, const Scalar& time,
                        const Scalar& step) {
        const detail::Sensitivity<Wrapped, Scalar> sensitivity(wrapped, x, time, 0);
        const std::vector<Scalar> noise = sensitivity.to_rounding();
        std::vector<Scalar> speeds(noise.size());
        for (std::size_t i = 0; i < speeds.size(); ++i) {
            speeds[i] = detail::abs(x[speeds.size() + i]) +
                        detail::abs(step * sensitivity.acceleration()[i]);
        }
        detail::coupling_of(detail::unwrapped(wrapped), x, x + speeds.size(), first_.time)
            .spread(speeds);
        const Vector blur = rounding_of_rates(detail::unwrapped(wrapped));
        for (std::size_t i = 0; i < speeds.size(); ++i) {
            convergence_.floors[i] =
                (detail::abs(step) * noise[i] + detail::abs(blur[static_cast<Eigen::Index>(i)])) /
                    detail::rounding<Scalar>() +
                static_cast<Scalar>(detail::tolerance::negligible) * speeds[i];
        }
        convergence_.reconsider();
    }

    /// M⁻¹ δp, where δp is the rounding of the momenta, and their change with the last digits of q.
    template <MechanicalSystem System>
    Vector rounding_of_rates(const System& system) const {
        Stage near = first_;
        for (Eigen::Index i = 0; i < near.q.size(); ++i) {
            // By unequal amounts, lest they cancel in a difference.
            near.q[i] += near.q[i] * detail::epsilon<Scalar>() * static_cast<Scalar>(1 + 3 * i % 7);
        }
        evaluate(system, near);
        Vector blur = near.terms.momenta;
        for (Eigen::Index i = 0; i < blur.size(); ++i) {
            blur[i] = detail::abs(blur[i] - first_.terms.momenta[i]) +
                      detail::epsilon<Scalar>() * detail::abs(blur[i]);
        }
        near.terms.mass.solve(blur.data(), near.time, near.q.data(), near.v.data(), system.names());
        return blur;
    }

    template <MechanicalSystem System>
    [[noreturn]] void give_up(const System& system) const {
        detail::stop_at(first_.time, first_.q.data(), first_.v.data(), system.names(),
                        {convergence_.culprit()},
                        "the Gauss-Legendre iteration does not converge for",
                        "take smaller steps, or use Stiff if the system is stiff");
    }

    detail::GaussTableau<Scalar, stages> tableau_;
    Stage first_;
    std::array<Stage, stages> stages_;
    Stage last_;
    Vector change_;
    detail::Convergence<Scalar> convergence_;
    /// The time at the end of the last step.
    Scalar reached_ = 0;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
