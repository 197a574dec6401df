// Ten modes and 100 time steps of a lattice of unit masses and springs, held at its edges: against
// SciPy at 400 × 250, and alone at three sizes.

#include "python.hpp"

#include <routh/sparse.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <vector>

namespace {

using Sparse = Eigen::SparseMatrix<double>;

struct Run {
    std::array<double, 2> seconds;
    /// The tenth ω², and |q| after the steps.
    std::array<double, 2> results;
};

Sparse lattice(int width, int height) {
    const int size = width * height;
    Sparse lower(size, size);
    lower.reserve(Eigen::VectorXi::Constant(size, 3));
    for (int i = 0; i < size; ++i) {
        lower.insert(i, i) = 4;
        if ((i + 1) % width > 0) {
            lower.insert(i + 1, i) = -1;
        }
        if (i + width < size) {
            lower.insert(i + width, i) = -1;
        }
    }
    return lower.selfadjointView<Eigen::Lower>();
}

/// Each time includes checking the matrices, ordering them and factorising.
Run by_routh(int width, int height) {
    const Sparse stiffness = lattice(width, height);
    const Eigen::VectorXd ones = Eigen::VectorXd::Ones(stiffness.rows());
    const Sparse mass(ones.asDiagonal());
    const routh::State<double> rest{0 * ones, 0 * ones};
    Run run{};
    const auto began = std::chrono::steady_clock::now();
    const auto elapsed = [began] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    };
    run.results[0] = routh::normal_modes(routh::SparseLagrangian(mass, stiffness), 10)
                         .squared_angular_frequencies()[9];
    run.seconds[0] = elapsed();
    routh::simulate(routh::SparseLagrangian(mass, stiffness, ones), rest,
                    routh::TimeGrid{0, 50, 0.5}, routh::GeneralizedAlpha{.spectral_radius = 1},
                    [&run](const auto& state, double /*t*/) { run.results[1] = state.q.norm(); });
    run.seconds[1] = elapsed() - run.seconds[0];
    return run;
}

std::optional<Run> by_scipy() {
    const std::vector<double> x = numbers_from_python("lattice.py", "400 250");
    return x.size() == 4 ? std::optional(Run{{x[0], x[1]}, {x[2], x[3]}}) : std::nullopt;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

bool compare() {
    std::array<std::vector<double>, 2> ours;
    std::array<std::vector<double>, 2> theirs;
    for (int repetition = 0; repetition < 5; ++repetition) {
        const Run own = by_routh(400, 250);
        const std::optional<Run> other = by_scipy();
        for (const std::size_t k : {0U, 1U}) {
            if (!other || !(std::abs(own.results[k] / other->results[k] - 1) < 1e-9)) {
                std::puts(other ? "The results disagree."
                                : "SciPy did not run; install it, and configure again.");
                return false;
            }
            ours[k].push_back(own.seconds[k]);
            theirs[k].push_back(other->seconds[k]);
        }
    }
    for (const std::size_t k : {0U, 1U}) {
        std::printf("400 x 250, %-9s: %.2f s, SciPy %.2f s, ratio %.2f (target: below 1)\n",
                    k == 0 ? "ten modes" : "100 steps", median(ours[k]), median(theirs[k]),
                    median(ours[k]) / median(theirs[k]));
    }
    return true;
}

} // namespace

int main() {
    // Each size has a process of its own, whose peak memory is then its own.
    for (const auto& [width, height] : {std::array{100, 100}, {400, 250}, {1000, 1000}}) {
        if (fork() == 0) {
            const Run run = by_routh(width, height);
            rusage usage{};
            getrusage(RUSAGE_SELF, &usage);
            std::printf("%7d coordinates: ten modes %.2f s, 100 steps %.2f s, %ld MiB\n",
                        width * height, run.seconds[0], run.seconds[1], usage.ru_maxrss / 1024);
            return 0;
        }
        wait(nullptr);
    }
    return compare() ? 0 : 1;
}
