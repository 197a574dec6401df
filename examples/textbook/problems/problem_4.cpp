// Double pulley.

#include "../problems.hpp"

namespace textbook {

void problem_4(Sheet& sheet) {
    sheet.statement =
        "Two discs turn together by theta, with the inertia I. A cylinder mA sinks from the\n"
        "radius rA, and mB rises from rB. Find the accelerations.";

    routh::Mechanism parts{"theta"};
    const auto [theta] = parts.coordinates();
    parts.set_gravity(-g).add_inertia(parameter("I", 4.43e-7), theta);
    parts.add_particle(parameter("m_A", 0.036), -parameter("r_A", 0.05) * theta);
    parts.add_particle(parameter("m_B", 0.024), parameter("r_B", 0.08) * theta);
    const auto system = parts.build();
    sheet.show(system);

    const double a = routh::accelerations(system, state(0, 0))[0];
    sheet.answer("theta_ddot", a);
    sheet.answer("yA_ddot", -system.parameter("r_A") * a, "0.2409");
    sheet.answer("yB_ddot", system.parameter("r_B") * a, "-0.3855");

    routh::Assembly<> linear{"theta"};
    const Eigen::VectorXd turn = linear.coordinate(0);
    linear.add_inertia(4.43e-7, turn).add_mass(0.036, 0.05 * turn).add_mass(0.024, 0.08 * turn);
    sheet.show(linear.add_weight(0.036, 9.8, 0.05 * turn).add_weight(0.024, 9.8, -0.08 * turn));
}

} // namespace textbook
