#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/linear/detail/modes/mode_choice.hpp>
#include <routh/sparse/detail/band_search.hpp>
#include <routh/sparse/detail/damped_pencil.hpp>
#include <routh/sparse/detail/pole_search.hpp>
#include <routh/sparse/detail/pole_shapes.hpp>
#include <routh/sparse/detail/selected_modes.hpp>
#include <routh/sparse/normal_modes.hpp>

#include <complex>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
NormalModes<double> sparse_modes_in_band(const SparseLagrangian& system, double low, double high) {
    require_band(low, high);
    require_real_modes(system);
    return BandSearch<>(system).between(low, high);
}

ROUTH_ENGINE
NormalModes<double> sparse_modes_nearest(const SparseLagrangian& system, Index count, double rate) {
    require_mode_count(count, (system.mass().diagonal().array() > 0).count());
    require_non_negative("angular_frequency", rate);
    require_real_modes(system);
    return BandSearch<>(system).nearest(count, rate);
}

ROUTH_ENGINE
std::vector<ComplexMode<double>> sparse_complex_modes(const SparseLagrangian& system, Index count,
                                                      double rate) {
    require_mode_count(count, 2 * system.size());
    require_non_negative("angular_frequency", rate);
    // A shape is complex, and the search keeps its velocity too.
    require_room_for_modes(count, system.size(), 4);
    const DampedPencil<> pencil(system);
    // Real arithmetic is about three times as fast, but cannot move its shift to a cluster.
    std::optional<std::vector<FoundPole>> found;
    if (rate == 0) {
        found = PoleSearch<double>(pencil, count, 0).find();
    }
    if (!found) {
        found = PoleSearch<std::complex<double>>(pencil, count, rate).find();
    }
    return PoleShapes<>(pencil).finished(std::move(*found));
}

} // namespace routh::detail
