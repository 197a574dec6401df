// A generated header needs neither routh nor Eigen, nor more than C++17.

#include "generated_models.hpp"

int main() {
    // x x'' + x'²/2 = 1.
    const std::array<double, 2> x{4, 2};
    std::array<double, 2> rate{};
    Fickle()(x, rate, 0);
    // A knife edge that points down its slope slides freely.
    const std::array<double, 3> rest{};
    std::array<double, 3> slide{};
    return rate == std::array<double, 2>{2, -0.25} && Skate().accelerate(rest, rest, 0, slide) &&
                   slide == std::array<double, 3>{2, 0, 0}
               ? 0
               : 1;
}
