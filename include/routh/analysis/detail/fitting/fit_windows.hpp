#pragma once

#include <routh/analysis/detail/fitting/fit_descent.hpp>
#include <routh/analysis/detail/fitting/fit_problem.hpp>
#include <routh/core/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// Seeks the basin of the best fit. Over a long record a small error in a frequency puts the model
/// out of phase, and the sum of squares has many minima. So the beginning is fitted first, and each
/// longer window starts from the values of the last.
template <class... None>
class FitWindows {
public:
    using Point = FitPoint<None...>;

    explicit FitWindows(const FitProblem<None...>& problem)
        : problem_(&problem), budget_(problem.model.options->max_iterations),
          whole_(*std::max_element(problem.lags.begin(), problem.lags.end())),
          guess_(problem.evaluate(problem.guess(), whole_)), best(guess_) {
        if (!problem.model.options->grows_windows) {
            return;
        }
        choose_windows();
        attempt(first_, 2);
        // What is left may be noise, or the mark of a wrong basin.
        const auto is_doubtful = [&] {
            return best.norm > 0.05 * problem.spread && 2 * iterations < budget_;
        };
        if (first_ < whole_ && is_doubtful()) {
            attempt(whole_, 2);
        }
        if (shortest_ < whole_ && is_doubtful()) {
            attempt(shortest_, 1.4);
        }
    }

private:
    /// Halves the record for as long as it has a few values for each unknown. The first window is
    /// the longest in which the model, linearised at the guess, explains nearly as much of the
    /// residuals as in any.
    void choose_windows() {
        const auto effects = problem_->effects(guess_);
        const auto unknowns = static_cast<double>(effects.size());
        std::vector<double> shares;
        Point part = guess_;
        first_ = shortest_ = whole_;
        for (int halvings = 0; halvings < 20; ++halvings) {
            const double span = std::ldexp(whole_, -halvings);
            part.count = 0;
            for (Index i = 0; const double lag : problem_->lags) {
                part.count += lag <= span ? 1 : 0;
                for (Index j = 0; j < effects.size() && lag > span; ++j) {
                    part.residuals[i] = part.slopes(i, j) = 0;
                }
                ++i;
            }
            if (part.count < 2 * effects.size() + 2) {
                break;
            }
            auto lengths = part.column_lengths();
            for (Index j = 0; j < effects.size(); ++j) {
                lengths[j] = effects[j] > 0 ? lengths[j] : 0;
            }
            const GaussNewtonStep<None...> newton(*problem_, part, lengths);
            // The F-test keeps out a share that noise alone would give.
            const bool is_significant = newton.gain > 3 * std::sqrt(unknowns) * newton.scatter;
            shares.push_back(is_significant
                                 ? newton.gain * newton.gain / dot(part.residuals, part.residuals)
                                 : 0);
            shortest_ = span;
        }
        for (std::size_t k = 0;
             k < shares.size() && shares[k] < 0.9 * *std::max_element(shares.begin(), shares.end());
             ++k) {
            first_ /= 2;
        }
    }

    void attempt(double span, double growth) {
        try {
            Point at = span < whole_ ? problem_->evaluate(guess_.values, span, &guess_) : guess_;
            while (true) {
                const bool is_whole = at.span >= whole_;
                FitDescent<None...> descent(*problem_, at);
                iterations += descent.descend(std::min(is_whole ? 40 : 12, budget_ - iterations),
                                              is_whole ? 0.3 : 2);
                if (is_whole) {
                    // An alias of a frequency fits even samples as well, and must not win by
                    // chance.
                    if (descent.point.norm < (has_result_ ? 0.98 : 1) * best.norm) {
                        best = descent.point;
                        has_result_ = true;
                    }
                    return;
                }
                at = problem_->evaluate(descent.point.values, std::min(growth * at.span, whole_),
                                        &descent.point);
            }
        } catch (const Error&) {
            // These values fit a window, and cannot be simulated beyond it.
            return;
        }
    }

    const FitProblem<None...>* problem_;
    int budget_;
    double whole_;
    double first_ = 0;
    double shortest_ = 0;
    bool has_result_ = false;
    Point guess_;

public:
    /// The lowest point that was found, over the whole record.
    Point best;
    int iterations = 0;
};

} // namespace routh::detail
