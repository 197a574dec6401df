#pragma once

#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

// What the motion from a guess tells of the kind of system.

namespace routh::detail {

/// A share of a period that is far from every simple fraction: 1 − 1/φ, for the golden ratio φ.
inline constexpr double odd_share = 0.381966;

/// A guess of an orbit. Making one sets the equations' scales and step limit from its motion.
template <Real Scalar>
class OrbitGuess {
public:
    using Vector = Column<Scalar>;

    /// The state is x = (q, v), and `value` the parameter's.
    OrbitGuess(OrbitEquations<Scalar>& equations, const Vector& state, Scalar period, Scalar value)
        : u(equations.point(dense(state), 0, period, value)), e_(equations) {
        require_positive("period", period);
        require_finite("time", e_.options.time);
        e_.step_tolerance = tolerance::given;
        try {
            const FlowResult half = e_.motion(u, state, 0, 0.5);
            x = half.start;
            u = e_.point(dense(x), 0, period, value);
            moves = e_.scales.measure(e_, u, half.lowest, half.highest, 0);
            // A guess at rest takes too few steps to tell what the orbit will need.
            constexpr std::size_t spare_steps = 200;
            e_.limit_steps(2 * half.steps + spare_steps);
        } catch (const SimulationError& error) {
            fail("no periodic motion was found, since the motion from the guess fails: ",
                 error.what());
        }
        sizes_ = e_.scales.sizes;
        most_steps_ = e_.most_steps;
        // An event or a contact may pass energy between groups that nothing else couples.
        for (std::size_t k = 0; !e_.is_hybrid && k < e_.scales.moving.size(); ++k) {
            parts_.push_back(part_of(e_.scales.groups, e_.scales.moving[k], x));
        }
        parts_.resize(std::max<std::size_t>(parts_.size(), 1));
    }

    /// Sets the scales, the step limit and the tolerance back to those of the guess.
    void reset_equations() const {
        e_.scales.sizes = sizes_;
        e_.most_steps = most_steps_;
        e_.step_tolerance = tolerance::given;
    }

    /// Whether a motion beside the guess depends on when it begins, at a value of the parameter.
    bool is_forced_at(Scalar value) const {
        if (!e_.system().depends_on_time() && e_.events().empty()) {
            return false;
        }
        const Vector there = e_.point(dense(x), 0, e_.period(u), value);
        const auto differs = [&](const Vector& start) {
            const Vector now = e_.motion(there, start, 0, 1).end.x;
            const Vector later = e_.motion(there, start, odd_share, 1 + odd_share).end.x;
            return e_.scales.relative(moved(now, -1, later)) > 100 * e_.step_tolerance;
        };
        if (!moves) {
            // A guess at rest has no scales of its own, but at this value it may be set in motion.
            const FlowResult run = e_.motion(there, x, 0, 1);
            const bool is_forced =
                e_.scales.measure(e_, there, run.lowest, run.highest, 0) && differs(x);
            e_.scales.sizes = sizes_;
            if (is_forced) {
                return true;
            }
        }
        return differs(nudged());
    }

    /// Whether each part keeps its energy in a motion beside the guess. That of the guess itself
    /// would not tell, since a gait has the same energy after each step.
    bool keeps_energy() const {
        constexpr Index samples = 8;
        // With events, the motion must be long enough to meet each of them.
        const Scalar periods = e_.is_hybrid ? 1.5 : 0.4;
        FlowRequest wanted = e_.request(u, nudged(), 0, periods, samples);
        wanted.tolerance = tolerance::solved;
        const FlowResult run = flow_map(e_.system(), wanted);
        return std::all_of(parts_.begin(), parts_.end(), [&](const EnergyPart<Scalar>& part) {
            const Scalar first = e_.energy_terms(run.start.data(), part).energy.value;
            Scalar change = 0;
            Scalar size = 0;
            for (const FlowPoint& sample : run.samples) {
                const Measured now = e_.energy_terms(sample.x.data(), part).energy;
                change =
                    std::max(change, abs(now.value - first) - rounding<Scalar>() * now.magnitude);
                size = std::max(size, e_.energy_scale(sample.x.data(), part));
            }
            return change <= tolerance::rank * size;
        });
    }

    /// Sets the conditions of a forced, a conservative or a self-excited system's orbit.
    void classify(bool is_forced) const {
        e_.is_forced = is_forced;
        e_.holds_period = is_forced && e_.cycles == 0;
        if (!is_forced) {
            e_.is_conservative = e_.holds_energy = keeps_energy();
            e_.energies = parts_;
            e_.take_energies(x);
        }
    }

    /// The state with its velocities changed by 0.1% to 0.3% of their scales. The positions stay,
    /// so that it keeps to its side of an event.
    Vector nudged() const {
        Vector beside = x;
        for (Index i = x.size() / 2; i < x.size(); ++i) {
            beside[i] += (2 + sin(Scalar(i * i))) / 1000 * e_.scales[i];
        }
        return beside;
    }

    /// The state, projected onto the constraints, and the point that has it as its only node.
    Vector x;
    Vector u;
    /// Whether its motion is more than rounding.
    bool moves = false;

private:
    OrbitEquations<Scalar>& e_;
    Vector sizes_;
    std::size_t most_steps_ = 0;
    /// The uncoupled parts that move, or the whole.
    std::vector<EnergyPart<Scalar>> parts_;
};

/// A coordinate whose equation of motion after the period of u is not that of its start, if any.
template <Real Scalar>
std::optional<Index> unrepeated_coordinate(const OrbitEquations<Scalar>& e,
                                           const Column<Scalar>& u) {
    using Vector = Column<Scalar>;
    // This accepts a period that is given to about six digits.
    constexpr Scalar allowed = tolerance::distinct / 10;
    const Index n = e.width() / 2;
    const Scalar period = e.period(u);
    const bool is_constrained = e.dynamics().is_constrained();
    const Index trials = std::max<Index>(e.node_count(u), is_constrained ? 1 : 4);
    Vector now(n);
    Vector later(n);
    for (Index trial = 0; trial < trials; ++trial) {
        const Index k = trial % e.node_count(u);
        const Vector x = e.node(u, k);
        const Vector image = e.closure.image(x);
        // Without constraints any time will do, and these do not fall on a jump of the forces.
        const Scalar time =
            e.time(u, k) + (is_constrained ? 0 : period * odd_share * Scalar(trial + 1));
        e.dynamics().accelerate(x.data(), x.data() + n, time, now.data());
        e.dynamics().accelerate(image.data(), image.data() + n, time + period, later.data());
        for (Index i = 0; i < n; ++i) {
            const Scalar size = abs(now[i]) + 10 * e.scales[n + i] / period;
            if (abs(later[i] - e.closure.signs[i] * now[i]) > allowed * size) {
                return i;
            }
        }
    }
    return std::nullopt;
}

/// Throws if there is one.
template <Real Scalar>
void require_repeating(const OrbitEquations<Scalar>& e, const Column<Scalar>& u) {
    if (const std::optional<Index> i = unrepeated_coordinate(e, u)) {
        fail("the motion is not periodic: after ", e.period(u), " s the equation of ",
             name_of(e.dynamics().names, *i), " is not what it was; give ",
             e.cycles > 0 ? "the parameter that is the forcing's angular frequency, or its "
                            "frequency in Hz"
                          : "the true period");
    }
}

} // namespace routh::detail
