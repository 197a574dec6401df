// A quarter car on a random road: the RMS of its body's acceleration, its suspension's travel and
// its tyre's force. --html FILE draws them.

#include "../plain_program.hpp"

#include <routh/routh.hpp>
#include <routh/vibration.hpp>

#include <cmath>
#include <iomanip>
#include <iostream>
#include <numbers>
#include <string>
#include <vector>

namespace {

routh::Page study() {
    routh::Assembly parts{"body", "wheel", "road"};
    const auto [body, wheel, road] = parts.coordinates();
    parts.add_mass(300, body).add_spring(2e4, body - wheel).add_damper(1500, body - wheel);
    parts.add_mass(40, wheel).add_spring("tyre", 2e5, wheel - road);
    const auto car =
        routh::VibrationModel(parts).with_support("road").with_output("travel", body - wheel);
    const std::vector<std::string> outputs{"body''", "travel", "tyre"};

    // The road's height has the density roughness/n² at n cycles/m. At the speed V that is
    // roughness · V/f² per Hz, and so its vertical velocity is white.
    const double roughness = 2.56e-6; // m
    const double speed = 20;          // m/s
    const routh::SpectralDensity height([=](double f) { return roughness * speed / (f * f); },
                                        {0.011 * speed, 2.83 * speed});
    const auto ride = routh::random_response(car, {{"road", height}}, outputs);

    const double level = 4 * std::numbers::pi * std::numbers::pi * roughness * speed;
    const Eigen::MatrixXd white = routh::covariance(car, {{"road'", level}}, outputs);

    std::cout << std::setprecision(6) << "RMS in m/s², m and N: waves of 0.35 to 91 m, all waves\n";
    for (Eigen::Index i = 0; const std::string& name : outputs) {
        std::cout << std::setw(8) << name << std::setw(12) << ride.rms[i] << std::setw(12)
                  << std::sqrt(white(i, i)) << '\n';
        ++i;
    }

    return {"A quarter car",
            {routh::density_plot(height, "m²/Hz"), routh::density_plot(ride),
             routh::correlation_map(white, outputs)}};
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("quarter_car", "Drives a quarter car over a random road.", argc,
                                   argv, study);
}
