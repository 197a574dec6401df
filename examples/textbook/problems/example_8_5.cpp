// Pendulum with quadratic drag.

#include "../problems.hpp"

namespace textbook {

void example_8_5(Sheet& sheet) {
    sheet.statement =
        "The air opposes a pendulum's bob with a force C speed^2. Find the equation of\n"
        "motion, and follow the first swing from rest at theta = 1.";
    sheet.start = "At rest, with θ = 1 rad. θ″ is for θ = 0.5 rad and θ′ = −2 rad/s.";

    const Expr length = parameter("l", 1.5);
    routh::Mechanism parts{"theta"};
    const auto [theta] = parts.coordinates();
    parts.set_gravity({0, -g}).add_particle(parameter("m", 0.2),
                                            {length * sin(theta), -length * cos(theta)});
    const Expr arc = length * theta;
    const auto system =
        parts.add_force(-parameter("C", 0.02) * length * abs(rate(theta)) * rate(arc), arc).build();
    sheet.show(system);

    const auto bottom = follow(system, state(1, 0), 2, {stop_at_zero(0)}).back();
    const auto turn = follow(system, state(1, 0), 2, {turning_point(0)}).events().at(0);
    sheet.answer("theta_ddot", routh::accelerations(system, state(0.5, -2))[0],
                 "-(g/l) sin(theta) - (C l/m) |theta'| theta'");
    sheet.answer("theta_dot_bottom", bottom.v[0]);
    sheet.answer("theta_turn", turn.after.q[0]);
    sheet.answer("t_turn", turn.time);

    const auto swings = routh::simulate(system, state(1, 0), routh::TimeGrid{0, 15, 0.025});
    sheet.figures = {routh::phase_portrait(system, swings, 0, "rad"),
                     routh::energy_plot(swings, routh::energy_balance(system, swings))};
}

} // namespace textbook
