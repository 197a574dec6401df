// The speeds at which a bicycle rides itself. The matrices, for lean and steer, are those of
// Meijaard, Papadopoulos, Ruina and Schwab, Proc. R. Soc. A 463 (2007).

#include "description.hpp"
#include "plain_program.hpp"

#include <routh/analysis/mode_tracking.hpp>
#include <routh/analysis/stability_changes.hpp>
#include <routh/linear.hpp>

#include <cstdio>

namespace {

routh::Page study() {
    using Matrix = Eigen::Matrix2d;
    const Matrix m{{80.81722, 2.31941332208709}, {2.31941332208709, 0.29784188199686}};
    const Matrix c1{{0, 33.86641391492494}, {-0.85035641456978, 1.68540397397560}};
    const Matrix k0{{-80.95, -2.59951685249872}, {-2.59951685249872, -0.80329488458618}};
    const Matrix k2{{0, 76.59734589573222}, {0, 2.65431523794604}};
    const auto bicycle = [&](double v) {
        return routh::from_second_order(m, v * c1, 9.81 * k0 + v * v * k2);
    };

    // At 1 m/s the weave's two poles are the second and third by size.
    std::printf("m/s    capsize                  weave     castor   (poles, in 1/s)\n");
    for (const auto& [v, modes] : routh::follow_modes(bicycle, {1, 10, 9})) {
        std::printf("%3g %10.6f %10.6f +- %7.4fi %10.6f\n", v, modes[0].pole.real(),
                    modes[2].pole.real(), modes[2].pole.imag(), modes[3].pole.real());
    }

    const auto judge = [&](double v) { return routh::stability(bicycle(v)); };
    for (const auto& [v, before, after] : routh::stability_changes(judge, {0, 10})) {
        std::printf("from %s to %s at %.11f m/s\n", to_string(before).c_str(),
                    to_string(after).c_str(), v);
    }

    constexpr int count = 201;
    const Eigen::VectorXd speeds = Eigen::VectorXd::LinSpaced(count, 1, 10);
    Eigen::MatrixXcd poles(count, 4);
    Eigen::Index row = 0;
    for (const auto& [v, modes] : routh::follow_modes(bicycle, {1, 10, count - 1})) {
        poles.row(row++) << modes[0].pole, modes[1].pole, modes[2].pole, modes[3].pole;
    }
    const description::Description about{
        .model = "A bicycle with a rigid rider rolls upright and straight ahead at the speed v. "
                 "Its small lean and steer angles q obey M q″ + v C q′ + (g K₀ + v² K₂) q = 0. "
                 "Capsize is a slow fall to one side, weave is a swing of lean and steer together, "
                 "and castor is the front wheel's quick return.",
        .values = "The benchmark of Meijaard, Papadopoulos, Ruina and Schwab (2007), here to four "
                  "digits and row by row: M = (80.82, 2.319; 2.319, 0.2978) kg m², C = (0, 33.87; "
                  "−0.8504, 1.685) kg m, K₀ = (−80.95, −2.600; −2.600, −0.8033) kg m and K₂ = (0, "
                  "76.60; 0, 2.654) kg. g = 9.81 m/s².",
        .start = "Any small disturbance of the upright ride.",
        .method =
            "The poles at 201 speeds from 1 to 10 m/s, each followed from one speed to the next."};
    return about.page(
        "The benchmark bicycle",
        {routh::Plot{
            "It rides itself where every real part is negative",
            {"speed", "m/s"},
            {"pole", "1/s"},
            {{"capsize", speeds, poles.col(0).real()},
             {"weave", speeds, poles.col(2).real()},
             {"weave, imaginary part", speeds, poles.col(2).imag(), routh::Stroke::dashed, 1},
             {"castor", speeds, poles.col(3).real(), routh::Stroke::solid, 2}}}});
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain("bicycle", "Finds the speeds at which a bicycle rides itself.",
                                   argc, argv, study);
}
