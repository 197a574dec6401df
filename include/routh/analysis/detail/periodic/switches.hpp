#pragma once

#include <routh/analysis/detail/periodic/saltation.hpp>
#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace routh::detail {

/// The surfaces on which a recorded force may jump or have a kink: the zeros of the arguments of
/// `sign`, `abs` and comparisons. No step lies across one, and the columns are taken over it by the
/// `Saltation`.
template <class... None>
class Switches {
public:
    using Numbers = std::vector<double>;

    Switches(Variations<None...>& equations, Saltation<None...>& saltation)
        : equations_(&equations), saltation_(&saltation), all_(equations.tapes->switches.size()) {}

    std::size_t size() const { return all_.size(); }

    /// The switching functions at a state.
    const double* values(const double* x, double time) {
        return equations_->tape(Varied::sides).values(x, time, equations_->n);
    }

    /// Forgets the sides, after a jump of the state.
    void forget() { all_.assign(all_.size(), {}); }

    /// For a state within a step: 1 if it is on the sides of the step's start, and otherwise the
    /// part of the way to it at which the first function crosses, by linear interpolation.
    double part_before(const double* x, double time) {
        const double* const found = values(x, time);
        double part = 1;
        for (std::size_t i = 0; i < size(); ++i) {
            if (has_crossed(i, found[i])) {
                part = std::min({part, all_[i].value / (all_[i].value - found[i]), 0.9999});
            }
        }
        return part;
    }

    /// Whether a function, by its values at 0.6 of a step and at its end, may have a minimum near
    /// or beyond zero within the step.
    bool may_dip(std::size_t i, double middle, double end) const {
        const double start = all_[i].value;
        const double bend = ((end - middle) / 0.4 - (middle - start) / 0.6) * all_[i].side;
        const double slope = (end - start) * all_[i].side - bend;
        return all_[i].crossings < 2 && bend > 0 && slope < bend / 8 && -slope < 2.125 * bend &&
               std::abs(start) - slope * slope / (4 * bend) < bend / 8;
    }

    double side(std::size_t i) const { return all_[i].side; }

    /// Throws if a function that turns back at y has all but touched zero, and a force jumps there.
    void require_clear(std::size_t i, const double* y, double time, double value) {
        if (std::abs(value) < saltation_->level * all_[i].approach.peak && is_rough(i, y, time)) {
            saltation_->report_grazing(y, time, "a surface on which a force jumps");
        }
    }

    /// Notes that a step of full length has been taken.
    void calm() {
        for (Switch& own : all_) {
            own.crossings = 0;
        }
    }

    /// Throws if the motion has stayed on a surface through a step, and a column would leave it
    /// where a force has a jump or a kink.
    void require_smooth_rest(const double* y, double time) {
        const double* const found = values(y, time);
        for (std::size_t i = 0; i < size(); ++i) {
            if (found[i] == 0 && all_[i].value == 0 && !std::exchange(all_[i].has_rested, true) &&
                is_rough(i, y, time, true)) {
                equations_->give_up(y, time,
                                    "a force jumps or has a kink all along the motion, so that "
                                    "disturbances have no derivative there; smooth it, as by tanh");
            }
        }
    }

    /// Takes the sides at y. If one has changed, the columns are taken across. `heading` is about
    /// x' before that, and `way` is −1 in a run backward. With `counts_zero`, a function that
    /// has just reached zero has crossed.
    void arrive(double* y, double time, double elapsed, const double* heading, double way,
                bool counts_zero = false) {
        const double* const found = values(y, time);
        crossed_.clear();
        for (std::size_t i = 0; i < size(); ++i) {
            if (has_crossed(i, counts_zero && found[i] == 0 ? -all_[i].value : found[i])) {
                crossed_.push_back(i);
            }
            Switch& own = all_[i];
            own.value = found[i];
            own.side = found[i] == 0 ? own.side : std::copysign(1.0, found[i]);
        }
        if (!crossed_.empty()) {
            cross(y, time, elapsed, heading, way);
        }
        for (Switch& own : all_) {
            own.approach.see(own.value, elapsed);
            own.approach.has_missed(0);
        }
    }

private:
    struct Switch {
        /// At the start of the step. The side is 0 until the function has left zero.
        double value = 0;
        double side = 0;
        /// The crossings without a jump since the last full step. After two it is not watched
        /// until the next, since a function that is zero but for rounding would cross for ever.
        int crossings = 0;
        bool has_rested = false;
        Approach<None...> approach = {};
    };

    bool has_crossed(std::size_t i, double value) const {
        return all_[i].crossings < 2 && all_[i].side * value < 0;
    }

    /// The size beyond which the sign of a function is sure.
    double noise(std::size_t i, const double* x, double time) const {
        Point at = equations_->point(x, time);
        at.parameters = equations_->dynamics->parameters.data();
        return 8 * epsilon<double>() * equations_->tapes->measured_switches(at)[i].magnitude;
    }

    /// g' for each function.
    Numbers paces(const double* x, double time, const double* rate) {
        const double* const found =
            equations_->tape(Varied::switches)(equations_->point(x, time), equations_->along(rate));
        return {found + size(), found + 2 * size()};
    }

