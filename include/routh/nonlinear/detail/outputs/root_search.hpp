#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/outputs/block_descent.hpp>
#include <routh/nonlinear/detail/outputs/block_scales.hpp>
#include <routh/nonlinear/detail/outputs/equation_block.hpp>
#include <routh/nonlinear/detail/outputs/nearest_root.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <vector>

namespace routh::detail {

/// Looks for a root of a block from a guess, and then from a fixed sequence of scattered starts.
/// Those get past a guess at which the equations have no slope, no value or a local minimum.
template <class... None>
class RootSearch {
public:
    RootSearch(const EquationBlock<None...>& block, const Column<double>& guess)
        : block_(&block), guess_(guess), radians_(block.radians(guess)),
          first_(block, radians_, guess), best_(guess) {}

    /// Returns whether a root was found within so many starts.
    bool find(int most_starts) {
        const int count = block_->is_linear() ? 1 : most_starts;
        for (; tried_ < count; ++tried_) {
            if (attempt(next_start())) {
                return true;
            }
        }
        return false;
    }

    /// After `find` has succeeded: moves to the root that is nearest to the guess, by the masses or
    /// else by the block's own units. If an angle is far from the guess, further starts compete.
    void approach(bool by_masses) {
        constexpr int rivals = 16;
        const BlockDescent<None...> found(*block_, radians_, best_);
        const Column<double> weights = by_masses ? found.scales.weights : found.scales.columns;
        const auto polished = [&](const Column<double>& root) {
            return NearestRoot<None...>({*block_, radians_, root}, guess_, weights).from(root);
        };
        const NearestRoot<None...> judge(found, guess_, weights);
        Column<double> nearest = polished(best_);
        for (int rival = 0; rival < rivals && has_turned_far(nearest); ++rival) {
            ++tried_;
            if (attempt(scattered(guess_, std::numbers::pi))) {
                const Column<double> other = polished(best_);
                if (judge.distance(other) < judge.distance(nearest) * (1 - tolerance::negligible)) {
                    nearest = other;
                }
            }
        }
        best_ = nearest;
    }

    /// The root, or else the point that came closest to being one.
    const Column<double>& best() const { return best_; }

    /// The equations that do not hold there.
    std::vector<Index> unmet() const {
        return BlockDescent<None...>(*block_, radians_, best_).unmet(best_);
    }

private:
    bool has_turned_far(const Column<double>& x) const {
        for (Index j = 0; j < block_->columns() && !block_->is_linear(); ++j) {
            const double radian = first_.scales.angles[j];
            if (radian > 0 && std::abs(x[block_->slot(j)] - guess_[block_->slot(j)]) > radian / 2) {
                return true;
            }
        }
        return false;
    }

    bool attempt(const Column<double>& start) {
        const BlockDescent<None...> descent =
            tried_ == 0 ? first_ : BlockDescent<None...>(*block_, radians_, start);
        auto end = descent.from(start);
        if (tried_ > 0 && !descent.is_root(end)) {
            if (const auto landed = descent.leap(end); landed.misfit < end.misfit / 2) {
                end = descent.from(landed.x);
            }
        }
        if (!end.is_exact && descent.is_root(end)) {
            // The units of a poor start can hide a residual.
            end = BlockDescent<None...>(*block_, radians_, end.x).from(end.x);
        }
        const bool is_root = descent.is_root(end);
        if (const double misfit = relative_misfit(end.x); is_root || misfit < least_misfit_) {
            best_ = end.x;
            least_misfit_ = misfit;
        }
        return is_root;
    }

    /// The sum of the residuals, each over the size of its own terms.
    double relative_misfit(const Column<double>& x) const {
        double sum = 0;
        Index i = 0;
        for (const auto& [value, magnitude] : block_->residuals(x)) {
            const bool holds = value == 0 || (block_->equation(i).is_one_sided && value > 0);
            sum += holds ? 0 : std::abs(value) / (magnitude + first_.scales.turning[i]);
            ++i;
        }
        return is_finite(sum) ? sum : std::numeric_limits<double>::infinity();
    }

    /// The guess, then in turn points beside the best so far and points all round the guess.
    Column<double> next_start() const {
        if (tried_ == 0) {
            return guess_;
        }
        return tried_ % 2 == 1 ? scattered(best_, std::min(0.25 * tried_, 2.0))
                               : scattered(guess_, std::numbers::pi);
    }

    /// The centre with its angles turned by up to `angle`, and the other unknowns moved by as much
    /// as makes a difference to the equations.
    Column<double> scattered(const Column<double>& centre, double angle) const {
        Column<double> turned = centre;
        Column<double> way = zeros<double>(centre.size());
        for (Index j = 0; j < block_->columns(); ++j) {
            const Index slot = block_->slot(j);
            const double share = scatter(tried_, j);
            const double radian = first_.scales.angles[j];
            turned[slot] += angle * radian * share;
            // Roots and logarithms are defined for positive numbers, so those come first.
            const double length = tried_ == 1 ? (1 + std::abs(share)) / 2 : share;
            way[slot] = radian > 0 ? 0 : first_.scales.columns[j] * length;
        }
        if (one_norm(way) == 0) {
            return turned;
        }
        return moved(turned,
                     is_finite(relative_misfit(turned)) ? telling_length(turned, way)
                                                        : defined_length(turned, way),
                     way);
    }

    /// By bisection, how far along a direction some unmet equation changes by half its residual.
    /// Later starts go further.
    double telling_length(const Column<double>& x, const Column<double>& way) const {
        constexpr int bisections = 24;
        const std::vector<Measured> before = block_->residuals(x);
        const auto tells = [&](double length) {
            const std::vector<Measured> after = block_->residuals(moved(x, length, way));
            for (std::size_t i = 0; i < before.size(); ++i) {
                const auto [value, magnitude] = before[i];
                const bool holds =
                    std::abs(value) <= tolerance::given * magnitude ||
                    (block_->equation(static_cast<Index>(i)).is_one_sided && value > 0);
                if (!holds && !(std::abs(after[i].value - value) < std::abs(value) / 2)) {
                    return true;
                }
            }
            return false;
        };
        double low = -most_octaves;
        double high = most_octaves;
        if (!tells(std::exp2(high))) {
            return 0;
        }
        for (int step = 0; step < bisections; ++step) {
            const double middle = (low + high) / 2;
            (tells(std::exp2(middle)) ? high : low) = middle;
        }
        return std::exp2(high + (tried_ - 1) / 4.0);
    }

    /// Of lengths of all sizes, the one at which the equations are defined and hold best.
    double defined_length(const Column<double>& x, const Column<double>& way) const {
        double chosen = 0;
        double least = std::numeric_limits<double>::infinity();
        for (int octave = 0; octave <= most_octaves; octave += 2) {
            for (const double length : {std::exp2(octave), std::exp2(-octave)}) {
                const double misfit = relative_misfit(moved(x, length, way));
                if (misfit * (1 + tolerance::distinct) < least) {
                    least = misfit;
                    chosen = length;
                }
            }
        }
        return chosen;
    }

    /// Lengths from 1e-36 to 1e36 are tried.
    static constexpr int most_octaves = 120;

    const EquationBlock<None...>* block_;
    Column<double> guess_;
    Column<double> radians_;
    BlockDescent<None...> first_;
    Column<double> best_;
    double least_misfit_ = std::numeric_limits<double>::infinity();
    int tried_ = 0;
};

} // namespace routh::detail
