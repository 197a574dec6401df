// Dense modes against SciPy's eigh, and how verdicts and complex modes grow with the size.

#include "growth.hpp"
#include "python.hpp"

#include <routh/analysis/mode_tracking.hpp>
#include <routh/linear.hpp>
#include <routh/numerics/split_mix.hpp>

#include <benchmark/benchmark.h>

#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

namespace modes {
namespace {

using Matrix = Eigen::MatrixXd;
using System = routh::LinearLagrangian<double>;

void require(bool holds, const std::string& what) {
    if (!holds) {
        std::cerr << what << " are wrong.\n";
        std::exit(EXIT_FAILURE);
    }
}

/// Entries in [−1, 1), the same as in modes.py.
Matrix random_matrix(int rows, int columns, std::uint64_t seed) {
    Matrix matrix(rows, columns);
    for (Eigen::Index i = 0; i < matrix.size(); ++i) {
        const std::uint64_t bits = routh::detail::split_mix(seed, static_cast<std::uint64_t>(i));
        matrix(i) = std::ldexp(static_cast<double>(bits >> 11U), -52) - 1;
    }
    return matrix;
}

/// A Aᵀ for a random A.
Matrix gram(int size, int rank, std::uint64_t seed) {
    const Matrix root = random_matrix(size, rank, seed);
    return routh::detail::product<double>(root, root.transpose());
}

/// Unit springs between masses, and one of stiffness `ground` at the first.
Matrix chain(int size, double ground) {
    Matrix stiffness = Matrix::Zero(size, size);
    stiffness(0, 0) = ground;
    for (int i = 1; i < size; ++i) {
        stiffness(i - 1, i - 1) += stiffness(i, i) = 1;
        stiffness(i - 1, i) = stiffness(i, i - 1) = -1;
    }
    return stiffness;
}

struct Pair {
    Matrix mass;
    Matrix stiffness;
};

Pair pair_named(const std::string& name) {
    constexpr int size = 400;
    const Matrix unit = Matrix::Identity(size, size);
    if (name == "chain") {
        return {unit, chain(size, 1)};
    }
    return {gram(size, size, 1) + size * unit,
            name == "free" ? gram(size, size - 6, 2) : Matrix(gram(size, size, 2) + unit)};
}

routh::NormalModes<double> modes_of(const Pair& pair) {
    return routh::normal_modes(System(pair.mass, pair.stiffness));
}

/// CPU time, as on SciPy's side. It includes the checks and the inverse mass of the constructor.
void dense_modes(benchmark::State& timer, const char* name) {
    const Pair pair = pair_named(name);
    while (timer.KeepRunning()) {
        const std::clock_t start = std::clock();
        benchmark::DoNotOptimize(modes_of(pair));
        timer.SetIterationTime(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
}

/// SciPy gives its time, then Σ k ω²_k and Σ |W_ij|, in which every mode has a part.
void eigh(benchmark::State& timer, const char* name) {
    const auto found = modes_of(pair_named(name));
    const Eigen::VectorXd squares = found.squared_angular_frequencies();
    const double moment = squares.dot(Eigen::VectorXd::LinSpaced(400, 1, 400));
    // The rigid shapes are not unique.
    const double size = found.shapes().rightCols(394).cwiseAbs().sum();
    while (timer.KeepRunning()) {
        const std::vector<double> numbers = numbers_from_python("modes.py", name);
        require(numbers.size() == 3 && std::abs(numbers[1] / moment - 1) < 1e-13 &&
                    std::abs(numbers[2] / size - 1) < 1e-10,
                "The modes, or SciPy's,");
        timer.SetIterationTime(numbers[0]);
    }
}

Matrix twice(const Matrix& block) {
    Matrix both = Matrix::Zero(2 * block.rows(), 2 * block.rows());
    both.topLeftCorner(block.rows(), block.rows()) = block;
    both.bottomRightCorner(block.rows(), block.rows()) = block;
    return both;
}

/// Two equal chains. With a negative spring to the ground, each has one mode that diverges.
System twin_chains(int size, double ground = -0.001) {
    return {Matrix::Identity(size, size), twice(chain(size / 2, ground))};
}

/// q'' + G q' − q = 0 in planes with different spins, each plane twice. No pole grows.
System twin_tops(int size) {
    Matrix spin = Matrix::Zero(size / 2, size / 2);
    for (int i = 0; i + 1 < size / 2; i += 2) {
        spin(i + 1, i) = -(spin(i, i + 1) = 3 + 2.0 * i / size);
    }
    const Matrix unit = Matrix::Identity(size, size);
    return System(unit, -unit).with_gyroscopic(twice(spin));
}

/// Free charges in a magnetic field: every mode is rigid, and G couples them in pairs.
System charges(int size) {
    return System(Matrix::Identity(size, size), Matrix::Zero(size, size))
        .with_gyroscopic(twin_tops(size).gyroscopic());
}

/// Twin chains with dashpots that couple all the modes of each.
System damped_chains(int size, double ground) {
    const Matrix dashpots = random_matrix(size / 2, 1, 3).cwiseAbs().asDiagonal();
    return System(Matrix::Identity(size, size), twice(chain(size / 2, ground)))
        .with_damping(twice(0.1 * dashpots));
}

growth::Work verdict(const System& system, routh::Verdict expected) {
    return [=] { require(routh::stability(system).verdict == expected, "Some verdicts"); };
}

void require_solutions(const System& system, const std::vector<routh::ComplexMode<>>& modes) {
    for (std::size_t i = 0; i < modes.size(); i += modes.size() / 8) {
        const auto& [s, w] = modes[i];
        const Eigen::VectorXcd forces =
            s * s * w + s * system.damping().lazyProduct(w) + system.stiffness().lazyProduct(w);
        require(forces.norm() < 1e-11, "Some complex modes");
    }
}

growth::Work complex_modes(const System& system) {
    return [=] { require_solutions(system, routh::complex_modes(system)); };
}

growth::Work tracking(int size) {
    return [size] {
        const auto family = [size](double ground) { return damped_chains(size, ground); };
        require_solutions(family(2), routh::follow_modes(family, {1, 2, 1}).back().modes);
    };
}

bool register_all() {
    for (const char* name : {"full", "chain", "free"}) {
        benchmark::RegisterBenchmark((std::string("dense_modes/") + name).c_str(), dense_modes,
                                     name)
            ->Iterations(5)
            ->Repetitions(5)
            ->UseManualTime()
            ->Unit(benchmark::kMillisecond);
        if (!std::string(PYTHON).empty()) {
            benchmark::RegisterBenchmark((std::string("eigh/") + name).c_str(), eigh, name)
                ->Iterations(1)
                ->Repetitions(5)
                ->UseManualTime()
                ->Unit(benchmark::kMillisecond);
        }
    }
    const auto add = [](const std::string& name, growth::Work (*prepare)(int)) {
        benchmark::RegisterBenchmark(("growth/" + name).c_str(), growth::measure, prepare)
            ->Args({100, 200})
            ->Iterations(3)
            ->Unit(benchmark::kMillisecond);
    };
    using routh::Verdict;
    add("verdict/twin_chains", [](int n) { return verdict(twin_chains(n), Verdict::unstable); });
    add("verdict/sound_chains",
        [](int n) { return verdict(twin_chains(n, 0.001), Verdict::stable); });
    add("verdict/twin_tops", [](int n) { return verdict(twin_tops(n), Verdict::linearly_stable); });
    add("verdict/charges", [](int n) { return verdict(charges(n), Verdict::neutral); });
    add("complex_modes/twin_chains", [](int n) { return complex_modes(twin_chains(n)); });
    add("complex_modes/damped", [](int n) { return complex_modes(damped_chains(n, 1)); });
    add("follow_modes/damped", tracking);
    return true;
}

[[maybe_unused]] const bool is_registered = register_all();

} // namespace
} // namespace modes
