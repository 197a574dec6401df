#pragma once

#include <routh/core/scalar.hpp>

#include <complex>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

/// The discrete Fourier transform X_k = Σ x_j e^(−2πi jk/n), in n log n steps for any n. A power of
/// two is taken by Cooley and Tukey's radix-2 method, and any other length by Bluestein's, as a
/// convolution with the chirp e^(πi j²/n).
template <std::floating_point Scalar>
class FourierTransform {
public:
    using Complex = std::complex<Scalar>;
    using Sequence = std::vector<Complex>;

    explicit FourierTransform(std::size_t length) {
        const bool is_power_of_two = (length & (length - 1)) == 0;
        std::size_t padded = 1;
        while (padded < (is_power_of_two ? length : 2 * length - 1)) {
            padded *= 2;
        }
        for (std::size_t k = 0; k < padded / 2; ++k) {
            twiddles_.push_back(root_of_unity(k, padded));
        }
        if (is_power_of_two) {
            return;
        }
        filter_.resize(padded);
        // j² is kept modulo 2n, so that the angle loses no digits.
        for (std::size_t j = 0, square = 0; j < length; ++j) {
            chirp_.push_back(root_of_unity(square, 2 * length));
            filter_[j] = filter_[(padded - j) % padded] =
                std::conj(chirp_[j]) / static_cast<Scalar>(padded);
            square = (square + 2 * j + 1) % (2 * length);
        }
        radix_two(filter_);
    }

    /// X, for an x of the length that was given.
    Sequence operator()(Sequence x) const {
        if (chirp_.empty()) {
            radix_two(x);
            return x;
        }
        for (std::size_t j = 0; j < chirp_.size(); ++j) {
            x[j] *= chirp_[j];
        }
        x.resize(filter_.size());
        radix_two(x);
        // The inverse transform is the conjugate of the conjugate's transform.
        for (std::size_t k = 0; k < x.size(); ++k) {
            x[k] = std::conj(x[k] * filter_[k]);
        }
        radix_two(x);
        x.resize(chirp_.size());
        for (std::size_t k = 0; k < x.size(); ++k) {
            x[k] = std::conj(x[k]) * chirp_[k];
        }
        return x;
    }

private:
    static Complex root_of_unity(std::size_t k, std::size_t n) {
        const Scalar angle = 2 * pi<Scalar>() * static_cast<Scalar>(k) / static_cast<Scalar>(n);
        return {cos(angle), -sin(angle)};
    }

    void radix_two(Sequence& x) const {
        const std::size_t n = x.size();
        for (std::size_t i = 1, reversed = 0; i < n; ++i) {
            std::size_t bit = n / 2;
            for (; (reversed & bit) != 0; bit /= 2) {
                reversed ^= bit;
            }
            reversed ^= bit;
            if (i < reversed) {
                std::swap(x[i], x[reversed]);
            }
        }
        for (std::size_t half = 1; half < n; half *= 2) {
            const std::size_t stride = n / (2 * half);
            for (std::size_t first = 0; first < n; first += 2 * half) {
                for (std::size_t k = 0; k < half; ++k) {
                    const Complex odd = x[first + half + k] * twiddles_[k * stride];
                    x[first + half + k] = x[first + k] - odd;
                    x[first + k] += odd;
                }
            }
        }
    }

    Sequence twiddles_;
    /// Bluestein's chirp, and the transform of its conjugate. Both are empty for a power of two.
    Sequence chirp_;
    Sequence filter_;
};

} // namespace routh::detail
