// The pulley's 10,001 samples in SciPy, timed within Python, so without its start.

#include "../links.hpp"
#include "../python.hpp"

#include <routh/linear/exact.hpp>
#include <routh/models/stepped_pulley.hpp>

namespace {

void scipy(benchmark::State& timer, const char* method) {
    const routh::State rest{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
    const double stretch =
        routh::simulate(routh::stepped_pulley(), rest, routh::TimeGrid{0, 20, 20}).back().q[0];
    while (timer.KeepRunning()) {
        const std::vector<double> numbers = numbers_from_python("peers/pulley.py", method);
        links::require_agreement(numbers.size() == 2 && std::abs(numbers[1] - stretch) < 1e-7,
                                 "SciPy's results");
        timer.SetIterationTime(numbers[0]);
    }
}

void once(benchmark::internal::Benchmark* entry) {
    entry->Iterations(1)->Repetitions(5)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(scipy, solve_ivp, "solve_ivp")->Apply(once);
BENCHMARK_CAPTURE(scipy, lsim, "lsim")->Apply(once);

} // namespace
