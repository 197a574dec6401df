#pragma once

#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/analysis/parameter_range.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace routh::detail {

/// The time steps follow the free vibration, so a response's cost grows with its period. Returns
/// why a frequency far below the range's highest is not worth a period of so many steps, or
/// nothing.
template <Real Scalar>
std::string too_slow_forcing(const OrbitEquations<Scalar>& e, const ParameterRange& range,
                             Scalar value, std::size_t steps) {
    constexpr std::size_t most_steps = 100'000;
    if (e.cycles == 0 || steps <= most_steps || 1000 * value > std::max(range.from, range.to)) {
        return {};
    }
    return text("at ", e.parameter, " = ", value,
                " the forcing is so much slower than the free motion that a period takes over ",
                most_steps, " time steps; keep the range to higher frequencies");
}

/// Throws if that is so of the motion from a guess at the range's start.
template <Real Scalar>
void require_affordable_start(OrbitEquations<Scalar>& e, const Column<Scalar>& state,
                              const ParameterRange& range) {
    if (1000 * range.from > range.to) {
        return;
    }
    constexpr std::size_t parts = 64;
    constexpr Scalar part = Scalar(1) / parts;
    const Column<Scalar> u = e.point(dense(state), 0, e.period_at(range.from), range.from);
    // The transient takes shorter steps than the response, so it is passed over first.
    std::size_t steps = 0;
    try {
        steps = e.motion(u, e.motion(u, state, 0, part).end.x, part, 2 * part).steps;
    } catch (const SimulationError& error) {
        // The search reports any other failure.
        steps = std::string_view(error.what()).find("max_steps") != std::string_view::npos
                    ? e.most_steps
                    : 0;
    }
    // The branch's own steps are finer, and follow the disturbances too.
    const std::string cause = too_slow_forcing<Scalar>(e, range, range.from, 5 * parts * steps);
    if (!cause.empty()) {
        fail(cause);
    }
}

/// Tells when a branch of orbits nears a limit that it will never pass. The sign of that is an
/// orbit that changes greatly while the parameter stands still, or only goes to and fro.
template <Real Scalar>
class BranchLimits {
public:
    using Vector = Column<Scalar>;

    BranchLimits(OrbitEquations<Scalar>& equations, const ParameterRange& range)
        : e_(equations), range_(range) {}

    /// Takes the next point of the branch. Returns why the branch ends there, or nothing.
    std::string reached_at(const Vector& u) {
        constexpr Scalar most_shrinkage = 0.1;
        constexpr Scalar most_growth = 1000;
        constexpr Scalar most_slowing = 1.5;
        constexpr int most_turns = 6;
        const Vector extents = e_.shot(u).extents();
        const Scalar value = e_.value(u);
        const Scalar value_before = std::exchange(last_value_, value);
        const Scalar distinct = tolerance::distinct * (e_.is_backbone ? abs(value) : e_.span);
        if (extents_.size() == 0 || abs(value - value_) > distinct) {
            note_move(extents_.size() == 0 ? 0 : value - value_);
            extents_ = extents;
            value_ = value;
            period_ = e_.period(u);
        }
        const Scalar ratio = e_.scales.relative(extents) / e_.scales.relative(extents_);
        const bool has_no_energy =
            e_.is_backbone && abs(value) < tolerance::rank * std::min(e_.span, greatest_value_);
        greatest_value_ = std::max(greatest_value_, abs(value));
        if (!e_.is_forced && (ratio < most_shrinkage || has_no_energy)) {
            return text("the orbit shrinks to an equilibrium",
                        e_.is_conservative ? "" : ", at a Hopf point");
        }
        if (ratio > most_growth && !all_zero(extents_)) {
            return "the orbit grows without bound";
        }
        if (!e_.is_forced && e_.period(u) > most_slowing * period_) {
            return "the period grows without bound, as the orbit nears a saddle (a homoclinic "
                   "orbit)";
        }
        if (!e_.is_forced && turns_ >= most_turns && e_.period(u) > 2 * period_at_first_turn_) {
            return text(
                "the branch has turned back ", turns_,
                " times while its period has doubled, as it does without end on the way to a "
                "homoclinic orbit; to go on, begin another branch from the last point");
        }
        return value < value_before ? too_slow_forcing(e_, range_, value, e_.shot(u).steps) : "";
    }

private:
    /// Counts the times that the parameter turns back, from its distinct moves.
    void note_move(Scalar move) {
        if (std::exchange(last_move_, move) * move < 0 && ++turns_ == 1) {
            period_at_first_turn_ = period_;
        }
    }

    OrbitEquations<Scalar>& e_;
    ParameterRange range_;
    /// The parameter at the last point.
    Scalar last_value_ = 0;
    /// The extents of x, the parameter and the period when the parameter last moved distinctly.
    Vector extents_;
    Scalar value_ = 0;
    Scalar period_ = 0;
    /// The greatest magnitude of the parameter so far.
    Scalar greatest_value_ = 0;
    /// Its last distinct move, how often it has turned back, and the period when it first did.
    Scalar last_move_ = 0;
    int turns_ = 0;
    Scalar period_at_first_turn_ = 0;
};

} // namespace routh::detail
