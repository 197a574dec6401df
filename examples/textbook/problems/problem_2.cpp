// Block unwinding a pulley.

#include "../problems.hpp"

namespace textbook {

void problem_2(Sheet& sheet) {
    sheet.statement =
        "A block at the height y hangs from a string wound on a pulley of equal mass. Find\n"
        "its acceleration, its speed after dropping 0.5 from rest, and the tension.";
    sheet.start = "At rest, with y = 0.5 m.";

    const Expr m = parameter("m", 1);
    routh::Mechanism parts{"y", "theta"};
    const auto [y, theta] = parts.coordinates();
    // A uniform disc of unit radius has half its mass as its inertia.
    parts.set_gravity(-g).add_particle(m, y).add_inertia(m / 2, theta);
    const auto system = parts.add_holonomic(y - theta).build();
    sheet.show(system);

    const auto start = at_rest(0.5, 0.5);
    const auto end = follow(system, start, 1, {stop_at_zero(0)}).events().at(0);
    sheet.answer("y_ddot", routh::accelerations(system, start)[0], "-2g/3");
    sheet.answer("speed", -end.after.v[0], "2.56");
    sheet.answer("t_end", end.time);
    sheet.answer("tension", routh::multipliers(system, start)[0]);

    routh::Assembly<> linear{"y"};
    const Eigen::VectorXd height = linear.coordinate(0);
    sheet.show(linear.add_mass(1, height).add_weight(1, 9.8, -height).add_inertia(0.5, height));
}

} // namespace textbook
