#pragma once

#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/random/output_densities.hpp>
#include <routh/vibration/detail/random/resonances.hpp>
#include <routh/vibration/detail/random/spectrum_integral.hpp>
#include <routh/vibration/random_response.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

/// Some points within each panel, and the centre of each damped resonance.
template <class...>
std::vector<double> grid_through(const std::vector<double>& edges,
                                 const std::vector<Resonance>& resonances) {
    const std::size_t each = std::max<std::size_t>(400 / edges.size(), 4);
    std::vector<double> grid;
    for (std::size_t k = 1; k < edges.size(); ++k) {
        for (std::size_t i = 0; i < each; ++i) {
            const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(each);
            grid.push_back(edges[k - 1] + share * (edges[k] - edges[k - 1]));
        }
    }
    for (const Resonance& resonance : resonances) {
        if (!resonance.is_undamped() && resonance.centre > edges.front() &&
            resonance.centre < edges.back()) {
            grid.push_back(resonance.centre);
        }
    }
    std::sort(grid.begin(), grid.end());
    grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
    return grid;
}

ROUTH_ENGINE
RandomResponse stationary_response(const VibrationModel& model,
                                   const std::vector<RandomExcitation>& excitations,
                                   const std::vector<std::string>& outputs,
                                   std::vector<double> frequencies) {
    require_non_negative_entries("frequencies", frequencies);
    const OutputDensities<> densities(model, excitations, outputs);
    std::vector<double> breakpoints = densities.breakpoints();
    const std::vector<Resonance> resonances =
        model.is_sparse() ? sparse_resonances(model, breakpoints.back()) : dense_resonances(model);
    const Densities integrand = densities.faded(resonances, breakpoints);
    const SpectrumIntegral<> integral(integrand, outputs, breakpoints, resonances);
    if (frequencies.empty()) {
        frequencies = grid_through(integral.edges(), resonances);
    }

    RandomResponse response{outputs, zeros<double>(std::ssize(outputs)),
                            zeros<double>(std::ssize(frequencies)),
                            zeros<double>(std::ssize(frequencies), std::ssize(outputs))};
    for (Index o = 0; const double variance : integral.totals()) {
        response.rms[o++] = sqrt(std::max(variance, 0.0));
    }
    for (Index k = 0; const double frequency : frequencies) {
        response.frequencies[k] = frequency;
        for (Index o = 0; const double density : densities(frequency)) {
            response.densities(k, o++) = density;
        }
        ++k;
    }
    return response;
}

} // namespace routh::detail
