// One set of accelerations of a pendulum of n links, and the time to record a long chain.

#include "generated_links.hpp"
#include "recorded_links.hpp"

#include <benchmark/benchmark.h>

#include <tuple>

namespace {

using namespace links;

template <int N>
void links_by_hand(benchmark::State& timer) {
    measure<N>(timer, ByHand<N>());
}

template <int N>
void links_by_hand_llt(benchmark::State& timer) {
    measure<N>(timer, ByHand<N, false>());
}

template <int N>
void links_recorded(benchmark::State& timer) {
    const routh::Lagrangian<N> system = recorded<N>(N);
    measure<N>(timer, [&](const auto& q, const auto& v) {
        return routh::accelerations(system, routh::State{q, v});
    });
}

template <class System>
void time_generated(benchmark::State& timer) {
    const System system;
    measure<System::size_at_compile_time>(timer, [&](const auto& q, const auto& v) {
        routh::VectorOf<System> result;
        require_agreement(system.accelerate(q, v, 0, result), "Some masses");
        return result;
    });
}

template <int N>
void links_generated(benchmark::State& timer) {
    using All = std::tuple<Links2, Links3, Links5, Links10>;
    time_generated<std::tuple_element_t<N == 10 ? 3 : (N - 1) / 2, All>>(timer);
}

void record_50_links(benchmark::State& timer) {
    while (timer.KeepRunning()) {
        benchmark::DoNotOptimize(recorded(50));
    }
}

void record_50_spatial_bodies(benchmark::State& timer) {
    while (timer.KeepRunning()) {
        routh::Mechanism<> parts(50);
        routh::Frame<3> tip;
        for (int i = 0; i < 50; ++i) {
            tip = tip.rotated(Eigen::Vector3d::Unit(i % 3), parts.coordinate(i))
                      .translated({0.1, 0.2, -length_of(i)});
            parts.add_body(mass_of(i), {0.1, 0.2, 0.25}, tip);
        }
        benchmark::DoNotOptimize(parts.set_gravity({0, 0, -gravity}).build());
    }
}

void in_milliseconds(benchmark::internal::Benchmark* entry) {
    entry->Iterations(1)->Repetitions(5)->Unit(benchmark::kMillisecond);
}

BENCHMARK_LINKS(links_by_hand);
BENCHMARK_LINKS(links_by_hand_llt);
BENCHMARK_LINKS(links_recorded);
BENCHMARK_LINKS(links_generated);
BENCHMARK(record_50_links)->Apply(in_milliseconds);
BENCHMARK(record_50_spatial_bodies)->Apply(in_milliseconds);

} // namespace
