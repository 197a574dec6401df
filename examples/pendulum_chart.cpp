// The stability chart of a pendulum whose pivot is shaken up and down. In the time Ω t its equation
// is x'' + (delta + epsilon cos t) sin x = 0, with delta = g/(l Ω²) and epsilon = stroke/l; a
// negative delta is the pendulum upside down.

#include "description.hpp"
#include "plain_program.hpp"

#include <routh/routh.hpp>

#include <complex>
#include <cstddef>
#include <cstdio>
#include <numbers>

namespace {

routh::Page study(routh::Table& table, bool is_coarse) {
    const auto pendulum = routh::lagrangian<1>([](const auto& q, const auto& v, const auto& t) {
        const routh::Expr pull =
            routh::parameter("delta", 0) + routh::parameter("epsilon", 0) * cos(t);
        return v[0] * v[0] / 2 + pull * cos(q[0]);
    });
    // The printed chart has 81 columns and 20 rows.
    const int width = is_coarse ? 81 : 161;
    const int height = is_coarse ? 20 : 60;
    const routh::Cases drives =
        routh::grid_cases({{"delta", routh::evenly_spaced(-0.5, 1.5, width)},
                           {"epsilon", routh::evenly_spaced(1, 1.0 / height, height)}});
    const auto cycles = routh::sweep(drives, [&](const routh::Case& values) {
        using One = Eigen::Vector<double, 1>;
        const auto [system, rest] = routh::varied(pendulum, routh::State{One(0), One(0)}, values);
        return routh::floquet(system, rest, 2 * std::numbers::pi);
    });

    table = {{"delta", "epsilon", "largest_multiplier", "verdict"}};
    for (std::size_t i = 0; i < drives.size(); ++i) {
        table.rows.push_back({drives[i]["delta"], drives[i]["epsilon"],
                              std::abs(cycles[i].multipliers[0]), to_string(cycles[i].verdict)});
    }
    std::printf("# is unstable\n\nepsilon");
    const auto rows = static_cast<std::size_t>(height);
    for (std::size_t row = 0; row < rows; row += rows / 20) {
        std::printf("\n%5.2f ", drives[row]["epsilon"]);
        for (std::size_t i = row; i < drives.size(); i += is_coarse ? rows : 2 * rows) {
            std::putchar(cycles[i].verdict == routh::Verdict::unstable ? '#' : '.');
        }
    }
    std::printf("\n%8s%19s%21s%19s%21s  delta\n", "-0.5", "0", "0.5", "1", "1.5");
    routh::ColourMap chart = routh::sweep_map(drives, cycles);
    chart.title = "x″ + (δ + ε cos t) sin x = 0, about x = 0";
    chart.x.name = "δ";
    chart.y.name = "ε";
    const description::Description about{
        .model = "A pendulum of length l hangs from a pivot that is shaken up and down at the "
                 "angular frequency Ω. Its angle is x, and t is Ω times the time. δ = g/(l Ω²), "
                 "and ε is the stroke over l. A negative δ is the pendulum upside down.",
        .values = description::words("δ takes ", width, " values from −0.5 to 1.5, and ε takes ",
                                     height, " from 1/", height, " to 1. Both are pure numbers."),
        .start = "At rest at x = 0, with any small disturbance.",
        .method = "Floquet's method: the linearised equation is integrated over one period of the "
                  "shaking. A case is unstable if a multiplier is larger than 1 in size."};
    return about.page("The stability of a shaken pendulum", {chart});
}

} // namespace

int main(int argc, char** argv) {
    routh::Table table;
    bool is_coarse = false;
    return command_line::run_plain(
        "pendulum_chart", "Charts the stability of a pendulum whose pivot is shaken.", argc, argv,
        [&] { return study(table, is_coarse); }, &table, &is_coarse);
}
