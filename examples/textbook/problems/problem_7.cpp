// Block on a fixed slope.

#include "../problems.hpp"

namespace textbook {

void problem_7(Sheet& sheet) {
    sheet.statement =
        "A block slides down a slope of angle alpha, with the coefficient of friction mu. It is\n"
        "at x up the slope, and y above it. Find its acceleration and the normal force.";
    sheet.start = "It slides down at 1 m/s.";

    routh::Mechanism parts{"x", "y"};
    const auto [x, y] = parts.coordinates();
    const auto slope = routh::Frame<2>{}.rotated(parameter("alpha", 30 * degree));
    parts.set_gravity({0, -g}).add_particle(parameter("m", 2), slope.point({x, y}));
    parts.add_holonomic(y); // its multiplier is the normal force
    parts.add_friction(rate(x), parts.multiplier(0), {parameter("mu", 0.25)});
    const auto system = parts.build();
    sheet.show(system);

    const auto sliding = state({0, 0}, {-1, 0});
    sheet.answer("x_ddot", routh::accelerations(system, sliding)[0],
                 "-g (sin(alpha) - mu cos(alpha))");
    sheet.answer("N", routh::multipliers(system, sliding)[0], "m g cos(alpha)");
}

} // namespace textbook
