#pragma once

#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/analysis/lyapunov.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/model/model_hints.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/split_mix.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace routh::detail {

/// Carries an orthonormal frame of disturbances along a motion, and adds up the logarithms of their
/// stretching. Lengths are taken in the metric of the masses at the start.
template <class...>
class LyapunovFrame {
public:
    /// `first` is a duration that is surely not too long for the first run.
    LyapunovFrame(const Lagrangian<>& system, const State<double>& start,
                  const LyapunovOptions& options, double first)
        : request{.start = to_phase_vector(start),
                  .time = options.time,
                  .duration = first,
                  .events = options.events,
                  .tolerance = options.tolerance,
                  .allow_grazing = true,
                  .projects_start = false},
          system_(&system) {
        // A velocity counts as the way that it covers in a few steps.
        stride_ =
            std::numbers::pi * first / static_cast<double>(flow_map(system, request).steps + 1);
        request.projects_start = true;
        const std::vector<double> roots =
            coupling_at(dynamics_of(system), {start.q.data(), start.v.data(), options.time})
                .weights;
        for (const double factor : {1.0, stride_}) {
            for (const double root : roots) {
                weights_.push_back(factor * (root > 0 ? root : 1));
            }
        }
        const TangentSpace space = tangent_space(system, request.start, options.time);
        const Index free = space.basis.cols();
        if (options.count < 0 || options.count > free) {
            fail("count is ", options.count, "; the system has ", free, " exponents");
        }
        // Each begins as a mixture of all, so that none lies within an invariant subspace.
        Dense<double> mixture = zeros<double>(free, options.count > 0 ? options.count : free);
        for (Index k = 0; k < mixture.size(); ++k) {
            const double* const column = column_of(space.basis, k % free);
            const auto bits = split_mix(1, static_cast<std::uint64_t>(k)) % 1024;
            mixture.data()[k] =
                (static_cast<double>(bits) - 511.5) / std::sqrt(inner(column, column));
        }
        request.directions = product(space.basis, mixture);
        sums.assign(static_cast<std::size_t>(mixture.cols()), 0);
        orthonormalise(request.directions, false);
    }

    /// Goes on to a time, in runs over which no disturbance outgrows another by more than about e⁸.
    void advance(double end) {
        for (int retries = 0; request.time < end;) {
            const bool is_last = request.time + 1.5 * stride_ >= end;
            request.duration = is_last ? end - request.time : stride_;
            FlowResult run = flow_map(*system_, request);
            if (run.stopped) {
                fail("an event has stopped the motion at t = ", run.end.time,
                     "; shorten the duration, or change the start");
            }
            const bool may_vanish = !run.jumps.empty() || dynamics_of(*system_).has_contacts();
            const double spread = orthonormalise(run.end.slopes, may_vanish);
            // A jump may stretch them by any amount, however short the run.
            if (!(spread < 12) && ++retries < 4) {
                stride_ = request.duration / 4;
                continue;
            }
            retries = 0;
            if (spread > 8 || (spread < 4 && !is_last)) {
                stride_ = request.duration * (spread > 8 ? 0.5 : 2);
            }
            for (std::size_t k = 0; k < sums.size(); ++k) {
                sums[k] += k < logarithms_.size() ? logarithms_[k]
                                                  : -std::numeric_limits<double>::infinity();
            }
            request.directions =
                columns_as<Dense<double>>(run.end.slopes, 0, std::ssize(logarithms_));
            request.start = run.end.x;
            request.time = is_last ? end : run.end.time;
        }
    }

    /// It has the state, the time and the frame.
    FlowRequest request;
    std::vector<double> sums;

private:
    double inner(const double* a, const double* b) const {
        double sum = 0;
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            sum += (a[i] * weights_[i]) * (b[i] * weights_[i]);
        }
        return sum;
    }

    /// Gram-Schmidt, twice over. It sets the `logarithms_` of the lengths, and returns their range
    /// together with 0. If columns `may_vanish`, those that have are left out.
    double orthonormalise(Dense<double>& columns, bool may_vanish) {
        logarithms_.clear();
        double least = 0;
        double most = 0;
        for (Index c = 0; c < columns.cols(); ++c) {
            double* const own = column_of(columns, c);
            const double before = std::sqrt(inner(own, own));
            const Index kept = std::ssize(logarithms_);
            for (Index k = 0; k < 2 * kept; ++k) {
                const double* const other = column_of(columns, k % kept);
                add_scaled(-inner(own, other), other, columns.rows(), own);
            }
            const double length = std::sqrt(inner(own, own));
            // Near grazing a column is stretched so far that little but rounding is left across it.
            if (length == 0 ||
                (may_vanish && length <= tolerance::given + rounding<double>() * before)) {
                continue;
            }
            for (Index i = 0; i < columns.rows(); ++i) {
                columns(i, kept) = own[i] / length;
            }
            logarithms_.push_back(std::log(length));
            least = std::min(least, logarithms_.back());
            most = std::max(most, logarithms_.back());
        }
        return most - least;
    }

    const Lagrangian<>* system_;
    /// The duration of a run.
    double stride_;
    std::vector<double> weights_;
    std::vector<double> logarithms_;
};

ROUTH_ENGINE
LyapunovExponents exponents_of(const Lagrangian<>& system, const State<double>& start,
                               double duration, const LyapunovOptions& options) {
    constexpr Index records = 200;
    constexpr Index batches = 20;
    require_positive("duration", duration);
    const double transient = options.transient.value_or(duration / 10);
    require_non_negative("transient", transient);

    LyapunovFrame<> frame(system, start, options, duration / records);
    const double began = options.time + transient;
    // An event that comes at round times must not fall between two runs.
    const double late = 1e-9 * duration;
    frame.advance(began + late);
    const Index count = std::ssize(frame.sums);
    std::fill(frame.sums.begin(), frame.sums.end(), 0.0);
    LyapunovExponents found{zeros<double>(count),
                            zeros<double>(count),
                            zeros<double>(records),
                            zeros<double>(records, count),
                            {}};
    const auto elapsed = [&](Index record) {
        return duration * static_cast<double>(record + 1) / records;
    };
    for (Index r = 0; r < records; ++r) {
        found.times[r] = began + elapsed(r);
        frame.advance(found.times[r] + late);
        for (Index k = 0; k < count; ++k) {
            found.history(r, k) = frame.sums[static_cast<std::size_t>(k)] / elapsed(r);
        }
    }
    // Exponents that are equal but for their scatter may have come out in either order.
    std::vector<Index> order = indices(count);
    for (Index k = 0; k < count; ++k) {
        found.exponents[k] = -found.history(records - 1, k);
    }
    sort_by(order, found.exponents);
    found.history = selected_columns(found.history, order);
    for (Index k = 0; k < count; ++k) {
        const double mean = found.exponents[k] = found.history(records - 1, k);
        double squares = 0;
        double earlier = 0;
        for (Index r = records / batches - 1; r < records && is_finite(mean);
             r += records / batches) {
            const double sum = found.history(r, k) * elapsed(r);
            squares += std::pow((sum - earlier) * batches / duration - mean, 2);
            earlier = sum;
        }
        found.standard_errors[k] = std::sqrt(squares / (batches * (batches - 1)));
    }
    found.end = to_state(frame.request.start);
    return found;
}

} // namespace routh::detail
