#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/bracket.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// Event location: finds the first zero crossing of several functions of time.
///
/// Comparing signs at the ends of a step would miss two zeros within it. So an interval is
/// subdivided until, by the curvature estimated so far, each function is monotonic there or stays
/// well clear of zero. A bracketed zero is then refined by `narrowed_bracket`.
template <Real Scalar>
class Crossings {
public:
    /// Writes the value of each function at a time.
    using Evaluate = std::function<void(const Scalar&, Scalar*)>;

    /// The functions from `first_strict` on are guards: they start non-negative, and cross only on
    /// becoming negative. The others cross on reaching zero from either side.
    Crossings(Evaluate evaluate, std::size_t count, std::size_t first_strict)
        : evaluate_(std::move(evaluate)), first_strict_(first_strict), sides_(count), blind_(count),
          crossed_(count), barred_(count), brackets_(count), peaks_(count) {}

    /// The time up to which the search has come.
    const Scalar& reached() const { return left_.time; }

    /// +1 if function i has just risen through zero, −1 if it has fallen, and otherwise 0.
    int crossed(std::size_t i) const { return crossed_[i]; }

    /// The last value of a function before its crossing, and the first one after it.
    struct Bracket {
        Scalar near_time = 0;
        Scalar near = 0;
        Scalar far = 0;
    };

    /// For a function that has just crossed.
    Bracket bracket(std::size_t i) const {
        return {brackets_[i].near_time, brackets_[i].near, left_.values[i]};
    }

    /// The largest size that a function has had.
    const Scalar& peak(std::size_t i) const { return peaks_[i]; }

    /// Whether a function has left zero on the side that `bar` has ruled out.
    bool has_sunk(std::size_t i) const { return barred_[i] != 0 && sides_[i] == barred_[i]; }

    /// After `restart`: a function counts as lying on zero while it is within a margin of it.
    /// Returns whether it is now.
    bool blur(std::size_t i, const Scalar& margin) {
        blind_[i] = std::max(blind_[i], margin);
        sides_[i] = abs(left_.values[i]) <= blind_[i] ? 0 : sides_[i];
        return sides_[i] == 0;
    }

    /// Says that a function that lies on zero is moving away from one side. If it is next seen on
    /// that side even so, `search` stops there.
    void bar(std::size_t i, int side) { barred_[i] = side; }

    /// Begins anew, as after a jump. A function that has just crossed, and has not jumped, counts
    /// as lying on zero, so that a bounce off it is no second crossing.
    void restart(const Scalar& time) {
        const Reading before = left_;
        read(time, left_);
        for (std::size_t i = 0; i < sides_.size(); ++i) {
            if (crossed_[i] != 0) {
                blind_[i] = 2 * abs(before.values[i]);
            } else if (abs(left_.values[i]) > blind_[i]) {
                barred_[i] = 0;
            }
            sides_[i] = i >= first_strict_ ? 1 : 0;
            crossed_[i] = 0;
        }
        note_sides();
        has_history_ = false;
    }

    /// Reads the guards again at the time reached, after a jump of the forces. Returns whether one
    /// has turned negative.
    bool reread_guards() {
        if (first_strict_ == sides_.size()) {
            return false;
        }
        read(left_.time, trial_);
        bool is_negative = false;
        for (std::size_t i = first_strict_; i < sides_.size(); ++i) {
            // The earlier reading moves with it, so that the jump is not taken for curvature.
            if (has_history_) {
                previous_.values[i] += trial_.values[i] - left_.values[i];
            }
            left_.values[i] = trial_.values[i];
            is_negative = is_negative || left_.values[i] < 0;
        }
        return is_negative;
    }

    /// Advances to `end`, or to just past an earlier crossing, and returns whether there is one. If
    /// evaluation `is_cheap`, the interval is subdivided at least once.
    bool search(const Scalar& end, bool is_cheap) {
        std::fill(crossed_.begin(), crossed_.end(), 0);
        if (sides_.empty()) {
            left_.time = end;
        }
        if (!(end > left_.time)) {
            return false;
        }
        depth_ = 0;
        stride_ = stride_ > 0 ? stride_ : Scalar((end - left_.time) / 100);
        push(end, has_history_ ? static_cast<int>(is_cheap) : 2);
        top().bends = left_.bends;
        if (has_history_) {
            note_bends(previous_, left_, top());
        }
        budget_ = 400;
        while (depth_ > 0) {
            if (budget_ > 0 && needs_division() && divide()) {
                continue;
            }
            if (find_first_crossing()) {
                return true;
            }
            move_on();
            for (std::size_t i = 0; i < first_strict_; ++i) {
                if (has_sunk(i)) {
                    return true;
                }
            }
        }
        return false;
    }

private:
    /// The values at a time, and what is known of the interval that ends there.
    struct Reading {
        Scalar time = 0;
        std::vector<Scalar> values;
        /// For each function, an estimate of |f''|/2.
        std::vector<Scalar> bends;
        /// The number of subdivisions that are made whatever the curvature.
        int divisions = 0;
    };

    Reading& top() { return pending_[depth_ - 1]; }

    void read(const Scalar& time, Reading& reading) const {
        reading.time = time;
        reading.values.resize(sides_.size());
        reading.bends.assign(sides_.size(), Scalar(0));
        evaluate_(time, reading.values.data());
    }

    void push(const Scalar& time, int divisions) {
        pending_.resize(std::max(pending_.size(), ++depth_));
        read(time, top());
        top().divisions = divisions;
    }

