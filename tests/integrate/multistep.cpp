#include "steppers.hpp"

namespace test {
namespace {

/// The order that a stepper shows on x'' + x = cos 2t, from `count` steps and twice as many.
template <class Stepper>
double order_of(int count) {
    const System system = driven(oscillator(1), [](double t) { return std::cos(2 * t); });
    const auto error = [&](int steps) {
        const Path path = routh::simulate(system, single(0, 1), Grid{0, 4, 4.0 / steps}, Stepper());
        return gap_from(path,
                        [](double t) { return std::sin(t) + (std::cos(t) - std::cos(2 * t)) / 3; });
    };
    const double order = std::log2(error(count) / error(2 * count));
    MESSAGE("the order measures ", order);
    return order;
}

TEST_CASE("Odeint's extrapolation and multistep methods have their orders") {
    CHECK(gap(order_of<odeint::extrapolation_stepper<4, Vector>>(40), 4) < 0.3);
    CHECK(gap(order_of<odeint::adams_bashforth<5, Vector>>(80), 5) < 0.3);
    CHECK(gap(order_of<odeint::adams_bashforth_moulton<8, Vector>>(80), 8) < 0.5);
    CHECK(order_of<odeint::adaptive_adams_bashforth_moulton<4, Vector>>(80) > 4.5);
}

} // namespace
} // namespace test
