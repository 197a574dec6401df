#pragma once

// The pendulum of n links that every implementation is timed on: particles on massless rods, by
// their angles from the downward vertical.

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

namespace links {

inline constexpr double gravity = 9.81;

inline double mass_of(int link) {
    return 1 + 0.1 * link;
}

inline double length_of(int link) {
    return 0.9 - 0.01 * link;
}

/// The closed form, with its constants worked out beforehand, one sine and cosine for each link,
/// and an unrolled LDLᵀ or else Eigen's LLT.
template <int N, bool IsUnrolled = true>
class ByHand {
public:
    using Vector = Eigen::Vector<double, N>;
    using Matrix = Eigen::Matrix<double, N, N>;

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
        Vector force;
        for (int i = 0; i < N; ++i) {
            const double angle = q[i];
            sines[i] = std::sin(angle);
            cosines[i] = std::cos(angle);
            force[i] = -weights_[i] * sines[i];
        }
        Matrix mass;
#pragma GCC unroll 10
        for (int j = 0; j < N; ++j) {
            mass(j, j) = inertias_(j, j);
#pragma GCC unroll 10
            for (int i = j + 1; i < N; ++i) {
                const double cross =
                    inertias_(i, j) * (sines[i] * cosines[j] - cosines[i] * sines[j]);
                mass(i, j) = inertias_(i, j) * (cosines[i] * cosines[j] + sines[i] * sines[j]);
                force[i] -= cross * (v[j] * v[j]);
                force[j] += cross * (v[i] * v[i]);
            }
        }
        if constexpr (IsUnrolled) {
            solve(mass, force);
        } else {
            mass.template triangularView<Eigen::StrictlyUpper>().setZero();
            force = mass.llt().solve(force);
        }
        return force;
    }

private:
    EIGEN_ALWAYS_INLINE static void solve(Matrix& mass, Vector& x) {
#pragma GCC unroll 10
        for (int j = 0; j < N; ++j) {
            const double inverse = 1 / mass(j, j);
#pragma GCC unroll 10
            for (int k = j + 1; k < N; ++k) {
                const double factor = mass(k, j) * inverse;
#pragma GCC unroll 10
                for (int i = k; i < N; ++i) {
                    mass(i, k) -= factor * mass(i, j);
                }
                x[k] -= factor * x[j];
                mass(k, j) = factor;
            }
            x[j] *= inverse;
        }
#pragma GCC unroll 10
        for (int j = N - 1; j >= 0; --j) {
#pragma GCC unroll 10
            for (int i = N - 1; i > j; --i) {
                x[j] -= mass(i, j) * x[i];
            }
        }
    }

    Matrix inertias_ = Matrix::Zero();
    Vector weights_;
};

inline void require_agreement(bool agrees, const char* what) {
    if (!agrees) {
        std::cerr << what << " differ from the hand-written ones.\n";
        std::exit(EXIT_FAILURE);
    }
}

/// Times `accelerate(q, v)`, once it agrees with the closed form. An engine has each angle relative
/// to the link above, and is not timed on the conversion.
template <int N, class Accelerate>
void measure(benchmark::State& timer, const Accelerate& accelerate, bool is_relative = false) {
    using Vector = Eigen::Vector<double, N>;
    Vector q = Vector::LinSpaced(0.3, 1.9);
    Vector v = Vector::LinSpaced(-1, 2);
    Vector expected = ByHand<N>()(q, v);
    for (int i = N - 1; i > 0 && is_relative; --i) {
        for (Vector* const x : {&q, &v, &expected}) {
            (*x)[i] -= (*x)[i - 1];
        }
    }
    require_agreement(Vector(accelerate(q, v)).isApprox(expected, 1e-10), "Some accelerations");
    while (timer.KeepRunning()) {
        benchmark::DoNotOptimize(q.data());
        benchmark::DoNotOptimize(v.data());
        Vector a = accelerate(q, v);
        benchmark::DoNotOptimize(a.data());
        benchmark::ClobberMemory();
    }
}

inline void briefly(benchmark::internal::Benchmark* entry) {
    entry->MinTime(0.05)->Repetitions(15);
}

} // namespace links

/// Registers a function template for each size.
#define BENCHMARK_LINKS(function)                                                                  \
    BENCHMARK_TEMPLATE(function, 2)->Apply(links::briefly);                                        \
    BENCHMARK_TEMPLATE(function, 3)->Apply(links::briefly);                                        \
    BENCHMARK_TEMPLATE(function, 5)->Apply(links::briefly);                                        \
    BENCHMARK_TEMPLATE(function, 10)->Apply(links::briefly)
