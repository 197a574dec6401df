#pragma once

#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/curve_follower.hpp>
#include <routh/analysis/detail/orbits/orbit_equations.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

namespace routh::detail {

/// The growth of disturbances from one node to the next above which accuracy suffers.
inline constexpr double much_growth = 30;

/// Solves the `OrbitEquations` at a fixed parameter, from nodes that may be far from an orbit.
template <Real Scalar>
class OrbitNewton {
public:
    using Vector = Column<Scalar>;

    explicit OrbitNewton(OrbitEquations<Scalar>& equations) : e_(equations) {}

    /// Converges with coarse time steps first, and then with those of this tolerance. Throws with
    /// the cause if it cannot.
    Vector solved(Vector u, Scalar step_tolerance) {
        constexpr int most_rounds = 3;
        u = converged(u);
        // Finer steps are more numerous.
        e_.limit_steps(5 * e_.shot(u).steps);
        e_.step_tolerance = step_tolerance;
        // The orbit may be much smaller than the guess, so it is solved again in its own scales.
        for (int round = 0; round < most_rounds; ++round) {
            if (const Scalar shrinkage = take_own_scales(u); round > 0 && shrinkage > 0.1) {
                break;
            }
            if (!e_.rescale(u, 0) && !e_.is_forced) {
                fail("the search ends on an equilibrium");
            }
            u = converged(u);
        }
        // Where disturbances grow much, even a miss within the noise would spoil the multipliers.
        for (int round = 0; round < most_rounds && e_.growth(u) > much_growth; ++round) {
            e_.forget();
            const Scalar miss = e_.miss(u);
            const Vector next = moved(u, 1, e_.solve({u}, across_parameter(u), 0));
            u = e_.miss(next) < miss ? next : u;
        }
        return u;
    }

private:
    /// Newton's method with a trust region, and a line search that may go uphill for two steps.
    Vector converged(Vector u) {
        constexpr std::size_t most_iterations = 40;
        // Narrow features and events may leave more than the usual noise.
        constexpr Scalar most_noise = 100;
        const Scalar first_period = e_.period(u);
        const Vector first_sizes = e_.scales.sizes;
        // A motion of very many steps is given fewer trials, so that a wild guess ends soon.
        budget_ = e_.spent_steps + 30'000 + 8 * e_.shot(u).steps;
        trust_ = 1;
        std::vector<Scalar> misses;
        do {
            e_.rescale(u, 1);
            require_in_reach(u, first_period, first_sizes);
            if (e_.is_root({u})) {
                return e_.accepted({u}, across_parameter(u));
            }
            misses.push_back(e_.miss(u));
            const auto recent = misses.end() - std::min<std::ptrdiff_t>(3, std::ssize(misses));
            if (!take_step(u, *std::max_element(recent, misses.end()))) {
                if (misses.back() <= most_noise * e_.noise(u)) {
                    return u;
                }
                if (!take_damped_step(u, misses.back())) {
                    break;
                }
            }
        } while (misses.size() < most_iterations && e_.spent_steps < budget_);
        fail("Newton's method stalls where the motion misses its start by ", misses.back(),
             " of its size");
    }

    /// Moves u by the share of Newton's step that brings the miss well below `allowed`, if any
    /// does.
    bool take_step(Vector& u, Scalar allowed) {
        constexpr int most_halvings = 6;
        constexpr Scalar most_period_change = 0.25;
        const Vector step = e_.solve({u}, across_parameter(u), 0);
        Scalar share = std::min({Scalar(1), trust_ / e_.move(step),
                                 most_period_change * e_.period(u) / abs(e_.period(step))});
        trust_ = share < 1 ? 2 * trust_ : 1;
        for (int halvings = 0; halvings <= most_halvings; ++halvings, share /= 2) {
            const Vector trial = moved(u, share, step);
            const auto miss = unless_refused([&] { return e_.miss(trial); });
            if (miss && *miss < (1 - share / 10) * allowed) {
                u = trial;
                return true;
            }
            trust_ = 1;
            if (e_.spent_steps > budget_) {
                break;
            }
        }
        return false;
    }

    /// Next to a family of orbits the Jacobian has singular values as small as the miss, and they
    /// spoil Newton's step. Levenberg and Marquardt's, with that much damping, still converges.
    bool take_damped_step(Vector& u, Scalar miss) {
        const Vector trial = moved(u, 1, e_.solve({u}, across_parameter(u), 0, miss));
        if (!(unless_refused([&] { return e_.miss(trial); }).value_or(miss) < miss / 2)) {
            return false;
        }
        u = trial;
        return true;
    }

    void require_in_reach(const Vector& u, Scalar first_period, const Vector& first_sizes) {
        constexpr Scalar most_growth = 1e6;
        constexpr Scalar most_period_ratio = 20;
        constexpr Scalar least_extent = 1e-5;
        for (Index i = 0; i < e_.width(); ++i) {
            if (e_.scales[i] > most_growth * first_sizes[i]) {
                fail("the motion grows without bound");
            }
        }
        const Scalar ratio = e_.period(u) / first_period;
        if (std::max(ratio, 1 / ratio) > most_period_ratio) {
            fail("the period moves off to ", e_.period(u), " s");
        }
        if (!e_.is_forced && e_.scales.relative(e_.shot(u).extents()) < least_extent) {
            fail("the search ends on an equilibrium");
        }
    }

    /// Takes the scales from u alone, and returns the least ratio of a new length to the old one. A
    /// coordinate that has all but come to rest at zero is put exactly there.
    Scalar take_own_scales(Vector& u) {
        const Index n = e_.width() / 2;
        const Vector before = e_.scales.sizes;
        e_.rescale(u, 0);
        Scalar shrinkage = 1;
        for (Index i = 0; i < n; ++i) {
            shrinkage = std::min(shrinkage, e_.scales[i] / before[i]);
            if (std::max(e_.scales[i], abs(u[i])) <= tolerance::negligible * before[i]) {
                for (Index j = i; j < e_.node_entries(u); j += n) {
                    u[j] = 0;
                }
            }
        }
        return shrinkage;
    }

    OrbitEquations<Scalar>& e_;
    /// The radius of the trust region, in the equations' metric.
    Scalar trust_ = 1;
    /// The value of `spent_steps` at which the search gives up.
    std::size_t budget_ = 0;
};

} // namespace routh::detail
