// A Jeffcott rotor whose disc is off the middle of its shaft, and so tilts: its critical speeds,
// and its response to unbalance. --html FILE draws the Campbell diagram.

#include "../plain_program.hpp"

#include <routh/routh.hpp>
#include <routh/vibration.hpp>

#include <cmath>
#include <complex>
#include <iomanip>
#include <iostream>
#include <string>

namespace {

routh::Page study() {
    const double mass = 12;        // kg
    const double diametral = 0.06; // kg m²
    const double polar = 0.1;      // kg m²
    const double bending = 1600;   // EI, in N m²
    const double left = 0.2;       // m from the disc to each bearing
    const double right = 0.6;

    // The disc's centre, and the shaft's slopes there. The spin turns x toward y.
    routh::Assembly parts{"x", "y", "slope_x", "slope_y"};
    const auto [x, y, slope_x, slope_y] = parts.coordinates();
    parts.add_mass(mass, x).add_inertia(diametral, slope_x);
    parts.add_mass(mass, y).add_inertia(diametral, slope_y);
    parts.add_gyroscopic(polar, slope_x, slope_y);
    // Each side of the shaft is a cantilever from the disc, whose tip is at a bearing.
    for (const double tip : {-left, right}) {
        const double stiffness = 3 * bending / std::abs(tip * tip * tip);
        parts.add_spring(stiffness, x + tip * slope_x).add_spring(stiffness, y + tip * slope_y);
    }

    const auto diagram =
        routh::campbell_diagram(parts.build(), {0, 1000}, {.orbits = {{"x", "y"}}});
    std::cout << std::setprecision(10);
    for (const routh::CriticalSpeed& critical : diagram.critical_speeds) {
        std::cout << critical.speed << " rad/s, " << critical.whirl << " whirl\n";
    }

    // On equal bearings, unbalance excites only the forward whirl.
    parts.add_damper(50, x).add_damper(50, y);
    const auto rotor = routh::VibrationModel(parts).with_unbalance("unbalance", 1e-3, x, y);
    for (const routh::CriticalSpeed& critical : diagram.critical_speeds) {
        const Eigen::VectorXd speed = Eigen::VectorXd::Constant(1, critical.speed);
        const auto orbit = routh::unbalance_response(rotor, "unbalance", {"x"}, speed);
        std::cout << std::setprecision(6) << "an orbit of " << 1000 * std::abs(orbit(0, 0))
                  << " mm at " << critical.speed << " rad/s\n";
    }

    return {"A Jeffcott rotor", {routh::campbell_plot(diagram)}};
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("jeffcott_rotor", "Finds a rotor's critical speeds.", argc, argv,
                                   study);
}
