// Pendulum on an accelerating cart.

#include "../problems.hpp"

namespace textbook {

void example_8_4(Sheet& sheet) {
    sheet.statement =
        "A cart is driven with the acceleration a. Its pendulum, of mass m and length L,\n"
        "trails by the angle theta. Find the steady angle and its stability.";
    sheet.start = "θ″ is for θ = 0.7 rad and θ′ = 2 rad/s, at t = 5 s.";
    sheet.units = {{"a", "m/s²"}};

    const Expr length = parameter("L", 0.8);
    routh::Mechanism parts{"theta"};
    const auto [theta] = parts.coordinates();
    const Expr cart = parameter("a", 3) * pow(parts.time(), 2) / 2;
    parts.add_particle(parameter("m", 0.5), {cart - length * sin(theta), -length * cos(theta)});
    const auto system = parts.set_gravity({0, -g}).build();
    sheet.show(system);

    const auto steady = routh::equilibrium(system, only(0));
    sheet.answer("theta_ddot", routh::accelerations(system, state(0.7, 2), 5)[0]);
    sheet.answer("theta_eq", steady[0], "atan(a/g)");
    sheet.answer("omega",
                 routh::normal_modes(routh::linearize(system, steady)).angular_frequencies()[0],
                 "stable");
}

} // namespace textbook
