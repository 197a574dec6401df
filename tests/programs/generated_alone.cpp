// A generated header needs neither routh nor Eigen, nor more than C++17.

#include "generated_models.hpp"

int main() {
    // x x'' + x'²/2 = 1.
    const std::array<double, 2> x{4, 2};
    std::array<double, 2> rate{};
    Fickle()(x, rate, 0);
    return rate == std::array<double, 2>{2, -0.25} ? 0 : 1;
}
