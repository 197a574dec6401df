// Solar orbit.

#include "../problems.hpp"

namespace textbook {

void question_5(Sheet& sheet) {
    sheet.statement =
        "In astronomical units and years, a body in polar coordinates about the Sun has U =\n"
        "-4 pi^2 m/r. Find the radial acceleration.";
    sheet.start = "At r = 1.5 AU, with r′ = 0.5 AU/yr and θ′ = 3 rad/yr.";
    sheet.units = {{"r_ddot", "AU/yr²"}, {"theta_ddot", "rad/yr²"}};

    const Expr m = parameter("m", 1);
    routh::Mechanism parts{"r", "theta"};
    const auto [r, theta] = parts.coordinates();
    parts.add_particle(m, {r * cos(theta), r * sin(theta)});
    const auto system =
        parts.add_potential(-4 * pow(parameter("pi", std::numbers::pi), 2) * m / r).build();
    sheet.show(system);

    const Eigen::Vector2d a = routh::accelerations(system, state({1.5, 0}, {0.5, 3}));
    sheet.answer("r_ddot", a[0], "r theta'^2 - (2 pi/r)^2");
    sheet.answer("theta_ddot", a[1]);
}

} // namespace textbook
