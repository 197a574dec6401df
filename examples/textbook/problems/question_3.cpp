// Particle on a cylinder.

#include "../problems.hpp"

namespace textbook {

void question_3(Sheet& sheet) {
    sheet.statement =
        "A particle moves on a cylinder of radius R, at the azimuth theta and the height z,\n"
        "with U = a z^2/2 + b theta^2/2 + c z theta. Find the angular acceleration.";
    sheet.start = "At rest, with θ = 0.4 rad and z = −0.3 m.";
    sheet.units = {{"a", "N/m"}, {"b", "N m"}, {"c", "N"}};

    const Expr radius = parameter("R", 0.7);
    routh::Mechanism parts{"theta", "z"};
    const auto [theta, z] = parts.coordinates();
    parts.add_particle(parameter("m", 2), {radius * cos(theta), radius * sin(theta), z});
    parts.add_spring(parameter("a", 3), z).add_spring(parameter("b", 5), theta);
    const auto system = parts.add_potential(parameter("c", 1.5) * z * theta).build();
    sheet.show(system);

    const Eigen::Vector2d a = routh::accelerations(system, state({0.4, -0.3}, {0, 0}));
    sheet.answer("theta_ddot", a[0], "-(b theta + c z)/(m R^2)");
    sheet.answer("z_ddot", a[1]);
}

} // namespace textbook
