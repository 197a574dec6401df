// The stability chart of a pendulum whose pivot is shaken up and down. In the time Ω t its equation
// is x'' + (delta + epsilon cos t) sin x = 0, with delta = g/(l Ω²) and epsilon = stroke/l; a
// negative delta is the pendulum upside down.

#include "command_line.hpp"

#include <routh/routh.hpp>

#include <complex>
#include <cstddef>
#include <cstdio>
#include <numbers>

namespace {

routh::Page study(routh::Table& table) {
    const auto pendulum = routh::lagrangian<1>([](const auto& q, const auto& v, const auto& t) {
        const routh::Expr pull =
            routh::parameter("delta", 0) + routh::parameter("epsilon", 0) * cos(t);
        return v[0] * v[0] / 2 + pull * cos(q[0]);
    });
    constexpr int width = 161;
    constexpr int height = 60;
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
    for (std::size_t row = 0; row < height; row += 3) {
        std::printf("\n%5.2f ", drives[row]["epsilon"]);
        for (std::size_t column = 0; column < width; column += 2) {
            std::putchar(cycles[column * height + row].verdict == routh::Verdict::unstable ? '#'
                                                                                           : '.');
        }
    }
    std::printf("\n%8s%19s%21s%19s%21s  delta\n", "-0.5", "0", "0.5", "1", "1.5");
    routh::ColourMap chart = routh::sweep_map(drives, cycles);
    chart.title = "x'' + (delta + epsilon cos t) sin x = 0, about x = 0";
    return {"The stability of a shaken pendulum", {chart}};
}

} // namespace

int main(int argc, char** argv) {
    routh::Table table;
    return command_line::run_plain(
        "pendulum_chart", "Charts the stability of a pendulum whose pivot is shaken.", argc, argv,
        [&] { return study(table); }, &table);
}
