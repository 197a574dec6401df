// Double pulley.

#include "../problems.hpp"

namespace textbook {

void problem_4(Sheet& sheet) {
    sheet.statement =
        "Two discs turn together by theta, with the inertia I. A cylinder mA sinks from the\n"
        "radius rA, and mB rises from rB. Find the accelerations and the tensions.";

    routh::Mechanism parts{"theta", "y_A", "y_B"};
    const auto [theta, y_a, y_b] = parts.coordinates();
    parts.set_gravity(-g).add_inertia(parameter("I", 4.43e-7), theta);
    parts.add_particle(parameter("m_A", 0.036), y_a).add_particle(parameter("m_B", 0.024), y_b);
    parts.add_holonomic(y_a + parameter("r_A", 0.05) * theta);
    parts.add_holonomic(y_b - parameter("r_B", 0.08) * theta);
    const auto system = parts.build();
    sheet.show(system);

    const Eigen::Vector3d a = routh::accelerations(system, at_rest(0, 0, 0));
    const Eigen::VectorXd tensions = routh::multipliers(system, at_rest(0, 0, 0));
    sheet.answer("theta_ddot", a[0]);
    sheet.answer("yA_ddot", a[1], "0.2409");
    sheet.answer("yB_ddot", a[2], "-0.3855");
    sheet.answer("tension_A", tensions[0], "0.362");
    sheet.answer("tension_B", tensions[1], "0.226");
    sheet.corrections = {"tension_A rounds to 0.361. Its 0.362 seems to be 0.3615 rounded again."};

    routh::Assembly<> linear{"theta"};
    const Eigen::VectorXd turn = linear.coordinate(0);
    linear.add_inertia(4.43e-7, turn).add_mass(0.036, 0.05 * turn).add_mass(0.024, 0.08 * turn);
    sheet.show(linear.add_weight(0.036, 9.8, 0.05 * turn).add_weight(0.024, 9.8, -0.08 * turn));
}

} // namespace textbook
