#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <set>
#include <vector>

// Leaves out the samples of a long curve that would make no difference to its picture.

namespace routh::detail {

struct Dot {
    double x;
    double y;
    /// Whether a line leads here from the dot before.
    bool is_joined;
};

inline constexpr std::size_t most_dots = 30'000;

/// Min-max decimation, for a curve that is monotonic in x: keeps the first, lowest, highest and
/// last dot in each column of pixels.
inline std::vector<Dot> thinned_by_columns(const std::vector<Dot>& dots) {
    std::vector<Dot> kept;
    for (auto first = dots.begin(); first != dots.end();) {
        const auto end = std::find_if(first, dots.end(), [first](const Dot& dot) {
            return static_cast<int>(dot.x) != static_cast<int>(first->x);
        });
        const auto [low, high] =
            std::minmax_element(first, end, [](const Dot& a, const Dot& b) { return a.y < b.y; });
        kept.push_back(*first);
        auto last = first;
        for (const auto next : {std::min(low, high), std::max(low, high), end - 1}) {
            if (next != last) {
                kept.push_back({next->x, next->y, true});
            }
            last = next;
        }
        first = end;
    }
    return kept;
}

/// Decimation on a grid of squares, for any curve: keeps the segments that enter a square not yet
/// visited, and those that lead to the curve's four extremes.
inline std::vector<Dot> thinned_by_squares(const std::vector<Dot>& dots, double side) {
    const auto [left, right] =
        std::minmax_element(dots.begin(), dots.end(), [](auto& a, auto& b) { return a.x < b.x; });
    const auto [top, bottom] =
        std::minmax_element(dots.begin(), dots.end(), [](auto& a, auto& b) { return a.y < b.y; });
    const std::array extremes{left, right, top, bottom};
    const auto square_of = [side](const Dot& dot) {
        return 10'000 * static_cast<std::size_t>(static_cast<int>(dot.x / side)) +
               static_cast<std::size_t>(static_cast<int>(dot.y / side));
    };
    std::set<std::size_t> visited;
    std::vector<Dot> kept;
    for (auto dot = dots.begin(); dot != dots.end(); ++dot) {
        if (visited.insert(square_of(*dot)).second ||
            std::count(extremes.begin(), extremes.end(), dot) > 0) {
            if (dot->is_joined && square_of(kept.back()) != square_of(dot[-1])) {
                kept.push_back({dot[-1].x, dot[-1].y, false});
            }
            kept.push_back(*dot);
        }
    }
    return kept;
}

inline std::vector<Dot> thinned(const std::vector<Dot>& dots, bool is_line) {
    const auto rises = [](const Dot& a, const Dot& b) { return a.x < b.x; };
    const auto falls = [](const Dot& a, const Dot& b) { return a.x > b.x; };
    if (is_line && dots.size() > 2500 &&
        (std::is_sorted(dots.begin(), dots.end(), rises) ||
         std::is_sorted(dots.begin(), dots.end(), falls))) {
        return thinned_by_columns(dots);
    }
    std::vector<Dot> kept = dots;
    for (int halves = 2; kept.size() > most_dots; halves += halves / 2) {
        kept = thinned_by_squares(dots, halves / 2.0);
    }
    return kept;
}

} // namespace routh::detail
