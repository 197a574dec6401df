// Kapitza's pendulum stands upright if its pivot is shaken fast enough.

#include "description.hpp"
#include "plain_program.hpp"

#include <routh/routh.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

namespace {

routh::Page study() {
    constexpr double pi = std::numbers::pi;
    const double g = 9.8;
    const double length = 0.2;
    const double stroke = 0.02;
    routh::Mechanism parts{"theta"}; // from the upward vertical
    const auto [theta] = parts.coordinates();
    const routh::Expr pivot = stroke * cos(routh::parameter("b", 150) * parts.time());
    parts.add_particle(1, {length * sin(theta), pivot + length * cos(theta)});
    const auto pendulum = parts.set_gravity({0, -g}).build();

    using One = Eigen::Vector<double, 1>;
    const auto judge = [&](double b) {
        return routh::floquet(pendulum.with_parameter("b", b), routh::State{One(0), One(0)},
                              2 * pi / b);
    };
    for (const auto& change : routh::stability_changes(judge, {50, 150, 4})) {
        std::printf("It stands from %.8f rad/s on; Kapitza's estimate is %.2f.\n", change.value,
                    std::sqrt(2 * g * length) / stroke);
    }

    for (const double b : {90.0, 110.0}) {
        const routh::Floquet found = judge(b);
        double widest = 0;
        routh::simulate(pendulum.with_parameter("b", b), routh::State{One(0.01), One(0)},
                        routh::TimeGrid{0, 3, 0.01}, [&](const auto& state, double /*t*/) {
                            widest = std::max(widest, std::abs(state.q[0]));
                        });
        std::printf("At %g rad/s the largest multiplier has the size %.4f: %s. Let go at 0.01 rad, "
                    "it swings to %.2g rad.\n",
                    b, std::abs(found.multipliers[0]), to_string(found.verdict).c_str(), widest);
    }

    const auto shaken = pendulum.with_parameter("b", 150);
    const auto path =
        routh::simulate(shaken, routh::State{One(0.3), One(0)}, routh::TimeGrid{0, 0.8, 0.001});
    const auto points = [&](const auto& state, double t) {
        const Eigen::Vector2d foot(0, stroke * std::cos(150 * t));
        return std::vector<Eigen::Vector2d>{
            foot, foot + length * Eigen::Vector2d(std::sin(state.q[0]), std::cos(state.q[0]))};
    };
    routh::Plot history = description::renamed(routh::time_history(shaken, path, {}, "rad"), {""});
    routh::Plot portrait = routh::phase_portrait(shaken, path, 0, "rad");
    history.y.name = portrait.x.name = "θ";
    portrait.y.name = "θ′";
    const description::Description about{
        .model = "A bob on a light rod stands on a pivot that is shaken up and down, at the height "
                 "a cos bt. θ is the rod's angle from the upward vertical. If the shaking is fast "
                 "enough, the pendulum stays upright.",
        .values = description::words("The bob has 1 kg, and the rod is ", length, " m long. a = ",
                                     stroke, " m, b = 150 rad/s and g = ", g, " m/s²."),
        .start = "At rest, with θ = 0.3 rad.",
        .method = "Adaptive Dormand-Prince steps with a tolerance of 1e-10, for 0.8 s, sampled "
                  "every 0.001 s."};
    return about.page(
        "Kapitza's pendulum, shaken at 150 rad/s",
        {history, portrait, routh::energy_plot(path, routh::energy_balance(shaken, path)),
         routh::animation(path, points, {{routh::Link::rod, 0, 1}, {routh::Link::mass, 1}})});
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("kapitza",
                                   "Finds how fast a pivot must shake for its pendulum to stand.",
                                   argc, argv, study);
}
