// Cart and moving pulley.

#include "../problems.hpp"

namespace textbook {

void problem_6(Sheet& sheet) {
    sheet.statement =
        "A string runs from a cart 20m, at x, over a pulley m, and under a moving pulley 2m\n"
        "to the ceiling. That pulley carries 8m, at the depth y. Find the accelerations.";

    const Expr m = parameter("m", 1);
    routh::Mechanism parts{"y"};
    const auto [y] = parts.coordinates();
    const Expr x = -2 * y; // the string keeps its length
    parts.set_gravity({0, -g}).add_particle(20 * m, {x, 0}).add_particle(10 * m, {0, -y});
    // A uniform disc of unit radius has half its mass as its inertia.
    const auto system = parts.add_inertia(m / 2, x).add_inertia(m, y).build();
    sheet.show(system);

    const double a = routh::accelerations(system, state(0, 0))[0];
    sheet.answer("y_ddot", a, "1.05");
    sheet.answer("x_ddot", -2 * a, "-2.11");

    routh::Assembly<> linear{"y"};
    const Eigen::VectorXd depth = linear.coordinate(0);
    linear.add_mass(20, -2 * depth).add_mass(10, depth).add_weight(10, 9.8, depth);
    sheet.show(linear.add_inertia(0.5, -2 * depth).add_inertia(1, depth));
}

} // namespace textbook