    /// Updates `c.bends` from the second divided differences of three readings. At least 4/5 of the
    /// earlier estimate is kept, in case the three points are collinear by chance.
    static void note_bends(const Reading& a, const Reading& b, Reading& c) {
        for (std::size_t i = 0; i < c.bends.size(); ++i) {
            const Scalar turn = (c.values[i] - b.values[i]) / (c.time - b.time) -
                                (b.values[i] - a.values[i]) / (b.time - a.time);
            c.bends[i] = std::max<Scalar>(c.bends[i] * 4 / 5, abs(turn) / (c.time - a.time));
        }
    }

    bool needs_division() {
        const Scalar width = top().time - left_.time;
        if (top().divisions > 0 || 2 * width > 3 * stride_) {
            return true;
        }
        if (is_plain(top(), width)) {
            return false;
        }
        --budget_;
        is_bent_ = true;
        return true;
    }

    /// Whether each function is monotonic or well clear of zero on the interval, by its curvature.
    bool is_plain(const Reading& right, const Scalar& width) const {
        for (std::size_t i = 0; i < sides_.size(); ++i) {
            const Scalar sag = right.bends[i] * width * width;
            const Scalar& a = left_.values[i];
            const Scalar& b = right.values[i];
            if (abs(b - a) < 4 * sag &&
                ((a < 0) != (b < 0) || std::min<Scalar>(abs(a), abs(b)) < sag)) {
                return false;
            }
        }
        return true;
    }

    /// Splits the interval, unless it is as narrow as rounding allows. The split is near the golden
    /// section, since at the midpoint a symmetric function would hide its curvature.
    bool divide() {
        const Scalar width = top().time - left_.time;
        if (width <= 64 * epsilon<Scalar>() * top().time) {
            return false;
        }
        push(left_.time + width * 55 / 144, --top().divisions);
        Reading& right = pending_[depth_ - 2];
        note_bends(left_, top(), right);
        top().bends = right.bends;
        return true;
    }

    bool has_crossed(std::size_t i, const Scalar& value) const {
        return sides_[i] != 0 && (sides_[i] * value < 0 || (value == 0 && i < first_strict_));
    }

    bool find_first_crossing() {
        bool is_found = false;
        for (std::size_t i = 0; i < sides_.size(); ++i) {
            if (has_crossed(i, top().values[i])) {
                close_in(i);
                is_found = true;
            }
        }
        if (is_found) {
            for (std::size_t i = 0; i < sides_.size(); ++i) {
                if (has_crossed(i, top().values[i])) {
                    crossed_[i] = -std::exchange(sides_[i], 0);
                }
            }
            move_on();
            has_history_ = false;
        }
        return is_found;
    }

    /// Moves the interval's end back to just past the zero of one function.
    void close_in(std::size_t i) {
        const Scalar span = abs(left_.values[i]) + abs(top().values[i]);
        const Scalar least = std::max<Scalar>(span * epsilon<Scalar>() * epsilon<Scalar>(),
                                              (std::numeric_limits<Scalar>::min)());
        brackets_[i] = {left_.time, left_.values[i]};
        // Never zero, so that the bracket's far end is always past the crossing.
        const auto height = [&](const Scalar& value) {
            return Scalar(std::max<Scalar>(abs(value), least) * (has_crossed(i, value) ? -1 : 1));
        };
        const auto height_at = [&](const Scalar& time) {
            read(time, trial_);
            const Scalar result = height(trial_.values[i]);
            if (result < 0 && time < top().time) {
                std::swap(trial_, top());
            } else if (result > 0 && time > brackets_[i].near_time && time < top().time) {
                brackets_[i] = {time, trial_.values[i]};
            }
            return result;
        };
        narrowed_bracket<Scalar>(height_at, {left_.time, abs(height(left_.values[i]))},
                                 {top().time, height(top().values[i])},
                                 4 * epsilon<Scalar>() * top().time);
    }

    /// Accepts the earliest interval, and adapts `stride_`.
    void move_on() {
        const Scalar width = top().time - left_.time;
        const Scalar grown = std::clamp<Scalar>(2 * width, stride_, stride_ * 6 / 5);
        stride_ = std::max<Scalar>(width, is_bent_ ? Scalar(stride_ / 2) : grown);
        is_bent_ = false;
        std::swap(previous_, left_);
        std::swap(left_, top());
        --depth_;
        has_history_ = true;
        note_sides();
        // Pass the curvature on, since the next interval's estimate came from coarser points.
        for (std::size_t i = 0; i < sides_.size() && depth_ > 0; ++i) {
            top().bends[i] = std::max(top().bends[i], left_.bends[i]);
        }
    }

    void note_sides() {
        for (std::size_t i = 0; i < first_strict_; ++i) {
            peaks_[i] = std::max<Scalar>(peaks_[i], abs(left_.values[i]));
            if (sides_[i] == 0 && abs(left_.values[i]) > blind_[i]) {
                sides_[i] = left_.values[i] > 0 ? 1 : -1;
                blind_[i] = 0;
                barred_[i] = has_sunk(i) ? barred_[i] : 0;
            }
        }
    }

    Evaluate evaluate_;
    std::size_t first_strict_;
    /// The sign that each function last had; 0 while it lies within `blind_` of zero.
    std::vector<int> sides_;
    std::vector<Scalar> blind_;
    std::vector<int> crossed_;
    std::vector<int> barred_;
    std::vector<Bracket> brackets_;
    std::vector<Scalar> peaks_;
    Reading previous_;
    Reading left_;
    Reading trial_;
    bool has_history_ = false;
    /// The preferred width of an interval. It grows gradually, so that none skips whole periods.
    Scalar stride_ = 0;
    /// Whether the present interval was subdivided for its curvature, and how many more such
    /// subdivisions this search may make.
    bool is_bent_ = false;
    int budget_ = 0;
    /// A stack of `depth_` intervals, the earliest on top. The rest is kept for its memory.
    std::vector<Reading> pending_;
    std::size_t depth_ = 0;
};

} // namespace routh::detail
