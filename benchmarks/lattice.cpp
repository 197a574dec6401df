// Modes and time steps of a lattice of unit masses and springs, held at its edges: alone at three
// sizes, and against SciPy at 100,000 coordinates. The times are CPU times, and each includes
// checking the matrices, ordering them and factorising.

#include "python.hpp"

#include <routh/sparse.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

namespace {

using Sparse = Eigen::SparseMatrix<double>;

/// The numbers that routh and SciPy must agree on.
using Results = std::array<double, 2>;

struct Matrices {
    Sparse mass;
    Sparse stiffness;
    Sparse damping = Sparse(mass.rows(), mass.rows());
    Sparse gyroscopic = Sparse(mass.rows(), mass.rows());
};

Sparse diagonal(const Eigen::VectorXd& entries) {
    return Sparse(entries.asDiagonal());
}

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

/// The Kronecker product of a 2 × 2 pattern and a block.
Sparse twins(const Sparse& block, const Eigen::Matrix2d& pattern) {
    const auto half = static_cast<int>(block.rows());
    std::vector<Eigen::Triplet<double>> entries;
    for (int j = 0; j < 2 * half; ++j) {
        for (Sparse::InnerIterator entry(block, j % half); entry; ++entry) {
            for (const int side : {0, 1}) {
                entries.emplace_back(side * half + entry.index(), j,
                                     pattern(side, j / half) * entry.value());
            }
        }
    }
    Sparse whole(2 * block.rows(), 2 * block.rows());
    whole.setFromTriplets(entries.begin(), entries.end());
    return whole.pruned();
}

Matrices undamped(int width, int height) {
    const Sparse stiffness = lattice(width, height);
    return {diagonal(Eigen::VectorXd::Ones(stiffness.rows())), stiffness};
}

/// Rayleigh's damping, and a dashpot at every 97th mass.
Matrices damped(int width, int height) {
    Matrices given = undamped(width, height);
    Eigen::VectorXd dashpots = Eigen::VectorXd::Zero(given.mass.rows());
    for (Eigen::Index i = 0; i < dashpots.size(); i += 97) {
        dashpots[i] = 2e-3;
    }
    given.damping = 1e-5 * given.mass + 5e-3 * given.stiffness + diagonal(dashpots);
    return given;
}

/// Two damped lattices of half the size, as the two planes of a rotor.
Matrices spinning(int width, int height) {
    const Sparse plane = lattice(height, width / 2);
    const Sparse stiffness = twins(plane, Eigen::Matrix2d::Identity());
    const Sparse polar =
        diagonal(Eigen::VectorXd::LinSpaced(plane.rows(), 0.002, 0.01)) + 0.1 * plane;
    return {diagonal(Eigen::VectorXd::Ones(stiffness.rows())), stiffness, 5e-3 * stiffness,
            twins(polar, Eigen::Matrix2d{{0, 1}, {-1, 0}})};
}

/// The lattice without the springs at its edges.
Matrices unsupported(int width, int height) {
    Matrices given = undamped(width, height);
    given.stiffness -= diagonal(given.stiffness * Eigen::VectorXd::Ones(given.mass.rows()));
    given.damping = 5e-3 * given.stiffness;
    return given;
}

/// All the masses in one row. Its solves cost little, so the rest of the search shows.
Matrices chain(int width, int height) {
    Matrices given = undamped(width * height, 1);
    given.stiffness -= 2 * given.mass;
    given.damping = 1e-6 * given.mass + 5e-3 * given.stiffness;
    return given;
}

Results tenth_square(const routh::SparseLagrangian& system) {
    return {routh::normal_modes(system, 10).squared_angular_frequencies()[9], 1};
}

Results length_after_steps(const routh::SparseLagrangian& system) {
    const Eigen::VectorXd ones = Eigen::VectorXd::Ones(system.size());
    double length = 0;
    routh::simulate(system.with_force(ones), routh::State<double>{0 * ones, 0 * ones},
                    routh::TimeGrid{0, 50, 0.5}, routh::GeneralizedAlpha{.spectral_radius = 1},
                    [&length](const auto& state, double /*t*/) { length = state.q.norm(); });
    return {length, 1};
}

Results pole_sums(const routh::SparseLagrangian& system, double rate) {
    Results sums{};
    for (const auto& mode : routh::complex_modes(system, 10, rate)) {
        sums = {sums[0] + mode.pole.real(), sums[1] + mode.pole.imag()};
    }
    return sums;
}

Results lowest_poles(const routh::SparseLagrangian& system) {
    return pole_sums(system, 0);
}

Results inner_poles(const routh::SparseLagrangian& system) {
    return pole_sums(system, 0.2);
}

Results band_sums(const routh::SparseLagrangian& system) {
    const Eigen::VectorXd squares = routh::normal_modes(system, routh::FrequencyBand{0.5, 0.5025})
                                        .squared_angular_frequencies();
    return {squares.sum(), static_cast<double>(squares.size())};
}

struct Task {
    const char* name;
    Matrices (*matrices)(int, int);
    Results (*work)(const routh::SparseLagrangian&);
};

/// In the order of lattice.py.
constexpr std::array<Task, 9> tasks{{{"ten modes", undamped, tenth_square},
                                     {"100 steps", undamped, length_after_steps},
                                     {"ten damped modes", damped, lowest_poles},
                                     {"ten damped modes near 0.2", damped, inner_poles},
                                     {"ten gyroscopic modes", spinning, lowest_poles},
                                     {"ten gyroscopic modes near 0.2", spinning, inner_poles},
                                     {"the modes from 0.5 to 0.5025", undamped, band_sums},
                                     {"ten damped modes, free", unsupported, lowest_poles},
                                     {"ten damped modes of a chain", chain, lowest_poles}}};

struct Run {
    double seconds;
    Results results;
};

Run by_routh(const Task& task, int width, int height) {
    const Matrices given = task.matrices(width, height);
    const std::clock_t began = std::clock();
    const Results results = task.work(routh::SparseLagrangian(given.mass, given.stiffness)
                                          .with_damping(given.damping)
                                          .with_gyroscopic(given.gyroscopic));
    return {static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC, results};
}

/// In a process of its own, whose peak memory is then its own.
void run_alone(const Task& task, int width, int height) {
    if (fork() == 0) {
        const Run run = by_routh(task, width, height);
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        std::printf("%7d coordinates, %-29s: %5.2f s, %4ld MiB\n", width * height, task.name,
                    run.seconds, usage.ru_maxrss / 1024);
        _exit(std::fflush(stdout));
    }
    wait(nullptr);
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

bool compare(std::size_t k) {
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int repetition = 0; repetition < 3; ++repetition) {
        const Run own = by_routh(tasks.at(k), 400, 250);
        const std::vector<double> other = numbers_from_python("lattice.py", std::to_string(k));
        if (other.size() != 3) {
            std::puts("SciPy did not run; install it, and configure again.");
            return false;
        }
        if (!(std::abs(own.results[0] / other[1] - 1) + std::abs(own.results[1] / other[2] - 1) <
              1e-8)) {
            std::printf("The results disagree for %s.\n", tasks.at(k).name);
            return false;
        }
        ours.push_back(own.seconds);
        theirs.push_back(other[0]);
    }
    std::printf("%-29s: %.2f s, SciPy %.2f s, ratio %.2f (target: below 1)\n", tasks.at(k).name,
                median(ours), median(theirs), median(ours) / median(theirs));
    return true;
}

} // namespace

int main() {
    for (const Task& task : tasks) {
        run_alone(task, 100, 100);
        run_alone(task, 400, 250);
    }
    for (const std::size_t k : {0U, 1U, 2U}) {
        run_alone(tasks.at(k), 1000, 1000);
    }
    for (std::size_t k = 0; k < tasks.size(); ++k) {
        if (!compare(k)) {
            return 1;
        }
    }
    return 0;
}
