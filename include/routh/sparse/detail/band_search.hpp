#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/mode_choice.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/sparse/detail/shifted_stiffness.hpp>
#include <routh/sparse/detail/slice_modes.hpp>
#include <routh/sparse/normal_modes.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The undamped modes in a band, by spectrum slicing. The negative pivots of K − μ M count the ω²
/// below μ, so the band is cut into slices that hold a known, small number of modes. A slice near
/// the bottom is left to the search for the lowest modes, which knows the rigid ones.
template <class Number = double>
class BandSearch {
public:
    explicit BandSearch(const SparseLagrangian& system)
        : system_(&system), masses_(system.mass().diagonal()),
          typical_(ShiftedStiffness::typical_square(system)), bottom_(1e-12 * typical_),
          top_(1e15 * typical_), declared_(SparseAccess::matrices(system).rigid_count.value_or(0)) {
        if (!(masses_.array() > 0).all()) {
            // It refuses a massless motion that nothing holds, which would falsify the counts.
            static_cast<void>(ShiftedStiffness(system));
        }
    }

    NormalModes<Number> between(double low, double high) {
        // The counts are taken a little outside the edges. Those may be frequencies of the system,
        // or of a part of it, at which a pivot vanishes.
        for (const double widening : {0.731, 5.3, 41.7}) {
            const auto margin = [&](double square) {
                return widening * (1e-7 * square + 4 * epsilon<double>() * typical_);
            };
            const double from = std::min(low * low, top_);
            const double to = std::min(high * high, top_);
            const Edge lower = lower_edge(from - margin(from));
            const Edge upper = upper_edge(to + margin(to));
            require_room_for_modes(upper.below - lower.below, system_->size());
            if (search(lower, upper, system_->size())) {
                return chosen(modes_in_band(squares(), low, high));
            }
        }
        refuse_counts();
    }

    NormalModes<Number> nearest(Index count, double rate) {
        require_room_for_modes(count, system_->size());
        for (const double widening : {0.731, 1.27, 2.19}) {
            const auto [lower, upper] =
                band_around(std::min(rate, std::sqrt(top_)), count, widening);
            if (search(lower, upper, count)) {
                return chosen(modes_nearest(squares(), count, rate));
            }
        }
        refuse_counts();
    }

private:
    using Vector = Eigen::VectorX<Number>;
    using Mode = typename SliceModes<Number>::Mode;

    /// A value of ω², and the number of modes below it.
    struct Edge {
        double square;
        Index below;
    };

    /// The most modes in a slice, and the most below one that counts as near the bottom.
    static constexpr Index most_in_slice = 48;
    static constexpr Index few = 12;

    [[noreturn]] static void refuse_counts() {
        fail("the modes that were found do not agree with the count of the pivots; look for "
             "stiffnesses or masses that are 1e12 times the others");
    }

    Edge edge_at(double square) const {
        return {square, (shifted_factors(*system_, square, false).pivots.array() < 0).count()};
    }

    /// No count is taken within the rounding of the rigid modes.
    Edge lower_edge(double square) const { return square > bottom_ ? edge_at(square) : Edge{0, 0}; }

    Edge upper_edge(double square) const {
        Edge edge = edge_at(std::max(square, bottom_));
        edge.below = std::max(edge.below, declared_);
        return edge;
    }

    /// A band that is centred on `rate` and holds `count` modes or somewhat more, or else all.
    std::pair<Edge, Edge> band_around(double rate, Index count, double widening) const {
        const auto wanted = static_cast<double>(count);
        const auto below = static_cast<double>(lower_edge(rate * rate * (1 + 7.3e-6)).below);
        double half = widening * std::max(rate * wanted / (below + wanted), std::sqrt(bottom_));
        double too_little = 0;
        double too_much = std::numeric_limits<double>::infinity();
        std::optional<Index> diverging;
        std::pair<Edge, Edge> band;
        while (too_much - too_little > 1e-10 * (rate + too_little) &&
               rate + too_much > std::sqrt(bottom_)) {
            const Edge lower = lower_edge(half < rate ? std::pow(rate - half, 2) : 0);
            const Edge upper = upper_edge(std::pow(rate + half, 2));
            if (lower.square == 0 && !diverging) {
                diverging = declared_ > 0 ? 0 : edge_at(-bottom_).below;
            }
            const Index held = upper.below - (lower.square == 0 ? *diverging : lower.below);
            if (held >= count || (lower.square == 0 && upper.square > top_)) {
                band = {lower, upper};
                if (held <= 2 * count + 4) {
                    break;
                }
            }
            (held >= count ? too_much : too_little) = half;
            const double guess =
                half * 1.37 * wanted / std::max(static_cast<double>(held), wanted / 8);
            half = too_little > 0 && is_finite(too_much) ? std::sqrt(too_little * too_much) : guess;
        }
        return band;
    }

