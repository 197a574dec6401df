// Block on a free wedge, with friction.

#include "../problems.hpp"

namespace textbook {

namespace {

routh::State<double, 3> sliding_at(double speed) {
    return {{0, 0, 0}, {0, speed, 0}};
}

routh::Lagrangian<3> solve_sliding(Sheet& sheet, double mu, double speed) {
    sheet.statement =
        "A block slides on the wedge of example_8_1, with the coefficient of friction mu. It is\n"
        "at x up the slope, and y above it. Find the accelerations and the normal force.";
    sheet.start = speed < 0 ? "The wedge is at rest, and the block slides down it at 1 m/s."
                            : "The wedge is at rest, and the block slides up it at 1 m/s.";

    routh::Mechanism parts = block_on_wedge();
    const Expr normal_force = parts.multiplier(0);
    parts.add_friction(rate(parts.coordinate(1)), normal_force, {parameter("mu", mu)});
    const auto system = parts.build();
    sheet.show(system);

    const Eigen::Vector3d a = routh::accelerations(system, sliding_at(speed));
    sheet.answer("x_ddot", a[1], "-(M + m) g b/D, where b = sin(alpha) - mu cos(alpha)");
    sheet.answer("s_ddot", a[0], "m g b cos(alpha)/D, where D = M + m b sin(alpha)");
    sheet.answer("N", routh::multipliers(system, sliding_at(speed))[0], "m M g cos(alpha)/D");
    return system;
}

} // namespace

void example_8_6_down(Sheet& sheet) {
    const auto system = solve_sliding(sheet, 0.2, -1);

    // The least coefficient that holds the block is the ratio of the two forces on a stuck one.
    const Eigen::VectorXd stuck = routh::multipliers(system.with_parameter("mu", 1), sliding_at(0));
    sheet.answer("mu_stick", stuck[1] / stuck[0]);
    // 1/N falls linearly with mu. Past its zero no sliding is possible: Painleve's paradox.
    const auto inverse_normal = [&](double mu) {
        return 1 / routh::multipliers(system.with_parameter("mu", mu), sliding_at(-1))[0];
    };
    sheet.answer("mu_singular", inverse_normal(0) / (inverse_normal(0) - inverse_normal(1)));
}

void example_8_6_up(Sheet& sheet) {
    solve_sliding(sheet, 0.2, 1);
    sheet.corrections = {"its formulas hold only while the block slides down. They give x_ddot =\n"
                         "    -1.849, s_ddot = 0.3363 and N = 5.456; upward, mu changes its sign."};
}

void example_8_6_stop(Sheet& sheet) {
    const auto system = solve_sliding(sheet, 0.5, -1);
    const auto path = follow(system, sliding_at(-1), 1);
    sheet.answer("t_stop", path.events().at(0).time);
    sheet.answer("delta_x", path.back().q[1]);
    sheet.answer("s_dot_stuck", path.back().v[0]);
    sheet.answer("N_stuck", routh::multipliers(system, path.back())[0]);
    sheet.corrections = {
        "its x_ddot would go on to send the stopped block uphill. It sticks, with\n"
        "    x_ddot = 0."};
}

} // namespace textbook
