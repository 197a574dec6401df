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

routh::Floquet shaken(const routh::Lagrangian<1>& system, double theta, double b) {
    return routh::floquet(system.with_parameter("b", b), state(theta, 0), 360 * degree / b);
}

void judge(Sheet& sheet, const std::string& name, const routh::Floquet& found, const char* book) {
    for (const int entry : {11, 12, 21, 22}) {
        sheet.answer(name + "_m" + std::to_string(entry),
                     found.monodromy(entry / 10 - 1, entry % 10 - 1));
    }
    sheet.answer(name + "_trace", found.monodromy.trace(), book);
    sheet.answer(name + "_multiplier_re", found.multipliers[0].real());
    sheet.answer(name + "_multiplier_im", std::abs(found.multipliers[0].imag()));
    sheet.findings.push_back("The " + name + " position is " + to_string(found.verdict) + ".");
}

/// The values of b in a range at which a position's verdict changes.
std::vector<routh::StabilityChange> boundaries(const routh::Lagrangian<1>& system, double theta,
                                               const routh::ParameterRange& range) {
    return routh::stability_changes([&](double b) { return shaken(system, theta, b); }, range);
}

void solve_driven(Sheet& sheet, const routh::Lagrangian<1>& system) {
    sheet.statement =
        "A pendulum of mass m and length l hangs from a pivot at the height a cos(b t). Find\n"
        "its equation of motion, and when it is stable.";
    sheet.start = "At rest, hanging or inverted, with any small disturbance. θ″ is for θ = 0.5 rad "
                  "at t = 0.3 s.";
    sheet.units = {{"a", "m"}};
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

    const bool book_says_stable = system.parameter("a") * b * b <= system.parameter("g");
    judge(sheet, "hanging", shaken(system, 0, b), book_says_stable ? "stable" : "unstable");
    judge(sheet, "inverted", shaken(system, 180 * degree, b), "");
    sheet.corrections = {"it calls theta = 0 stable when a b^2 <= g, which only keeps a string\n"
                         "    taut. Stability depends on the resonances of Mathieu's equation."};
}

} // namespace

void problem_9_resonance(Sheet& sheet) {
    const auto system = driven_pendulum();
    solve_driven(sheet, system);
    const auto resonance = boundaries(system, 0, {5.5, 7, 2});
    sheet.answer("b_unstable_from", resonance.at(0).value);
    sheet.answer("b_unstable_to", resonance.at(1).value);
}

void problem_9_inverted(Sheet& sheet) {
    const auto system =
        driven_pendulum().with_parameter("l", 0.2).with_parameter("a", 0.02).with_parameter("b",
                                                                                            150);
    solve_driven(sheet, system);
    sheet.answer("b_inverted_stable_from",
                 boundaries(system, 180 * degree, {90, 110, 1}).at(0).value);
}

} // namespace textbook