    /// Finds the modes between two edges, and of equal ones at least `enough`. Returns whether
    /// they agree with the counts.
    bool search(const Edge& lower, const Edge& upper, Index enough) {
        modes_.clear();
        first_ = lower.below;
        enough_ = enough;
        const bool agrees = add_slice(lower, upper, false);
        std::stable_sort(modes_.begin(), modes_.end(),
                         [](const Mode& a, const Mode& b) { return a.square < b.square; });
        return agrees;
    }

    /// A slice `is_crowded` if a search has stalled in it, or in one with the same modes.
    // NOLINTNEXTLINE(misc-no-recursion): a slice is halved only until it is narrow.
    bool add_slice(const Edge& lower, const Edge& upper, bool is_crowded) {
        const Index count = upper.below - lower.below;
        if (count <= 0) {
            return count == 0;
        }
        const double from = std::max(lower.square, bottom_);
        const bool is_narrow =
            upper.square - from <= 1e-9 * from + 16 * epsilon<double>() * typical_;
        if (lower.below <= few + declared_ &&
            (upper.below <= few + declared_ + most_in_slice || upper.square <= 2 * bottom_)) {
            return add_lowest(upper.below);
        }
        // Many modes in a thin slice are mostly equal ones, which no cut would part.
        const bool is_small = count <= most_in_slice || upper.square - from <= 1e-6 * from;
        if (is_narrow || (!is_crowded && is_small && upper.square <= 16 * from)) {
            const std::size_t before = modes_.size();
            const SliceResult result =
                SliceModes<Number>(*system_, lower.square, upper.square, modes_)
                    .find(is_narrow ? std::min(count, enough_) : count, count);
            if (result == SliceResult::complete) {
                return true;
            }
            modes_.resize(before);
            if (result == SliceResult::miscounted || is_narrow) {
                return false;
            }
            is_crowded = true;
        }
        // Not quite the middle, where a regular mesh would have a vanishing pivot.
        const Edge middle = edge_at(from * std::pow(upper.square / from, 0.4871));
        is_crowded = is_crowded && (middle.below == lower.below || middle.below == upper.below);
        return add_slice(lower, middle, is_crowded) && add_slice(middle, upper, is_crowded);
    }

    /// These take the place of the modes so far, so that all are orthogonal.
    bool add_lowest(Index end) {
        const NormalModes<Number> lowest = normal_modes(*system_, end);
        const Vector values = lowest.squared_angular_frequencies();
        const Eigen::MatrixX<Number> shapes = lowest.shapes();
        modes_.clear();
        for (Index j = first_; j < end; ++j) {
            modes_.push_back({values[j], shapes.col(j), false});
        }
        doubtful_count_ = lowest.doubtful_count();
        return true;
    }

    Vector squares() const {
        Vector values(std::ssize(modes_));
        std::transform(modes_.begin(), modes_.end(), values.data(),
                       [](const Mode& mode) { return mode.square; });
        return values;
    }

    NormalModes<Number> chosen(const std::vector<Index>& places) {
        const Vector values = selected_entries(squares(), places);
        Eigen::MatrixX<Number> shapes(system_->size(), values.size());
        for (Index next = 0; const Index j : places) {
            const Mode mode = std::move(modes_[static_cast<std::size_t>(j)]);
            shapes.col(next++) = mode.shape;
            doubtful_count_ += mode.is_doubtful ? 1 : 0;
        }
        return ModesAccess::make<Number>(values, std::move(shapes),
                                         masses_.cwiseSqrt().cwiseInverse(), doubtful_count_);
    }

    const SparseLagrangian* system_;
    Vector masses_;
    /// A typical ω², one that is just above the rounding of 0, and one above every mode with mass.
    double typical_;
    double bottom_;
    double top_;
    Index declared_;
    /// The number of modes below the band, and of equal ones that suffice.
    Index first_ = 0;
    Index enough_ = 0;
    std::vector<Mode> modes_;
    Index doubtful_count_ = 0;
};

} // namespace routh::detail
