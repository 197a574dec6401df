#pragma once

#include <routh/analysis/detail/orbits/orbit_guess.hpp>
#include <routh/analysis/detail/orbits/orbit_newton.hpp>
#include <routh/analysis/detail/orbits/orbit_seeds.hpp>

#include <optional>
#include <string>
#include <vector>

namespace routh::detail {

/// The tolerance of the time steps of a single orbit.
inline constexpr double orbit_step_tolerance = tolerance::solved / 10;

/// Finds the orbit near a guess that has been classified, by Newton's method from one seed after
/// another.
template <Real Scalar>
class OrbitSearch {
public:
    using Vector = Column<Scalar>;

    /// Only an orbit that `may_advance` can gain turns or drift.
    OrbitSearch(OrbitEquations<Scalar>& equations, const OrbitGuess<Scalar>& guess,
                bool may_advance = true)
        : e_(equations), guess_(guess), seeds_(equations, guess, may_advance) {}

    /// The orbit, solved with time steps of this tolerance.
    Vector find(Scalar step_tolerance) {
        if (!e_.is_forced && !guess_.moves) {
            fail("the guess is an equilibrium, or does not move within a period of ",
                 e_.period(guess_.u),
                 " s; displace it, or start from a mode by backbone, or from a Hopf point by "
                 "follow_orbit");
        }
        read_what_is_held();
        if (e_.is_forced) {
            require_repeating(e_, guess_.u);
        }
        // No further seed is tried after so many time steps, so that a wild guess ends soon.
        const std::size_t budget = e_.spent_steps + 150'000;
        std::string cause;
        for (const Seed seed : {Seed::closed, Seed::both_ways, Seed::forward, Seed::in_place,
                                Seed::settled, Seed::settled_long}) {
            try {
                guess_.reset_equations();
                if (const std::optional<Vector> u = seeded(seed, step_tolerance)) {
                    return solved(e_.off_switches(*u), step_tolerance);
                }
            } catch (const Error& error) {
                cause = cause.empty() ? error.what() : cause;
                if (e_.spent_steps > budget) {
                    break;
                }
            }
        }
        if (e_.is_forced) {
            fail("no motion of period ", e_.period(guess_.u), " was found: ", cause,
                 "; take the guess from the end of a long simulation");
        }
        fail("no periodic motion was found near the guess: ",
             seeds_.dies_down() ? "the motion dies down towards an equilibrium" : cause,
             "; take the guess and its period from the end of a long simulation");
    }

private:
    enum class Seed { closed, both_ways, forward, in_place, settled, settled_long };

    std::optional<Vector> seeded(Seed seed, Scalar step_tolerance) {
        constexpr Scalar few_periods = 20;
        constexpr Scalar many_periods = 300;
        const bool may_settle = !e_.is_conservative && held_.empty();
        switch (seed) {
        case Seed::closed: return seeds_.closed(step_tolerance);
        case Seed::both_ways: return seeds_.both_ways();
        case Seed::forward: return seeds_.forward();
        case Seed::in_place: return seeds_.in_place();
        case Seed::settled: return seeds_.settled(may_settle ? few_periods : 0);
        default: return may_settle ? seeds_.settled(many_periods) : std::nullopt;
        }
    }

    Vector solved(Vector u, Scalar step_tolerance) {
        e_.rescale(u, 1);
        set_sections(u);
        u = OrbitNewton<Scalar>(e_).solved(u, step_tolerance);
        require_repeating(e_, u);
        require_events_or_nearness(u);
        e_.sections = {};
        return u;
    }

    /// A walker that falls may end up swinging below its foot. That is periodic, but is no answer:
    /// it meets none of the events, and the guess is more than the orbit's size away from it.
    void require_events_or_nearness(const Vector& u) {
        const Shot<Scalar>& shot = e_.shot(u);
        if (e_.is_forced || e_.events().empty() || !shot.events.empty() ||
            !all_zero(e_.closure.turns) || !e_.closure.drifts.own.empty()) {
            return;
        }
        for (Index i = 0; i < e_.width() / 2; ++i) {
            const Scalar x = guess_.x[i];
            if (std::max(shot.lowest[i] - x, x - shot.highest[i]) > 2 * e_.scales[i]) {
                fail("the search ends on a distant orbit that meets none of the events");
            }
        }
    }

    /// Checks `OrbitOptions::held` and `holds_period`, and sets the conditions by them.
    void read_what_is_held() {
        const OrbitOptions& options = e_.options;
        if (!options.held.empty() && (e_.is_forced || e_.is_hybrid)) {
            fail("entries of the start can be held only for a free orbit without events or "
                 "contacts; leave out held");
        }
        if (options.holds_period && !e_.is_forced && !e_.is_conservative) {
            fail("the system is not conservative, so its orbit has a period of its own; leave out "
                 "holds_period");
        }
        for (const std::string& name : options.held) {
            const bool is_rate = name.ends_with('\'');
            held_.push_back(
                e_.system().coordinate_index(name.substr(0, name.size() - (is_rate ? 1 : 0))) +
                (is_rate ? e_.width() / 2 : 0));
        }
        e_.holds_period = e_.holds_period || (e_.is_conservative && options.holds_period);
        e_.holds_energy = e_.is_conservative && !options.holds_period && held_.empty();
    }

    /// Fixes the held entries, and a free orbit's phase by the Poincaré section through the first
    /// node that is orthogonal to the motion.
    void set_sections(const Vector& u) {
        const auto count = static_cast<Index>(held_.size());
        const Index for_energy = e_.is_conservative && !e_.holds_period && count > 0 ? 1 : 0;
        const bool needs_phase = !e_.is_forced && count == for_energy;
        e_.anchor = e_.node(u, 0);
        e_.sections = zeros<Scalar>(e_.width(), count + (needs_phase ? 1 : 0));
        for (Index k = 0; const Index entry : held_) {
            e_.sections(entry, k++) = 1;
            e_.anchor[entry] = guess_.x[entry];
        }
        for (Index i = 0; i < e_.width() && needs_phase; ++i) {
            e_.sections(i, count) = e_.shot(u).rates(i, 0) / (e_.scales[i] * e_.scales[i]);
        }
    }

    OrbitEquations<Scalar>& e_;
    const OrbitGuess<Scalar>& guess_;
    OrbitSeeds<Scalar> seeds_;
    /// The entries of x that stay as in the guess.
    std::vector<Index> held_;
};

} // namespace routh::detail
