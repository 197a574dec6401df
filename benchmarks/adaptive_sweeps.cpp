// Adaptive steps in lanes, against one case at a time. Each time is that of one case: a double
// pendulum's peak angle over 2 s from a random start, at the default tolerance.

#include "recorded_links.hpp"

#include <routh/analysis/sweep_motions.hpp>
#include <routh/nonlinear/detail/compiled_methods.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace {

class SwungPendulums {
public:
    routh::SweepResult<double> in_lanes() const {
        return routh::sweep_motions(
            cases_, [this](const routh::Case& values) { return varied(system_, rest_, values); },
            grid_, routh::Fold{0.0, higher}, {.threads = 1});
    }

    routh::SweepResult<double> one_at_a_time() const {
        const auto peak_of = [this](const routh::Case& values) {
            const auto [system, start] = varied(system_, rest_, values);
            double most = 0;
            routh::simulate(system, start, grid_, [&most](const auto& state, double t) {
                most = higher(most, state, t);
            });
            return most;
        };
        return routh::sweep(cases_, peak_of, {.threads = 1});
    }

    void measure(benchmark::State& timer, bool uses_lanes) const {
        const routh::SweepResult<double> found = in_lanes();
        const routh::SweepResult<double> expected = one_at_a_time();
        for (std::size_t i = 0; i < cases_.size(); ++i) {
            links::require_agreement(std::abs(found[i] - expected[i]) < 1e-9, "Some peaks");
        }
        while (timer.KeepRunningBatch(static_cast<benchmark::IterationCount>(cases_.size()))) {
            auto result = uses_lanes ? in_lanes() : one_at_a_time();
            benchmark::DoNotOptimize(result);
        }
    }

private:
    static constexpr auto higher = [](double most, const routh::State<double, 2>& state,
                                      double /*t*/) { return std::max(most, state.q[0]); };

    routh::Lagrangian<2> system_ = links::recorded<2>(2);
    routh::State<double, 2> rest_{Eigen::Vector2d::Zero(), Eigen::Vector2d::Zero()};
    routh::Cases cases_ = routh::random_cases({{"q0", -2, 2}, {"q1", -2, 2}}, 256, 2);
    routh::TimeGrid<double> grid_{0, 2, 0.02};
};

void adaptive_in_lanes(benchmark::State& timer) {
    SwungPendulums().measure(timer, true);
}

void adaptive_one_at_a_time(benchmark::State& timer) {
    SwungPendulums().measure(timer, false);
}

BENCHMARK(adaptive_in_lanes)->MinTime(0.1)->Repetitions(11);
BENCHMARK(adaptive_one_at_a_time)->MinTime(0.1)->Repetitions(11);

} // namespace
