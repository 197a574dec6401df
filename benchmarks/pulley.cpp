// The corrected pulley's 10,001 samples over 20 s. Every timing includes building the model from
// its parameters and allocating the samples.

#include <routh/routh.hpp>

#include <Eigen/LU>
#include <benchmark/benchmark.h>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <iostream>

namespace {
namespace pulley_runs {

using Parameters = routh::PulleyParameters<>;
using Array = std::array<double, 6>;
using Samples = Eigen::Matrix<double, 6, Eigen::Dynamic>;
using RungeKutta = boost::numeric::odeint::runge_kutta4<Array>;

constexpr double step = 0.002;
constexpr int steps = 10'000;

template <class System, class... Method>
auto simulate_from_rest(const System& system, const Method&... method) {
    const routh::State rest{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
    return routh::simulate(system, rest, routh::TimeGrid{0.0, steps * step, step}, method...);
}

/// What a careful programmer would write: the mass inverted once, and everything in registers.
auto acceleration_by_hand(const Parameters& parameters) {
    const auto& [cylinder, m, a, k1, k2, g] = parameters;
    const Eigen::Matrix3d mass{{cylinder + 3 * m, m, 0},
                               {m, m, 2 * a * m},
                               {0, 2 * a * m, (2 * cylinder + 6 * m) * a * a}};
    const Eigen::Matrix3d inverse = mass.inverse();
    const Eigen::Vector3d fall = inverse * Eigen::Vector3d((cylinder + 3 * m) * g, m * g, 0);
    const Eigen::Matrix3d pull = inverse * Eigen::Vector3d(k1, k2, 0).asDiagonal();
    return [fall, pull](const Eigen::Vector3d& q) -> Eigen::Vector3d { return fall - pull * q; };
}

Samples by_hand(const Parameters& parameters) {
    const auto acceleration = acceleration_by_hand(parameters);
    Samples samples(6, steps + 1);
    Eigen::Vector3d q = Eigen::Vector3d::Zero();
    Eigen::Vector3d v = Eigen::Vector3d::Zero();
    samples.col(0).setZero();
    for (int i = 1; i <= steps; ++i) {
        const Eigen::Vector3d a1 = acceleration(q);
        const Eigen::Vector3d v2 = v + step / 2 * a1;
        const Eigen::Vector3d a2 = acceleration(q + step / 2 * v);
        const Eigen::Vector3d v3 = v + step / 2 * a2;
        const Eigen::Vector3d a3 = acceleration(q + step / 2 * v2);
        const Eigen::Vector3d v4 = v + step * a3;
        const Eigen::Vector3d a4 = acceleration(q + step * v3);
        q += step / 6 * (v + 2 * v2 + 2 * v3 + v4);
        v += step / 6 * (a1 + 2 * a2 + 2 * a3 + a4);
        samples.col(i).head<3>() = q;
        samples.col(i).tail<3>() = v;
    }
    return samples;
}

template <class X, class System>
Samples step_by_odeint(const System& system) {
    boost::numeric::odeint::runge_kutta4<X> stepper;
    Samples samples(6, steps + 1);
    X x{0, 0, 0, 0, 0, 0};
    samples.col(0).setZero();
    for (int i = 0; i < steps; ++i) {
        stepper.do_step(system, x, i * step, step);
        std::copy(x.begin(), x.end(), samples.col(i + 1).begin());
    }
    return samples;
}

template <class X>
Samples through_odeint(const Parameters& parameters) {
    const auto system = routh::stepped_pulley(parameters);
    return step_by_odeint<X>(routh::ode(system));
}

/// Odeint without routh, which tells its cost from the adaptor's.
Samples plain_odeint(const Parameters& parameters) {
    const auto acceleration = acceleration_by_hand(parameters);
    return step_by_odeint<Array>([&](const Array& x, Array& rate, double /*time*/) {
        const Eigen::Vector3d a = acceleration({x[0], x[1], x[2]});
        rate = {x[3], x[4], x[5], a[0], a[1], a[2]};
    });
}

double final_stretch(const Samples& samples) {
    return samples(0, steps);
}

template <int N>
double final_stretch(const routh::Trajectory<double, N>& path) {
    return path.back().q[0];
}

/// Times `solve`, once it agrees with the hand-written solution.
template <class Solve>
void measure(benchmark::State& timer, const Solve& solve) {
    Parameters parameters;
    if (!(std::abs(final_stretch(solve(parameters)) - final_stretch(by_hand(parameters))) < 1e-7)) {
        std::cerr << "A benchmark's result differs from the hand-written one.\n";
        std::exit(EXIT_FAILURE);
    }
    while (timer.KeepRunning()) {
        benchmark::DoNotOptimize(&parameters);
        auto result = solve(parameters);
        benchmark::DoNotOptimize(result);
        benchmark::ClobberMemory();
    }
}

void rk4_by_hand(benchmark::State& timer) {
    measure(timer, by_hand);
}

void rk4_plain_odeint(benchmark::State& timer) {
    measure(timer, plain_odeint);
}

void rk4_adaptor(benchmark::State& timer) {
    measure(timer, through_odeint<Array>);
}

void rk4_adaptor_eigen_state(benchmark::State& timer) {
    measure(timer, through_odeint<routh::PhaseVector<double, 3>>);
}

void rk4_through_simulate(benchmark::State& timer) {
    measure(timer, [](const Parameters& parameters) {
        return simulate_from_rest(routh::stepped_pulley(parameters), RungeKutta{});
    });
}

void rk4_by_name(benchmark::State& timer) {
    measure(timer, [](const Parameters& parameters) {
        return simulate_from_rest(routh::stepped_pulley(parameters), routh::RungeKutta4{});
    });
}

void exact(benchmark::State& timer) {
    measure(timer, [](const Parameters& parameters) {
        return simulate_from_rest(routh::stepped_pulley(parameters));
    });
}

void exact_dynamic_size(benchmark::State& timer) {
    measure(timer, [](const Parameters& parameters) {
        const auto fixed = routh::stepped_pulley(parameters);
        return simulate_from_rest(
            routh::LinearLagrangian<double>(fixed.mass(), fixed.stiffness(), fixed.force()));
    });
}

/// Too little damping to change the result, and enough to take the general path.
void exact_with_damping(benchmark::State& timer) {
    measure(timer, [](const Parameters& parameters) {
        return simulate_from_rest(
            routh::stepped_pulley(parameters).with_damping(1e-12 * Eigen::Matrix3d::Identity()));
    });
}

void repeated_runs(benchmark::internal::Benchmark* entry) {
    entry->MinTime(0.1)->Repetitions(15)->Unit(benchmark::kMicrosecond);
}

BENCHMARK(rk4_by_hand)->Apply(repeated_runs);
BENCHMARK(rk4_plain_odeint)->Apply(repeated_runs);
BENCHMARK(rk4_adaptor)->Apply(repeated_runs);
BENCHMARK(rk4_adaptor_eigen_state)->Apply(repeated_runs);
BENCHMARK(rk4_through_simulate)->Apply(repeated_runs);
BENCHMARK(rk4_by_name)->Apply(repeated_runs);
BENCHMARK(exact)->Apply(repeated_runs);
BENCHMARK(exact_dynamic_size)->Apply(repeated_runs);
BENCHMARK(exact_with_damping)->Apply(repeated_runs);

} // namespace pulley_runs
} // namespace
