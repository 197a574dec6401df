// Kapitza's pendulum stands upright if its pivot is shaken fast enough.

#include <routh/routh.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>

int main() {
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
}
