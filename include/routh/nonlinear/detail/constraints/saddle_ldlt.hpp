#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_layout.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/numerics/minimum_degree.hpp>
#include <routh/numerics/pattern.hpp>
#include <routh/numerics/pattern_ldlt.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

namespace routh::detail {

/// The most rounds of iterative refinement after a `SaddleLdlt`, the first solve included.
inline constexpr int most_refinements = 6;

/// The upper left block A of a saddle-point matrix.
enum class Corner {
    identity,
    mass,
    /// M + GᵀG, which is definite if M is so on the allowed motions alone.
    augmented,
};

/// A sparse LDLᵀ of [A Gᵀ; G 0], for a definite A. It needs no pivoting, since each row of G is
/// eliminated after its coordinates: their pivots are then positive, and the rows' negative. If
/// A = I, a row's pivot is minus the square of its distance from the span of the earlier ones.
template <class... None>
class SaddleLdlt {
public:
    explicit SaddleLdlt(Corner corner) : corner_(corner) {}

    /// `masses` and `slopes` are the entries of M and G, scaled to be of the order of one. Of the
    /// `rows`, those whose pivots are not below −`least` are left out, and their flags cleared.
    /// Returns whether A is clearly definite. All calls must be for the same layout.
    bool factor(const ConstraintLayout<None...>& layout, const Eigen::VectorXd& masses,
                const Eigen::VectorXd& slopes, double least, Flags& rows) {
        if (!plan_) {
            analyse(layout);
        }
        values_.clear();
        for_entries(layout, [&](Index, Index, const auto& value) {
            values_.push_back(value(masses, slopes));
        });
        const Index n = layout.size();
        bool is_definite = true;
        plan_->factor(values_.data(), work_.data(),
                      [&](std::size_t member, double pivot, double /*diagonal*/) {
                          const Index row = static_cast<Index>(member) - n;
                          if (row < 0) {
                              is_definite = is_definite && pivot > tolerance::negligible;
                              return 1 / pivot;
                          }
                          rows[row] = rows[row] && -pivot > least;
                          return rows[row] ? 1 / pivot : 0;
                      });
        return is_definite;
    }

    /// Overwrites the right side, of the coordinates and then the rows, with the solution. That is
    /// zero in the rows that were left out.
    void solve(Eigen::VectorXd& both) { plan_->solve(work_.data(), both.data()); }

    /// Whether a row is in the GᵀG of `Corner::augmented`. A long one would fill the matrix.
    static bool augments(const Pattern& slopes, Index row) { return slopes.length(row) <= crowd; }

private:
    /// A coordinate in more rows than this is a hub, as a platform with many pendulums has. It is
    /// eliminated after them, since it would otherwise couple them all.
    static constexpr Index crowd = 32;

    /// Calls `take(row, column, value)` for one triangle, where `value(masses, slopes)` is a term
    /// of that entry.
    template <class Take>
    void for_entries(const ConstraintLayout<None...>& layout, const Take& take) const {
        using Values = const Eigen::VectorXd&;
        const Pattern& g = layout.slopes;
        for (Index j = 0; j < layout.size(); ++j) {
            if (corner_ == Corner::identity) {
                take(j, j, [](Values, Values) { return 1.0; });
                continue;
            }
            for (Index k = layout.mass.begin(j); k < layout.mass.end(j); ++k) {
                take(layout.mass[k], j, [k](Values masses, Values) { return masses[k]; });
            }
        }
        for (Index i = 0; i < layout.count(); ++i) {
            const bool is_added = corner_ == Corner::augmented && augments(g, i);
            for (Index k = g.begin(i); k < g.end(i); ++k) {
                take(layout.size() + i, g[k], [k](Values, Values slopes) { return slopes[k]; });
                for (Index l = k; l < g.end(i) && is_added; ++l) {
                    take(g[l], g[k],
                         [k, l](Values, Values slopes) { return slopes[k] * slopes[l]; });
                }
            }
        }
    }

    void analyse(const ConstraintLayout<None...>& layout) {
        std::vector<MatrixPlace> places;
        for_entries(layout, [&places](Index row, Index column, const auto& /*value*/) {
            places.push_back({static_cast<std::size_t>(row), static_cast<std::size_t>(column)});
        });
        const auto size = static_cast<std::size_t>(layout.size() + layout.count());
        plan_ = std::make_shared<const PatternLdlt<None...>>(
            size, places, with_rows_delayed(layout, minimum_degree_order(size, places)));
        work_.resize(plan_->work_size());
    }

    /// Changes an order of elimination so that each row follows its coordinates, apart from the
    /// hubs. Those go last, and then the rows that have no others.
    static std::vector<std::size_t> with_rows_delayed(const ConstraintLayout<None...>& layout,
                                                      const std::vector<std::size_t>& order) {
        const Index n = layout.size();
        const Pattern& g = layout.slopes;
        const Index members = n + layout.count();
        List<Index> uses;
        uses.fill(n, 0);
        for (Index k = 0; k < g.entries(); ++k) {
            ++uses[g[k]];
        }
        // Even steps are those of the order, and a row that must wait takes the odd one after.
        List<Index> steps;
        steps.fill(members, 0);
        Index step = 0;
        for (const std::size_t place : order) {
            const auto member = static_cast<Index>(place);
            steps[member] = member < n && uses[member] > crowd ? 2 * members : 2 * step++;
        }
        for (Index i = 0; i < layout.count(); ++i) {
            Index last = -1;
            for (Index k = g.begin(i); k < g.end(i); ++k) {
                last = uses[g[k]] > crowd ? last : std::max(last, steps[g[k]]);
            }
            steps[n + i] = std::max(steps[n + i], (last < 0 ? 2 * members : last) + 1);
        }
        std::vector<std::size_t> delayed = order;
        const Index* const keys = steps.data();
        std::sort(delayed.begin(), delayed.end(), [keys](std::size_t a, std::size_t b) {
            return keys[a] != keys[b] ? keys[a] < keys[b] : a < b;
        });
        return delayed;
    }

    Corner corner_;
    std::shared_ptr<const PatternLdlt<None...>> plan_;
    std::vector<double> values_;
    std::vector<double> work_;
};

} // namespace routh::detail
