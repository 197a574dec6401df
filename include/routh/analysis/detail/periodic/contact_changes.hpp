#pragma once

#include <routh/analysis/detail/periodic/flow_request.hpp>
#include <routh/analysis/detail/periodic/impact_slopes.hpp>
#include <routh/analysis/detail/periodic/saltation.hpp>
#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Takes the columns across one change of the contact state, with its impact if there is one. It is
/// made before the change, while the old contact state holds.
template <class... None>
class ContactChange {
public:
    using Numbers = std::vector<double>;

    /// `rate` is x' before the change. If it `is_reset`, a reset has caused it.
    ContactChange(Variations<None...>& equations, Saltation<None...>& saltation, Numbers y,
                  Numbers rate, double time, double elapsed, bool is_reset)
        : equations_(&equations), saltation_(&saltation), y_(std::move(y)), rate_(std::move(rate)),
          time_(time), elapsed_(elapsed), is_reset_(is_reset) {
        struck_.setConstant(equations.dynamics->constraint_count(), false);
    }

    /// Notes a row whose guard has turned negative, and how it has come there.
    void add_guard(Index row, const Approach<None...>& approach) {
        const ContactState& contacts = *equations_->dynamics->contacts;
        if (contacts.holds[row]) {
            add_force(row, approach);
        } else {
            add_motion(row, approach);
        }
    }

    /// Notes an open contact that is struck, or a friction whose slip ends.
    void add_motion(Index row, const Approach<None...>& approach) {
        Variations<None...>& equations = *equations_;
        if (struck_[row]) {
            return;
        }
        const std::size_t m = equations.m;
        const FrictionState* const friction = friction_at(row);
        const auto watched = [&](const double* changes) {
            const Eigen::VectorXd& directions = equations.dynamics->contacts->directions;
            return friction == nullptr ? changes[row]
                                       : part_along(*friction, changes + m, directions.data());
        };
        BoundTangents<None...>& tape = equations.tape(Varied::constraints);
        const Point at = equations.point(y_.data(), time_);
        const double pace = watched(tape(at, equations.along(rate_.data())) + 3 * m);
        const double* const all = tape(at, equations.columns_of(y_.data()));
        Numbers changes(equations.count);
        for (std::size_t c = 0; c < changes.size(); ++c) {
            changes[c] = watched(all + 3 * m * (1 + c));
        }
        struck_[row] = friction == nullptr;
        add(row, saltation_->delays_of(changes.data(), 1, pace),
            approach.grazes(pace, elapsed_, saltation_->level), is_reset_);
    }

    /// Gives y after the change, in the new contact state. `after` is x there, and `peaks` has the
    /// largest size of each entry of x so far.
    Numbers apply(const double* after, const Numbers& peaks) {
        Variations<None...>& equations = *equations_;
        const std::size_t n = equations.n;
        const Numbers rate = equations.flow(after, time_);
        Numbers result = y_;
        std::copy_n(after, 2 * n, result.data());
        Numbers speeds(2 * n);
        std::copy_n(&peaks[n], n, speeds.data());
        for (std::size_t group = 0; group < n; ++group) {
            const Cause* const cause = cause_in(group);
            if (cause == nullptr) {
                continue;
            }
            const double peak = equations.size_in(group, speeds.data(), 0);
            Numbers jump(2 * n);
            for (std::size_t i = 0; i < n; ++i) {
                jump[i] = after[n + i] - y_[n + i];
            }
            const double blow = equations.size_in(group, jump.data(), 0) / peak;
            const bool is_struck =
                struck_[cause->row] || (is_reset_ && blow > tolerance::negligible);
            // Where nothing jumps, the time of the change does not matter.
            if (!is_struck && !saltation_->differ(group, after, time_, rate_, rate)) {
                continue;
            }
            // The last, faint bounces of a body that settles may come in any order.
            require_sound(*cause, !is_struck || blow > tolerance::distinct);
            Numbers moved = y_;
            saltation_->slide(moved.data(), 1, rate_, cause->delays);
            if (is_struck) {
                ImpactSlopes<None...>(equations, group, y_.data(), after, time_, struck_, peak)
                    .apply(moved.data(), cause->delays);
            }
            std::copy_n(after, 2 * n, moved.data());
            equations.project(moved.data(), time_, cause->delays.data());
            saltation_->slide(moved.data(), -1, rate, cause->delays);
            saltation_->copy_group(group, moved.data(), result.data());
        }
        equations.project(result.data(), time_);
        return result;
    }

    /// An occurrence of this change, with the derivatives of its time.
    FlowEvent event(const Occurrence<double>& what) const {
        const Cause* const cause = cause_in(group_of(static_cast<Index>(what.index)));
        FlowEvent result{what, zeros<double>(static_cast<Index>(equations_->count)),
                         cause != nullptr && cause->grazes};
        if (cause != nullptr) {
            std::copy(cause->delays.begin(), cause->delays.end(), result.time_slopes.data());
        }
        return result;
    }

