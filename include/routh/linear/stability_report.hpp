#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/scalar.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/complex_modes.hpp>

#include <Eigen/Core>

#include <complex>
#include <optional>
#include <string>
#include <vector>

namespace routh {

/// A verdict with its evidence. Made by `stability`.
template <Real Scalar = double>
struct Stability {
    Verdict verdict = Verdict::unstable;
    Instability instability = Instability::none;
    /// False where terms that were not examined, or the position's own error, may overturn the
    /// verdict.
    bool is_conclusive = true;
    /// The grounds, as a sentence.
    std::string reason;
    /// As `poles` gives them, in 1/s. A real part that is only rounding is exactly zero.
    std::vector<std::complex<Scalar>> poles;
    /// The one that grows fastest, if the verdict is `unstable`.
    std::optional<ComplexMode<Scalar>> unstable_mode;
    /// The variables that the verdict is about: first those of the Hessians' rows, such as "alpha"
    /// and "beta - psi", and then the rates, such as "beta'".
    std::vector<std::string> covers;
    /// The coordinates that it is not about, because a free direction moves them.
    std::vector<std::string> drifting;
    /// Those directions, as columns.
    Eigen::MatrixX<Scalar> free_directions;
    /// The second derivatives of the potential, in J per unit of the variables squared. About a
    /// steady motion it is the potential of the frame that moves with it: Chetaev's E − ω·p.
    Eigen::MatrixX<Scalar> hessian;
    /// The same with the conserved momenta fixed instead of their rates, which is Routh's sharper
    /// test: `hessian` + GᵀZ (ZᵀM Z)⁻¹ZᵀG for the symmetries Z.
    Eigen::MatrixX<Scalar> amended_hessian;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
