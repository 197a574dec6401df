// Diver.

#include "../problems.hpp"

namespace textbook {

void problem_10(Sheet& sheet) {
    sheet.statement =
        "A diver turns at 4 rad/s and opens out, so that the moment of inertia grows from\n"
        "3.28 to 28.2. Find the new rate of turning.";
    sheet.start = "At x = 0 and y = 10 m, with x′ = 1 m/s, y′ = 3 m/s and θ′ = 4 rad/s. Opening "
                  "out takes π/2 s.";

    const Expr closed = parameter("I_P", 3.28);
    const Expr open = parameter("I_Q", 28.2);
    const Expr m = parameter("m", 70);
    routh::Mechanism parts{"x", "y", "theta"};
    const auto [x, y, theta] = parts.coordinates();
    const Expr opened = pow(sin(parts.time()), 2);
    parts.add_body(m, closed + (open - closed) * opened, routh::Frame<2>({x, y}, theta));
    const auto system = parts.set_gravity({0, -g}).build();
    sheet.show(system);
    sheet.name_cyclic(system);

    const double duration = 90 * degree;
    const routh::State start{Eigen::Vector3d(0, 10, 0), Eigen::Vector3d(1, 3, 4)};
    const auto end = after(system, start, duration);
    sheet.answer("angular_momentum", routh::conserved_momenta(system, end, duration)[1],
                 "constant");
    sheet.answer("theta_dot_Q", end.v[2], "0.465");
    // The centre of mass keeps its own energy.
    sheet.answer("rotational_energy_change",
                 routh::energy(system, end, duration) - routh::energy(system, start, 0));
}

} // namespace textbook
