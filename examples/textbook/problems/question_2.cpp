// Atwood's machine.

#include "../problems.hpp"

namespace textbook {

void question_2(Sheet& sheet) {
    sheet.statement =
        "Blocks 4m and 3m hang on either side of a pulley of mass 2m, and the heavier sinks\n"
        "by y. Find its acceleration, and the tensions.";

    const Expr m = parameter("m", 1);
    routh::Mechanism parts{"y"};
    const auto [y] = parts.coordinates();
    // A uniform disc of unit radius has half its mass as its inertia.
    const auto system = parts.set_gravity(g)
                            .add_particle(4 * m, y)
                            .add_particle(3 * m, -y)
                            .add_inertia(m, y)
                            .build();
    sheet.show(system);
    sheet.answer("y_ddot", routh::accelerations(system, state(0, 0))[0], "g/8");

    routh::Assembly<> linear{"y"};
    const Eigen::VectorXd descent = linear.coordinate(0);
    linear.add_mass(4, descent).add_weight(4, 9.8, descent).add_inertia(1, descent);
    sheet.show(linear.add_mass(3, -descent).add_weight(3, 9.8, -descent));

    // For the tensions, each block and the rim get a coordinate, and the strands tie them together.
    routh::Assembly<> apart{"heavy", "light", "rim"};
    const Eigen::VectorXd heavy = apart.coordinate(0);
    const Eigen::VectorXd light = apart.coordinate(1);
    const Eigen::VectorXd rim = apart.coordinate(2);
    apart.add_mass(4, heavy).add_mass(3, light).add_inertia(1, rim);
    apart.add_weight(4, 9.8, heavy).add_weight(3, 9.8, light);
    const Eigen::VectorXd tensions =
        routh::constrain(apart, {rim - heavy, -rim - light}).multipliers(at_rest(0));
    sheet.answer("tension_heavy", tensions[0]);
    sheet.answer("tension_light", tensions[1]);
}

} // namespace textbook
