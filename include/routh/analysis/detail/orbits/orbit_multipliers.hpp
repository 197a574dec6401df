#pragma once

#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/analysis/detail/periodic/multipliers.hpp>
#include <routh/analysis/floquet.hpp>
#include <routh/core/detail/names.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <iterator>
#include <vector>

// Floquet's analysis of a solution of the `OrbitEquations`.

namespace routh::detail {

/// How many multipliers are 1 on every orbit: one for a free phase, and one for the energy.
template <Real Scalar>
std::size_t trivial_count(const OrbitEquations<Scalar>& e) {
    if (e.is_forced) {
        return 0;
    }
    return e.is_conservative ? 2 : 1;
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

/// Multipliers in the ascending order of a function of them.
template <Real Scalar, class Key>
Poles<Scalar> ordered_by(const Poles<Scalar>& values, const Key& key) {
    std::vector<Index> order = indices(std::ssize(values));
    Column<Scalar> keys(order.size());
    for (const Index k : order) {
        keys[k] = key(values[static_cast<std::size_t>(k)]);
    }
    sort_by(order, keys);
    Poles<Scalar> ordered;
    for (const Index k : order) {
        ordered.push_back(values[static_cast<std::size_t>(k)]);
    }
    return ordered;
}

/// Takes the multipliers nearest to 1 for the trivial ones, and returns how far from 1 they may be.
/// The integration's error splits a double one by its square root, so that is replaced by its mean.
template <Real Scalar>
Scalar settle_trivial(const OrbitEquations<Scalar>& e, Poles<Scalar>& values, Scalar error) {
    const std::size_t trivial = trivial_count(e);
    if (trivial == 0 || trivial > values.size()) {
        return 0;
    }
    const auto gap = [](const std::complex<Scalar>& value) { return abs(value - Scalar(1)); };
    values = ordered_by<Scalar>(values, gap);
    std::complex<Scalar>& first = values[0];
    std::complex<Scalar>& last = values[trivial - 1];
    const bool is_double = trivial == 2 || !e.closure.drifts.own.empty();
    const Scalar blur = std::max(1.01 * gap(last), is_double ? sqrt(error) : error);
    if (trivial == 2 && abs(first + last - Scalar(2)) < 10 * tolerance::negligible) {
        first = last = (first.real() + last.real()) / 2;
    }
    return blur;
}

/// The analysis at the first node, from the product of the nodes' maps.
template <Real Scalar>
Floquet floquet_at(OrbitEquations<Scalar>& e, const Column<Scalar>& u) {
    const std::vector<Dense<Scalar>>& maps = e.shot(u).maps;
    Dense<Scalar> map = identity<Scalar>(e.width());
    for (const Dense<Scalar>& own : maps) {
        map = product(by_state(e, own, &own == &maps.back()), map);
    }
    Floquet result;
    set_monodromy(e, e.node(u, 0), e.time(u, 0), map, result);
    Poles<Scalar> values = multipliers_of<Scalar>(result.monodromy);
    const Scalar error = multiplier_error(e, u);
    const Scalar blur = settle_trivial(e, values, error);
    Poles<Scalar> rough = values;
    for (std::complex<Scalar>& value : rough) {
        value *= 1 + error;
    }
    result.verdict = verdict_of(values, rough, blur);
    result.multipliers =
        ordered_by<Scalar>(values, [](const std::complex<Scalar>& value) { return -abs(value); });
    return result;
}

} // namespace routh::detail