    void cross(double* y, double time, double elapsed, const double* heading, double way) {
        Variations<None...>& equations = *equations_;
        const std::size_t n = equations.n;
        // The forces are taken at the first instants that are surely on either side.
        const Numbers rough = paces(y, time, heading);
        double margin = 8 * epsilon<double>() * (std::abs(time) + saltation_->horizon);
        std::vector<std::size_t> zeros;
        for (const std::size_t i : crossed_) {
            const double away =
                (2 * std::abs(all_[i].value) + noise(i, y, time)) / std::abs(rough[i]);
            if (away < tolerance::distinct * saltation_->horizon) {
                margin = std::max(margin, away);
                zeros.push_back(i);
            }
        }
        const auto rate_after = [&](double delay) {
            Numbers x(y, y + 2 * n);
            add_scaled(delay, heading, std::ssize(x), x.data());
            return equations.flow(x.data(), time + delay);
        };
        const Numbers before = rate_after(-way * margin);
        const Numbers after = rate_after(way * margin);
        const Numbers old(y, y + equations.size());
        bool has_jumped = false;
        for (std::size_t group = 0; group < n; ++group) {
            if (equations.coupling.groups[group] == group &&
                saltation_->differ(group, y, time, before, after)) {
                has_jumped = true;
                const Numbers delays =
                    delays_in(group, zeros, old.data(), time, elapsed, before, after);
                Numbers moved = old;
                saltation_->slide(moved.data(), 1, before, delays);
                saltation_->slide(moved.data(), -1, after, delays);
                saltation_->copy_group(group, moved.data(), y);
            }
        }
        if (has_jumped) {
            saltation_->jumps.push_back(time);
            return;
        }
        // A friction's limit may have jumped, though no acceleration has.
        if (!zeros.empty()) {
            delays_of(zeros[0], y, time, elapsed, rough[zeros[0]]);
        }
        for (const std::size_t i : crossed_) {
            ++all_[i].crossings;
        }
    }

    const Numbers& delays_of(std::size_t i, const double* y, double time, double elapsed,
                             double pace) {
        const double* const changes = equations_->tape(Varied::switches)(equations_->point(y, time),
                                                                         equations_->columns_of(y));
        saltation_->last_time = elapsed;
        return saltation_->last_delays = saltation_->delays_of(changes + size() + i, size(), pace);
    }

    /// τ for a group whose forces jump, from the functions that pass through zero.
    Numbers delays_in(std::size_t group, const std::vector<std::size_t>& zeros, const double* y,
                      double time, double elapsed, const Numbers& before, const Numbers& after) {
        const Variations<None...>& equations = *equations_;
        const Numbers arriving = paces(y, time, before.data());
        const Numbers leaving = paces(y, time, after.data());
        Numbers delays;
        for (const std::size_t i : zeros) {
            const std::size_t mover = equations.tapes->switched[i];
            if (mover < equations.n && equations.coupling.groups[mover] != group) {
                continue;
            }
            if (arriving[i] * leaving[i] <= 0) {
                equations.give_up(y, time,
                                  "a force jumps and drives the motion back onto its jump, as "
                                  "sign(v) does where a body sticks; model that by add_friction or "
                                  "with_friction");
            }
            if (all_[i].approach.grazes(arriving[i], elapsed, saltation_->level)) {
                saltation_->report_grazing(y, time, "a surface on which a force jumps");
            }
            const Numbers& own = delays_of(i, y, time, elapsed, arriving[i]);
            saltation_->require_together(group, y, time, before, delays, own);
            delays = own;
        }
        if (delays.size() < equations.count) {
            saltation_->report_grazing(y, time, "a surface on which a force jumps");
        }
        return delays;
    }

    /// Whether a force jumps, or with `counts_kinks` its slope does, where a column of y takes the
    /// state across the zero of a function that is very near it.
    bool is_rough(std::size_t i, const double* y, double time, bool counts_kinks = false) {
        Variations<None...>& equations = *equations_;
        const std::size_t n = equations.n;
        const std::size_t mover = equations.tapes->switched[i];
        const double horizon = saltation_->horizon;
        for (std::size_t c = 1; c <= equations.count && mover < n; ++c) {
            const double* const column = y + 2 * n * c;
            const std::size_t group = equations.coupling.groups[mover];
            const double* const found =
                equations.tape(Varied::switches)(equations.point(y, time), {column, 1});
            const double nudge =
                (2 * std::abs(found[i]) + noise(i, y, time) + 1e-100) / std::abs(found[size() + i]);
            const double size = equations.size_in(group, column, horizon);
            if (!(nudge * size <
                  tolerance::distinct * equations.size_in(group, y, horizon) + 1e-50)) {
                continue;
            }
            const auto rates_at = [&](double share) {
                Numbers moved(y, y + equations.size());
                Numbers rates = moved;
                add_scaled(share, column, 2 * equations.dynamics->size(), moved.data());
                equations.rates(moved.data(), time, rates.data());
                return rates;
            };
            const Numbers left = rates_at(-nudge);
            const Numbers right = rates_at(nudge);
            const Numbers least = equations.least_jumps(y, time, &left[n]);
            for (std::size_t j = 0; j < n; ++j) {
                const std::size_t k = 2 * n * c + n + j;
                const double slope = std::abs(left[k]) + std::abs(right[k]) +
                                     size / equations.weight(j) / (horizon * horizon);
                if (std::abs(left[n + j] - right[n + j]) > least[j] + 4 * nudge * slope ||
                    (counts_kinks && std::abs(left[k] - right[k]) > 1e-6 * slope)) {
                    return true;
                }
            }
        }
        return false;
    }

    Variations<None...>* equations_;
    Saltation<None...>* saltation_;
    std::vector<Switch> all_;
    std::vector<std::size_t> crossed_;
};

} // namespace routh::detail
