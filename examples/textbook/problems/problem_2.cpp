// Block unwinding a pulley.

#include "../problems.hpp"

namespace textbook {

void problem_2(Sheet& sheet) {
    sheet.statement =
        "A block at the height y hangs from a string wound on a pulley of equal mass. Find\n"
        "its acceleration, and its speed after dropping 0.5 from rest.";

    const Expr m = parameter("m", 1);
    routh::Mechanism parts{"y"};
    const auto [y] = parts.coordinates();
    // A uniform disc of unit radius has half its mass as its inertia.
    const auto system = parts.set_gravity(-g).add_particle(m, y).add_inertia(m / 2, y).build();
    sheet.show(system);

    const auto start = state(0.5, 0);
    const double end = time_when(system, start, 0.1, 1, [](const auto& now) { return now.q[0]; });
    sheet.answer("y_ddot", routh::accelerations(system, start)[0], "-2g/3");
    sheet.answer("speed", -after(system, start, end).v[0], "2.56");
    sheet.answer("t_end", end);

    routh::Assembly<> linear{"y"};
    const Eigen::VectorXd height = linear.coordinate(0);
    sheet.show(linear.add_mass(1, height).add_weight(1, 9.8, -height).add_inertia(0.5, height));
}

} // namespace textbook
