// The cart and the wedge, with numbers.

#include "../problems.hpp"

namespace textbook {

void problem_1(Sheet& sheet) {
    sheet.statement = "The cart and the wedge of example_8_1 start from rest at x = 0.2. Find the\n"
                      "accelerations, and the time and the velocities when x reaches 0.";
    sheet.start = "At rest, with s = 0 and x = 0.2 m.";

    const routh::Lagrangian<2> system = cart_on_wedge();
    sheet.show(system);

    const auto start = state({0, 0.2}, {0, 0});
    const auto end = follow(system, start, 1, {stop_at_zero(1)}).events().at(0);
    sheet.answer("x_ddot", routh::accelerations(system, start)[1], "-4.043");
    sheet.answer("s_ddot", routh::accelerations(system, start)[0], "0.735");
    sheet.answer("t_end", end.time, "0.315");
    sheet.answer("x_dot_end", end.after.v[1], "-1.272");
    sheet.answer("s_dot_end", end.after.v[0], "0.231");
    sheet.show(linear_cart_on_wedge());
}

} // namespace textbook
