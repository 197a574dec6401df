#pragma once

#include <routh/analysis/detail/periodic/flow_request.hpp>
#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// How a function has come toward zero, by which grazing is told. Times are elapsed ones.
///
/// One that falls from its last peak P in the time T, and would turn back at a depth d beyond zero,
/// crosses at a rate of about 2 √(P d)/T. It grazes if |d|/P is within the integration's error.
template <class...>
struct Approach {
    /// Notes a value within the present step. The latest one is the step's end.
    void see(double value, double time) {
        if (end_time < 0) {
            last = value;
            peak = least = std::abs(value);
            peak_time = time;
        }
        if (time >= end_time) {
            end = value;
            end_time = time;
        }
        least = (value < 0) == (last < 0) ? std::min(least, std::abs(value)) : -1;
    }

    /// Ends a step without a jump. Returns whether the function has all but touched zero in it.
    bool has_missed(double level) {
        const bool is_near = least >= 0 && least < level * peak && std::abs(end) > 2 * least;
        if (least < 0 || is_near || std::abs(end) > std::abs(last)) {
            peak = std::abs(end);
            peak_time = end_time;
        }
        last = end;
        least = std::abs(end);
        return is_near;
    }

    /// Whether a crossing at this rate grazes.
    bool grazes(double rate, double time, double level) const {
        return rate == 0 || std::abs(rate) * (time - peak_time) < 2 * std::sqrt(level) * peak;
    }

    double peak = 0;
    double peak_time = 0;
    /// The values at the step's ends, and the least size between, or −1 after a change of sign.
    double last = 0;
    double end = 0;
    double end_time = -1;
    double least = 0;
};

/// The rule that takes the columns across a jump. If it comes where g(x, t, p) = 0, its time moves
/// by τ = −δg/g', and the state at that moving time by δx + x' τ. That is mapped as the state is,
/// and the new x' τ is then taken off. The whole is the product with the saltation matrix.
///
/// Each group of coupled coordinates has a τ of its own, since independent bodies may jump at once.
template <class... None>
class Saltation {
public:
    using Numbers = std::vector<double>;

    Saltation(Variations<None...>& equations, const FlowRequest& request)
        : level(std::min(100 * request.tolerance, 1e-6)), equations_(&equations),
          allows_grazing_(request.allow_grazing) {}

    /// −δg/g', from the changes of g for each column, which lie `stride` apart.
    Numbers delays_of(const double* changes, std::size_t stride, double rate) const {
        Numbers delays(equations_->count);
        for (std::size_t c = 0; c < delays.size(); ++c) {
            delays[c] = changes[c * stride] == 0 ? 0 : -changes[c * stride] / rate;
        }
        return delays;
    }

    /// Adds sign · x' τ to each column of y.
    void slide(double* y, double sign, const Numbers& rate, const Numbers& delays) const {
        for (std::size_t c = 0; c < delays.size(); ++c) {
            add_scaled(sign * delays[c], rate.data(), std::ssize(rate), y + rate.size() * (1 + c));
        }
    }

    /// Copies the columns' entries for one group.
    void copy_group(std::size_t group, const double* from, double* to) const {
        const std::size_t n = equations_->n;
        for (std::size_t k = 2 * n; k < equations_->size(); ++k) {
            to[k] = equations_->coupling.groups[k % n] == group ? from[k] : to[k];
        }
    }

    /// Whether the accelerations of a group differ between two values of x'.
    bool differ(std::size_t group, const double* x, double time, const Numbers& before,
                const Numbers& after) const {
        const std::size_t n = equations_->n;
        const Numbers least = equations_->least_jumps(x, time, &before[n]);
        for (std::size_t i = 0; i < n; ++i) {
            if (equations_->coupling.groups[i] == group &&
                std::abs(after[n + i] - before[n + i]) > least[i]) {
                return true;
            }
        }
        return false;
    }

    /// Throws if a disturbance would part two jumps that fall together in one group. The result
    /// then depends on which comes first.
    void require_together(std::size_t group, const double* y, double time, const Numbers& rate,
                          const Numbers& first, const Numbers& second) const {
        const double pace = equations_->size_in(group, rate.data(), horizon);
        for (std::size_t c = 0; c < first.size(); ++c) {
            const double size = equations_->size_in(group, y + rate.size() * (1 + c), horizon);
            if (std::abs(first[c] - second[c]) > 1e-6 * (std::abs(first[c]) + size / pace)) {
                equations_->give_up(y, time,
                                    "two impacts or jumps of the forces fall together, and a "
                                    "disturbance would part them, so the motion has no derivative; "
                                    "end the run before that, or break the symmetry");
            }
        }
    }

    /// Throws, unless grazing is allowed.
    void report_grazing(const double* x, double time, const std::string& what) {
        has_grazed = true;
        if (!allows_grazing_ && equations_->count > 0) {
            equations_->give_up(x, time,
                                text("the motion grazes ", what,
                                     ": it only touches it, and has no derivative past this "
                                     "grazing; end the run before it, or change the start or a "
                                     "parameter a little"));
        }
    }

    /// Whether something at this elapsed time falls together with the last switch or reset.
    bool is_with_last(double elapsed) const {
        return std::abs(elapsed - last_time) <= tolerance::rank * horizon;
    }

    /// The share of its peak within which a function is not known to miss or to pass zero.
    double level;
    /// About the time in which the motion changes by its own size: a few of the longest steps.
    double horizon = 0;
    /// The elapsed time of the last switch, reset or breakpoint, and its τ.
    double last_time = -std::numeric_limits<double>::infinity();
    Numbers last_delays;
    /// See `FlowResult::jumps`.
    Numbers jumps;
    bool has_grazed = false;

private:
    Variations<None...>* equations_;
    bool allows_grazing_;
};

} // namespace routh::detail
