// Diver.

#include "../problems.hpp"

namespace textbook {

void problem_10(Sheet& sheet) {
    sheet.statement =
        "A diver turns at 4 rad/s and opens out, so that the moment of inertia grows from\n"
        "3.28 to 28.2. Find the new rate of turning.";

    const Expr closed = parameter("I_P", 3.28);
    const Expr open = parameter("I_Q", 28.2);
    routh::Mechanism parts{"theta"}; // the centre of mass falls freely, whatever the turning
    const Expr opened = pow(sin(parts.time()), 2);
    const auto system =
        parts.add_inertia(closed + (open - closed) * opened, parts.coordinate(0)).build();
    sheet.show(system);

    const double duration = 90 * degree;
    const auto start = state(0, 4);
    const auto end = after(system, start, duration);
    sheet.answer("angular_momentum", routh::momenta(system, end, duration)[0], "constant");
    sheet.answer("theta_dot_Q", end.v[0], "0.465");
    sheet.answer("rotational_energy_change",
                 routh::energy(system, end, duration) - routh::energy(system, start, 0));
}

} // namespace textbook
