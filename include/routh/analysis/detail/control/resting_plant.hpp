#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/in_chart.hpp>
#include <routh/analysis/detail/control/deviation.hpp>
#include <routh/core/detail/lazy.hpp>
#include <routh/core/plant.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/model/rest_terms.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace routh::detail {

/// Writes sign · `clean_product(inverse, forces)` into the lower half of a matrix, from the column
/// `first` on.
template <class...>
void write_accelerations(const Dense<double>& inverse, double sign, const Dense<double>& forces,
                         Dense<double>& matrix, Index first) {
    const Index n = inverse.rows();
    for (Index j = 0; j < forces.cols(); ++j) {
        // The upper half of the column is zero, and holds the sizes of the terms meanwhile.
        double* const sizes = column_of(matrix, first + j);
        double* const sums = sizes + n;
        for (Index k = 0; k < n; ++k) {
            const double force = sign * forces(k, j);
            const double* const response = column_of(inverse, k);
            for (Index i = force == 0 ? n : 0; i < n; ++i) {
                const double term = force * response[i];
                sums[i] += term;
                sizes[i] += std::abs(term);
            }
        }
        for (Index i = 0; i < n; ++i) {
            sums[i] = unless_rounding(sums[i], std::exchange(sizes[i], 0));
        }
    }
}

/// A, B, the states' names and the deviation of a plant whose states are all (δq, δv).
template <class...>
Plant resting_plant(const Lagrangian<>& system, const State<double>& rest, const RestTerms& terms) {
    const Index n = terms.mass.rows();
    Plant plant{zeros<double>(2 * n, 2 * n), zeros<double>(2 * n, terms.by_input.cols()), {}, {}};
    write_accelerations(terms.inverse_mass, -1, terms.stiffness, plant.a, 0);
    if (!all_zero(terms.damping)) {
        write_accelerations(terms.inverse_mass, -1, terms.damping, plant.a, n);
    }
    write_accelerations(terms.inverse_mass, 1, terms.by_input, plant.b, 0);
    for (Index i = 0; i < n; ++i) {
        plant.a(i, n + i) = 1;
    }
    plant.state_names.reserve(2 * terms.names->size());
    plant.state_names.assign(terms.names->begin(), terms.names->end());
    for (const std::string& name : *terms.names) {
        std::string& primed = plant.state_names.emplace_back(name.size() + 1, '\'');
        std::copy(name.begin(), name.end(), primed.begin());
    }
    // A chart records the system again, so it waits until it is needed.
    const auto made = std::make_shared<Lazy<Deviation<>>>();
    plant.deviation = [system, rest, n, made](const State<double>& state, double time) {
        return made->get([&] {
            std::optional<Deviation<>> deviation;
            in_chart(dynamics_of(system), {}, rest, Given::balance, ChartStyle::body_axes,
                     [&](const Chart& chart, const Balance&) {
                         deviation.emplace(
                             system, chart,
                             OperatingPoint{chart.state, zeros<double>(n), 0, indices(2 * n)});
                     });
            return std::move(deviation).value();
        })(state, time);
    };
    return plant;
}

} // namespace routh::detail
