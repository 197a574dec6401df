#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/integrate/detail/error_control.hpp>
#include <routh/integrate/detail/rodas.hpp>
#include <routh/integrate/detail/sparse_stages.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/numerics/error_norm.hpp>

#include <Eigen/Core>
#include <Eigen/LU>
#include <boost/numeric/odeint/stepper/controlled_step_result.hpp>
#include <boost/numeric/odeint/stepper/stepper_categories.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace routh {

template <std::same_as<double> Scalar>
class Stiff;

template <class Scalar>
struct detail::StepperFit<Stiff<Scalar>> {
    template <class System>
    static auto check() {
        constexpr bool fits = requires {
            &StepperTerms<System>::slopes;
        };
        static_assert(fits, "routh: Stiff needs the exact derivatives of a recorded Lagrangian; a "
                            "linear system, however stiff, is best left to its default method");
        return std::bool_constant<fits>{};
    }
};

/// An adaptive method for stiff systems, as an Odeint controlled stepper for x = (q, v): an
/// L-stable Rosenbrock method of order 4, with the system's exact Jacobians. Write `Stiff{1e-8}`.
template <std::same_as<double> Scalar = double>
class Stiff {
public:
    using state_type = Eigen::VectorX<Scalar>;
    using deriv_type = state_type;
    using value_type = Scalar;
    using time_type = Scalar;
    using stepper_category = boost::numeric::odeint::controlled_stepper_tag;

    /// The error allowed in one step is that of `Adaptive` at this tolerance. Throws `Error` if the
    /// tolerance is below 1e-15 or not finite.
    explicit Stiff(Scalar tolerance = 1e-8) : control_(tolerance, 4, noise_gain) {
        if (!(tolerance >= 1e-15) || !detail::is_finite(tolerance)) {
            detail::fail("tolerance is ", tolerance, "; give a finite number of 1e-15 or more");
        }
    }

    /// Advances x and `time` by `step` (s) if the error allows, and suggests the next step either
    /// way. Throws `Error` if x has the wrong length, or the system has no derivatives.
    template <class System, OdeintVector<Scalar> X>
    boost::numeric::odeint::controlled_step_result try_step(const System& system, X& x,
                                                            Scalar& time, Scalar& step) {
        compute(system, x, time, step);
        const Scalar error = scaled_error(system, time, step);
        const Scalar taken = step;
        step *= std::clamp(0.9 * std::pow(error, -0.25), 0.2, 6.0);
        if (error > 1) {
            return boost::numeric::odeint::fail;
        }
        std::copy_n(next_.data(), next_.size(), x.data());
        time += taken;
        return boost::numeric::odeint::success;
    }

    /// One step without error control.
    template <class System, OdeintVector<Scalar> X>
    void do_step(const System& system, X& x, Scalar time, Scalar step) {
        compute(system, x, time, step);
        std::copy_n(next_.data(), next_.size(), x.data());
    }

private:
    friend detail::ControlAccess;
    using Vector = Eigen::VectorX<Scalar>;

    /// The stages feed each other's rounding through coefficients of up to 34 γ.
    static constexpr Scalar noise_gain = 8;
    /// Each gains a power of the step, and a stage starts O(h) from a constraint that is driven.
    static constexpr int projection_rounds = 4;

    template <class Wrapped, class X>
    void compute(const Wrapped& wrapped, const X& x, Scalar time, Scalar step) {
        const auto& system = detail::unwrapped(wrapped);
        using System = std::remove_cvref_t<decltype(system)>;
        detail::StepperFit<Stiff>::template check<System>();
        const Eigen::Index n = system.size();
        detail::require_length(x, 2 * n);
        detail::require_finite("time", time);
        detail::require_finite("step", step);
        const Scalar h = step * detail::time_direction<Scalar>(wrapped);
        start_ = Eigen::Map<const Vector>(x.data(), 2 * n);
        load_.resize(2 * n);
        for (std::size_t i = 0; i < detail::rodas.size(); ++i) {
            const detail::RosenbrockStage& stage = detail::rodas[i];
            const Scalar now = detail::system_time(wrapped, time + stage.time * step);
            // The last stage is the one before it plus its change, and so keeps its projection.
            const std::size_t first = i + 1 < detail::rodas.size() ? 0 : i - 1;
            if (first == 0) {
                next_ = start_;
            }
            for (std::size_t j = first; j < i; ++j) {
                next_ += stage.advance[j] * k_[j];
            }
            if (i > 0) {
                project(system, now, false);
            }
            ode(system)(next_, load_, now);
            if (i == 0) {
                first_load_ = load_;
                factorise(system, now, detail::rodas_gamma * h);
            }
            for (std::size_t j = 0; j < i; ++j) {
                load_ += stage.coupling[j] / h * k_[j];
            }
            solve(detail::rodas_gamma * h, stage.drift * h, k_[i]);
        }
        next_ += k_.back();
        project(system, detail::system_time(wrapped, time + step), true);
    }

