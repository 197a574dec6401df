#pragma once

#include <routh/analysis/detail/fitting/fit_problem.hpp>
#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/row_space.hpp>

#include <unsupported/Eigen/NonLinearOptimization>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The Gauss-Newton step from a point of a fit. It holds each unknown that has no effect, that
/// presses on a bound, or whose column of the Jacobian is a combination of the others.
template <class... None>
struct GaussNewtonStep {
    using Vector = Deferred<Column<double>, None...>;

    /// `column_lengths` are those of the Jacobian, and 0 for an unknown without effect.
    GaussNewtonStep(const FitProblem<None...>& problem, const FitPoint<None...>& at,
                    Vector column_lengths)
        : lengths(std::move(column_lengths)) {
        const auto hold_outward = [&](const Vector& direction) {
            bool has_held = false;
            for (Index j = 0; j < lengths.size(); ++j) {
                if (lengths[j] > 0 && problem.is_blocked(j, at.values[j], direction[j])) {
                    lengths[j] = 0;
                    has_held = true;
                }
            }
            return has_held;
        };
        hold_outward(times_vector(transposed(at.slopes), at.residuals));
        do {
            step = RowSpace<double>(at.unit_columns(lengths), problem.rank_threshold())
                       .combination(at.residuals);
        } while (hold_outward(step));
        for (Index j = 0; j < step.size(); ++j) {
            if (step[j] != 0) {
                step[j] /= lengths[j];
                free.push_back(j);
            }
        }
        const Vector change = times_vector(at.slopes, step);
        gain = std::sqrt(dot(change, change));
        if (const Index spare = at.count - std::ssize(free); spare > 0) {
            const Vector left = moved(at.residuals, -1.0, change);
            scatter = std::sqrt(dot(left, left) / static_cast<double>(spare));
        }
    }

    Vector lengths;
    Vector step;
    /// The unknowns that it changes.
    std::vector<Index> free;
    /// |J step|. Divided by the scatter, it is the step's length in standard errors.
    double gain = 0;
    /// The standard deviation of the residuals that the step would leave.
    double scatter = 0;
};

/// Descends to a local minimum of the sum of squares, by Eigen's Levenberg-Marquardt steps within
/// an active-set method for the bounds. Eigen sees only the free unknowns, as their distances from
/// a base point in units that give the Jacobian's columns the length 1.
template <class... None>
class FitDescent {
public:
    using Point = FitPoint<None...>;
    using Step = GaussNewtonStep<None...>;
    using Vector = Deferred<Column<double>, None...>;
    using Matrix = Deferred<Dense<double>, None...>;

    FitDescent(const FitProblem<None...>& problem, Point from)
        : point(std::move(from)), newton(problem, point, problem.effects(point)),
          problem_(&problem), base_(newton) {}

    /// Takes at most `most` steps, and returns their number. With a positive `slack` it ends that
    /// many standard errors from the minimum, and otherwise goes on to the last digit.
    int descend(int most, double slack) {
        Eigen::LevenbergMarquardt<FitDescent> solver(*this);
        solver.parameters.ftol = solver.parameters.xtol = 0;
        Vector offsets;
        int count = 0;
        for (; count < most && newton.gain > negligible_gain(slack); ++count) {
            // The step would lower the sum of squares by less than the error of that sum.
            if (newton.gain * newton.gain <= 2 * point.norm * point.noise) {
                if (polish()) {
                    offsets.resize(0);
                    continue;
                }
                if (has_converged()) {
                    break;
                }
            }
            if (offsets.size() == 0 || newton.free != base_.free) {
                base_ = newton;
                origin_ = point.values;
                offsets = zeros<double>(std::ssize(base_.free));
                solver.parameters.factor = point.norm;
                solver.minimizeInit(offsets);
            }
            refusal.clear();
            const Index before = solver.iter;
            solver.parameters.maxfev = solver.nfev + most_trials;
            solver.minimizeOneStep(offsets);
            if (solver.iter == before) {
                has_stalled = true;
                break;
            }
            point = std::move(trial_);
            newton = Step(*problem_, point, problem_->effects(point));
            if (was_clamped_) {
                offsets.resize(0);
            }
        }
        return count;
    }

    /// Whether the minimum is within a hundredth of a standard error, or the integration's error.
    bool has_converged() const { return newton.gain <= 0.01 * newton.scatter + 10 * point.noise; }

    /// The sum of squares has a corner wherever an impact passes the time of a measurement.
    bool rests_on_corner() const {
        return has_stalled && point.has_events && refusal.empty() && newton.gain <= newton.scatter;
    }

    // What Eigen calls: the number of residuals, model − measured, and the Jacobian.

    Index values() const { return point.residuals.size(); }

    int operator()(const Vector& offsets, Vector& misses) {
        if (dot(offsets, offsets) == 0) {
            trial_ = point;
        } else {
            Vector wanted = origin_;
            for (Index k = 0; const Index j : base_.free) {
                wanted[j] += offsets[k++] / base_.lengths[j];
            }
            if (!try_values(wanted) || reaches_plateau()) {
                misses = zeros<double>(values());
                misses[0] = 100 * point.norm;
                return 0;
            }
        }
        misses = moved(zeros<double>(values()), -1.0, trial_.residuals);
        return 0;
    }

    int df(const Vector& /*offsets*/, Matrix& jacobian) const {
        jacobian = selected_columns(point.unit_columns(base_.lengths), base_.free);
        return 0;
    }

    Point point;
    Step newton;
    /// Whether no step, however short, lowers the sum of squares.
    bool has_stalled = false;
    /// Why a trial of the last step could not be simulated, or empty.
    std::string refusal;

private:
    static constexpr Index most_trials = 16;

    /// The |J step| below which `descend` ends.
    double negligible_gain(double slack) const {
        return slack > 0 ? slack * newton.scatter + 1e-5 * point.size + point.noise
                         : 1e-3 * point.noise;
    }

    bool try_values(Vector wanted) {
        was_clamped_ = problem_->clamp(wanted);
        try {
            trial_ = problem_->evaluate(wanted, point.span, &point);
            return true;
        } catch (const Error& error) {
            refusal = error.what();
            return false;
        }
    }

    /// Whether a free unknown loses nearly all its effect in one step, as a decay rate does that
    /// grows too large. There would be no slope to come back by, so such a step is shortened.
    bool reaches_plateau() const {
        const Vector lengths = trial_.column_lengths();
        return !was_clamped_ && std::any_of(base_.free.begin(), base_.free.end(), [&](Index j) {
            return lengths[j] < 0.02 * newton.lengths[j];
        });
    }

    /// Takes the Gauss-Newton step if the next one is then shorter.
    bool polish() {
        if (!try_values(moved(point.values, 1.0, newton.step)) ||
            trial_.norm > point.norm + point.noise) {
            return false;
        }
        Step next(*problem_, trial_, problem_->effects(trial_));
        if (!(next.gain < 0.8 * newton.gain)) {
            return false;
        }
        point = std::move(trial_);
        newton = std::move(next);
        return true;
    }

    const FitProblem<None...>* problem_;
    Step base_;
    Vector origin_;
    Point trial_;
    bool was_clamped_ = false;
};

} // namespace routh::detail
