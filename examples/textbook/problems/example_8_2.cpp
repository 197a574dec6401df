// Three cylinders, three pulleys.

#include "../problems.hpp"

namespace textbook {

namespace {

/// With a coordinate for each pulley, each strand of the string has its own tension.
Eigen::VectorXd strand_tensions() {
    using routh::Waypoint;
    routh::Mechanism parts{"y1", "y2", "y3", "left", "middle", "right"};
    const auto [y1, y2, y3, left, middle, right] = parts.coordinates();
    parts.add_particle(8, {-3, -y1}).add_particle(9, {0, -y2}).add_particle(5, {3, -y3});
    parts.add_inertia(0.5, left).add_inertia(1, middle).add_inertia(0.5, right);
    parts.add_string({{-3, -y1},
                      Waypoint::clockwise({{-2, 0}, left}, 1),
                      Waypoint::anticlockwise({{0, -y2}, middle}, 1),
                      Waypoint::clockwise({{2, 0}, right}, 1),
                      {3, -y3}},
                     {5, 5, 5, 0, 0, 0});
    return routh::multipliers(parts.set_gravity({0, -g}).build(), at_rest(5, 5, 5, 0, 0, 0));
}

} // namespace

void example_8_2(Sheet& sheet) {
    sheet.statement =
        "A string runs from a cylinder 8m over a pulley m, under a moving pulley 2m that\n"
        "carries 7m, and over another pulley m to a cylinder 5m. y1, y2 and y3 point down.\n"
        "Find the accelerations and the tensions.";

    const Expr m = parameter("m", 1);
    routh::Mechanism parts{"y1", "y2", "y3"};
    const auto [y1, y2, y3] = parts.coordinates();
    parts.set_gravity(g).add_particle(8 * m, y1).add_particle(9 * m, y2).add_particle(5 * m, y3);
    // A uniform disc of unit radius has half its mass as its inertia.
    parts.add_inertia(m / 2, y1).add_inertia(m, y1 + y2).add_inertia(m / 2, y3);
    const auto system = parts.add_holonomic(y1 + 2 * y2 + y3).build(); // the string's length
    sheet.show(system);

    const Eigen::Vector3d a = routh::accelerations(system, at_rest(0, 0, 0));
    const Eigen::VectorXd tensions = strand_tensions();
    sheet.answer("y1_ddot", a[0], "9g/28");
    sheet.answer("y2_ddot", a[1], "-17g/112");
    sheet.answer("y3_ddot", a[2], "-g/56");
    sheet.answer("multiplier", routh::multipliers(system, at_rest(0, 0, 0))[0]);
    sheet.answer("tension_1", tensions[0], "-multiplier");
    sheet.answer("tension_2", tensions[1]);
    sheet.answer("tension_3", tensions[2]);
    sheet.answer("tension_4", tensions[3], "-multiplier");
    sheet.answer("tension_link", 7 * (system.parameter("g") - a[1]), "-2 multiplier");
    sheet.corrections = {
        "it reads the multiplier as the tension at the cylinders, but pulleys with\n"
        "    mass give each of the four strands its own."};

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
