#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>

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

namespace routh {
namespace detail {

/// The coefficients of RODAS (Hairer and Wanner, Solving Ordinary Differential Equations II). Stage
/// i solves (I/(γ h) − J) k_i = f(t + time h, x + Σ advance k) + Σ coupling k / h + drift h ∂f/∂t.
struct RosenbrockStage {
    double time;
    double drift;
    std::array<double, 5> advance;
    std::array<double, 5> coupling;
};

inline constexpr double rodas_gamma = 0.25;
// clang-format off
inline constexpr std::array<RosenbrockStage, 6> rodas{{
    {0, 0.25, {}, {}},
    {0.386, -0.1043, {1.544}, {-5.6688}},
    {0.21, 0.1035, {0.9466785280815826, 0.2557011698983284}, {-2.430093356833875, -0.2063599157091915}},
    {0.63, -0.0362, {3.314825187068521, 2.896124015972201, 0.9986419139977817},
     {-0.1073529058151375, -9.594562251023355, -20.47028614809616}},
    {1, 0, {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950},
     {7.496443313967647, -10.24680431464352, -33.99990352819905, 11.70890893206160}},
    {1, 0, {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950, 1},
     {8.083246795921522, -7.981132988064893, -31.52159432874371, 16.31930543123136, -6.058818238834054}},
}};
// clang-format on

} // namespace detail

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

    /// The error allowed in one step is `tolerance` · (|x_i| + s), where s is the largest
    /// coordinate (or rate) so far, up to 1. Throws `Error` if the tolerance is below 1e-15 or not
    /// finite.
    explicit Stiff(Scalar tolerance = 1e-8) : tolerance_(tolerance) {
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
        const Scalar error = scaled_error(step);
        const Scalar taken = step;
        step *= error >= 0 ? std::clamp(0.9 * std::pow(error, -0.25), 0.2, 6.0) : 0.2;
        if (!(error <= 1)) {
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
    using Vector = Eigen::VectorX<Scalar>;

    template <class Wrapped, class X>
    void compute(const Wrapped& wrapped, const X& x, Scalar time, Scalar step) {
        const auto& system = detail::unwrapped(wrapped);
        using Terms = detail::StepperTerms<std::remove_cvref_t<decltype(system)>>;
        static_assert(
            requires { &Terms::slopes; },
            "routh: Stiff needs the exact derivatives of a recorded Lagrangian; a linear "
            "system, however stiff, is best left to its default, exact method");
        const Eigen::Index n = system.size();
        detail::require_length(x, 2 * n);
        const Scalar h = step * detail::time_direction<Scalar>(wrapped);
        start_ = Eigen::Map<const Vector>(x.data(), 2 * n);
        load_.resize(2 * n);
        for (std::size_t i = 0; i < detail::rodas.size(); ++i) {
            const detail::RosenbrockStage& stage = detail::rodas[i];
            const Scalar now = detail::system_time(wrapped, time + stage.time * step);
            next_ = start_;
            for (std::size_t j = 0; j < i; ++j) {
                next_ += stage.advance[j] * k_[j];
            }
            ode(system)(next_, load_, now);
            if (i == 0) {
                slopes_.columns.resize(n, 2 * n + 1);
                Terms::slopes(system, start_.data(), start_.data() + n, now, load_.data() + n,
                              slopes_);
                factorise(detail::rodas_gamma * h);
            }
            for (std::size_t j = 0; j < i; ++j) {
                load_ += stage.coupling[j] / h * k_[j];
            }
            load_.tail(n) += stage.drift * h * slopes_.columns.col(2 * n);
            solve(detail::rodas_gamma * h, k_[i]);
        }
        next_ += k_.back();
    }

    /// The system of size 2n reduces to (I − g ∂a/∂v − g² ∂a/∂q) of size n, with g = γ h.
    void factorise(Scalar g) {
        const Eigen::Index n = slopes_.columns.rows();
        matrix_ = -g * slopes_.columns.middleCols(n, n) - g * g * slopes_.columns.leftCols(n);
        matrix_.diagonal().array() += 1;
        factors_.compute(matrix_);
    }

    void solve(Scalar g, Vector& k) {
        const Eigen::Index n = matrix_.rows();
        half_ = g * load_.tail(n) + g * g * slopes_.columns.leftCols(n).lazyProduct(load_.head(n));
        k.resize(2 * n);
        k.tail(n) = factors_.solve(half_);
        k.head(n) = g * (load_.head(n) + k.tail(n));
    }

    /// The last stage is the difference from the embedded method of order 3.
    Scalar scaled_error(Scalar step) {
        const Eigen::Index n = matrix_.rows();
        Scalar worst = 0;
        for (Eigen::Index i = 0; i < 2 * n; ++i) {
            Scalar& peak = peaks_[i < n ? 0 : 1];
            peak = std::max(peak, std::min(std::abs(start_[i]), 1.0));
        }
        for (Eigen::Index i = 0; i < 2 * n; ++i) {
            // Rates below the rounding of q over the step mean nothing.
            const Scalar noise =
                i < n ? 0 : detail::rounding<Scalar>() * std::abs(start_[i - n] / step);
            const Scalar peak = peaks_[i < n ? 0 : 1];
            const Scalar scale =
                std::max(std::abs(start_[i]), std::abs(next_[i])) + (peak > 0 ? peak : 1);
            const Scalar error =
                std::abs(k_.back()[i]) / (tolerance_ * scale + std::min(noise, tolerance_));
            worst = error > worst || std::isnan(error) ? error : worst;
        }
        return worst;
    }

    Scalar tolerance_;
    std::array<Scalar, 2> peaks_{};
    detail::Slopes<Scalar> slopes_;
    Eigen::MatrixX<Scalar> matrix_;
    Eigen::PartialPivLU<Eigen::MatrixX<Scalar>> factors_;
    std::array<Vector, 6> k_;
    Vector start_;
    Vector next_;
    Vector load_;
    Vector half_;
};

} // namespace routh
