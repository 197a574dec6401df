#include "support/checks.hpp"

#include <routh/sparse.hpp>
#include <routh/vibration.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace test::sparse_random {
namespace {

using Model = routh::VibrationModel;

/// Identical chains from the ground up, side by side. Every second node has no mass.
Model chains(int length, int count, bool is_sparse) {
    const int size = length * count;
    Eigen::SparseMatrix<double> mass(size, size);
    Eigen::SparseMatrix<double> stretches(size, size);
    for (int i = 0; i < size; ++i) {
        stretches.insert(i, i) = 20;
        if (i % length > 0) {
            stretches.insert(i, i - 1) = -20;
        }
        if (i % 2 == 1) {
            mass.insert(i, i) = 2;
        }
    }
    const Eigen::SparseMatrix<double> stiffness = stretches.transpose() * stretches;
    const Model model = is_sparse ? Model(routh::SparseLagrangian(mass, stiffness))
                                  : Model(Matrix(mass), Matrix(stiffness));
    return model.with_base("ground", Vector::Ones(size)).with_rayleigh_damping(0.2, 0.002);
}

TEST_CASE("a sparse model has the random response of the dense one") {
    const std::vector<std::string> outputs{"q5.relative", "q3''", "ground.reaction"};
    const Vector variances =
        routh::covariance(chains(6, 1, false), {{"ground''", 1}}, outputs).diagonal();
    const Model sparse = chains(6, 1, true);
    const Vector rms =
        routh::random_response(sparse, {{"ground''", routh::white_noise(1)}}, outputs).rms;
    CHECK(gap(rms.cwiseAbs2().cwiseQuotient(variances), Vector::Ones(3)) < 1e-8);
    CHECK_REFUSED("truncate_modes", routh::covariance(sparse, {{"ground''", 1}}, outputs));

    const Model large = chains(804, 1, true);
    CHECK_REFUSED("more than 400 modes",
                  routh::random_response(large, {{"q1", routh::white_noise(1)}}, {"q1"}));
    CHECK_REFUSED("give mode_count", routh::modal_peaks(large, "ground", {{0, 9}, {1, 1}}, {"q1"}));
}

TEST_CASE("a sparse model's modal peaks take the whole of a repeated frequency") {
    const routh::DesignSpectrum level({0, 9}, {3, 3});
    const std::vector<std::string> outputs{"q5", "ground.reaction"};
    const routh::ModalPeakOptions first{.mode_count = 1, .missing_mass = true};
    const auto one = routh::modal_peaks(chains(6, 1, false), "ground", level, outputs, first);
    const auto four = routh::modal_peaks(chains(6, 4, true), "ground", level, outputs, first);
    CHECK(four.periods.size() == 4);
    CHECK(gap(four.srss, one.srss.cwiseProduct(column({1, 4}))) < 1e-9);
    // The first shape of three equal masses is sin(jπ/7), and their sum of squares is 7/4.
    const double sum = std::sin(pi / 7) + std::sin(2 * pi / 7) + std::sin(3 * pi / 7);
    CHECK(gap(four.mass_share, sum * sum / 1.75 / 3) < 1e-10);
    const Model few = routh::truncate_modes(chains(6, 1, true), 1);
    CHECK(gap(routh::modal_peaks(few, "ground", level, outputs, {1}).mass_share, four.mass_share) <
          1e-10);
}

} // namespace
} // namespace test::sparse_random
