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

// The first point of a branch of orbits that begins at an equilibrium, or on another branch.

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

/// The multiple of a change of x = (q, v) at which the accelerations about a state of rest depart
/// from linear by a hundredth, for a motion of angular frequency ω. It is huge if they never do.
template <Real Scalar>
Scalar nonlinear_size(const OrbitEquations<Scalar>& e, const Column<Scalar>& rest,
                      const Column<Scalar>& change, Scalar frequency) {
    using Vector = Column<Scalar>;
    const Index n = e.width() / 2;
    const auto accelerations = [&](Scalar size) {
        const Vector x = moved(rest, size, change);
        Vector a(n);
        e.dynamics().accelerate(x.data(), x.data() + n, e.options.time, a.data());
        return a;
    };
    const Vector first = accelerations(0);
    const Point point{rest.data(), rest.data() + n, e.options.time, first.data()};
    const std::vector<Scalar> weights = coupling_at(e.dynamics(), point).weights;
    const auto norm = [&](const Scalar* values) {
        Scalar sum = 0;
        for (const Scalar weight : weights) {
            sum += weight * abs(*values++);
        }
        return sum;
    };
    const Scalar linear = frequency * (frequency * norm(change.data()) + norm(change.data() + n));
    Vector noise = zeros<Scalar>(n);
    add_rounding_at(e.dynamics(), point, noise.data());
    for (Index i = 0; i < n; ++i) {
        noise[i] = change[i] == 0 && change[n + i] == 0
                       ? 0
                       : noise[i] + frequency * frequency * epsilon<Scalar>() * abs(rest[i]);
    }
    Scalar size = std::max(1e-60, 1e5 * norm(noise.data()) / linear);
    const auto is_linear = [&] {
        const Vector bend =
            moved(moved(first, -2, accelerations(size)), 1, accelerations(2 * size));
        return norm(bend.data()) < 0.01 * size * linear;
    };
    while (size < 1e60 && unless_refused(is_linear).value_or(false)) {
        size *= 2;
    }
    return size;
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

/// An equilibrium as an orbit with the period of a mode, and the direction of that mode's motion.
template <Real Scalar>
CurveStep<Scalar> mode_step(const OrbitEquations<Scalar>& e, const Column<Scalar>& q,
                            const ComplexMode<Scalar>& mode, Scalar value) {
    const Index n = q.size();
    Dense<Scalar> nodes = zeros<Scalar>(2 * n, e.is_hybrid ? 1 : 8);
    Dense<Scalar> changes = nodes;
    for (Index k = 0; k < nodes.cols(); ++k) {
        for (Index i = 0; i < n; ++i) {
            const std::complex<Scalar> turned =
                mode.shape[i] * std::polar<Scalar>(1, std::numbers::pi / 4 * Scalar(k));
            nodes(i, k) = q[i];
            changes(i, k) = turned.real();
            changes(n + i, k) = -mode.pole.imag() * turned.imag();
        }
    }
    return {e.point(nodes, 0, 2 * std::numbers::pi / mode.pole.imag(), value),
            e.point(changes, 0, 0, 0)};
}

/// `nonlinear_size` for a step from rest, at a node where both q and v have changed.
template <Real Scalar>
Scalar nonlinear_size(const OrbitEquations<Scalar>& e, const CurveStep<Scalar>& rest) {
    const Index k = std::min<Index>(1, e.node_count(rest.u) - 1);
    return nonlinear_size(e, e.node(rest.u, k), e.node(rest.direction, k),
                          2 * std::numbers::pi / e.period(rest.u));
}

/// The solution in the hyperplane at a distance along a step, and the tangent that leads on.
template <Real Scalar>
CurveStep<Scalar> stepped_off(OrbitEquations<Scalar>& e, const CurveStep<Scalar>& origin,
                              Scalar distance) {
    Column<Scalar> guess = moved(origin.u, distance, origin.direction);
    if (e.is_backbone) {
        guess[guess.size() - 1] = e.energy(e.node(guess, 0)) - e.datum;
    }
    e.rescale(guess, 0);
    const Column<Scalar> normal = e.across(origin.direction);
    const Column<Scalar> u = corrected(e, guess, normal);
    return {u, unit_tangent(e, u, normal)};
}

/// The branch that leaves a bifurcation along a step. Its first point is so near that the parameter
/// has moved by less than a step of the range, and the critical multiplier is still close to 1.
template <Real Scalar>
OrbitBranch branch_off(OrbitEquations<Scalar>& e, const CurveStep<Scalar>& origin, Scalar distance,
                       const ParameterRange& range, const OrbitBranch::Point* point) {
    OrbitFollower<Scalar> follower(e, range);
    const Scalar value = e.value(origin.u);
    for (int turn = 0; turn < 8; ++turn, distance /= 3) {
        const auto first = unless_refused([&] { return stepped_off(e, origin, distance); });
        if (first && abs(e.value(first->u) - value) < e.span / range.steps &&
            count_near<Scalar>(floquet_at(e, first->u).multipliers, 1,
                               e.is_conservative ? 0.3 : 0.1) > trivial_count(e)) {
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
    if (size >= 1e60) {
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
void set_backbone(OrbitEquations<Scalar>& e, OrbitSearch<Scalar>& search, Scalar datum) {
    search.classify(search.is_forced_at(0));
    if (!e.is_conservative) {
        fail("the system is ", e.is_forced ? "forced" : "not conservative",
             ", so it has no backbone; set its forcing and damping to zero");
    }
    e.is_backbone = true;
    e.datum = datum;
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
    const Scalar least = range.from != 0 ? abs(range.from) : abs(range.at(0.01));
    const Scalar size = std::min(nonlinear_size(e, origin), sqrt(least) / mode.pole.imag());
    OrbitSearch<Scalar> search(e, e.node(moved(origin.u, size, origin.direction), 0),
                               e.period(origin.u), 0);
    set_backbone(e, search, e.energy(e.node(origin.u, 0)));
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

/// The nodes of an orbit that is known, run `laps` times. With events its node is at a given phase,
/// if that is positive.
template <Real Scalar>
Column<Scalar> nodes_of(OrbitEquations<Scalar>& e, const OrbitBranch::Point& orbit, Index laps,
                        Scalar phase) {
    OrbitSearch<Scalar> search(e, to_phase_vector(orbit.start), orbit.period, orbit.value);
    e.step_tolerance = e.options.tolerance / 10;
    e.most_steps *= 5;
    const Column<Scalar> u = search.along_guess(phase * Scalar(laps));
    const Index count = e.node_count(u);
    Dense<Scalar> nodes(e.width(), e.is_hybrid ? 1 : laps * count);
    Column<Scalar> drift = moved(zeros<Scalar>(e.width()), -1, e.closure.turns);
    add_scaled<Scalar>(1, orbit.advance.data(), orbit.advance.size(), drift.data());
    for (Index k = 0; k < nodes.cols(); ++k) {
        const Column<Scalar> x = e.node(u, k % count);
        std::copy_n((k < count ? x : moved(e.closure.image(x), 1, drift)).data(), x.size(),
                    column_of(nodes, k));
    }
    if (laps == 2) {
        e.closure.turns *= 2;
        e.closure.signs.setOnes();
    }
    e.step_tolerance = e.options.tolerance;
    return e.point(nodes, e.phase(u, 0) / Scalar(laps), orbit.period * Scalar(laps), orbit.value);
}

/// Branch switching. At the bifurcation the Jacobian has a plane of null vectors, and the new
/// branch is sought along the one that is orthogonal to the old branch.
template <Real Scalar>
OrbitBranch crossing_branch(OrbitEquations<Scalar>& e, const OrbitBranch& branch,
                            const OrbitBranch::Point& at, const ParameterRange& range, int side) {
    using Vector = Column<Scalar>;
    const Index laps = at.kind == Bifurcation::period_doubling ? 2 : 1;
    OrbitSearch<Scalar> search(e, to_phase_vector(at.start), at.period, at.value);
    e.cycles = branch.cycles * static_cast<int>(laps);
    if (branch.parameter.empty()) {
        set_backbone(e, search, branch.datum);
    } else {
        search.classify(e.cycles > 0 || at.is_equilibrium || search.is_forced_at(at.value));
    }
    e.span = abs(range.to - range.from);
    const Vector u = nodes_of<Scalar>(e, at, laps, 0);
    const Vector before = nodes_of(e, branch.points[at.next - 1], laps, e.phase(u, 0));
    const Vector after = nodes_of(e, branch.points[at.next], laps, e.phase(u, 0));
    e.rescale(u, 0);
    const Vector old = e.across(moved(after, -1, before));
    // The probe is on the velocities only, so that it does not pick a shift along a symmetry.
    Vector probe = zeros<Scalar>(u.size());
    for (Index j = 0; j < u.size() - 3; ++j) {
        const Index i = j % e.width();
        probe[j] = 2 * i < e.width() ? 0 : sin(Scalar(j * j + 1)) / e.scales[i];
    }
    const Vector along = e.solve({u}, old, 1);
    Vector direction = e.solve({u}, probe, 1);
    direction = moved(direction, -dot(old, direction) / dot(old, along), along);
    direction *= side / arclength(e, direction);
    const CurveStep<Scalar> origin{u, direction};
    return branch_off(e, origin,
                      at.is_equilibrium ? std::min(nonlinear_size(e, origin), 1e30) : 0.01, range,
                      &at);
}

} // namespace routh::detail
