// The derivatives of a motion by p parameters, against the 2p runs of central differences. Both are
// at the default tolerance, with 101 samples.

#include "links.hpp"

#include <routh/analysis/sensitivities.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/nonlinear/mechanism.hpp>

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

namespace slopes {
namespace {

using routh::Expr;
using routh::parameter;
using Exprs = Eigen::VectorX<Expr>;

struct Problem {
    routh::Lagrangian<> system;
    routh::State<double> start;
    double duration;
    std::vector<std::string> names;
};

Problem from_rest(const routh::Lagrangian<>& system, double q, double duration,
                  const std::vector<std::string>& names) {
    routh::State<double> start = routh::neutral_state(system);
    start.q.setConstant(q);
    return {system, start, duration, names};
}

Problem duffing(int count) {
    const auto system = routh::lagrangian(1, [](const Exprs& q, const Exprs& v, const Expr& t) {
                            return (v[0] * v[0] - q[0] * q[0]) / 2 -
                                   parameter("k", 0.1) * pow(q[0], 4) / 4 +
                                   parameter("f", 0.18) * q[0] * cos(1.25 * t);
                        }).with_force([](const Exprs& /*q*/, const Exprs& v, const Expr& /*t*/) {
        return -parameter("c", 0.05) * v[0];
    });
    const std::vector<std::string> names{"k", "f", "c"};
    return from_rest(system, 1, 50, {names.begin(), names.begin() + count});
}

/// Ten links, by their absolute angles or as a spatial arm of joints, and some of their lengths.
Problem chain(int count, bool has_joints) {
    routh::Mechanism<> parts = has_joints ? routh::Mechanism<>() : routh::Mechanism<>(10);
    routh::Frame<3> tip;
    std::vector<std::string> names;
    for (int i = 0; i < 10; ++i) {
        names.push_back("l" + std::to_string(i));
        const Expr length = parameter(names.back(), links::length_of(i));
        if (has_joints) {
            tip =
                parts.revolute_joint("joint" + std::to_string(i), tip, Eigen::Vector3d::Unit(i % 2))
                    .translated({0, 0, -length});
        } else {
            tip = tip.translated(
                {length * sin(parts.coordinate(i)), 0, -length * cos(parts.coordinate(i))});
        }
        parts.add_particle(links::mass_of(i), tip.point({0, 0, 0}));
    }
    names.resize(static_cast<std::size_t>(count));
    return from_rest(parts.set_gravity({0, 0, -9.81}).build(), 0.1, 5, names);
}

routh::Lagrangian<> falling(Eigen::Index size) {
    return routh::lagrangian(size, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
        return v.squaredNorm() / 2 - parameter("g", 9.81) * q[0];
    });
}

/// A pendulum in Cartesian coordinates.
Problem rod() {
    return from_rest(falling(2).with_holonomic(
                         [](const Exprs& q, const Expr& /*t*/) { return q.squaredNorm() - 2; }),
                     1, 10, {"g"});
}

/// A ball that bounces 18 times.
Problem bounces() {
    return from_rest(
        falling(1).with_one_sided([](const Exprs& q, const Expr& /*t*/) { return q[0]; }, 0.95), 1,
        10.5, {"g"});
}

/// ∂q₀/∂p at the end, for the last parameter, after the runs for all.
double by_differences(const Problem& problem) {
    const routh::TimeGrid grid{0, problem.duration, problem.duration / 100};
    double slope = 0;
    for (const std::string& name : problem.names) {
        const double value = problem.system.parameter(name);
        const auto end_at = [&](double factor) {
            return routh::simulate(problem.system.with_parameter(name, factor * value),
                                   problem.start, grid)
                .back()
                .q[0];
        };
        slope = (end_at(1 + 1e-5) - end_at(1 - 1e-5)) / (2e-5 * value);
    }
    return slope;
}

double exactly(const Problem& problem) {
    const routh::TimeGrid grid{0, problem.duration, problem.duration / 100};
    return routh::sensitivities(problem.system, problem.start, grid, problem.names)
        .by_parameter(100)(0, std::ssize(problem.names) - 1);
}

void differences(benchmark::State& timer, Problem (*make)()) {
    const Problem problem = make();
    while (timer.KeepRunning()) {
        benchmark::DoNotOptimize(by_differences(problem));
    }
}

void sensitivities(benchmark::State& timer, Problem (*make)()) {
    const Problem problem = make();
    links::require_agreement(std::abs(exactly(problem) / by_differences(problem) - 1) < 1e-3,
                             "The derivatives");
    while (timer.KeepRunning()) {
        benchmark::DoNotOptimize(exactly(problem));
    }
}

void in_microseconds(benchmark::internal::Benchmark* entry) {
    entry->MinTime(0.05)->Repetitions(5)->Unit(benchmark::kMicrosecond);
}

#define BENCHMARK_BOTH(name, problem)                                                              \
    BENCHMARK_CAPTURE(                                                                             \
        differences, name, +[] { return problem; })                                                \
        ->Apply(in_microseconds);                                                                  \
    BENCHMARK_CAPTURE(                                                                             \
        sensitivities, name, +[] { return problem; })                                              \
        ->Apply(in_microseconds)

BENCHMARK_BOTH(duffing_1, duffing(1));
BENCHMARK_BOTH(duffing_3, duffing(3));
BENCHMARK_BOTH(links_1, chain(1, false));
BENCHMARK_BOTH(links_10, chain(10, false));
BENCHMARK_BOTH(arm_1, chain(1, true));
BENCHMARK_BOTH(rod_1, rod());
BENCHMARK_BOTH(bounces_1, bounces());

} // namespace
} // namespace slopes
