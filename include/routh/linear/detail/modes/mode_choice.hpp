#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

// Which modes belong to a band, or are nearest to a frequency, for dense and sparse systems alike.

namespace routh::detail {

inline void require_band(double low, double high) {
    if (!(low >= 0 && low <= high && is_finite(low))) {
        fail("the band is from ", low, " to ", high, "; give rad/s, with 0 <= low <= high");
    }
}

/// The indices of the ω² in a band. One that is on an edge to eleven digits is in it.
template <Real Scalar>
std::vector<Index> modes_in_band(const Column<Scalar>& squares, double low, double high) {
    const double slack = std::max(1e-11, static_cast<double>(rounding<Scalar>()));
    std::vector<Index> chosen = indices(squares.size());
    std::erase_if(chosen, [&](Index j) {
        const auto rate = static_cast<double>(sqrt(abs(squares[j])));
        return squares[j] < 0 || rate < low * (1 - slack) || rate > high * (1 + slack);
    });
    return chosen;
}

/// Keeps the `count` indices of least distance, in ascending order of the indices.
template <Real Scalar>
void keep_nearest(std::vector<Index>& chosen, const Column<Scalar>& distances, Index count) {
    sort_by(chosen, distances);
    chosen.resize(static_cast<std::size_t>(count));
    std::sort(chosen.begin(), chosen.end());
}

/// The indices of the `count` ω² whose ω is nearest to `rate`.
template <Real Scalar>
std::vector<Index> modes_nearest(const Column<Scalar>& squares, Index count, double rate) {
    std::vector<Index> chosen = indices(squares.size());
    std::erase_if(chosen, [&squares](Index j) { return squares[j] < 0; });
    if (std::ssize(chosen) < count) {
        fail("only ", chosen.size(),
             " modes have a frequency; the others diverge or have no mass, so ask for no more");
    }
    // Beyond the highest frequency the order is the same, and the differences keep their digits.
    const Scalar target = std::min<Scalar>(static_cast<Scalar>(rate), sqrt(squares[chosen.back()]));
    Column<Scalar> distances = squares;
    for (const Index j : chosen) {
        distances[j] = abs(sqrt(squares[j]) - target);
    }
    keep_nearest(chosen, distances, count);
    return chosen;
}

/// `weights` are 1/√M_ii.
template <Real Scalar>
NormalModes<Scalar> chosen_modes(const NormalModes<Scalar>& all, const std::vector<Index>& chosen,
                                 const Column<Scalar>& weights) {
    return ModesAccess::make<Scalar>(selected_entries(all.squared_angular_frequencies(), chosen),
                                     selected_columns(all.shapes(), chosen), weights,
                                     all.doubtful_count());
}

/// Whether a pole is real. Rounding may split a repeated real pole into a pair, by up to √ε.
template <Real Scalar>
bool is_real_pole(const std::complex<Scalar>& pole) {
    return abs(pole.imag()) <= sqrt(epsilon<Scalar>()) * abs(pole.real());
}

/// Of all 2n solutions, one for each of the `count` modes that are nearest to i `rate`.
template <Real Scalar>
std::vector<ComplexMode<Scalar>> nearest_poles(std::vector<ComplexMode<Scalar>> all, Index count,
                                               const Scalar& rate) {
    std::vector<Index> chosen;
    Column<Scalar> distances(std::ssize(all));
    for (std::size_t j = 0; j < all.size(); ++j) {
        std::complex<Scalar>& pole = all[j].pole;
        if (is_real_pole(pole)) {
            pole.imag(0);
        }
        // A rigid mode's double pole repeats a shape.
        const bool is_repeat = j > 0 && modulus(pole) == 0 && all[j].shape == all[j - 1].shape;
        if (pole.imag() >= 0 && !is_repeat) {
            chosen.push_back(static_cast<Index>(j));
            distances[chosen.back()] = distance(pole, std::complex<Scalar>(0, rate));
        }
    }
    require_mode_count(count, std::ssize(chosen));
    keep_nearest(chosen, distances, count);
    std::vector<ComplexMode<Scalar>> modes;
    modes.reserve(chosen.size());
    for (const Index j : chosen) {
        modes.push_back(std::move(all[static_cast<std::size_t>(j)]));
    }
    return modes;
}

} // namespace routh::detail
