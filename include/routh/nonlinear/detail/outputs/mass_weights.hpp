#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/outputs/block_scales.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// 1/√M_jj for each coordinate. Where M_jj vanishes or is undefined at the state, as at a pole, it
/// is taken at another one; it is zero if there is no mass there either. The four coordinates of a
/// quaternion share the weight of their mean M_jj, so that no axis is preferred.
template <class...>
std::vector<double> mass_weights(const Dynamics& dynamics, GivenState at) {
    const std::size_t size = at.q.size();
    Graph g = dynamics.model->recording.graph;
    std::vector<Id> diagonal;
    for (const auto& [row, column, value] : dynamics.model->mass_entries(g)) {
        if (row == column) {
            diagonal.push_back(value);
        }
    }
    const Evaluator evaluate(g, diagonal);
    std::vector<double> masses(size);
    for (int seed = 0; seed < 2 && std::count(masses.begin(), masses.end(), 0.0) > 0; ++seed) {
        const std::vector<Measured> found =
            evaluate({at.q.data(), at.v.data(), at.time, nullptr, dynamics.parameters.data()});
        for (std::size_t j = 0; j < size; ++j) {
            if (masses[j] == 0 && is_finite(found[j].value)) {
                masses[j] = std::abs(unless_rounding(found[j].value, found[j].magnitude));
            }
            at.q[j] += 1 + scatter(seed, static_cast<Index>(j)) / 2;
        }
    }
    for (const Attitude& attitude : dynamics.description().attitudes) {
        double* const own = masses.data() + attitude.first;
        std::fill_n(own, 4, (own[0] + own[1] + own[2] + own[3]) / 4);
    }
    for (double& mass : masses) {
        mass = mass > 0 ? 1 / std::sqrt(mass) : 0;
    }
    return masses;
}

} // namespace routh::detail
