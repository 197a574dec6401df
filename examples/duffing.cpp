// Duffing's oscillator, x'' + c x' + x + 0.1 x³ = F cos ωt: its resonance leans along its backbone,
// so that the response jumps as the frequency is swept.

#include "plain_program.hpp"

#include <routh/routh.hpp>

#include <cstdio>

namespace {

routh::Page study() {
    using routh::parameter;
    routh::Mechanism parts{"x"};
    const auto [x] = parts.coordinates();
    parts.add_particle(1, {x}).add_potential(x * x / 2 + 0.025 * pow(x, 4));
    parts.add_damper(parameter("c", 0.05), x);
    parts.add_force(parameter("F", 0.18) * cos(parameter("omega", 1) * parts.time()), x);
    const auto duffing = parts.build();

    const auto curve =
        routh::response_curve(duffing, routh::neutral_state(duffing), "omega", {0.5, 2});
    for (const auto& peak : curve.peaks) {
        std::printf("The peak is %.7f m, at %.7f rad/s.\n", peak.amplitudes[0], peak.value);
    }
    for (const auto& fold : curve.folds) {
        std::printf("It jumps from %.7f m at %.7f rad/s.\n", fold.amplitudes[0], fold.value);
    }

    const auto free = duffing.with_parameter("c", 0).with_parameter("F", 0);
    const auto backbone = routh::backbone(free, {0}, 0, {0, 7});
    return {"Duffing's oscillator",
            {routh::response_plot(curve, 0, "m")
                 .with_overlay(routh::response_plot(backbone), ", backbone", routh::Stroke::dotted),
             routh::frequency_energy_plot(backbone)}};
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("duffing", "Follows the resonance of a hardening spring.", argc,
                                   argv, study);
}
