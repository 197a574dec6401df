// A rattleback that is spun one way rocks, stops and spins the other way, because its principal
// axes are askew to those of its shape. The numbers are those of Kane and Levinson, Int. J.
// Non-Linear Mech. 17 (1982).

#include "description.hpp"
#include "plain_program.hpp"

#include <routh/drawing/drawing.hpp>
#include <routh/io/plots.hpp>
#include <routh/nonlinear.hpp>
#include <routh/nonlinear/output.hpp>
#include <routh/nonlinear/state_where.hpp>

#include <cstdio>
#include <numbers>

namespace {

routh::Page study() {
    const routh::Frame<3> table;
    routh::Mechanism<> parts;
    const auto stone = parts.free_joint("stone", table);
    const Eigen::Matrix3d inertia{{2e-4, -2e-5, 0}, {-2e-5, 16e-4, 0}, {0, 0, 17e-4}};
    parts.set_gravity({0, 0, -9.81}).add_body(1, inertia, stone.translated({0, 0, -0.01}));
    const auto system = parts.add_rolling_ellipsoid(stone, {0.2, 0.03, 0.02}).build();

    // Its height and the velocity of its centre follow from the rolling.
    const double tilt = 0.5 * std::numbers::pi / 180;
    const auto start = routh::state_where(
        system, {{stone.rotation(), table.rotated_x(tilt).rotated_y(tilt).rotation()},
                 {stone.angular_velocity(), {0, 0, -5}}});
    const auto path = routh::simulate(system, start, routh::TimeGrid{0, 5, 0.002},
                                      routh::Adaptive{.tolerance = 1e-12});

    const auto omega = routh::output(system, stone.angular_velocity(), "omega");
    const auto spin = routh::output(system, stone.direction(stone.angular_velocity())[2], "spin");
    std::printf("s    spin    omega, in the stone's axes (rad/s)\n");
    for (std::size_t sample = 0; sample < path.size(); sample += 500) {
        const Eigen::VectorXd own = omega(path.state(sample));
        std::printf("%g %7.3f %10.6f %10.6f %10.6f\n", path.time(sample),
                    spin(path.state(sample))[0], own[0], own[1], own[2]);
    }

    auto motion = routh::animation(system, path, {.playing_time = 15, .shows_names = false});
    motion.title = "At a third of its speed";
    auto turning = routh::time_history(system, path, spin, "rad/s");
    turning.title = "The spin about the vertical reverses";
    auto rocking = description::renamed(routh::time_history(omega, path, {0, 1}, "rad/s"),
                                        {"rolling", "pitching"});
    rocking.title = "Rolling about the long axis x, and pitching about y";
    rocking.y.name = "angular velocity";
    const description::Description about{
        .model = "An ellipsoid rolls on a table without slipping. Its principal axes of inertia "
                 "are askew to those of its shape, so when it is spun one way it rocks, stops and "
                 "spins the other way.",
        .values = "The semi-axes are 0.2 m, 0.03 m and 0.02 m. The mass is 1 kg, with its centre "
                  "0.01 m below the ellipsoid's. The moments of inertia are 0.0002, 0.0016 and "
                  "0.0017 kg m², and the tensor's xy entry is −0.00002 kg m². g = 9.81 m/s².",
        .start =
            "It is tilted by 0.5° about x and about y, and spins at −5 rad/s about its own z axis.",
        .method = "Adaptive Dormand-Prince steps with a tolerance of 1e-12, for 5 s, sampled every "
                  "0.002 s."};
    return about.page("The rattleback", {motion, turning, rocking});
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("rattleback", "Shows how a rattleback reverses its spin.", argc,
                                   argv, study);
}
