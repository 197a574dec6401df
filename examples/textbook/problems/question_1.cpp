// Toppling bar.

#include "../problems.hpp"

namespace textbook {

void question_1(Sheet& sheet) {
    sheet.statement =
        "A thin uniform bar of mass m and length L pivots about its foot, at the angle theta\n"
        "above the floor. Find its kinetic energy.";
    sheet.start = "At θ = 1 rad, with θ′ = −0.8 rad/s.";

    const Expr m = parameter("m", 2);
    const Expr length = parameter("L", 1.5);
    routh::Mechanism parts{"theta"};
    const auto bar = routh::Frame<2>{}.rotated(parts.coordinate(0)).translated({length / 2, 0});
    const auto system =
        parts.set_gravity({0, -g}).add_body(m, m * length * length / 12, bar).build();
    sheet.show(system);

    sheet.answer("T", routh::kinetic_energy(system, state(1, -0.8)), "m L^2 theta'^2/6");
    sheet.answer("theta_ddot", routh::accelerations(system, state(1, -0.8))[0]);
}

} // namespace textbook