    /// Moves `next_` onto the constraints, by a fixed number of simplified Newton steps, so that
    /// the result is smooth. At the step's end, what they leave undone is added to the error
    /// estimate.
    template <class System>
    void project([[maybe_unused]] const System& system, [[maybe_unused]] Scalar time,
                 [[maybe_unused]] bool is_end) {
        using Terms = detail::StepperTerms<System>;
        if constexpr (requires { &Terms::departure; }) {
            if (!is_sparse_ || !sparse_.has_constraints()) {
                return;
            }
            for (int round = 0; round < projection_rounds; ++round) {
                Terms::departure(system, next_.data(), time, sparse_.slopes, level_, false,
                                 departure_);
                sparse_.add_correction(departure_, next_.data());
            }
            if (is_end) {
                Terms::departure(system, next_.data(), time, sparse_.slopes, level_, true,
                                 departure_);
                load_.setZero();
                sparse_.add_correction(departure_, load_.data());
                for (Eigen::Index i = 0; i < load_.size(); ++i) {
                    k_.back()[i] += std::copysign(load_[i], k_.back()[i]);
                }
            }
        }
    }

    /// The system of size 2n reduces to (I − g ∂a/∂v − g² ∂a/∂q) of size n, with g = γ h.
    template <class System>
    void factorise(const System& system, Scalar time, Scalar g) {
        using Terms = detail::StepperTerms<System>;
        const Eigen::Index n = system.size();
        const Scalar* const q = start_.data();
        is_sparse_ = false;
        if constexpr (requires { &Terms::sparse; }) {
            is_sparse_ = Terms::sparse(system, q, q + n, time, load_.data() + n, sparse_.slopes);
            if (is_sparse_) {
                sparse_.factorise(g);
                Terms::departure(system, q, time, sparse_.slopes, {}, false, level_);
                return;
            }
        }
        slopes_.columns.resize(n, 2 * n + 1);
        Terms::slopes(system, q, q + n, time, load_.data() + n, slopes_);
        matrix_ = -g * slopes_.columns.middleCols(n, n) - g * g * slopes_.columns.leftCols(n);
        matrix_.diagonal().array() += 1;
        factors_.compute(matrix_);
    }

    /// `delay` is the stage's multiple of ∂a/∂t.
    void solve(Scalar g, Scalar delay, Vector& k) {
        const Eigen::Index n = start_.size() / 2;
        k.resize(2 * n);
        if (is_sparse_) {
            sparse_.solve(load_.data(), delay, k.data());
            return;
        }
        load_.tail(n) += delay * slopes_.columns.col(2 * n);
        half_ = g * load_.tail(n) + g * g * slopes_.columns.leftCols(n).lazyProduct(load_.head(n));
        k.tail(n) = factors_.solve(half_);
        k.head(n) = g * (load_.head(n) + k.tail(n));
    }

    /// The last stage is the difference from the embedded method of order 3.
    template <class Wrapped>
    Scalar scaled_error(const Wrapped& wrapped, Scalar time, Scalar step) {
        const Eigen::Index n = start_.size() / 2;
        // A stiff coordinate yields to a force only as far as its spring and damper let it.
        const auto gain = [this, n](std::size_t coordinate, Scalar duration) {
            const auto i = static_cast<Eigen::Index>(coordinate);
            const Scalar g = detail::rodas_gamma * duration;
            const Scalar damping =
                is_sparse_ ? sparse_.damping(coordinate) : slopes_.columns(i, n + i);
            const Scalar stiffness =
                is_sparse_ ? sparse_.stiffness(coordinate) : slopes_.columns(i, i);
            return duration / (1 + g * std::abs(damping) + g * g * std::abs(stiffness));
        };
        return control_(
            wrapped,
            {start_.data(), first_load_.data() + n, next_.data(), k_.back().data(), time, step},
            gain);
    }

    detail::ErrorControl<Scalar> control_;
    /// Whether this step takes `sparse_`, or the three members after it.
    bool is_sparse_ = false;
    detail::SparseStages<Scalar> sparse_;
    detail::Slopes<Scalar> slopes_;
    Eigen::MatrixX<Scalar> matrix_;
    Eigen::PartialPivLU<Eigen::MatrixX<Scalar>> factors_;
    std::array<Vector, 6> k_;
    Vector start_;
    Vector next_;
    Vector first_load_;
    Vector load_;
    Vector half_;
    /// The constraints' speeds and gaps at the step's start, and their changes from that.
    std::vector<Scalar> level_;
    std::vector<Scalar> departure_;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
