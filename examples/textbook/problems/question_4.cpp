// Two coupled coordinates.

#include "../problems.hpp"

namespace textbook {

void question_4(Sheet& sheet) {
    sheet.statement = "T = 5 x'^2 + 11 theta'^2 and U = -3 x theta. Find the angular acceleration.";
    sheet.start = "At rest, with x = 2 m and θ = 0.5 rad.";

    const auto system = routh::lagrangian<2>([](const auto& q, const auto& v, const auto& /*t*/) {
                            return 5 * v[0] * v[0] + 11 * v[1] * v[1] + 3 * q[0] * q[1];
                        }).with_names({"x", "theta"});
    sheet.show(system);

    const Eigen::Vector2d a = routh::accelerations(system, state({2, 0.5}, {0, 0}));
    sheet.answer("theta_ddot", a[1], "3x/22");
    sheet.answer("x_ddot", a[0]);
}

} // namespace textbook
