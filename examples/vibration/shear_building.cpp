// A shear building of five storeys under a ground record: the peaks of its storey drifts and base
// shear, from the time history and by modal combination. --html FILE draws them.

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

// Twenty seconds of a hundred tones up to 10 Hz, which swell and fade, in m/s².
routh::SampledSignal<> ground_record() {
    const Eigen::VectorXd times = Eigen::VectorXd::LinSpaced(1001, 0, 20);
    Eigen::VectorXd values = times;
    for (double& value : values) {
        const double t = value;
        double tones = 0;
        for (int k = 1; k <= 100; ++k) {
            tones += std::cos(0.2 * std::numbers::pi * k * t + k * k);
        }
        value = 0.01 * t * t * std::exp(2 - t / 2) * tones;
    }
    return {times, values};
}

routh::Page study() {
    routh::Assembly parts{"ground", "floor1", "floor2", "floor3", "floor4", "roof"};
    const auto level = parts.coordinates();
    for (std::size_t i = 1; i < level.size(); ++i) {
        parts.add_mass(45e3, level[i]).add_spring(5.5e6, level[i] - level[i - 1]); // kg, N/m
    }
    auto building = routh::VibrationModel(parts).with_support("ground").with_modal_damping(0.05);
    std::vector<std::string> drifts;
    for (std::size_t i = 1; i < level.size(); ++i) {
        drifts.push_back("drift " + std::to_string(i));
        building = building.with_output(drifts.back(), level[i] - level[i - 1]);
    }
    building = building.with_output("base shear", 5.5e6 * (level[1] - level[0]));
    std::vector<std::string> outputs = drifts;
    outputs.emplace_back("base shear");

    const auto record = ground_record();
    const auto history = routh::simulate(building, {{"ground''", record}}, outputs,
                                         routh::TimeGrid{0.0, 20.0, 0.005});
    const auto peaks = routh::modal_peaks(building, "ground''", record, outputs, {.mode_count = 3});

    std::cout << std::setprecision(5) << "Periods " << peaks.periods.transpose() << " s, with "
              << 100 * peaks.mass_share << " % of the mass\n"
              << "in m and N     history         CQC        SRSS\n";
    for (Eigen::Index i = 0; const std::string& name : outputs) {
        std::cout << std::setw(10) << name << std::setw(12) << history[name].cwiseAbs().maxCoeff()
                  << std::setw(12) << peaks.cqc[i] << std::setw(12) << peaks.srss[i] << '\n';
        ++i;
    }

    const auto spectrum =
        routh::response_spectrum(record, Eigen::VectorXd::LinSpaced(151, 0, 3), 0.05);
    return {
        "A shear building",
        {routh::response_spectrum_plot(spectrum, routh::SpectrumQuantity::acceleration, "m/s²"),
         routh::time_history(history, drifts, "m"),
         routh::modal_peaks_plot(routh::modal_peaks(building, "ground''", record, drifts), "m")}};
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("shear_building", "Shakes a building of five storeys.", argc,
                                   argv, study);
}
