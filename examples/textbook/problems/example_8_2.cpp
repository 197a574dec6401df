// Three cylinders, three pulleys.

#include "../problems.hpp"

namespace textbook {

void example_8_2(Sheet& sheet) {
    sheet.statement =
        "A string runs from a cylinder 8m over a pulley m, under a moving pulley 2m that\n"
        "carries 7m, and over another pulley m to a cylinder 5m. y1, y2 and y3 point down.\n"
        "Find the accelerations.";

    const Expr m = parameter("m", 1);
    routh::Mechanism parts{"y1", "y2"};
    const auto [y1, y2] = parts.coordinates();
    const Expr y3 = -y1 - 2 * y2; // the string keeps its length
    parts.set_gravity(g).add_particle(8 * m, y1).add_particle(9 * m, y2).add_particle(5 * m, y3);
    // A uniform disc of unit radius has half its mass as its inertia.
    parts.add_inertia(m / 2, y1).add_inertia(m, y1 + y2).add_inertia(m / 2, y3);
    const auto system = parts.build();
    sheet.show(system);

    const Eigen::Vector2d a = routh::accelerations(system, state({0, 0}, {0, 0}));
    sheet.answer("y1_ddot", a[0], "9g/28");
    sheet.answer("y2_ddot", a[1], "-17g/112");
    sheet.answer("y3_ddot", -a[0] - 2 * a[1], "-g/56");

    routh::Assembly<> linear{"y1", "y2"};
    const Eigen::VectorXd first = linear.coordinate(0);
    const Eigen::VectorXd second = linear.coordinate(1);
    const Eigen::VectorXd third = -first - 2 * second;
    linear.add_mass(8, first).add_mass(9, second).add_mass(5, third);
    linear.add_weight(8, 9.8, first).add_weight(9, 9.8, second).add_weight(5, 9.8, third);
    sheet.show(
        linear.add_inertia(0.5, first).add_inertia(1, first + second).add_inertia(0.5, third));
}

} // namespace textbook
