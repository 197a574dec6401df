#pragma once

#include <routh/analysis/detail/orbits/branch_starts.hpp>
#include <routh/analysis/detail/orbits/forcing_frequency.hpp>

#include <algorithm>
#include <cstddef>

// The first point of the branch of orbits that crosses another at a fork or a period doubling.

namespace routh::detail {

/// The nodes of a known orbit that is run once or twice. With events its node is at a given phase,
/// if that is positive.
template <Real Scalar>
Column<Scalar> nodes_of(OrbitEquations<Scalar>& e, const OrbitBranch::Point& orbit, Index laps,
                        Scalar phase) {
    const OrbitGuess<Scalar> guess(e, state_at_origin(e, orbit), orbit.period, orbit.value);
    // The nodes are not corrected, so they take finer steps, and more of them.
    e.step_tolerance = e.options.tolerance / 10;
    e.most_steps *= 5;
    const Column<Scalar> u =
        e.off_switches(OrbitSeeds<Scalar>(e, guess).forward(phase * Scalar(laps)));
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

/// The normal of a hyperplane in general position, which the new branch is sure to cross, from the
/// points before and after the bifurcation. It leaves out the positions, so as not to pick a shift
/// along a symmetry. It also leaves out each velocity whose response to disturbances is the same at
/// both points, since an uncoupled body that is in resonance has null vectors too.
template <Real Scalar>
Column<Scalar> probing_normal(OrbitEquations<Scalar>& e, const Column<Scalar>& before,
                              const Column<Scalar>& after) {
    const Index m = e.width();
    const auto earlier = e.shot(before).maps;
    const auto& later = e.shot(after).maps;
    Column<Scalar> changes = zeros<Scalar>(m);
    for (std::size_t k = 0; k < later.size(); ++k) {
        for (Index i = m / 2; i < m; ++i) {
            for (Index j = 0; j < m; ++j) {
                changes[i] += abs(later[k](i, j) - earlier[k](i, j)) * e.scales[j] / e.scales[i];
            }
        }
    }
    const Scalar least =
        tolerance::distinct * *std::max_element(changes.data(), changes.data() + m);
    Column<Scalar> normal = zeros<Scalar>(before.size());
    for (Index j = 0; j < e.node_entries(before); ++j) {
        normal[j] = changes[j % m] > least ? sin(Scalar(j * j + 1)) / e.scales[j % m] : 0;
    }
    return normal;
}

/// At the bifurcation the Jacobian has a plane of null vectors, and the new branch is sought along
/// the one that is orthogonal to the old branch.
template <Real Scalar>
OrbitBranch crossing_branch(OrbitEquations<Scalar>& e, const OrbitBranch& branch,
                            const OrbitBranch::Point& at, const ParameterRange& range, int side) {
    using Vector = Column<Scalar>;
    // The first distance from the bifurcation, as a share of the orbit's size.
    constexpr Scalar first_distance = 0.01;
    const Index laps = at.kind == Bifurcation::period_doubling ? 2 : 1;
    e.cycles = branch.cycles * static_cast<int>(laps);
    e.is_in_hertz = branch.is_in_hertz;
    if (e.cycles > 0) {
        choose_time_origin<Scalar>(e, to_phase_vector(at.start), at.period, at.value);
    }
    const OrbitGuess<Scalar> guess(e, state_at_origin(e, at), at.period, at.value);
    if (branch.parameter.empty()) {
        set_backbone(e, guess, branch.datum);
    } else {
        guess.classify(e.cycles > 0 || at.is_equilibrium || guess.is_forced_at(at.value));
    }
    e.span = abs(range.to - range.from);
    const Vector u = nodes_of<Scalar>(e, at, laps, 0);
    const Vector before = nodes_of(e, branch.points[at.next - 1], laps, e.phase(u, 0));
    const Vector after = nodes_of(e, branch.points[at.next], laps, e.phase(u, 0));
    e.rescale(u, 0);
    const Vector old = e.across(moved(after, -1, before));
    const Vector probe = probing_normal(e, before, after);
    const Vector along = e.solve({u}, old, 1);
    Vector direction = e.solve({u}, probe, 1);
    direction = moved(direction, -dot(old, direction) / dot(old, along), along);
    direction *= side / arclength(e, direction);
    const CurveStep<Scalar> origin{u, direction};
    const Scalar distance = at.is_equilibrium ? nonlinear_size(e, origin) : first_distance;
    if (distance >= greatest_nonlinear_size) {
        fail("the system is linear at the bifurcation, so its orbits there have any size and no "
             "branch; add the terms that limit the motion");
    }
    return branch_off(e, origin, distance, range, &at);
}

} // namespace routh::detail
