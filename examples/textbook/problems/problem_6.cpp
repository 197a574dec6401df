// Cart and moving pulley.

#include "../problems.hpp"

namespace textbook {

void problem_6(Sheet& sheet) {
    sheet.statement =
        "A string runs from a cart 20m, at x, over a pulley m, and under a moving pulley 2m\n"
        "to the ceiling. That pulley carries 8m, at the depth y. Find the accelerations\n"
        "and the tensions.";

    const Expr m = parameter("m", 1);
    routh::Mechanism parts{"x", "y", "u", "w"};
    const auto [x, y, u, w] = parts.coordinates();
    parts.set_gravity({0, -g}).add_particle(20 * m, {x, 0}).add_particle(10 * m, {0, -y});
    // u and w are the travels of the pulleys' rims, with which half of a disc's mass moves.
    parts.add_inertia(m / 2, u).add_inertia(m, w);
    // By how much each strand would go slack, so that its multiplier is its tension.
    const auto system =
        parts.add_holonomic(-x - u).add_holonomic(u - y - w).add_holonomic(w - y).build();
    sheet.show(system);

    const Eigen::Vector4d a = routh::accelerations(system, at_rest(0, 0, 0, 0));
    const Eigen::VectorXd tensions = routh::multipliers(system, at_rest(0, 0, 0, 0));
    sheet.answer("y_ddot", a[1], "1.05");
    sheet.answer("x_ddot", a[0], "-2.11");
    sheet.answer("tension_cart", tensions[0]);
    sheet.answer("tension_middle", tensions[1]);
    sheet.answer("tension_ceiling", tensions[2]);

    routh::Assembly<> linear{"y"};
    const Eigen::VectorXd depth = linear.coordinate(0);
    linear.add_mass(20, -2 * depth).add_mass(10, depth).add_weight(10, 9.8, depth);
    sheet.show(linear.add_inertia(0.5, -2 * depth).add_inertia(1, depth));
}

} // namespace textbook
