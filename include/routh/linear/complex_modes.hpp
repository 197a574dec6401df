#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/eigenspaces.hpp>
#include <routh/linear/detail/modes/pencil.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/poles.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <cstddef>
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
/// has M-orthogonal shapes, and repeats the last if it has too few. Throws as `poles` does.
template <Real Scalar, int N>
std::vector<ComplexMode<Scalar>> complex_modes(const LinearLagrangian<Scalar, N>& system) {
    const detail::Pencil<Scalar> pencil(detail::terms_of(system));
    const detail::Poles<Scalar> found = detail::poles_of(detail::terms_of(system), pencil.form);
    const detail::Eigenspaces<Scalar> spaces(pencil, found);
    std::vector<Eigen::Index> used(spaces.bases.size());
    std::vector<ComplexMode<Scalar>> modes;
    for (const std::size_t group : spaces.groups) {
        const detail::Dense<Scalar>& basis = spaces.bases[group];
        const Eigen::Index column = std::min(2 * used[group]++, basis.cols() - 2);
        modes.push_back({found[modes.size()], pencil.shape(basis.col(column))});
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
