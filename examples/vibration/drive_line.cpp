// A motor drives a load through two shafts and a gear pair. The gears are light beside the rotors,
// so their nodes have no mass. --html FILE draws the curves.

#include "../plain_program.hpp"

#include <routh/routh.hpp>
#include <routh/vibration.hpp>

#include <iostream>

namespace {

routh::Page study() {
    routh::Assembly parts{"motor", "pinion", "wheel", "load"}; // angles, in rad
    const auto [motor, pinion, wheel, load] = parts.coordinates();
    parts.add_inertia(0.5, motor).add_inertia(18.0, load);
    parts.add_spring("input shaft", 2e4, motor - pinion);
    parts.add_spring("teeth", 2e8, 0.04 * pinion - 0.12 * wheel); // base radii in m, 3 to 1
    parts.add_spring("output shaft", 9e4, wheel - load);

    const auto line = routh::condense(parts);
    const auto modes = routh::normal_modes(line.system());
    const Eigen::VectorXd shape = line.basis() * modes.shapes().col(1);
    std::cout << "frequencies: " << modes.frequencies_hz()[0] << " and "
              << modes.frequencies_hz()[1] << " Hz\nshape: " << shape.transpose() / shape[0]
              << '\n';

    // The motor is switched on, with 100 N m.
    const routh::VibrationModel model(parts);
    const routh::TimeGrid grid{0.0, 0.1, 1e-4};
    const auto start = routh::simulate(model, {{"motor", routh::Harmonic{100.0}}},
                                       {"input shaft", "output shaft", "teeth", "load'"}, grid);
    std::cout << "start: up to " << start["output shaft"].maxCoeff()
              << " N m in the output shaft, and " << start["teeth"].maxCoeff()
              << " N on the teeth\n";

    // A brake at the wheel, which has no mass, comes on with 3000 N m/s.
    const auto braked = line.with_forcing(wheel, [](double t) { return -3000 * t; });
    const routh::State rest{Eigen::Vector2d::Zero(), Eigen::Vector2d::Zero()};
    const auto end = braked.lift(routh::simulate(braked.system(), rest, grid)).back();
    std::cout << "brake: the wheel is at " << end.q[2] << " rad and " << end.v[2] << " rad/s\n";

    // The motor's torque ripples, and the shafts have a loss factor of 0.04.
    const auto lossy = model.with_structural_damping(0.04);
    const auto ripple = routh::frequency_response(lossy, "motor", "input shaft",
                                                  modes.angular_frequencies().tail(1));
    std::cout << "ripple: magnified " << std::abs(ripple[0]) << " times at resonance\n";

    const Eigen::VectorXd rates = Eigen::VectorXd::LinSpaced(400, 10, 400);
    const std::vector<std::string> shafts{"input shaft", "output shaft"};
    return {"Geared drive line",
            {routh::time_history(start, shafts, "N m"),
             routh::amplitude_plot(rates, routh::frequency_response(lossy, "motor", shafts, rates),
                                   shafts)}};
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("drive_line", "Starts, brakes and shakes a geared drive line.",
                                   argc, argv, study);
}
