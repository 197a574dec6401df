// Sliding ladder.

#include "../problems.hpp"

namespace textbook {

void problem_8(Sheet& sheet) {
    sheet.statement =
        "A uniform bar of length L slides from rest at 30 degrees above a smooth floor. Its\n"
        "ends are assumed to stay on the floor and on a smooth wall. Find the time that it\n"
        "takes to fall.";

    const Expr m = parameter("m", 1);
    const Expr length = parameter("L", 2);
    routh::Mechanism parts{"theta"};
    const auto [theta] = parts.coordinates();
    const routh::Frame<2> bar({length / 2 * cos(theta), length / 2 * sin(theta)}, -theta);
    const auto system =
        parts.set_gravity({0, -g}).add_body(m, m * length * length / 12, bar).build();
    sheet.show(system);

    const auto start = state(30 * degree, 0);
    const double end = time_when(system, start, 0.1, 1, [](const auto& now) { return now.q[0]; });
    sheet.answer("theta_ddot_start", routh::accelerations(system, start)[0], "-3g cos(theta)/(2L)");
    sheet.answer("t_end", end, "0.3977");
    sheet.answer("theta_dot_end", after(system, start, end).v[0]);
}

} // namespace textbook
