#pragma once

#include <routh/analysis/detail/balance/find_balance.hpp>
#include <routh/analysis/detail/balance/linearize_balance.hpp>
#include <routh/analysis/detail/orbits/orbit_follower.hpp>
#include <routh/linear/complex_modes.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <numbers>
#include <string>
#include <vector>

// The first point of a branch of orbits that begins at an equilibrium, and of a backbone.

namespace routh::detail {

template <Real Scalar>
void require_branch_options(const OrbitEquations<Scalar>& e, const ParameterRange& range) {
    const OrbitOptions& options = e.options;
    require_range(range);
    require_orbit_options(options);
    require_finite("time", options.time);
    if (options.coordinate < 0 || options.coordinate >= e.system().size()) {
        fail("options.coordinate is ", options.coordinate, "; use an index below ",
             e.system().size());
    }
    if (!(options.tolerance >= tolerance::solved / 100 && options.tolerance <= tolerance::given)) {
        fail("options.tolerance is ", options.tolerance, "; give 1e-14 to 1e-8");
    }
}

/// Throws if a free orbit is one of a family that no energy tells apart.
template <Real Scalar>
void require_isolated(OrbitEquations<Scalar>& e, const Column<Scalar>& u, const Orbit& orbit) {
    if (has_hidden_family(e, u, orbit)) {
        fail("the first orbit has a second multiplier of 1, and so no single branch; write each "
             "spring as a potential, not as a force, or begin the range away from a bifurcation");
    }
}

/// A conservative system's orbits are followed at a fixed energy. Throws if the system is
/// conservative only at the range's start, where nothing tells which of its orbits goes on.
template <Real Scalar>
void require_lasting_conservation(OrbitEquations<Scalar> e, const Orbit& first,
                                  const ParameterRange& range) {
    if (e.is_conservative &&
        !OrbitGuess<Scalar>(e, to_phase_vector(first.start), first.period, just_inside(range))
             .keeps_energy()) {
        fail("the system keeps its energy at ", e.parameter, " = ", range.from,
             " but not beyond, so the orbits there form a family of their own; begin the range "
             "away from that value, or use backbone");
    }
}

/// A forced system's orbits are followed at a fixed period. Throws if that is the forcing's only at
/// the range's start, which is u's value.
template <Real Scalar>
void require_lasting_period(OrbitEquations<Scalar>& e, const Column<Scalar>& u,
                            const ParameterRange& range) {
    if (!e.is_forced || e.cycles > 0) {
        return;
    }
    e.bind(range.at(odd_share));
    if (unrepeated_coordinate(e, u)) {
        fail("the forces do not repeat after ", e.period(u), " s once ", e.parameter, " has left ",
             range.from, "; give the true period, or use response_curve to follow the frequency");
    }
    e.bind(range.from);
}

/// The modes of an equilibrium that oscillate, by rising frequency, in all coordinates.
template <Real Scalar>
std::vector<ComplexMode<Scalar>> oscillations(const OrbitEquations<Scalar>& e,
                                              const Column<Scalar>& q) {
    const Balance balance{.time = e.options.time};
    const Dense<Scalar> basis = basis_of_balance(e.dynamics(), balance, q);
    std::vector<ComplexMode<Scalar>> modes;
    for (const ComplexMode<Scalar>& mode :
         complex_modes(linearize_balance(e.dynamics(), balance, q))) {
        if (mode.pole.imag() > 0 &&
            abs(mode.pole.real()) < tolerance::distinct * mode.pole.imag()) {
            ComplexMode<Scalar> whole{mode.pole, {}};
            whole.shape.setZero(q.size());
            for (Index k = 0; k < basis.size(); ++k) {
                whole.shape[k % q.size()] += basis(k) * mode.shape[k / q.size()];
            }
            const auto is_faster = [&](const ComplexMode<Scalar>& other) {
                return other.pole.imag() > mode.pole.imag();
            };
            modes.insert(std::find_if(modes.begin(), modes.end(), is_faster), whole);
        }
    }
    return modes;
}

/// The coordinate by which a mode's phase is fixed: `OrbitOptions::coordinate` if that has at least
/// a tenth of the largest motion in the metric of the masses, and otherwise the one with that.
template <Real Scalar>
Index leading_coordinate(const OrbitEquations<Scalar>& e, const Column<Scalar>& q,
                         const ComplexMode<Scalar>& mode) {
    const Column<Scalar> still = zeros<Scalar>(q.size());
    const std::vector<Scalar> weights =
        coupling_at(e.dynamics(), {q.data(), still.data(), e.options.time, still.data()}).weights;
    const auto motion = [&](Index i) {
        return abs(mode.shape[i]) * weights[static_cast<std::size_t>(i)] *
               (i == e.options.coordinate ? 10 : 1);
    };
    Index leader = 0;
    for (Index i = 1; i < q.size(); ++i) {
        leader = motion(i) > motion(leader) ? i : leader;
    }
    return leader;
}

/// An equilibrium as an orbit with the period of a mode, and the direction of that mode's motion.
/// This starts at the top of its leading coordinate, which becomes the phase condition.
template <Real Scalar>
CurveStep<Scalar> mode_step(OrbitEquations<Scalar>& e, const Column<Scalar>& q,
                            const ComplexMode<Scalar>& mode, Scalar value) {
    const Index n = q.size();
    const Index leader = leading_coordinate(e, q, mode);
    if (!e.is_hybrid && !e.has_switches) {
        e.start_at_turning_point(leader);
    }
    Dense<Scalar> nodes = zeros<Scalar>(2 * n, e.is_hybrid ? 1 : first_node_count);
    Dense<Scalar> changes = nodes;
    for (Index k = 0; k < nodes.cols(); ++k) {
        const Scalar phase = e.first_phase() + Scalar(k) / first_node_count;
        const std::complex<Scalar> turn = std::conj(mode.shape[leader]) / abs(mode.shape[leader]) *
                                          std::polar<Scalar>(1, 2 * std::numbers::pi * phase);
        for (Index i = 0; i < n; ++i) {
            nodes(i, k) = q[i];
            changes(i, k) = (mode.shape[i] * turn).real();
            changes(n + i, k) = -mode.pole.imag() * (mode.shape[i] * turn).imag();
        }
    }
    return {e.point(nodes, e.first_phase(), 2 * std::numbers::pi / mode.pole.imag(), value),
            e.point(changes, 0, 0, 0)};
}

/// `nonlinear_size` for a step from rest, at a node where both q and v have changed.
template <Real Scalar>
Scalar nonlinear_size(const OrbitEquations<Scalar>& e, const CurveStep<Scalar>& rest) {
    const Index k = std::min<Index>(1, e.node_count(rest.u) - 1);
    return nonlinear_size(e.dynamics(), e.options.time, e.node(rest.u, k),
                          e.node(rest.direction, k), 2 * std::numbers::pi / e.period(rest.u));
}

/// The solution in the hyperplane at a distance along a step, and the tangent that leads on.
template <Real Scalar>
CurveStep<Scalar> stepped_off(OrbitEquations<Scalar>& e, const CurveStep<Scalar>& origin,
                              Scalar distance) {
    Column<Scalar> guess = moved(origin.u, distance, origin.direction);
    if (e.is_backbone) {
        guess[guess.size() - 1] = energy_at(e, e.node(guess, 0)) - e.datum();
    }
    e.rescale(guess, 0);
    const Column<Scalar> normal = e.across(origin.direction);
    const Column<Scalar> u = corrected(e, guess, normal);
    return {u, unit_tangent(e, u, normal)};
}

/// The branch that leaves a bifurcation along a step. Its first point is so near that the parameter
/// has moved by less than a step of the range, and the multipliers that were 1 are still close to
/// it.
template <Real Scalar>
OrbitBranch branch_off(OrbitEquations<Scalar>& e, const CurveStep<Scalar>& origin, Scalar distance,
                       const ParameterRange& range, const OrbitBranch::Point* point) {
    constexpr int most_turns = 8;
    // A conservative orbit's multipliers leave 1 as the square root of the distance.
    const Scalar close = e.is_conservative ? 0.3 : 0.1;
    OrbitFollower<Scalar> follower(e, range);
    const Scalar value = e.value(origin.u);
    const auto stays_critical = [&](const Column<Scalar>& u) {
        const std::size_t critical =
            count_near<Scalar>(floquet_at(e, origin.u).multipliers, 1, close / 100);
        return count_near<Scalar>(floquet_at(e, u).multipliers, 1, close) >=
               std::max(critical, trivial_count(e) + 1);
    };
    for (int turn = 0; turn < most_turns; ++turn, distance /= 3) {
        const auto first = unless_refused([&] { return stepped_off(e, origin, distance); });
        if (first && abs(e.value(first->u) - value) < e.span / range.steps &&
            stays_critical(first->u)) {
            require_inside(value, e.value(first->u), range);
            return follower.follow(*first, arclength(e, moved(first->u, -1, origin.u)), point);
        }
    }
    fail("no branch of orbits was found that leaves the point at ", value,
         "; it may be degenerate, so start follow_orbit from a guess on the new branch");
}

template <Real Scalar>
OrbitBranch hopf_branch(OrbitEquations<Scalar>& e, const State<Scalar>& rest, Scalar value,
                        const ParameterRange& range) {
    if (!all_zero(rest.v)) {
        fail("the Hopf point is one of a steady motion; follow it in the reduced system, where it "
             "is at rest");
    }
    e.bind(value);
    e.step_tolerance = e.options.tolerance;
    const std::vector<ComplexMode<Scalar>> modes = oscillations<Scalar>(e, rest.q);
    if (modes.empty()) {
        fail("the equilibrium at ", value,
             " has no poles ±iω, so it is no Hopf point; at a fork use switch_branch");
    }
    const auto mode =
        std::min_element(modes.begin(), modes.end(), [](const auto& a, const auto& b) {
            return abs(a.pole.real()) * b.pole.imag() < abs(b.pole.real()) * a.pole.imag();
        });
    const CurveStep<Scalar> origin = mode_step<Scalar>(e, rest.q, *mode, value);
    const Scalar size = nonlinear_size(e, origin);
    if (size >= greatest_nonlinear_size) {
        fail("the system is linear at the Hopf point, so its cycles there have any size and no "
             "branch; add the terms that limit the motion");
    }
    return branch_off(e, origin, size, range, nullptr);
}

/// The backbone through a solution, whose energy need not be at the range's start.
template <Real Scalar>
OrbitBranch backbone_through(OrbitEquations<Scalar>& e, Column<Scalar> u,
                             const ParameterRange& range) {
    if (abs(e.value(u) - range.from) > tolerance::distinct * e.energy_scale(u.data())) {
        u = OrbitFollower<Scalar>(e, {e.value(u), range.from, 1}).end_from(u);
    }
    OrbitFollower<Scalar> follower(e, range);
    u[u.size() - 1] = range.from;
    return follower.follow(follower.onward(corrected(e, u, across_parameter(u))));
}

/// Throws unless the system is conservative near an orbit, and sets the equations for a backbone.
template <Real Scalar>
void set_backbone(OrbitEquations<Scalar>& e, const OrbitGuess<Scalar>& guess, Scalar datum) {
    guess.classify(guess.is_forced_at(0));
    if (!e.is_conservative) {
        fail("the system is ", e.is_forced ? "forced" : "not conservative",
             ", so it has no backbone; set its forcing and damping to zero, and write each spring "
             "as a potential, not as a force");
    }
    e.is_backbone = true;
    e.energies = {{.datum = datum}};
    e.step_tolerance = e.options.tolerance;
}

template <Real Scalar>
OrbitBranch mode_backbone(OrbitEquations<Scalar>& e, const Column<Scalar>& guess, Index index,
                          const ParameterRange& range) {
    const Column<Scalar> q = find_balance(e.dynamics(), {.time = e.options.time}, guess).q;
    const std::vector<ComplexMode<Scalar>> modes = oscillations(e, q);
    if (index < 0 || index >= std::ssize(modes)) {
        fail("there is no mode ", index, ": the equilibrium has ", modes.size(),
             " that oscillate without damping; count from 0, and set any damping to zero");
    }
    const ComplexMode<Scalar>& mode = modes[static_cast<std::size_t>(index)];
    const CurveStep<Scalar> origin = mode_step<Scalar>(e, q, mode, 0);
    // A mode of unit mass and of this size has the energy (ω size)²/2.
    const Scalar least = range.from != 0 ? abs(range.from) : abs(just_inside(range));
    const Scalar size = std::min(nonlinear_size(e, origin), sqrt(least) / mode.pole.imag());
    const OrbitGuess<Scalar> swing(e, e.node(moved(origin.u, size, origin.direction), 0),
                                   e.period(origin.u), 0);
    set_backbone(e, swing, energy_at(e, e.node(origin.u, 0)));
    e.span = size * size * std::norm(mode.pole);
    const Column<Scalar> u = stepped_off(e, origin, size).u;
    if (e.value(u) * (range.from != 0 ? range.from : range.to) < 0) {
        fail("the energy of this mode's orbits is ", e.value(u) > 0 ? "above" : "below",
             " the equilibrium's; give a range of that sign");
    }
    if (range.from != 0) {
        return backbone_through(e, u, range);
    }
    OrbitFollower<Scalar> follower(e, range);
    return follower.follow(follower.onward(u));
}

/// The backbone through the orbit near a state, along the energy itself.
template <Real Scalar>
OrbitBranch orbit_backbone(OrbitEquations<Scalar>& e, const Column<Scalar>& state, Scalar period,
                           const ParameterRange& range) {
    const OrbitGuess<Scalar> guess(e, state, period, 0);
    // With the value 0, this datum holds the first orbit at the state's energy.
    set_backbone(e, guess, energy_at(e, state));
    Column<Scalar> u = OrbitSearch<Scalar>(e, guess).find(e.options.tolerance);
    u[u.size() - 1] = energy_at(e, e.node(u, 0));
    e.energies = {{.datum = 0}};
    e.holds_energy = true;
    e.holds_period = false;
    return backbone_through(e, u, range);
}

} // namespace routh::detail
