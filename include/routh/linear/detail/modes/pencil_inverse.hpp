#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/pencil.hpp>
#include <routh/numerics/complex_columns.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/hessenberg.hpp>
#include <routh/numerics/large_products.hpp>

#include <algorithm>
#include <complex>
#include <concepts>
#include <utility>

namespace routh::detail {

/// Q(s)⁻¹ in n² steps for any s whose modulus is near a rate τ, by shift and inversion.
///
/// With a real shift s₀ near τ and μ = τ/(s − s₀), μ² Q(s) = Q(s₀) (μ² I + μ P₁ + P₀), where
/// P₁ = τ Q(s₀)⁻¹ (2 s₀ I + D) and P₀ = τ² Q(s₀)⁻¹. Their companion matrix is reduced once to
/// Hessenberg form. Its entries are about 1 however stiff other modes are, so those cost no digits.
template <std::floating_point Scalar>
class PencilInverse {
public:
    using Complex = std::complex<Scalar>;

    /// It serves |s| from τ/`band` to τ · `band`.
    static constexpr Scalar band = 5;

    PencilInverse(const Pencil<Scalar>& pencil, Scalar rate) : rate_(rate) {
        const Column<Scalar> scales = pencil.scales_at(rate);
        const Dense<Scalar> inverse = choose_shift(pencil, scales);
        const Index n = inverse.rows();
        if (n == 0) {
            return;
        }
        Dense<Scalar> slope = zeros<Scalar>(n, n);
        Dense<Scalar> loads = slope;
        Dense<Scalar> companion = zeros<Scalar>(2 * n, 2 * n);
        for (Index j = 0; j < n; ++j) {
            const Scalar scale = rate * scales[j];
            for (Index i = 0; i < n; ++i) {
                slope(i, j) =
                    -scales[i] * (pencil.modal.damping(i, j) + (i == j ? 2 * shift_ : 0)) * scale;
                loads(i, j) = inverse(i, j) * scales[j];
                companion(n + i, j) = -inverse(i, j) * scale * scale;
            }
        }
        slope = large_product(inverse, slope);
        for (Index j = 0; j < n; ++j) {
            companion(j, n + j) = 1;
            std::copy_n(column_of(slope, j), n, &companion(n, n + j));
        }
        const Dense<Scalar> rows = reduce_to_hessenberg(companion);
        Dense<Scalar> shapes = zeros<Scalar>(2 * n, n);
        for (Index j = 0; j < n; ++j) {
            add_scaled(scales[j], column_of(rows, j), 2 * n, column_of(shapes, j));
        }
        loads = large_product(columns_as<Dense<Scalar>>(rows, n, n), loads);
        // Hᵀ is a Hessenberg matrix again when its rows and columns are counted from the end.
        adjoint_ = {upside_down(shapes), transposed(companion), transposed(upside_down(loads))};
        std::reverse(adjoint_.middle.data(), adjoint_.middle.data() + 4 * n * n);
        plain_ = {std::move(loads), std::move(companion), transposed(shapes)};
    }

    bool covers(Scalar size) const { return size <= rate_ * band && rate_ <= size * band; }

    /// False if Q is nearly singular at every shift that was tried.
    bool is_usable() const { return plain_.middle.size() > 0; }

    /// Q(s)⁻¹ b, for complex columns b.
    Dense<Scalar> solve(Complex s, const Dense<Scalar>& b) const { return solve(plain_, s, b); }

    /// Q(s)⁻ᴴ b.
    Dense<Scalar> solve_adjoint(Complex s, const Dense<Scalar>& b) const {
        return solve(adjoint_, std::conj(s), b);
    }

private:
    /// Q(s)⁻¹ = −μ² out (middle − μ I)⁻¹ in.
    struct Factors {
        Dense<Scalar> in;
        Dense<Scalar> middle;
        Dense<Scalar> out;
    };

    static Dense<Scalar> upside_down(Dense<Scalar> matrix) {
        for (Index j = 0; j < matrix.cols(); ++j) {
            std::reverse(column_of(matrix, j), column_of(matrix, j + 1));
        }
        return matrix;
    }

    /// Sets a shift that is far from every pole, and returns the inverse of the scaled Q there.
    Dense<Scalar> choose_shift(const Pencil<Scalar>& pencil, const Column<Scalar>& scales) {
        const Index n = scales.size() / 2;
        const auto ones = filled<Column<Scalar>>(n, 1, 1);
        Dense<Scalar> best;
        // One step of refinement squares the solve's error, so half the digits may be lost.
        Scalar least = 1 / sqrt(rounding<Scalar>());
        for (const double ratio : {0.93, -1.71, 0.47, 2.9, -0.29}) {
            const Scalar shift = static_cast<Scalar>(ratio) * rate_;
            const Elimination<Scalar> factors(
                pencil.scaled_matrix(shift, scales).topLeftCorner(n, n), ones, ones);
            if (!factors.free_columns().empty()) {
                continue;
            }
            Dense<Scalar> inverse = factors.inverse();
            if (const Scalar norm = one_norm(inverse); norm < least) {
                least = norm;
                best = std::move(inverse);
                shift_ = shift;
            }
            if (least < static_cast<Scalar>(10 * n)) {
                break;
            }
        }
        return best;
    }

    Dense<Scalar> solve(const Factors& factors, Complex s, const Dense<Scalar>& b) const {
        const Complex mu = rate_ / (s - shift_);
        const Dense<Scalar> x = solve_hessenberg(factors.middle, mu, epsilon<Scalar>() * abs(mu),
                                                 images(factors.in, b));
        return multiples(-mu * mu, images(factors.out, x));
    }

    Scalar rate_;
    Scalar shift_ = 0;
    Factors plain_;
    Factors adjoint_;
};

} // namespace routh::detail
