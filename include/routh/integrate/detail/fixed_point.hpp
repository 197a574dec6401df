#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace routh::detail {

/// Judges the convergence of a fixed-point iteration on the rates. Each coordinate's changes are
/// compared with its own speed, plus a floor that the caller measures if the iteration stalls.
template <Real Scalar>
class Convergence {
public:
    /// Begins an iteration. The floors are kept.
    void begin(std::size_t size) {
        floors.resize(size, Scalar(0));
        speeds.assign(size, Scalar(0));
        changes_.resize(size);
        reconsider();
    }

    /// Forgets the progress so far, as after new floors.
    void reconsider() {
        least_ = std::numeric_limits<Scalar>::infinity();
        idle_ = 0;
    }

    void begin_sweep() { std::fill(changes_.begin(), changes_.end(), Scalar(0)); }

    /// Notes that a rate has changed to a new value.
    void note(std::size_t i, const Scalar& change, const Scalar& rate) {
        changes_[i] = std::max<Scalar>(changes_[i], abs(change));
        speeds[i] = std::max<Scalar>(speeds[i], abs(rate) + abs(change));
    }

    void end_sweep() {
        change_ = 0;
        for (std::size_t i = 0; i < changes_.size(); ++i) {
            if (changes_[i] > change_ * (speeds[i] + floors[i])) {
                change_ = changes_[i] / (speeds[i] + floors[i]);
                culprit_ = i;
            }
        }
        idle_ = change_ < least_ ? 0 : idle_ + 1;
        least_ = std::min(least_, change_);
    }

    /// The largest relative change of the last sweep, and its coordinate.
    const Scalar& change() const { return change_; }
    Index culprit() const { return static_cast<Index>(culprit_); }
    /// The number of sweeps since the change last fell.
    int idle() const { return idle_; }

    /// Whether the rates stand still, or only rounding still moves them.
    bool is_done() const {
        return 2 * change_ <= epsilon<Scalar>() || (idle_ >= 2 && change_ <= stalled_rounding());
    }

    /// The relative change that rounding may sustain: `tolerance::solved`, for any scalar.
    static Scalar stalled_rounding() {
        return static_cast<Scalar>(tolerance::solved / epsilon<double>()) * epsilon<Scalar>();
    }

    /// For each coordinate, its largest speed in this iteration, and what is added to that.
    std::vector<Scalar> speeds;
    std::vector<Scalar> floors;

private:
    std::vector<Scalar> changes_;
    Scalar change_ = 0;
    Scalar least_ = 0;
    std::size_t culprit_ = 0;
    int idle_ = 0;
};

} // namespace routh::detail
