#pragma once

#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/orbits/orbit_guess.hpp>
#include <routh/analysis/orbit_branch.hpp>
#include <routh/analysis/parameter_range.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

// How the parameter of a response curve enters the forcing: its unit, and its origin of time.

namespace routh::detail {

/// Whether the accelerations and the events' functions beside a state x repeat after 1/p, and not
/// after 2π/p, for the parameter's value p.
template <Real Scalar>
bool is_in_hertz(OrbitEquations<Scalar>& e, Column<Scalar> x, Scalar value) {
    using Vector = Column<Scalar>;
    constexpr int trials = 12;
    const Index n = e.width() / 2;
    e.bind(value);
    // A parametric forcing has no effect at rest.
    OrbitScales<Scalar> scales(n);
    scales.measure(e, e.point(dense(x), 0, 1 / value, value), x, x, 0);
    for (Index i = 0; i < 2 * n; ++i) {
        x[i] += (2 + sin(Scalar(i * i))) / 100 * scales[i];
    }
    const auto terms_at = [&](Scalar time) {
        Vector terms(n + std::ssize(e.events()));
        e.dynamics().accelerate(x.data(), x.data() + n, time, terms.data());
        for (Index k = n; const Event& event : e.events()) {
            terms[k++] = event.when(to_state(x), time);
        }
        return terms;
    };
    Vector angular_miss = zeros<Scalar>(n + std::ssize(e.events()));
    Vector hertz_miss = angular_miss;
    Vector noise = angular_miss;
    for (int trial = 1; trial <= trials; ++trial) {
        const Scalar time = e.options.time + odd_share * trial / value;
        const Vector now = terms_at(time);
        const Vector angular = terms_at(time + 2 * std::numbers::pi / value);
        const Vector hertz = terms_at(time + 1 / value);
        for (Index i = 0; i < now.size(); ++i) {
            angular_miss[i] += abs(angular[i] - now[i]);
            hertz_miss[i] += abs(hertz[i] - now[i]);
            noise[i] += tolerance::solved * abs(now[i]);
        }
    }
    bool differs = false;
    for (Index i = 0; i < noise.size(); ++i) {
        if (!(hertz_miss[i] <= tolerance::distinct * angular_miss[i] + noise[i])) {
            return false;
        }
        differs = differs || angular_miss[i] > 10 * noise[i];
    }
    return differs;
}

/// The phase of cos ωt at a time far from 0 changes quickly with ω, and so do the states there:
/// their curve is a tight helix. Then the shooting's origin of time is moved to 0, provided that
/// the forcing is the same there, and that the motion from there changes less with the frequency.
template <Real Scalar>
void choose_time_origin(OrbitEquations<Scalar>& e, const Column<Scalar>& state, Scalar period,
                        Scalar value) {
    using Vector = Column<Scalar>;
    const Scalar given = e.start_time;
    const Scalar laps = round(given / period);
    if (given == 0) {
        return;
    }
    const OrbitGuess<Scalar> guess(e, state, period, value);
    const auto end_from = [&](Scalar origin, Scalar pace, Scalar periods) {
        e.options.time = origin;
        const Vector u = e.point(dense(guess.x), 0, period / pace, value * pace);
        return e.motion(u, guess.nudged(), 0, periods).end.x;
    };
    const auto gap = [&](const Vector& a, const Vector& b) {
        return e.scales.relative(moved(a, -1, b));
    };
    // Over a whole period, the free vibration may cancel the effect of the forcing's phase.
    const auto change_from = [&](Scalar origin) {
        const Scalar faster = 1 + 0.01 / (1 + e.cycles * abs(laps));
        return gap(end_from(origin, 1, odd_share), end_from(origin, faster, odd_share));
    };
    const auto is_better = unless_refused([&] {
        return gap(end_from(given, 1, 1), end_from(given - laps * period, 1, 1)) <
                   tolerance::distinct / 10 &&
               change_from(0) < change_from(given);
    });
    e.options.time = is_better.value_or(false) ? 0 : given;
}

/// The state that a motion with x at `start_time` has at the next whole number of periods after the
/// shooting's origin.
template <Real Scalar>
Column<Scalar> carried_to_origin(OrbitEquations<Scalar>& e, const Column<Scalar>& x, Scalar period,
                                 Scalar value) {
    const Column<Scalar> u = e.point(dense(x), 0, period, value);
    const Scalar phase = e.start_phase(u);
    return phase == 0 ? x : e.motion(u, x, phase, 1).end.x;
}

/// The same for a known orbit, less what it gains in that period.
template <Real Scalar>
Column<Scalar> state_at_origin(OrbitEquations<Scalar>& e, const OrbitBranch::Point& orbit) {
    Column<Scalar> x = to_phase_vector(orbit.start);
    if (e.start_phase(e.point(dense(x), 0, orbit.period, orbit.value)) == 0) {
        return x;
    }
    e.step_tolerance = e.options.tolerance / 10;
    e.most_steps *= 5;
    Column<Scalar> later = carried_to_origin<Scalar>(e, x, orbit.period, orbit.value);
    add_scaled<Scalar>(-1, orbit.advance.data(), orbit.advance.size(), later.data());
    return later;
}

} // namespace routh::detail
