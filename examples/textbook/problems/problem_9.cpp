// Pendulum with a driven pivot.

#include "../problems.hpp"

namespace textbook {

namespace {

routh::Lagrangian<1> driven_pendulum() {
    const Expr length = parameter("l", 1);
    routh::Mechanism parts{"theta"};
    const auto [theta] = parts.coordinates();
    const Expr pivot = parameter("a", 0.05) * cos(parameter("b", 6.25) * parts.time());
    parts.add_particle(parameter("m", 1), {length * sin(theta), pivot - length * cos(theta)});
    return parts.set_gravity({0, -g}).build();
}

void solve_driven(Sheet& sheet, const routh::Lagrangian<1>& system) {
    sheet.statement =
        "A pendulum of mass m and length l hangs from a pivot at the height a cos(b t). Find\n"
        "its equation of motion, and the coefficients of Mathieu's equation for small angles.";
    sheet.show(system);
    sheet.answer("theta_ddot", routh::accelerations(system, state(0.5, 0), 0.3)[0],
                 "(a b^2 cos(b t) - g) sin(theta)/l");

    // With tau = b t/2, small angles obey theta'' + (A - 2 q cos(2 tau)) theta = 0.
    const double b = system.parameter("b");
    const auto stiffness = [&](double time) {
        return -4 / (b * b) *
               routh::acceleration_derivatives(system, state(0, 0), time).by_position(0, 0);
    };
    sheet.answer("mathieu_A", (stiffness(180 * degree / b) + stiffness(0)) / 2);
    sheet.answer("mathieu_q", (stiffness(180 * degree / b) - stiffness(0)) / 4);

    // Whether the hanging position is stable, by disturbing it.
    double widest = 0;
    routh::simulate(
        system, state(1e-6, 0), routh::TimeGrid{0, 60 * 360 * degree / b, 0.1 / b},
        [&](const auto& now, double /*t*/) { widest = std::max(widest, std::abs(now.q[0])); });
    const bool book_says_stable = system.parameter("a") * b * b <= system.parameter("g");
    sheet.answer("growth_in_60_periods", widest / 1e-6, book_says_stable ? "stable" : "unstable");
    sheet.corrections = {"it calls theta = 0 stable when a b^2 <= g, which only keeps a string\n"
                         "    taut. Stability depends on the resonances of Mathieu's equation."};
}

} // namespace

void problem_9_resonance(Sheet& sheet) {
    solve_driven(sheet, driven_pendulum());
}

void problem_9_inverted(Sheet& sheet) {
    solve_driven(
        sheet, driven_pendulum().with_parameter("l", 0.2).with_parameter("a", 0.02).with_parameter(
                   "b", 150));
}

} // namespace textbook
