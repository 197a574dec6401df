#include <routh/numerics/bracket.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <numbers>

namespace test {

TEST_CASE("a bracket closes on its zero, in few steps where the function is smooth") {
    const auto check = [](const std::function<double(double)>& function, double zero, int most) {
        int count = 0;
        const auto counted = [&](double x) {
            ++count;
            const double y = function(x);
            return y == 0 ? 1e-300 : y;
        };
        const auto [low, high] = routh::detail::narrowed_bracket<double>(counted, {0, function(0)},
                                                                         {2, function(2)}, 2e-15);
        CHECK(high - low <= 2e-15);
        CHECK(low <= zero + 3e-16);
        CHECK(high >= zero - 3e-16);
        CHECK(count <= most);
    };
    check([](double x) { return 1 - x; }, 1, 3);
    check([](double x) { return std::cos(x); }, std::numbers::pi / 2, 9);
    check([](double x) { return 1e-200 * (x * x - 2); }, std::numbers::sqrt2, 9);
    check([](double x) { return std::exp(40 * x) - 2; }, std::numbers::ln2 / 40, 16);
    // Bisection alone would take 50.
    check([](double x) { return std::pow(x - 0.3, 9); }, 0.3, 60);
    check([](double x) { return std::cbrt(x - 0.3); }, 0.3, 60);
    check([](double x) { return x < 0.3 ? 1e9 : -1e-9; }, 0.3, 60);
}

} // namespace test
