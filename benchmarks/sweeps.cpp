// Many cases at once, against a loop over them. Each time is that of one case.

#include "recorded_links.hpp"

#include <routh/analysis/sweep_motions.hpp>
#include <routh/models/stepped_pulley.hpp>

#include <Eigen/LU>
#include <benchmark/benchmark.h>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace {

using links::require_agreement;
namespace odeint = boost::numeric::odeint;

const routh::Fold peak{
    0.0, [](double most, const auto& state, double /*t*/) { return std::max(most, state.q[0]); }};

/// Times a sweep of `count` cases.
template <class Sweep>
void measure_sweep(benchmark::State& timer, std::size_t count, const Sweep& run) {
    while (timer.KeepRunningBatch(static_cast<benchmark::IterationCount>(count))) {
        auto result = run();
        benchmark::DoNotOptimize(result);
    }
}

// 100,000 random pulleys: two frequencies, and the peak of x1 over 1,000 samples of 20 s.

routh::Cases random_pulleys() {
    return routh::random_cases(
        {{"M", 2, 15}, {"m", 0.5, 5}, {"a", 0.5, 2}, {"k1", 10, 40}, {"k2", 5, 30}}, 100'000, 1);
}

routh::LinearMatrices<3> pulley_matrices(const routh::Case& values) {
    const double cylinder = values[0];
    const double m = values[1];
    const double a = values[2];
    routh::LinearMatrices<3> pulley;
    pulley.mass << cylinder + 3 * m, m, 0, m, m, 2 * a * m, 0, 2 * a * m,
        (2 * cylinder + 6 * m) * a * a;
    pulley.stiffness = Eigen::Vector3d(values[3], values[4], 0).asDiagonal();
    pulley.force = {(cylinder + 3 * m) * 9.81, m * 9.81, 0};
    return pulley;
}

/// A damper beside each spring, and one on the axle. They couple the modes.
Eigen::Matrix3d pulley_damping(const routh::Case& values) {
    return Eigen::Vector3d(0.5, values[4] / 20, 0.2).asDiagonal();
}

/// The two undamped ω and the peak.
template <bool IsDamped>
Eigen::Vector3d pulley_by_odeint(const routh::Case& values) {
    using X = std::array<double, 6>;
    const routh::LinearMatrices<3> pulley = pulley_matrices(values);
    const Eigen::Matrix3d inverse = pulley.mass.inverse();
    const Eigen::Matrix3d pull = inverse * pulley.stiffness;
    const Eigen::Vector3d fall = inverse * pulley.force;
    const Eigen::Matrix3d drag =
        IsDamped ? Eigen::Matrix3d(inverse * pulley_damping(values)) : Eigen::Matrix3d::Zero();
    const auto equations = [&](const X& x, X& rate, double /*t*/) {
        for (std::size_t i = 0; i < 3; ++i) {
            const auto row = static_cast<Eigen::Index>(i);
            rate[i] = x[3 + i];
            rate[3 + i] =
                fall[row] - pull(row, 0) * x[0] - pull(row, 1) * x[1] - pull(row, 2) * x[2];
            if constexpr (IsDamped) {
                rate[3 + i] -= drag(row, 0) * x[3] + drag(row, 1) * x[4] + drag(row, 2) * x[5];
            }
        }
    };
    odeint::runge_kutta4<X> stepper;
    X x{};
    double most = 0;
    for (int step = 1; step <= 10'000; ++step) {
        stepper.do_step(equations, x, 0, 0.002);
        most = step % 10 == 0 ? std::max(most, x[0]) : most;
    }
    const double mean = (pull(0, 0) + pull(1, 1)) / 2;
    const double spread = std::sqrt(mean * mean - pull.topLeftCorner<2, 2>().determinant());
    return {std::sqrt(mean - spread), std::sqrt(mean + spread), most};
}

template <bool IsDamped = false, class SystemOf>
void measure_pulleys(benchmark::State& timer, const SystemOf& system_of, int threads) {
    const routh::Cases cases = random_pulleys();
    const routh::State rest{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
    const auto run = [&](std::size_t end) {
        const routh::SweepOptions options{.end = end, .threads = threads};
        return std::pair(routh::sweep_frequencies(cases, system_of, options),
                         routh::sweep_motions(
                             cases,
                             [&](const routh::Case& values) {
                                 return routh::Trial{system_of(values), rest};
                             },
                             {0, 20, 0.02}, peak, options));
    };
    const auto [frequencies, peaks] = run(50);
    for (std::size_t i = 0; i < 50; ++i) {
        const Eigen::Vector3d found(frequencies[i][1], frequencies[i][2], peaks[i]);
        require_agreement(found.isApprox(pulley_by_odeint<IsDamped>(cases[i]), 1e-7),
                          "A pulley's results");
    }
    measure_sweep(timer, cases.size(), [&] { return run(cases.size()); });
}

template <bool IsDamped>
void measure_odeint(benchmark::State& timer) {
    const routh::Cases cases = random_pulleys();
    for (std::size_t i = 0; timer.KeepRunning(); ++i) {
        Eigen::Vector3d result = pulley_by_odeint<IsDamped>(cases[i % cases.size()]);
        benchmark::DoNotOptimize(result);
    }
}

void pulleys_odeint(benchmark::State& timer) {
    measure_odeint<false>(timer);
}

void damped_pulleys_odeint(benchmark::State& timer) {
    measure_odeint<true>(timer);
}

void pulleys_swept(benchmark::State& timer) {
    measure_pulleys(timer, pulley_matrices, 1);
}

#ifdef _OPENMP
void pulleys_on_two_threads(benchmark::State& timer) {
    measure_pulleys(timer, pulley_matrices, 2);
}
#endif

routh::LinearLagrangian<double, 3> assembled_pulley(const routh::Case& values) {
    return routh::stepped_pulley<double>({values[0], values[1], values[2], values[3], values[4]});
}

void pulleys_from_parts(benchmark::State& timer) {
    measure_pulleys(timer, assembled_pulley, 1);
}

void damped_pulleys_swept(benchmark::State& timer) {
    const auto damped = [](const routh::Case& values) {
        return assembled_pulley(values).with_damping(pulley_damping(values));
    };
    measure_pulleys<true>(timer, damped, 1);
}

// 10,000 double pendulums: the peak of the first angle over 200 steps of RK4.

routh::Cases random_starts() {
    return routh::random_cases({{"q0", -2, 2}, {"q1", -2, 2}}, 10'000, 2);
}

double pendulum_by_hand(const links::ByHand<2>& acceleration, const routh::Case& values) {
    constexpr double step = 0.005;
    Eigen::Vector2d q(values[0], values[1]);
    Eigen::Vector2d v(0, 0);
    double most = std::max(q[0], 0.0);
    for (int i = 0; i < 200; ++i) {
        const Eigen::Vector2d a1 = acceleration(q, v);
        const Eigen::Vector2d v2 = v + step / 2 * a1;
        const Eigen::Vector2d a2 = acceleration(q + step / 2 * v, v2);
        const Eigen::Vector2d v3 = v + step / 2 * a2;
        const Eigen::Vector2d a3 = acceleration(q + step / 2 * v2, v3);
        const Eigen::Vector2d v4 = v + step * a3;
        const Eigen::Vector2d a4 = acceleration(q + step * v3, v4);
        q += step / 6 * (v + 2 * v2 + 2 * v3 + v4);
        v += step / 6 * (a1 + 2 * a2 + 2 * a3 + a4);
        most = std::max(most, q[0]);
    }
    return most;
}

void pendulums_by_hand(benchmark::State& timer) {
    const routh::Cases cases = random_starts();
    const links::ByHand<2> acceleration;
    for (std::size_t i = 0; timer.KeepRunning(); ++i) {
        benchmark::DoNotOptimize(pendulum_by_hand(acceleration, cases[i % cases.size()]));
    }
}

void pendulums_in_lanes(benchmark::State& timer) {
    const routh::Cases cases = random_starts();
    const routh::Lagrangian<2> system = links::recorded<2>(2);
    const routh::State rest{Eigen::Vector2d::Zero(), Eigen::Vector2d::Zero()};
    const auto run = [&](std::size_t end) {
        return routh::sweep_motions(
            cases, [&](const routh::Case& values) { return routh::varied(system, rest, values); },
            {0, 1, 0.005}, peak, routh::RungeKutta4{}, {.end = end, .threads = 1});
    };
    const routh::SweepResult<double> peaks = run(50);
    for (std::size_t i = 0; i < 50; ++i) {
        require_agreement(std::abs(peaks[i] - pendulum_by_hand({}, cases[i])) < 1e-11,
                          "Some peaks");
    }
    measure_sweep(timer, cases.size(), [&] { return run(cases.size()); });
}

void repeated_sweeps(benchmark::internal::Benchmark* entry) {
    entry->MinTime(0.1)->Repetitions(11)->UseRealTime();
}

BENCHMARK(pulleys_odeint)->Apply(repeated_sweeps);
BENCHMARK(pulleys_swept)->Apply(repeated_sweeps);
#ifdef _OPENMP
BENCHMARK(pulleys_on_two_threads)->Apply(repeated_sweeps);
#endif
BENCHMARK(pulleys_from_parts)->Apply(repeated_sweeps);
BENCHMARK(damped_pulleys_odeint)->Apply(repeated_sweeps);
BENCHMARK(damped_pulleys_swept)->Apply(repeated_sweeps);
BENCHMARK(pendulums_by_hand)->Apply(repeated_sweeps);
BENCHMARK(pendulums_in_lanes)->Apply(repeated_sweeps);

} // namespace
