// A free body that spins about its middle principal axis turns over again and again, as a tennis
// racket does, or Dzhanibekov's wing nut.

#include "description.hpp"
#include "plain_program.hpp"

#include <routh/drawing/drawing.hpp>
#include <routh/io/plots.hpp>
#include <routh/nonlinear.hpp>
#include <routh/nonlinear/output.hpp>
#include <routh/nonlinear/state_where.hpp>

#include <cstdio>

namespace {

routh::Page study() {
    routh::Mechanism<> parts;
    const auto body = parts.free_joint("body", routh::Frame<3>());
    const auto system = parts.add_body(1, {2, 3, 4}, body).build();
    const auto start = routh::state_where(system, {{body.angular_velocity(), {0.01, 2, 0.01}}});

    // Half-way through a flip, there is no spin about the middle axis.
    const auto spin = routh::output(system, body.angular_velocity(), "omega");
    const routh::Event flip{[&](const auto& state, double /*t*/) { return spin(state)[1]; }};
    const auto path = routh::simulate(system, start, routh::TimeGrid{0, 50, 0.05}, flip,
                                      routh::Adaptive{.tolerance = 1e-14});

    for (const auto& event : path.events()) {
        std::printf("it flips at %.6f s\n", event.time);
    }
    const Eigen::VectorXd last = spin(path.back());
    std::printf("at 50 s, omega = (%.7f, %.7f, %.7f) rad/s\n", last[0], last[1], last[2]);

    auto motion = routh::animation(system, path, {.traces = {body.point({0, 3.5, 0})}});
    motion.title = "The body, and the path of its middle axis";
    auto history = description::renamed(routh::time_history(system, path, spin, "rad/s"),
                                        {"about x", "about y, the middle axis", "about z"});
    history.title = "The angular velocity, in the body's axes";
    history.y.name = "angular velocity";
    const description::Description about{
        .model = "A rigid body turns freely, with no force or torque on it. A spin about its "
                 "middle principal axis is unstable, so it turns over again and again.",
        .values = "The mass is 1 kg, and the principal moments of inertia about x, y and z are 2, "
                  "3 and 4 kg m².",
        .start = "It spins at 2 rad/s about y, and at 0.01 rad/s about each of x and z.",
        .method = "Adaptive Dormand-Prince steps with a tolerance of 1e-14, for 50 s, sampled "
                  "every 0.05 s."};
    return about.page("The flipping body", {motion, history});
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("flipping_body", "Finds when a spinning body turns over.", argc,
                                   argv, study);
}
