#pragma once

#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/analysis/detail/orbits/orbit_path.hpp>
#include <routh/analysis/detail/orbits/orbit_search.hpp>
#include <routh/analysis/detail/periodic/multipliers.hpp>
#include <routh/analysis/orbit.hpp>
#include <routh/analysis/parameter_range.hpp>
#include <routh/core/detail/names.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <vector>

// What is told of a solution of the `OrbitEquations`.

namespace routh::detail {

/// How many multipliers are 1 on every orbit: one for a free phase, and one for the energy.
template <Real Scalar>
std::size_t trivial_count(const OrbitEquations<Scalar>& e) {
    return e.is_forced ? 0 : e.is_conservative ? 2 : 1;
}

/// Fills in the monodromy matrix and its variables from the derivative of a period's map at x.
template <Real Scalar>
void set_monodromy(const OrbitEquations<Scalar>& e, const Column<Scalar>& x, Scalar time,
                   const Dense<Scalar>& map, Floquet& result) {
    const Dynamics& dynamics = e.dynamics();
    result.variables.clear();
    if (dynamics.is_constrained() || !dynamics.description().attitudes.empty()) {
        const TangentSpace space = tangent_space(e.system(), x, time);
        result.monodromy = product<Scalar>(selected_rows(map, space.free), space.basis);
        result.variables = space.variables;
        return;
    }
    result.monodromy = map;
    for (Index k = 0; k < x.size(); ++k) {
        result.variables.push_back(name_of(dynamics.names, k % dynamics.size()) +
                                   (k < dynamics.size() ? "" : "'"));
    }
}

/// The derivatives by x among a motion's `slopes`, with the quaternions' signs turned back if it
/// ends a period.
template <Real Scalar>
Dense<Scalar> by_state(const OrbitEquations<Scalar>& e, const Dense<Scalar>& slopes, bool closes) {
    auto map = columns_as<Dense<Scalar>>(slopes, 0, e.width());
    for (Index k = 0; k < map.size() && closes; ++k) {
        map(k) *= e.closure.signs[k % e.width()];
    }
    return map;
}

/// The relative error of a simple multiplier.
template <Real Scalar>
Scalar multiplier_error(OrbitEquations<Scalar>& e, const Column<Scalar>& u) {
    return 30 * e.noise(u);
}

/// Floquet's analysis at the first node, from the product of the nodes' maps.
template <Real Scalar>
Floquet floquet_at(OrbitEquations<Scalar>& e, const Column<Scalar>& u) {
    const std::vector<Dense<Scalar>>& maps = e.shot(u).maps;
    Dense<Scalar> map = identity<Scalar>(e.width());
    for (const Dense<Scalar>& own : maps) {
        map = product(by_state(e, own, &own == &maps.back()), map);
    }
    Floquet result;
    set_monodromy(e, e.node(u, 0), e.options.time + e.phase(u, 0) * e.period(u), map, result);
    Poles<Scalar> values = multipliers_of<Scalar>(result.monodromy);
    const Scalar error = multiplier_error(e, u);
    std::vector<Index> order = indices(std::ssize(values));
    Column<Scalar> gaps(order.size());
    for (const Index k : order) {
        gaps[k] = abs(values[static_cast<std::size_t>(k)] - Scalar(1));
    }
    sort_by(order, gaps);
    Scalar blur = 0;
    if (const std::size_t trivial = trivial_count(e); trivial > 0 && trivial <= order.size()) {
        const bool is_double = trivial == 2 || !e.closure.drifts.own.empty();
        blur = std::max(1.01 * gaps[order[trivial - 1]], is_double ? sqrt(error) : error);
        // The integration's error splits a double multiplier by its square root, but not its mean.
        auto& first = values[static_cast<std::size_t>(order[0])];
        auto& second = values[static_cast<std::size_t>(order[trivial - 1])];
        if (abs(first + second - Scalar(2)) < tolerance::distinct / 100) {
            first = second = (first.real() + second.real()) / 2;
        }
    }
    Poles<Scalar> rough = values;
    for (std::complex<Scalar>& value : rough) {
        value *= 1 + error;
    }
    result.verdict = verdict_of(values, rough, blur);
    for (const Index k : order) {
        gaps[k] = -abs(values[static_cast<std::size_t>(k)]);
    }
    order = indices(std::ssize(values));
    sort_by(order, gaps);
    for (const Index k : order) {
        result.multipliers.push_back(values[static_cast<std::size_t>(k)]);
    }
    return result;
}

/// The greatest k for which the path repeats after 1/k of its period.
template <Real Scalar>
int repeats_of(const OrbitEquations<Scalar>& e, const OrbitPath<Scalar>& path, Scalar first,
               const Column<Scalar>& advance) {
    const auto repeats_after = [&](Scalar share) {
        for (const Scalar phase :
             {first + 0.0371, first + 0.1618, first + 0.2929, first + 0.4427}) {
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
    const int most = repeats_after(0.381966) ? 1 : 64;
    for (int k = most; k > 1; --k) {
        if (repeats_after(Scalar(1) / k)) {
            return k;
        }
    }
    return 1;
}

/// Fills in all that an `Orbit` tells.
template <Real Scalar>
void describe(OrbitEquations<Scalar>& e, const Column<Scalar>& u, Orbit& orbit) {
    using Vector = Column<Scalar>;
    const Index n = e.width() / 2;
    const Scalar first = e.phase(u, 0);
    orbit.period = e.period(u);
    orbit.floquet = floquet_at(e, u);
    const auto& shot = e.shot(u);
    Vector x = e.node(u, 0);
    const Vector advance =
        e.closure.advance(x, columns_as<Vector>(shot.ends, shot.ends.cols() - 1, 1));
    const OrbitPath<Scalar> path(e, u, true);
    // With events the node is not the start. That is a whole number of periods, or the reset
    // nearest to one.
    Scalar start = std::ceil(first);
    if (e.is_hybrid) {
        const Occurrence<Scalar>* reset = nullptr;
        for (const Occurrence<Scalar>& what : path.resets) {
            const Scalar phase = (what.time - e.options.time) / orbit.period;
            if (!e.is_forced &&
                (reset == nullptr || abs(phase - round(phase)) <= abs(start - round(start)))) {
                reset = &what;
                start = phase;
            }
        }
        const Scalar beyond =
            start + (reset == nullptr ? 0 : 10 * e.step_tolerance + tolerance::rank);
        const FlowPoint there = e.slopes(u, x, first, beyond).end;
        const FlowPoint back = e.slopes(u, there.x, beyond, first + 1).end;
        x = reset == nullptr ? there.x : to_phase_vector(reset->after);
        set_monodromy(e, there.x, there.time,
                      product(by_state<Scalar>(e, there.slopes, false),
                              by_state<Scalar>(e, back.slopes, true)),
                      orbit.floquet);
    }
    const Scalar laps = round(start);
    x = moved(x, -laps, advance);
    orbit.start = to_state(x);
    orbit.energy = e.energy(x);
    orbit.advance = orbit.lowest = orbit.highest = orbit.amplitudes = zeros<Scalar>(n);
    orbit.harmonics.setZero(n, e.options.harmonics + 1);
    path.add_harmonics(advance, start, orbit.harmonics);
    orbit.is_equilibrium = true;
    for (Index i = 0; i < n; ++i) {
        const Scalar offset = (start > first ? first - start + laps : 0) * advance[i];
        orbit.advance[i] = advance[i];
        orbit.lowest[i] = -path.extreme(i, -1) - offset;
        orbit.highest[i] = path.extreme(i, 1) - offset;
        orbit.amplitudes[i] = (orbit.highest[i] - orbit.lowest[i]) / 2;
        orbit.harmonics(i, 0) -= laps * advance[i];
        orbit.is_equilibrium =
            orbit.is_equilibrium && orbit.amplitudes[i] <= tolerance::distinct * e.scales[i];
    }
    orbit.repeats = repeats_of(e, path, first, advance);
}

/// Finds and describes the orbit near a guess, at `range.from`. A free one that turns out to be run
/// several times is found again with its least period.
template <Real Scalar>
Column<Scalar> least_orbit(OrbitEquations<Scalar>& e, const Column<Scalar>& guess, Scalar period,
                           const ParameterRange& range, Scalar step_tolerance, Orbit& orbit) {
    OrbitSearch<Scalar> search(e, guess, period, range.from);
    // The parameter may be the forcing's amplitude, and begin at 0.
    const bool is_forced = search.is_forced_at(range.from) ||
                           (range.to != range.from && search.is_forced_at(range.at(0.01)));
    if (e.cycles > 0 && !is_forced) {
        fail("the system is not forced, so it has no response curve; use follow_orbit or backbone");
    }
    search.classify(is_forced);
    const Column<Scalar> u = search.find(step_tolerance);
    describe(e, u, orbit);
    if (orbit.repeats == 1 || e.is_forced || e.holds_period) {
        return u;
    }
    e.closure = Closure<Scalar>(e.width() / 2);
    return least_orbit<Scalar>(e, to_phase_vector(orbit.start), orbit.period / orbit.repeats, range,
                               step_tolerance, orbit);
}

/// Checks the options that all functions read.
template <class...>
void require_orbit_options(const OrbitOptions& options) {
    if (options.harmonics < 0 || options.harmonics > 2000) {
        fail("options.harmonics is ", options.harmonics, "; give 0 to 2000");
    }
}

} // namespace routh::detail
