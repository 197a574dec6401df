// Sliding ladder.

#include "../problems.hpp"

namespace textbook {

namespace {

/// The bar's centre is at (x, y). The multipliers are the forces of the wall and of the floor.
routh::Lagrangian<3> ladder(bool can_leave) {
    const Expr m = parameter("m", 1);
    const Expr length = parameter("L", 2);
    routh::Mechanism parts{"x", "y", "theta"};
    const auto [x, y, theta] = parts.coordinates();
    parts.set_gravity({0, -g}).add_body(m, m * length * length / 12, {{x, y}, -theta});
    const Expr from_wall = x - length / 2 * cos(theta);
    const Expr above_floor = y - length / 2 * sin(theta);
    return can_leave ? parts.add_one_sided(from_wall).add_one_sided(above_floor).build()
                     : parts.add_holonomic(from_wall).add_holonomic(above_floor).build();
}

routh::State<double, 3> leaning() {
    return at_rest(std::cos(30 * degree), std::sin(30 * degree), 30 * degree);
}

} // namespace

void problem_8(Sheet& sheet) {
    sheet.statement =
        "A uniform bar of length L slides from rest at 30 degrees above a smooth floor. Its\n"
        "ends are assumed to stay on the floor and on a smooth wall. Find the time that it\n"
        "takes to fall, and the normal forces.";
    sheet.start = "At rest, with θ = 30°.";

    const auto system = ladder(false);
    sheet.show(system);

    const auto end = follow(system, leaning(), 1, {stop_at_zero(2)}).events().at(0);
    sheet.answer("theta_ddot_start", routh::accelerations(system, leaning())[2],
                 "-3g cos(theta)/(2L)");
    sheet.answer("N_wall_start", routh::multipliers(system, leaning())[0]);
    sheet.answer("N_floor_start", routh::multipliers(system, leaning())[1]);
    sheet.answer("t_end", end.time, "0.3977");
    sheet.answer("theta_dot_end", end.after.v[2]);
    sheet.answer("N_wall_end", routh::multipliers(system, end.after)[0]);
}

void problem_8_leaving(Sheet& sheet) {
    sheet.statement =
        "The bar of problem_8, with a wall and a floor that can only push. Find where it\n"
        "leaves the wall, and when it lands.";
    sheet.start = "At rest, with θ = 30°.";

    const auto system = ladder(true);
    sheet.show(system);

    const auto path = follow(system, leaning(), 1, {stop_at_zero(2)});
    const auto& leave = path.events().at(0);
    const auto& end = path.events().at(1);
    sheet.answer("theta_leave", leave.after.q[2]);
    sheet.answer("theta_leave_deg", leave.after.q[2] / degree);
    sheet.answer("t_leave", leave.time);
    sheet.answer("theta_dot_leave", leave.after.v[2]);
    sheet.answer("x_dot_leave", leave.after.v[0]);
    sheet.answer("t_end", end.time, "0.3977");
    sheet.answer("theta_dot_end", end.after.v[2]);
    sheet.corrections = {"its time needs a wall that can pull, as N_wall_end of problem_8 shows."};

    const auto fall = routh::simulate(system, leaning(), routh::TimeGrid{0, 1, 0.004},
                                      stop_at_zero(2), routh::Adaptive{});
    const auto points = [](const auto& now, double /*t*/) {
        const Eigen::Vector2d centre = now.q.head(2);
        const Eigen::Vector2d half(std::cos(now.q[2]), -std::sin(now.q[2]));
        return std::vector<Eigen::Vector2d>{
            {0, 1.2}, {0, 0}, {2.3, 0}, centre - half, centre + half};
    };
    using routh::Link;
    sheet.figures = {routh::animation(fall, points,
                                      {{Link::rope, 0, 1}, {Link::rope, 1, 2}, {Link::rod, 3, 4}})};
}

} // namespace textbook
