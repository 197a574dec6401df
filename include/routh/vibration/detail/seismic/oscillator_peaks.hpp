#pragma once

#include <routh/core/scalar.hpp>
#include <routh/vibration/detail/seismic/unit_oscillator.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace routh::detail {

/// Follows y'' + 2ζ y' + y = f from rest through straight pieces of f, and keeps the largest |z| of
/// z = y, y' and y + 2ζ y'.
///
/// Within a piece each z is a straight line plus a free motion, so z'' is a free motion, whose
/// zeros are known. Between two of them z' is monotonic, and so z has at most one extremum.
template <class... None>
class OscillatorPeaks {
public:
    explicit OscillatorPeaks(double ratio)
        : oscillator_(ratio), peaks_{{{1, 0}, {0, 1}, {1, 2 * ratio}}} {}

    double displacement() const { return peaks_[0].largest; }
    double velocity() const { return peaks_[1].largest; }
    double restoring_force() const { return peaks_[2].largest; }

    /// Advances by τ = `length`, while f goes from `first` to `last`.
    void follow(double length, double first, double last) {
        const double slope = (last - first) / length;
        const double period = 2 * oscillator_.half_period();
        load(first, slope);
        if (length > 2 * period) {
            // The line plus the free motion's envelope is convex, and z touches it once in each
            // period. So the largest |z| lies in the first period or in the last.
            search(period);
            motion_ = after(length - 2 * period);
            length = period;
        }
        search(length);
    }

    /// Adds the free motion that follows. Its first extremum is its largest.
    void ring_down() {
        load(0, 0);
        for (Peak& peak : peaks_) {
            const double time = oscillator_.first_zero(peak.of(motion_, 1), peak.of(motion_, 2));
            if (is_finite(time)) {
                peak.note(after(time));
            }
        }
    }

private:
    struct Motion {
        /// y and its first four derivatives.
        std::array<double, 5> y = {};
        double force = 0;
        double slope = 0;
    };

    /// z = by_position y + by_velocity y'.
    struct Peak {
        double by_position = 0;
        double by_velocity = 0;
        double largest = 0;

        /// z's derivative of this order.
        double of(const Motion& motion, std::size_t order) const {
            return by_position * motion.y[order] + by_velocity * motion.y[order + 1];
        }

        void note(const Motion& motion) { largest = std::max(largest, abs(of(motion, 0))); }
    };

    void load(double force, double slope) {
        auto& y = motion_.y;
        const double drag = 2 * oscillator_.ratio();
        y[2] = force - drag * y[1] - y[0];
        y[3] = slope - drag * y[2] - y[1];
        y[4] = -drag * y[3] - y[2];
        motion_.force = force;
        motion_.slope = slope;
    }

    Motion after(double time) const {
        const auto [rate, impulse, step, ramp] = oscillator_.responses(time);
        const auto& [y, force, slope] = motion_;
        const double drag = 2 * oscillator_.ratio();
        const double second = y[2] * (rate + drag * impulse) + y[3] * impulse;
        const double third = y[3] * rate - y[2] * impulse;
        return {{y[0] + (force - y[0]) * step + y[1] * impulse + slope * ramp,
                 (force - y[0]) * impulse + y[1] * rate + slope * step, second, third,
                 -drag * third - second},
                force + slope * time,
                slope};
    }

    /// Advances by at most two periods, and notes the peaks on the way.
    void search(double length) {
        const Motion end = after(length);
        for (Peak& peak : peaks_) {
            peak.note(end);
            // A free motion loses energy, which bounds z'', and so how far z leaves its chord.
            const double bend = abs(peak.of(motion_, 2));
            const double energy = bend + abs(peak.of(motion_, 3));
            const double sag = std::min(energy, bend + length * energy) * length * length / 8;
            if (std::max(abs(peak.of(motion_, 0)), abs(peak.of(end, 0))) + sag > peak.largest) {
                note_extrema(peak, length);
            }
        }
        motion_ = end;
    }

    void note_extrema(Peak& peak, double length) const {
        double inflection = oscillator_.first_zero(peak.of(motion_, 2), peak.of(motion_, 3));
        bool is_rising = peak.of(motion_, 1) > 0;
        for (double from = 0; from < length; inflection += oscillator_.half_period()) {
            const double to = std::min(inflection, length);
            const bool ends_rising = peak.of(after(to), 1) > 0;
            if (ends_rising != is_rising) {
                note_extremum(peak, from, to, is_rising);
            }
            from = to;
            is_rising = ends_rising;
        }
    }

    /// Newton's method on z' = 0, which bisects whenever it would leave the bracket or is slow. An
    /// error of √ε in the time is one of ε in the peak.
    void note_extremum(Peak& peak, double from, double to, bool is_rising) const {
        double time = (from + to) / 2;
        double move = to - from;
        for (int round = 0; round < 200 && move > 1e-9 * time; ++round) {
            const Motion motion = after(time);
            peak.note(motion);
            ((peak.of(motion, 1) > 0) == is_rising ? from : to) = time;
            const double newton = time - peak.of(motion, 1) / peak.of(motion, 2);
            const bool is_useful = newton >= from && newton <= to && 2 * abs(newton - time) < move;
            const double next = is_useful ? newton : (from + to) / 2;
            move = abs(next - time);
            time = next;
        }
    }

    UnitOscillator<None...> oscillator_;
    std::array<Peak, 3> peaks_;
    Motion motion_;
};

} // namespace routh::detail
