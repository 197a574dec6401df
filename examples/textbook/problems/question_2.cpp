// Atwood's machine.

#include "../problems.hpp"

namespace textbook {

void question_2(Sheet& sheet) {
    sheet.statement =
        "Blocks 4m and 3m hang on either side of a pulley of mass 2m, and the heavier sinks\n"
        "by y. Find its acceleration.";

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
}

} // namespace textbook
