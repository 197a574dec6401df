// The stepped pulley's peak stretch x1 in 20 s from rest, over k1 and m.

#include "description.hpp"
#include "plain_program.hpp"
#include "stepped_pulley/words.hpp"

#include <routh/analysis/sweep_motions.hpp>
#include <routh/io/sweep_plots.hpp>
#include <routh/io/table.hpp>
#include <routh/models/stepped_pulley.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdio>

namespace {

routh::Page study(routh::Table& table) {
    constexpr int count = 101;
    const routh::Cases springs = routh::grid_cases(
        {{"k1", routh::evenly_spaced(10, 60, count)}, {"m", routh::evenly_spaced(1, 6, count)}});
    const auto trial_of = [](const routh::Case& values) {
        return routh::Trial{routh::stepped_pulley<double>({.hanging_mass = values["m"],
                                                           .suspension_stiffness = values["k1"]}),
                            routh::State{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()}};
    };
    const routh::Fold peak{0.0, [](double most, const auto& state, double /*t*/) {
                               return std::max(most, state.q[0]);
                           }};
    const auto peaks = routh::sweep_motions(springs, trial_of, {0, 20, 0.01}, peak);

    std::printf("The peak of x1, in m\n\n k1 \\ m");
    for (std::size_t column = 0; column < count; column += 20) {
        std::printf("%9g", springs[column]["m"]);
    }
    table = {{"k1", "m", "peak_x1"}};
    for (std::size_t i = 0; i < springs.size(); ++i) {
        table.rows.push_back({springs[i]["k1"], springs[i]["m"], peaks[i]});
        if (i % (std::size_t{10} * count) == 0) {
            std::printf("\n%7g", springs[i]["k1"]);
        }
        if (i / count % 10 == 0 && i % count % 20 == 0) {
            std::printf("%9.4f", peaks[i]);
        }
    }
    std::printf("\n");
    routh::ColourMap map = routh::sweep_map(springs, peaks, {"peak of x1", "m"});
    map.title = "The peak stretch in 20 s from rest";
    map.x.unit = "N/m";
    map.y.unit = "kg";
    const description::Description about{
        .model = pulley::mechanism_in_words,
        .values = "k1 goes from 10 to 60 N/m and m from 1 to 6 kg, in 101 values each. M = 5 kg, a "
                  "= 1 m, k2 = 15 N/m and g = 9.81 m/s².",
        .start = "At rest, with both springs unstretched.",
        .method = "The exact solution of each case's linear equations, for 20 s. The peak is the "
                  "largest x1 among samples 0.01 s apart."};
    return about.page("The stepped pulley over k1 and m", {map});
}

} // namespace

int main(int argc, char** argv) {
    routh::Table table;
    return command_line::run_plain(
        "pulley_map", "Maps the stepped pulley's peak stretch over k1 and m.", argc, argv,
        [&] { return study(table); }, &table);
}
