// Andrews' squeezing mechanism: the time that each method takes, beside the error that it leaves.

#include "andrews.hpp"

#include <benchmark/benchmark.h>

#include <cmath>

namespace {

template <class Method>
void squeeze(benchmark::State& timer, const Method& method, double steps) {
    const routh::Lagrangian<> system = andrews::mechanism();
    const routh::TimeGrid grid{0.0, andrews::duration, andrews::duration / steps};
    Eigen::VectorXd q;
    while (timer.KeepRunning()) {
        q = routh::simulate(system, andrews::start(), grid, method).back().q;
    }
    timer.counters["error"] = (q - andrews::final_positions()).cwiseAbs().maxCoeff();
}

/// The argument is the tolerance's number of digits.
void andrews_adaptive(benchmark::State& timer) {
    squeeze(timer,
            routh::Adaptive{.tolerance = std::pow(10.0, -static_cast<double>(timer.range(0)))}, 1);
}

/// The argument is the number of steps.
void andrews_gauss_legendre(benchmark::State& timer) {
    squeeze(timer, routh::GaussLegendre<6>(), static_cast<double>(timer.range(0)));
}

void andrews_record(benchmark::State& timer) {
    while (timer.KeepRunning()) {
        benchmark::DoNotOptimize(routh::accelerations(andrews::mechanism(), andrews::start()));
    }
}

void whole_runs(benchmark::internal::Benchmark* entry) {
    entry->MinTime(0.03)->Repetitions(7)->Unit(benchmark::kMillisecond);
}

BENCHMARK(andrews_adaptive)->DenseRange(4, 12, 2)->Apply(whole_runs);
BENCHMARK(andrews_gauss_legendre)->Arg(200)->Arg(400)->Apply(whole_runs);
BENCHMARK(andrews_record)->Apply(whole_runs);

} // namespace
