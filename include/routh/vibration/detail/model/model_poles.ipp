#pragma once

#include <routh/core/error.hpp>
#include <routh/linear/detail/modes/companion.hpp>
#include <routh/vibration/detail/model/held_system.hpp>
#include <routh/vibration/detail/random/normal_states.hpp>
#include <routh/vibration/model_poles.hpp>

#include <algorithm>
#include <complex>
#include <vector>

namespace routh {
namespace detail {

/// The eigenvalues of a real matrix in exact pairs, from a complex Schur form that rounds each by
/// itself.
template <class...>
Poles<double> in_conjugate_pairs(Poles<double> found) {
    Poles<double> paired;
    while (!found.empty()) {
        const std::complex<double> pole = found.back();
        found.pop_back();
        const auto miss = [&pole](std::complex<double> s) { return abs(s - std::conj(pole)); };
        const auto mirror = std::min_element(found.begin(), found.end(),
                                             [&](auto a, auto b) { return miss(a) < miss(b); });
        if (mirror == found.end() || miss(*mirror) >= abs(pole.imag())) {
            paired.emplace_back(pole.real());
        } else {
            paired.insert(paired.end(), {pole, std::conj(pole)});
            found.erase(mirror);
        }
    }
    return paired;
}

} // namespace detail

ROUTH_ENGINE
std::vector<std::complex<double>> poles(const VibrationModel& model) {
    if (model.is_sparse()) {
        detail::fail("a sparse model has too many poles to find all; take the lowest from "
                     "complex_modes(model.system<SparseLagrangian>(), count)");
    }
    detail::require_viscous(detail::ModelAccess::data(model), "poles");
    detail::Poles<double> found = detail::in_conjugate_pairs(detail::first_order_poles(model));
    detail::sort_poles(found);
    return found;
}

} // namespace routh
