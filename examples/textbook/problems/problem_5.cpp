// Pendulum on a towed cart.

#include "../problems.hpp"

namespace textbook {

void problem_5(Sheet& sheet) {
    sheet.statement =
        "A hanging cylinder m_c tows a cart M by x. The cart's pendulum, of mass m and length\n"
        "l, trails by theta. Find the accelerations, the steady angle and its stability.";
    sheet.start = "The first two accelerations are for θ = 0.5 rad and θ′ = 2 rad/s.";

    const Expr length = parameter("l", 0.2);
    routh::Mechanism parts{"x", "theta"};
    const auto [x, theta] = parts.coordinates();
    parts.add_particle(parameter("M", 5), {x, 0}).add_particle(parameter("m_c", 1), {0, -x});
    parts.add_particle(parameter("m", 0.06), {x - length * sin(theta), -length * cos(theta)});
    const auto system = parts.set_gravity({0, -g}).build();
    sheet.show(system);

    const Eigen::Vector2d a = routh::accelerations(system, state({0, 0.5}, {0, 2}));
    sheet.answer("x_ddot", a[0]);
    sheet.answer("theta_ddot", a[1]);

    // Only the pendulum comes to rest: the cart keeps accelerating.
    const routh::Balance towed{.accelerating = {0}};
    const Eigen::Vector2d steady = routh::equilibrium(system, Eigen::Vector2d(0, 0), towed);
    sheet.answer("theta_eq", steady[1]);
    sheet.answer("theta_eq_deg", steady[1] / degree, "9.37");
    sheet.answer("x_ddot_eq", routh::accelerations(system, state(steady, {0, 0}))[0], "1.617");
    sheet.answer(
        "omega",
        routh::normal_modes(routh::linearize(system, steady, towed)).angular_frequencies()[1],
        "stable");
}

} // namespace textbook
