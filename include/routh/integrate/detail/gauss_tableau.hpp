#pragma once

#include <routh/core/scalar.hpp>

#include <array>
#include <cstddef>

namespace routh::detail {

/// The Butcher tableau of Gauss-Legendre collocation, of order 2 · Stages.
template <Real Scalar, std::size_t Stages>
struct GaussTableau {
    GaussTableau() {
        const auto over = [](int numerator, int denominator) {
            return Scalar(Scalar(numerator) / Scalar(denominator));
        };
        if constexpr (Stages == 1) {
            b = {1};
            a = {{{over(1, 2)}}};
        } else if constexpr (Stages == 2) {
            const Scalar root = sqrt(Scalar(3));
            b = {over(1, 2), over(1, 2)};
            a = {{{over(1, 4), over(1, 4) - root / 6}, {over(1, 4) + root / 6, over(1, 4)}}};
        } else {
            const Scalar root = sqrt(Scalar(15));
            b = {over(5, 18), over(4, 9), over(5, 18)};
            a = {{{over(5, 36), over(2, 9) - root / 15, over(5, 36) - root / 30},
                  {over(5, 36) + root / 24, over(2, 9), over(5, 36) - root / 24},
                  {over(5, 36) + root / 30, over(2, 9) + root / 15, over(5, 36)}}};
        }
    }

    std::array<std::array<Scalar, Stages>, Stages> a{};
    std::array<Scalar, Stages> b{};
};

} // namespace routh::detail
