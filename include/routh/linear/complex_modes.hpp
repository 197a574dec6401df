#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/pencil.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/poles.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <vector>

namespace routh {

/// The free motion q = Re(shape · e^(pole t)).
template <Real Scalar = double>
struct ComplexMode {
    /// s, in 1/s.
    std::complex<Scalar> pole;
    /// w, with wᴴM w = 1. It is real and positive at the coordinate that moves most.
    Eigen::VectorX<std::complex<Scalar>> shape;
};

/// The 2n solutions of (s² M + s (C + G) + K + N) w = 0, in the order of `poles`. A repeated pole
/// has M-orthogonal shapes, and repeats the last if it has too few. The work grows as n⁴. Throws as
/// `poles` does.
template <Real Scalar, int N>
std::vector<ComplexMode<Scalar>> complex_modes(const LinearLagrangian<Scalar, N>& system) {
    const detail::Pencil<Scalar> pencil(detail::terms_of(system));
    std::vector<ComplexMode<Scalar>> modes;
    for (const std::complex<Scalar>& pole : poles(system)) {
        const auto is_same = [&](const ComplexMode<Scalar>& other) {
            return detail::distance(pole, other.pole) <=
                   pencil.resolution() * detail::modulus(pole) / 4;
        };
        const auto first = std::find_if(modes.begin(), modes.end(), is_same);
        const auto basis = pencil.null_space(first == modes.end() ? pole : first->pole);
        const Eigen::Index earlier = std::count_if(first, modes.end(), is_same);
        modes.push_back({pole, pencil.shape(basis.col(std::min(2 * earlier, basis.cols() - 2)))});
    }
    return modes;
}

} // namespace routh

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh {
extern template std::vector<ComplexMode<double>> complex_modes(const LinearLagrangian<double>&);
} // namespace routh
#endif

#include <routh/detail/epilogue.hpp>
