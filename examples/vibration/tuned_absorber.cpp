// Den Hartog's vibration absorber. A search for the tuning and the damping with the lowest peak is
// set beside his closed form. --html FILE draws the curves.

#include "../plain_program.hpp"

#include <routh/routh.hpp>
#include <routh/vibration.hpp>

#include <cmath>
#include <iostream>

namespace {

constexpr double mass = 100;      // kg
constexpr double stiffness = 4e4; // N/m
constexpr double mass_ratio = 0.05;
constexpr double rate = 20; // rad/s, of the machine alone

/// The machine's amplitude over its static deflection. The absorber's own frequency is `tuning`
/// times the machine's, and its damping ratio is ζ.
Eigen::VectorXcd magnification(double tuning, double zeta, const Eigen::VectorXd& rates) {
    routh::Assembly parts{"machine", "absorber"};
    const auto [machine, absorber] = parts.coordinates();
    const double added = mass_ratio * mass;
    parts.add_mass(mass, machine).add_spring(stiffness, machine).add_mass(added, absorber);
    parts.add_spring(added * std::pow(tuning * rate, 2), absorber - machine);
    parts.add_damper(2 * zeta * added * tuning * rate, absorber - machine);
    const auto model = routh::VibrationModel(parts).with_load("shaker", stiffness * machine);
    return routh::frequency_response(model, "shaker", "machine", rates);
}

/// Where a function with one minimum is lowest, by golden sections.
double lowest(const auto& function, double low, double high) {
    const double share = (std::sqrt(5.0) - 1) / 2;
    double best = low + share * (high - low);
    double value = function(best);
    while (std::abs(high - low) > 1e-4) {
        const double other = low + high - best;
        const double tried = function(other);
        if (tried < value) {
            (other < best ? high : low) = best;
            best = other;
            value = tried;
        } else {
            (other < best ? low : high) = other;
        }
    }
    return best;
}

routh::Page study() {
    const double tuning = 1 / (1 + mass_ratio);
    const double zeta = std::sqrt(3 * mass_ratio / (8 * (1 + mass_ratio)));
    std::cout << "Den Hartog: tuning " << tuning << ", damping ratio " << zeta << ", peak "
              << std::sqrt(1 + 2 / mass_ratio) << '\n';

    // At two frequencies the amplitude is the same for any damping, and he makes those two equal.
    const double spread = std::sqrt(mass_ratio / (2 + mass_ratio));
    const Eigen::Vector2d fixed(rate * std::sqrt(tuning * (1 - spread)),
                                rate * std::sqrt(tuning * (1 + spread)));
    for (const double ratio : {0.02, zeta, 0.5}) {
        const Eigen::VectorXcd points = magnification(tuning, ratio, fixed);
        std::cout << "damping ratio " << ratio << ": the fixed points are " << std::abs(points[0])
                  << " and " << std::abs(points[1]) << '\n';
    }

    const Eigen::VectorXd band = Eigen::VectorXd::LinSpaced(101, 0.85 * rate, 1.1 * rate);
    const auto peak = [&](double f, double z) {
        return magnification(f, z, band).cwiseAbs().maxCoeff();
    };
    const double best_tuning = lowest([&](double f) { return peak(f, zeta); }, 0.9, 1.0);
    const double best_zeta = lowest([&](double z) { return peak(best_tuning, z); }, 0.05, 0.3);
    std::cout.precision(3);
    std::cout << "search: tuning " << best_tuning << ", damping ratio " << best_zeta << ", peak "
              << peak(best_tuning, best_zeta) << '\n';

    const Eigen::VectorXd rates = Eigen::VectorXd::LinSpaced(400, 0.6 * rate, 1.4 * rate);
    Eigen::MatrixXcd curves(rates.size(), 3);
    curves << magnification(tuning, 0.02, rates), magnification(tuning, zeta, rates),
        magnification(tuning, 0.5, rates);
    return {"Tuned absorber",
            {routh::amplitude_plot(rates, curves, {"light", "optimum", "heavy"})}};
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("tuned_absorber", "Tunes a vibration absorber.", argc, argv,
                                   study);
}
