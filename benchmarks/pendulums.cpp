// One set of accelerations of a pendulum of n links, and the time to record a long chain.

#include <routh/nonlinear.hpp>

#include <Eigen/Cholesky>
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

namespace {

constexpr double gravity = 9.81;

double mass_of(int link) {
    return 1 + 0.1 * link;
}

double length_of(int link) {
    return 0.9 - 0.01 * link;
}

template <int N>
routh::Lagrangian<N> record_pendulum(int links) {
    routh::Mechanism<N> parts(links);
    Eigen::Vector2<routh::Expr> tip(0, 0);
    for (int i = 0; i < links; ++i) {
        const routh::Expr angle = parts.coordinate(i);
        tip += length_of(i) * Eigen::Vector2<routh::Expr>(sin(angle), -cos(angle));
        parts.add_particle(mass_of(i), tip);
    }
    return parts.set_gravity({0, -gravity}).build();
}

/// The closed form, with its constants worked out beforehand and one sine and cosine for each link.
template <int N>
class ByHand {
public:
    using Vector = Eigen::Vector<double, N>;

    ByHand() {
        double carried = 0;
        for (int i = N - 1; i >= 0; --i) {
            carried += mass_of(i);
            weights_[i] = carried * gravity * length_of(i);
            for (int j = 0; j <= i; ++j) {
                inertias_(i, j) = carried * length_of(i) * length_of(j);
            }
        }
    }

    Vector operator()(const Vector& q, const Vector& v) const {
        Vector sines;
        Vector cosines;
        for (int i = 0; i < N; ++i) {
            const double angle = q[i];
            sines[i] = std::sin(angle);
            cosines[i] = std::cos(angle);
        }
        Eigen::Matrix<double, N, N> mass = inertias_;
        Vector force = -weights_.cwiseProduct(sines);
        for (int j = 0; j < N; ++j) {
            for (int i = j + 1; i < N; ++i) {
                const double cross =
                    inertias_(i, j) * (sines[i] * cosines[j] - cosines[i] * sines[j]);
                mass(i, j) *= cosines[i] * cosines[j] + sines[i] * sines[j];
                force[i] -= cross * v[j] * v[j];
                force[j] += cross * v[i] * v[i];
            }
        }
        return mass.llt().solve(force);
    }

private:
    Eigen::Matrix<double, N, N> inertias_ = Eigen::Matrix<double, N, N>::Zero();
    Vector weights_;
};

/// Times `accelerate`, once it agrees with the closed form.
template <int N, class Accelerate>
void measure(benchmark::State& timer, const Accelerate& accelerate) {
    Eigen::Vector<double, N> q = Eigen::Vector<double, N>::LinSpaced(0.3, 1.9);
    Eigen::Vector<double, N> v = Eigen::Vector<double, N>::LinSpaced(-1, 2);
    if (!accelerate(q, v).isApprox(ByHand<N>()(q, v), 1e-11)) {
        std::cerr << "A pendulum's accelerations differ from the closed form.\n";
        std::exit(EXIT_FAILURE);
    }
    while (timer.KeepRunning()) {
        benchmark::DoNotOptimize(q.data());
        benchmark::DoNotOptimize(v.data());
        Eigen::Vector<double, N> a = accelerate(q, v);
        benchmark::DoNotOptimize(a.data());
        benchmark::ClobberMemory();
    }
}

template <int N>
void links_by_hand(benchmark::State& timer) {
    measure<N>(timer, ByHand<N>());
}

template <int N>
void links_recorded(benchmark::State& timer) {
    const routh::Lagrangian<N> system = record_pendulum<N>(N);
    measure<N>(timer, [&](const auto& q, const auto& v) {
        return routh::accelerations(system, routh::State{q, v});
    });
}

void record_50_links(benchmark::State& timer) {
    while (timer.KeepRunning()) {
        benchmark::DoNotOptimize(record_pendulum<Eigen::Dynamic>(50));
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

void briefly(benchmark::internal::Benchmark* entry) {
    entry->MinTime(0.05)->Repetitions(15);
}

void in_milliseconds(benchmark::internal::Benchmark* entry) {
    entry->Iterations(1)->Repetitions(5)->Unit(benchmark::kMillisecond);
}

BENCHMARK_TEMPLATE(links_by_hand, 2)->Apply(briefly);
BENCHMARK_TEMPLATE(links_by_hand, 3)->Apply(briefly);
BENCHMARK_TEMPLATE(links_by_hand, 5)->Apply(briefly);
BENCHMARK_TEMPLATE(links_by_hand, 10)->Apply(briefly);
BENCHMARK_TEMPLATE(links_recorded, 2)->Apply(briefly);
BENCHMARK_TEMPLATE(links_recorded, 3)->Apply(briefly);
BENCHMARK_TEMPLATE(links_recorded, 5)->Apply(briefly);
BENCHMARK_TEMPLATE(links_recorded, 10)->Apply(briefly);
BENCHMARK(record_50_links)->Apply(in_milliseconds);
BENCHMARK(record_50_spatial_bodies)->Apply(in_milliseconds);

} // namespace
