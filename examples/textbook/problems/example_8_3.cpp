// Motorcycle in a bend.

#include "../problems.hpp"

namespace textbook {

void example_8_3(Sheet& sheet) {
    sheet.statement =
        "The tyres follow a circle of radius R at the speed v. Rider and machine are a mass m\n"
        "at a distance h from them, at the angle theta from the ground. Find the steady lean\n"
        "and its stability.";
    sheet.start = "θ″ is for θ = 1 rad and θ′ = 0.";

    const Expr radius = parameter("R", 50);
    routh::Mechanism parts{"theta"};
    const auto [theta] = parts.coordinates();
    const auto rider = routh::Frame<3>{}
                           .rotated_z(parameter("v", 15) * parts.time() / radius)
                           .translated({radius, 0, 0})
                           .rotated_y(theta)
                           .point({-parameter("h", 0.8), 0, 0});
    const auto system =
        parts.set_gravity({0, 0, -g}).add_particle(parameter("m", 250), rider).build();
    sheet.show(system);

    const auto lean = routh::equilibrium(system, only(1));
    sheet.answer("theta_ddot", routh::accelerations(system, state(1, 0))[0]);
    sheet.answer("theta_eq", lean[0]);
    sheet.answer("theta_eq_approx", routh::equilibrium(system.with_parameter("h", 1e-10), lean)[0],
                 "atan(g R/v^2), for h << R");
    sheet.answer("growth_rate", routh::poles(routh::linearize(system, lean)).back().real(),
                 "unstable");
    sheet.corrections = {"it asks for the angle in terms of h, and gives only the limit h << R."};
}

} // namespace textbook
