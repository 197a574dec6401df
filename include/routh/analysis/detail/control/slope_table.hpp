#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

/// Some expressions and their partial derivatives at a point. Where they are not analytic, they are
/// limits from the two sides of a line through it.
template <class...>
class SlopeTable {
public:
    /// A kind of leaf, and its index.
    using Leaf = std::pair<Op, std::size_t>;

    SlopeTable(Graph g, const std::vector<Id>& rows, const std::vector<Leaf>& leaves,
               const Point& point, std::array<Departure, 2> sides)
        : rows_(std::ssize(rows)), sides_(std::move(sides)) {
        std::vector<Id> entries = rows;
        ForwardSweeps sweeps(g, rows);
        for (const auto& [kind, index] : leaves) {
            entries = concatenated(std::move(entries), sweeps.by(kind, index));
        }
        evaluator_ = Evaluator(g, entries);
        entries_ = at(point, 0);
        from_behind_ = at(point, 1);
        slopes_ = zeros<double>(rows_, std::ssize(leaves));
        for (Index k = 0; k < slopes_.size(); ++k) {
            const Measured& entry = entries_[static_cast<std::size_t>(rows_ + k)];
            slopes_.data()[k] = unless_rounding(entry.value, entry.magnitude);
        }
    }

    /// A column for each leaf. Terms that cancel give exactly zero.
    const Dense<double>& slopes() const { return slopes_; }

    const Evaluator& evaluator() const { return evaluator_; }

    /// Whether a row and its derivatives are finite, and the same from both sides.
    bool is_smooth(Index row) const {
        for (auto k = static_cast<std::size_t>(row); k < entries_.size(); k += stride()) {
            if (!is_finite(entries_[k].value + from_behind_[k].value) ||
                differ(entries_[k], from_behind_[k], tolerance::solved)) {
                return false;
            }
        }
        return true;
    }

    /// For each row, whether one of its derivatives is another at a second point.
    std::vector<char> changes_at(const Point& point) const {
        const std::vector<Measured> there = at(point, 0);
        std::vector<char> changes(stride());
        for (std::size_t k = stride(); k < there.size(); ++k) {
            if (differ(entries_[k], there[k], tolerance::negligible)) {
                changes[k % stride()] = 1;
            }
        }
        return changes;
    }

private:
    std::size_t stride() const { return static_cast<std::size_t>(rows_); }

    std::vector<Measured> at(const Point& point, std::size_t side) const {
        return is_singular_at(evaluator_, point) ? limits_along(evaluator_, point, sides_[side])
                                                 : evaluator_(point);
    }

    /// Whether two numbers differ by more than their rounding, and a `share` of their sizes.
    static bool differ(const Measured& a, const Measured& b, double share) {
        return std::abs(a.value - b.value) > share * (std::abs(a.value) + std::abs(b.value)) +
                                                 tolerance::solved * (a.magnitude + b.magnitude);
    }

    Index rows_;
    std::array<Departure, 2> sides_;
    Evaluator evaluator_;
    /// The rows and then the columns of their derivatives, from the first side and the second.
    std::vector<Measured> entries_;
    std::vector<Measured> from_behind_;
    Dense<double> slopes_;
};

} // namespace routh::detail
