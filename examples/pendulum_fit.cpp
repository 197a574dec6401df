// A pendulum's length, damping and angle of release, from twenty readings of its angle.

#include "description.hpp"
#include "plain_program.hpp"

#include <routh/analysis/fit.hpp>
#include <routh/io/fit_plots.hpp>
#include <routh/nonlinear/mechanism.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace {

routh::Page study() {
    routh::Mechanism<> parts{"theta"};
    const auto theta = parts.coordinate("theta");
    const auto l = routh::parameter("l", 0.9);
    const auto c = routh::parameter("c", 0.1);
    parts.set_gravity({0, -9.81}).add_particle(1, {l * sin(theta), -l * cos(theta)});
    const auto pendulum = parts.add_damper(c * l * l, theta).build();
    auto start = routh::neutral_state(pendulum);
    start.q[0] = 1;

    const std::vector<double> angles{0.863, 0.026, -0.781, -1.063, -0.668, 0.107, 0.761,
                                     0.911, 0.481, -0.235, -0.75,  -0.747, -0.28, 0.359,
                                     0.709, 0.59,  0.078,  -0.454, -0.653, -0.407};
    const auto best = routh::fit(
        pendulum, start,
        {.times = Eigen::VectorXd::LinSpaced(20, 0.25, 5), .values = angles, .coordinates = {0}},
        {"l", "c", "theta"});
    for (Eigen::Index i = 0; const std::string& name : best.names) {
        std::cout << name << " = " << best.values[i] << " ± " << best.standard_errors[i] << '\n';
        ++i;
    }

    const description::Description about{
        .model = "A damped pendulum, θ″ + c θ′ + (g/l) sin θ = 0, is fitted to readings of θ, "
                 "which are simulated with noise.",
        .values = description::words("g = 9.81 m/s². The fit gives l = ", best.values[0],
                                     " m and c = ", best.values[1], " /s."),
        .start = description::words("At rest. The fit gives θ = ", best.values[2], " rad."),
        .method = "Least squares, from the guess l = 0.9 m, c = 0.1 /s and θ = 1 rad."};
    return about.page("A pendulum, fitted to its swings",
                      {routh::fit_plot(best, {0}, "rad"), routh::residual_plot(best, {0}, "rad")});
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain(
        "pendulum_fit", "Fits a damped pendulum to readings of its angle.", argc, argv, study);
}
