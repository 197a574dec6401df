#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/companion.hpp>
#include <routh/linear/detail/modes/modal_matrices.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Eigenvalues>

#include <complex>
#include <cstddef>
#include <vector>

namespace routh {
namespace detail {

/// `poles`, for a system whose normal form is at hand.
template <Real Scalar, int N>
Poles<Scalar> poles_of(const Coefficients<Scalar, N>& terms, const NormalForm<Scalar>& form) {
    Poles<Scalar> result;
    if (terms.decouples()) {
        result = poles_of_modes(form.eigenvalues);
    } else {
        result = nonzero_poles(balanced_companion(modal_matrices(terms, form), form.rigid_count));
        const bool bounded = all_zero(terms.damping) && all_zero(terms.circulatory) &&
                             form.eigenvalues.minCoeff() >= 0;
        for (std::complex<Scalar>& pole : result) {
            if (bounded || is_rounding(pole.real(), modulus(pole))) {
                pole.real(0);
            }
        }
        result.resize(2 * static_cast<std::size_t>(terms.mass.rows()));
    }
    sort_poles(result);
    return result;
}

} // namespace detail

/// The 2n roots s of det(s² M + s (C + G) + K + N) = 0, in 1/s, so that motions go as e^(s t).
/// They are ordered by |s|, then by real and imaginary part. Zero poles are exactly zero, and so
/// are the real parts if the energy is conserved and K has no negative direction. Throws `Error`
/// if the numbers leave the scalar type's range.
template <Real Scalar, int N>
std::vector<std::complex<Scalar>> poles(const LinearLagrangian<Scalar, N>& system) {
    const detail::Coefficients<Scalar, N>& terms = detail::terms_of(system);
    return detail::poles_of(terms, detail::normal_form(terms));
}

} // namespace routh

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh {
extern template std::vector<std::complex<double>> poles(const LinearLagrangian<double>&);
} // namespace routh
#endif

#include <routh/detail/epilogue.hpp>