    /// Makes the last reset the cause in each group that has none.
    void add_reset() {
        for (Index row = 0; row < struck_.size(); ++row) {
            if (cause_in(group_of(row)) == nullptr) {
                add(row, {}, false, true);
            }
        }
    }

private:
    /// A guard that has ended the old contact state, and its τ.
    struct Cause {
        Index row;
        std::size_t group;
        Numbers delays;
        bool grazes;
    };

    const FrictionState* friction_at(Index row) const {
        for (const FrictionState& friction : equations_->dynamics->contacts->frictions) {
            if (friction.first == row) {
                return &friction;
            }
        }
        return nullptr;
    }

    static double part_along(const FrictionState& friction, const double* values,
                             const double* direction) {
        double sum = 0;
        for (Index i = friction.first; i < friction.first + friction.count; ++i) {
            sum += values[i] * direction[i];
        }
        return sum;
    }

    std::size_t group_of(Index row) const {
        for (const SparseEntry& entry : equations_->dynamics->constraints().entries) {
            if (entry.row == row) {
                return equations_->coupling.groups[static_cast<std::size_t>(entry.column)];
            }
        }
        return equations_->n;
    }

    /// An impact goes before any other cause.
    const Cause* cause_in(std::size_t group) const {
        const Cause* found = nullptr;
        for (const Cause& cause : causes_) {
            if (cause.group == group && (found == nullptr || struck_[cause.row])) {
                found = &cause;
            }
        }
        return found;
    }

    /// A guard that `has_jumped` has the τ of the switch, reset or breakpoint that made it jump.
    void add(Index row, Numbers delays, bool grazes, bool has_jumped) {
        if (has_jumped) {
            delays = saltation_->is_with_last(elapsed_) ? saltation_->last_delays
                                                        : Numbers(equations_->count);
        }
        causes_.push_back({row, group_of(row), std::move(delays), grazes && !has_jumped});
    }

    /// The guard of a row that holds, λ or μ_s |N| − |λ|, and then its changes in some directions.
    Numbers reserves(Index row, const Tangents& along) {
        Variations<None...>& equations = *equations_;
        const std::size_t m = equations.m;
        const Dynamics& dynamics = *equations.dynamics;
        Point at = equations.point(y_.data(), time_);
        equations.differentiate(at, along);
        const double* const forces = at.multipliers = equations.multipliers.data();
        const FrictionState* const friction = friction_at(row);
        Numbers result(1 + along.count);
        for (std::size_t c = 0; c < result.size(); ++c) {
            result[c] = forces[c * m + static_cast<std::size_t>(row)];
        }
        if (friction == nullptr) {
            return result;
        }
        const Index limit =
            dynamics.size() + std::ssize(dynamics.contacts->frictions) + friction->index;
        const double size = std::sqrt(part_along(*friction, forces, forces));
        const double* const laws = dynamics.run(Outputs::laws, at);
        for (std::size_t c = 0; c < result.size(); ++c) {
            result[c] = (equations.residuals + c * equations.whole_size())[limit] -
                        (size > 0 ? part_along(*friction, forces + c * m, forces) / size : 0);
            const double* slope = laws + dynamics.constraints().laws.size();
            for (const SparseEntry& entry : dynamics.constraints().law_slopes) {
                result[c] +=
                    c > 0 && entry.row == limit ? *slope * (forces + c * m)[entry.column] : 0;
                ++slope;
            }
        }
        return result;
    }

    /// Notes a closed contact whose force ends, or a stuck friction that reaches its limit.
    void add_force(Index row, const Approach<None...>& approach) {
        Variations<None...>& equations = *equations_;
        const Numbers own = reserves(row, equations.along(rate_.data()));
        const Numbers changes = reserves(row, equations.columns_of(y_.data()));
        // The guard is the reserve times the square of the row's size.
        equations.terms.begin(*equations.dynamics, equations.point(y_.data(), time_));
        const double size = equations.terms.row_sizes[row];
        const bool has_jumped =
            saltation_->is_with_last(elapsed_) ||
            (std::abs(own[0]) > 1e-3 * saltation_->horizon * std::abs(own[1]) &&
             std::abs(own[0]) * size * size > tolerance::distinct * approach.peak);
        add(row, saltation_->delays_of(changes.data() + 1, 1, own[1]),
            approach.grazes(own[1] * size * size, elapsed_, saltation_->level), has_jumped);
    }

    void require_sound(const Cause& first, bool is_felt) const {
        const Dynamics& dynamics = *equations_->dynamics;
        if (first.grazes) {
            saltation_->report_grazing(y_.data(), time_,
                                       describe_constraint(dynamics.description(),
                                                           static_cast<std::size_t>(first.row),
                                                           dynamics.names));
        }
        for (const Cause& cause : causes_) {
            if (is_felt && cause.group == first.group && struck_[cause.row] == struck_[first.row]) {
                saltation_->require_together(first.group, y_.data(), time_, rate_, first.delays,
                                             cause.delays);
            }
        }
    }

    Variations<None...>* equations_;
    Saltation<None...>* saltation_;
    /// y and x' before the change.
    Numbers y_;
    Numbers rate_;
    double time_;
    double elapsed_;
    bool is_reset_;
    std::vector<Cause> causes_;
    /// The contacts that were open, and are met.
    Flags struck_;
};

} // namespace routh::detail
