// Kepler orbit.

#include "../problems.hpp"

namespace textbook {

void problem_11(Sheet& sheet) {
    sheet.statement =
        "A mass m orbits the Earth, in polar coordinates. Show that its angular momentum is\n"
        "constant, and find the radial acceleration.";
    sheet.start = "At r = 7,000 km, with r′ = 500 m/s and θ′ = 0.0011 rad/s.";

    const Expr m = parameter("m", 1000);
    routh::Mechanism parts{"r", "theta"};
    const auto [r, theta] = parts.coordinates();
    parts.add_particle(m, {r * cos(theta), r * sin(theta)});
    const auto system = parts.add_potential(-parameter("GM", 3.986004418e14) * m / r).build();
    sheet.show(system);

    const auto start = state({7e6, 0}, {500, 0.0011});
    const auto orbit = follow(system, start, 6000, {turning_point(0)});
    const auto& apogee = orbit.events().at(0);
    const auto& perigee = orbit.events().at(1);
    const double far = apogee.after.q[0];
    const double near = perigee.after.q[0];
    const auto radial = routh::reduce(system, start);
    sheet.name_cyclic(system);
    sheet.findings.push_back("That leaves " + routh::equations_text(radial.system()));
    sheet.findings.back().pop_back();
    sheet.answer("r_ddot", routh::accelerations(radial.system(), radial.start())[0],
                 "J^2/(m^2 r^3) - GM/r^2");
    sheet.answer("theta_ddot", routh::accelerations(system, start)[1]);
    sheet.answer("angular_momentum", routh::conserved_momenta(system, perigee.after)[0],
                 "constant");
    sheet.answer("energy", routh::energy(system, start));
    sheet.answer("eccentricity", (far - near) / (far + near));
    sheet.answer("period", 2 * (perigee.time - apogee.time));

    const auto lap = routh::simulate(system, start, routh::TimeGrid{0, 7000, 20});
    sheet.figures = {routh::time_history(system, lap, {0}, "m"), routh::energy_plot(system, lap)};
}

} // namespace textbook
