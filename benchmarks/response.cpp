// Duffing's response curve, with its folds and verdicts, against shooting with SciPy's solve_ivp.

#include "python.hpp"

#include <routh/analysis/orbit_continuation.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace response {
namespace {

/// From the Lagrangian on, so that the time includes its recording and its derivatives. At this
/// tolerance the amplitudes are as accurate as SciPy's at its 1e-10.
routh::OrbitBranch whole_curve() {
    const auto duffing =
        routh::lagrangian<1>([](const auto& q, const auto& v, const auto& t) {
            return (v[0] * v[0] - q[0] * q[0]) / 2 - 0.025 * pow(q[0], 4) +
                   0.18 * q[0] * cos(routh::parameter("omega", 1) * t);
        }).with_dissipation([](const auto& /*q*/, const auto& v, const auto& /*t*/) {
            return 0.025 * v[0] * v[0];
        });
    return routh::response_curve(duffing, routh::neutral_state(duffing), "omega", {0.5, 2.5},
                                 {.tolerance = 5e-10});
}

/// Both sides give the number of changes of verdict, and each fold's ω and amplitude. They must
/// agree with harmonic balance to the 41st harmonic.
void require_right(const std::vector<double>& found, const char* whose) {
    constexpr std::array<double, 5> expected{2, 1.269601956, 2.871574832, 1.115700252, 1.085035825};
    for (std::size_t k = 0; k < expected.size(); ++k) {
        if (found.size() != expected.size() || !(std::abs(found[k] - expected[k]) < 5e-9)) {
            std::cerr << whose << " response curve is wrong.\n";
            std::exit(EXIT_FAILURE);
        }
    }
}

/// Reports the number of points, given as ω and amplitude in turn, and their errors.
void count_errors(benchmark::State& timer, std::span<const double> points) {
    timer.counters["points"] = static_cast<double>(points.size()) / 2;
    std::ostringstream arguments;
    arguments.precision(17);
    for (const double number : points) {
        arguments << number << ' ';
    }
    const std::vector<double> errors = numbers_from_python("harmonic_balance.py", arguments.str());
    if (errors.size() == 2) {
        timer.counters["median_error"] = errors[0];
        timer.counters["error_of_90_percent"] = errors[1];
    }
}

/// CPU time, as on SciPy's side.
void own_curve(benchmark::State& timer) {
    const routh::OrbitBranch curve = whole_curve();
    std::vector<double> found{static_cast<double>(curve.changes.size())};
    for (const routh::OrbitBranch::Point& fold : curve.folds) {
        found.insert(found.end(), {fold.value, fold.amplitudes[0]});
    }
    require_right(found, "routh's");
    while (timer.KeepRunning()) {
        const std::clock_t start = std::clock();
        benchmark::DoNotOptimize(whole_curve());
        timer.SetIterationTime(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    std::vector<double> points;
    for (const routh::OrbitBranch::Point& point : curve.points) {
        points.insert(points.end(), {point.value, point.amplitudes[0]});
    }
    if (!std::string(PYTHON).empty()) {
        count_errors(timer, points);
    }
}

void shooting(benchmark::State& timer) {
    while (timer.KeepRunning()) {
        std::vector<double> numbers = numbers_from_python("response.py", "");
        numbers.resize(std::max<std::size_t>(numbers.size(), 6));
        require_right({numbers.begin() + 1, numbers.begin() + 6}, "SciPy's");
        timer.SetIterationTime(numbers[0]);
        count_errors(timer, std::span(numbers).subspan(6));
    }
}

bool register_all() {
    benchmark::RegisterBenchmark("response_curve", own_curve)
        ->MinTime(0.1)
        ->Repetitions(9)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
    if (!std::string(PYTHON).empty()) {
        benchmark::RegisterBenchmark("scipy/shooting", shooting)
            ->Iterations(1)
            ->Repetitions(9)
            ->UseManualTime()
            ->Unit(benchmark::kMillisecond);
    }
    return true;
}

[[maybe_unused]] const bool is_registered = register_all();

} // namespace
} // namespace response
