// Particle on a parabola.

#include "../problems.hpp"

namespace textbook {

void problem_3(Sheet& sheet) {
    sheet.statement =
        "A particle is held to the curve y = x^2, with y up. Find its equation of motion, its\n"
        "equilibria, and its period from rest at x = 1.";
    sheet.start = "At rest, with x = 1 m. x″ is for x = 0.3 m and x′ = 1.2 m/s.";

    routh::Mechanism parts{"x"};
    const auto [x] = parts.coordinates();
    const auto system =
        parts.set_gravity({0, -g}).add_particle(parameter("m", 2), {x, x * x}).build();
    sheet.show(system);

    const auto rests = routh::equilibria(system, only(-10), only(10));
    sheet.answer("x_ddot", routh::accelerations(system, state(0.3, 1.2))[0],
                 "-x (4 x'^2 + 19.6)/(1 + 4 x^2)");
    sheet.answer("equilibria", static_cast<double>(rests.size()), "1");
    sheet.answer("x_eq", rests.at(0)[0], "0");
    sheet.answer(
        "omega",
        routh::normal_modes(routh::linearize(system, rests.at(0))).angular_frequencies()[0],
        "stable");
    sheet.answer("period", follow(system, state(1, 0), 3, {turning_point(0)}).events().at(1).time);
}

} // namespace textbook
