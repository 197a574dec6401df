// Cart on a free wedge.

#include "../problems.hpp"

namespace textbook {

routh::Lagrangian<2> cart_on_wedge() {
    routh::Mechanism parts{"s", "x"};
    const auto [s, x] = parts.coordinates();
    const auto face = routh::Frame<2>{}.translated({s, 0}).rotated(parameter("alpha", 20 * degree));
    parts.add_particle(parameter("M", 2.5), face.origin())
        .add_particle(parameter("m", 0.6), face.point({x, 0}));
    return parts.set_gravity({0, -g}).build();
}

routh::Mechanism<3> block_on_wedge() {
    routh::Mechanism parts{"s", "x", "y"};
    const auto [s, x, y] = parts.coordinates();
    const auto face = routh::Frame<2>{}.translated({s, 0}).rotated(parameter("alpha", 20 * degree));
    parts.add_particle(parameter("M", 2.5), face.origin())
        .add_particle(parameter("m", 0.6), face.point({x, y}));
    return parts.set_gravity({0, -g}).add_holonomic(y); // its multiplier is the normal force
}

routh::Assembly<> linear_cart_on_wedge() {
    routh::Assembly<> parts{"s", "x"};
    const Eigen::VectorXd s = parts.coordinate(0);
    const Eigen::VectorXd across = std::cos(20 * degree) * parts.coordinate(1);
    const Eigen::VectorXd up = std::sin(20 * degree) * parts.coordinate(1);
    return parts.add_mass(2.5, s)
        .add_mass(0.6, s + across)
        .add_mass(0.6, up)
        .add_weight(0.6, 9.8, -up);
}

void example_8_1(Sheet& sheet) {
    sheet.statement =
        "A wedge of mass M rolls on a table, at s. A cart of mass m rolls on its face, which\n"
        "rises at the angle alpha, at a distance x up the slope. Find the accelerations,\n"
        "and the normal force.";

    const routh::Lagrangian<2> system = cart_on_wedge();
    sheet.show(system);
    const Eigen::Vector2d a = routh::accelerations(system, state({0, 0}, {0, 0}));
    sheet.answer("x_ddot", a[1], "-(M + m) g sin(alpha)/(M + m sin(alpha)^2)");
    sheet.answer("s_ddot", a[0], "m g sin(alpha) cos(alpha)/(M + m sin(alpha)^2)");
    sheet.answer("N", routh::multipliers(block_on_wedge().build(), at_rest(0, 0, 0))[0]);
    sheet.show(linear_cart_on_wedge());
}

} // namespace textbook
