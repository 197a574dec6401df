#pragma once

#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/analysis/detail/orbits/orbit_multipliers.hpp>
#include <routh/analysis/detail/orbits/orbit_path.hpp>
#include <routh/analysis/detail/orbits/orbit_search.hpp>
#include <routh/analysis/orbit_result.hpp>
#include <routh/analysis/parameter_range.hpp>

#include <algorithm>
#include <cmath>
#include <complex>

// The `Orbit` that a solution of the `OrbitEquations` stands for.

namespace routh::detail {

/// The greatest k for which a path that begins at the phase `first` repeats after 1/k of its
/// period.
template <Real Scalar>
int repeats_of(const OrbitEquations<Scalar>& e, const OrbitPath<Scalar>& path, Scalar first,
               const Column<Scalar>& advance) {
    constexpr int most_repeats = 64;
    const auto repeats_after = [&](Scalar share) {
        // Arbitrary phases in the first half, in no simple ratio.
        for (const Scalar offset : {0.0371, 0.1618, 0.2929, 0.4427}) {
            const Scalar phase = first + offset;
            for (Index i = 0; i < e.width() / 2; ++i) {
                if (abs(path.position(i, phase + share) - path.position(i, phase) -
                        share * advance[i]) > 10 * tolerance::negligible * e.scales[i]) {
                    return false;
                }
            }
        }
        return true;
    };
    // Rest and steady motion repeat after any time.
    for (int k = repeats_after(odd_share) ? 1 : most_repeats; k > 1; --k) {
        if (repeats_after(Scalar(1) / k)) {
            return k;
        }
    }
    return 1;
}

/// Whether the first harmonic is clearly there, so that the path cannot repeat within its period.
template <Real Scalar>
bool has_fundamental(const OrbitEquations<Scalar>& e, const Orbit& orbit) {
    for (Index i = 0; i < orbit.harmonics.rows() && orbit.harmonics.cols() > 1; ++i) {
        if (abs(orbit.harmonics(i, 1)) > e.scales[i] / 100) {
            return true;
        }
    }
    return false;
}

/// The phase and the state at which an orbit is reported to start.
template <Real Scalar>
struct OrbitStart {
    Scalar phase;
    Column<Scalar> x;
};

/// With events, switches or a moved origin of time, the first node is not the start. That is a
/// whole number of periods from `start_time`, or for a free orbit just after the reset nearest to
/// one. The monodromy matrix is moved there too.
template <Real Scalar>
OrbitStart<Scalar> start_off_node(OrbitEquations<Scalar>& e, const Column<Scalar>& u,
                                  const OrbitPath<Scalar>& path, Floquet& floquet) {
    const Scalar first = e.phase(u, 0);
    Scalar start = e.start_phase(u) + std::ceil(first - e.start_phase(u));
    const Occurrence<Scalar>* reset = nullptr;
    for (const Occurrence<Scalar>& what : path.resets) {
        const Scalar phase = (what.time - e.options.time) / e.period(u);
        if (!e.is_forced &&
            (reset == nullptr || abs(phase - round(phase)) <= abs(start - round(start)))) {
            reset = &what;
            start = phase;
        }
    }
    // The period is split a little beyond any jump at the start, so that it has that jump once.
    const bool may_jump_there = reset != nullptr || e.has_switches;
    const Scalar beyond = start + (may_jump_there ? 10 * e.step_tolerance + tolerance::rank : 0);
    const FlowPoint there = e.slopes(u, e.node(u, 0), first, beyond).end;
    const FlowPoint back = e.slopes(u, there.x, beyond, first + 1).end;
    set_monodromy(
        e, there.x, there.time,
        product(by_state<Scalar>(e, there.slopes, false), by_state<Scalar>(e, back.slopes, true)),
        floquet);
    if (reset != nullptr) {
        return {start, to_phase_vector(reset->after)};
    }
    return {start, may_jump_there ? e.motion(u, e.node(u, 0), first, start).end.x : there.x};
}

/// Fills in all that an `Orbit` tells.
template <Real Scalar>
void describe(OrbitEquations<Scalar>& e, const Column<Scalar>& u, Orbit& orbit) {
    using Vector = Column<Scalar>;
    const Index n = e.width() / 2;
    const Scalar first = e.phase(u, 0);
    orbit.period = e.period(u);
    orbit.floquet = floquet_at(e, u);
    const Dense<Scalar>& ends = e.shot(u).ends;
    const Vector advance =
        e.closure.advance(e.node(u, 0), columns_as<Vector>(ends, ends.cols() - 1, 1));
    const OrbitPath<Scalar> path(e, u, true);
    const OrbitStart<Scalar> start = first != 0 || e.is_hybrid || e.start_phase(u) != 0
                                         ? start_off_node(e, u, path, orbit.floquet)
                                         : OrbitStart<Scalar>{first, e.node(u, 0)};
    // What has been gained in whole periods before the start is taken off.
    const Scalar laps = round(start.phase - e.start_phase(u));
    const Vector x = moved(start.x, -laps, advance);
    orbit.start = to_state(x);
    orbit.energy = energy_at(e, x);
    orbit.advance = orbit.lowest = orbit.highest = orbit.amplitudes = zeros<Scalar>(n);
    orbit.harmonics.setZero(n, e.options.harmonics + 1);
    path.add_harmonics(advance, start.phase, orbit.harmonics);
    orbit.is_equilibrium = true;
    for (Index i = 0; i < n; ++i) {
        const Scalar offset = (start.phase > first ? first - start.phase + laps : 0) * advance[i];
        orbit.advance[i] = advance[i];
        orbit.lowest[i] = -path.extreme(i, -1) - offset;
        orbit.highest[i] = path.extreme(i, 1) - offset;
        orbit.amplitudes[i] = (orbit.highest[i] - orbit.lowest[i]) / 2;
        orbit.harmonics(i, 0) -= laps * advance[i];
        orbit.is_equilibrium =
            orbit.is_equilibrium && orbit.amplitudes[i] <= tolerance::distinct * e.scales[i];
    }
    orbit.repeats = has_fundamental(e, orbit) ? 1 : repeats_of(e, path, first, advance);
}

/// Whether an orbit of a system that does not keep its energy has a double multiplier of 1 all the
/// same. That is so if a spring is given as a force, whose potential the energy leaves out.
template <Real Scalar>
bool has_hidden_family(OrbitEquations<Scalar>& e, const Column<Scalar>& u, const Orbit& orbit) {
    if (e.is_forced || e.is_conservative || !e.closure.drifts.own.empty()) {
        return false;
    }
    // The sum of a double multiplier's two halves is as accurate as a simple one.
    const Scalar error = multiplier_error(e, u);
    std::complex<Scalar> excess = 0;
    int count = 0;
    for (const std::complex<Scalar>& value : orbit.floquet.multipliers) {
        if (abs(value - Scalar(1)) < 10 * sqrt(error)) {
            excess += value - Scalar(1);
            ++count;
        }
    }
    return count == 2 && abs(excess) < 100 * error;
}

/// A value just inside a range. At its very start a forcing or a damping may be 0.
inline double just_inside(const ParameterRange& range) {
    return range.at(0.01);
}

/// Finds and describes the orbit near a state, at `range.from`. A free one that turns out to be run
/// several times is found again with its least period. If it `is_family`, the system counts as
/// conservative whatever its energy does.
template <Real Scalar>
// NOLINTNEXTLINE(misc-no-recursion): each call has at most half the period.
Column<Scalar> least_orbit(OrbitEquations<Scalar>& e, const Column<Scalar>& state, Scalar period,
                           const ParameterRange& range, Scalar step_tolerance, Orbit& orbit,
                           bool is_family = false) {
    const OrbitGuess<Scalar> guess(e, state, period, range.from);
    const bool is_forced = guess.is_forced_at(range.from) ||
                           (range.to != range.from && guess.is_forced_at(just_inside(range)));
    if (e.cycles > 0 && !is_forced) {
        fail("the system is not forced, so it has no response curve; use follow_orbit or backbone");
    }
    guess.classify(is_forced);
    e.is_conservative = e.is_conservative || is_family;
    Column<Scalar> u = OrbitSearch<Scalar>(e, guess).find(step_tolerance);
    describe(e, u, orbit);
    if (orbit.repeats == 1 || e.is_forced || e.holds_period) {
        return u;
    }
    e.closure = Closure<Scalar>(e.width() / 2);
    return least_orbit<Scalar>(e, to_phase_vector(orbit.start), orbit.period / orbit.repeats, range,
                               step_tolerance, orbit, is_family);
}

/// Checks the options that all functions read.
template <class...>
void require_orbit_options(const OrbitOptions& options) {
    if (options.harmonics < 0 || options.harmonics > 2000) {
        fail("options.harmonics is ", options.harmonics, "; give 0 to 2000");
    }
}

} // namespace routh::detail
