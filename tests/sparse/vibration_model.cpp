#include "support/beams.hpp"
#include "support/lattices.hpp"

#include <routh/vibration.hpp>

#include <doctest/doctest.h>

#include <complex>

// A sparse model is compared with the dense one, which tests/vibration checks by closed forms.

namespace test::ports {
namespace {

using Model = routh::VibrationModel;
using Names = std::vector<std::string>;

/// The largest difference in each column, as a share of that column's largest entry.
double column_gap(const Matrix& values, const Matrix& expected) {
    double worst = 0;
    for (Eigen::Index j = 0; j < expected.cols(); ++j) {
        worst = std::max(worst, gap(values.col(j), expected.col(j)) /
                                    expected.col(j).cwiseAbs().maxCoeff());
    }
    return worst;
}

double table_gap(const Eigen::MatrixXcd& values, const Eigen::MatrixXcd& expected) {
    double worst = 0;
    for (Eigen::Index i = 0; i < expected.size(); ++i) {
        worst = std::max(worst, std::abs(values(i) - expected(i)) / std::abs(expected(i)));
    }
    return worst;
}

Model clamped(const Model& model) {
    return model.with_support("q0").with_support("q1").with_rayleigh_damping(0.3, 0.01);
}

TEST_CASE("a sparse model has the frequency response of the dense one") {
    const Beam beam(4, Beam::free);
    Matrix spin = Matrix::Zero(10, 10);
    spin(8, 6) = -(spin(6, 8) = 0.05);
    const Model sparse = clamped(Model(Large(beam.mass, beam.stiffness).with_gyroscopic(spin)));
    const Model dense = clamped(Model(System(beam.mass, beam.stiffness).with_gyroscopic(spin)));
    CHECK(sparse.is_sparse());
    const Names outputs{"q8.relative", "q0.reaction", "q1.reaction"};
    const Vector rates = column({0, 3.5, 40});
    for (const char* input : {"q6", "q0''", "q1''"}) {
        CAPTURE(input);
        const auto table = [&](const Model& model) {
            return routh::frequency_response(model, input, outputs, rates.tail(2));
        };
        CHECK(table_gap(table(sparse), table(dense)) < 1e-10);
        CHECK(table_gap(table(sparse.with_structural_damping(Sparse(0.1 * beam.stiffness))),
                        table(dense.with_structural_damping(0.1))) < 1e-10);
        CHECK(table_gap(routh::unbalance_response(sparse, input, outputs, rates.tail(2)),
                        routh::unbalance_response(dense, input, outputs, rates.tail(2))) < 1e-10);
        CHECK(table_gap(table(routh::truncate_modes(sparse, 4)), table(dense)) < 1e-2);
    }
    // A cantilever's tip deflects by L³/3EI, and under its own weight by w L⁴/8EI.
    const Model lossy =
        clamped(Model(Large(beam.mass, beam.stiffness))).with_structural_damping(0.5);
    const std::complex<double> modulus(1, 0.5);
    CHECK(std::abs(routh::frequency_response(lossy, "q8", "q8", rates)[0] * modulus - 1.0 / 3) <
          1e-12);
    CHECK(std::abs(routh::frequency_response(lossy, "q0''", "q8.relative", rates)[0] * modulus +
                   0.125) < 1e-12);
    CHECK(gap(Matrix(sparse.system<Large>().damping()), dense.system().damping()) < 1e-12);
    CHECK_REFUSED("system<SparseLagrangian>", sparse.system());
    CHECK_REFUSED("truncate_modes", routh::state_space(sparse, {"q8"}, {"q8"}));
    CHECK_REFUSED("truncate_modes", sparse.with_modal_damping(0.1));
}

TEST_CASE("a truncated sparse model keeps the deflection of a loaded massless coordinate") {
    // A chain of unit springs from q0, whose compliance is min(i, j).
    const Matrix stiffness = lattices(6, 1).stiffness();
    const Matrix mass = diagonal({1, 1, 0, 2, 0, 1});
    const Vector push = column({0, 0, 1, 0, 0, 0});
    const Model sparse = Model(Large(mass, stiffness, push)).with_support("q0");
    for (const Eigen::Index count : {1, 2, 3}) {
        CHECK(gap(routh::equilibrium(routh::truncate_modes(sparse, count)),
                  column({0, 1, 2, 2, 2, 2})) < 1e-10);
    }
    const auto table = [](const Model& model) {
        return routh::frequency_response(model.with_rayleigh_damping(0.1, 0.2), "q4",
                                         Names{"q4", "q0.reaction"}, column({0, 0.7, 3}));
    };
    CHECK(table_gap(table(routh::truncate_modes(sparse, 3)),
                    table(Model(mass, stiffness).with_support("q0"))) < 1e-10);

    // The mass lies midway between two coordinates.
    const Model bar(Large(Matrix{{1, 1}, {1, 1}}, diagonal({1, 3}), column({1, 0})));
    CHECK_REFUSED("combination of q", routh::truncate_modes(bar, 1));
}

TEST_CASE("a sparse model converges on the dense one in time") {
    // A chain whose second node has no mass, and whose first mass couples to the support.
    const Matrix mass{{1, 0.2, 0, 0}, {0.2, 1, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 2}};
    const Matrix stiffness = 10 * Matrix(lattices(4, 1).stiffness());
    const Matrix damping{{1, -1, 0, 0}, {-1, 1, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0.3}};
    const Vector weight = column({0, 0, 0, 0.5});
    const Model sparse =
        Model(Large(mass, stiffness, weight).with_damping(damping)).with_support("q0");
    const Model dense =
        Model(mass, stiffness, {.damping = damping, .force = weight}).with_support("q0");
    CHECK(gap(routh::equilibrium(sparse), column({0, 0.05, 0.1, 0.15})) < 1e-14);

    const routh::Harmonic<> wave{1, 2, 0.4};
    const routh::SampledSignal<> record(column({0, 0.33, 0.71, 1.13}), column({0, 3, -2, 0}));
    const routh::SampledSignal<> kerb(column({0.43, 9}), column({1, 1}));
    const Names all{"q3", "q2''", "q1''", "q1.relative'", "q0.reaction"};
    const Grid grid{0.0, 1.9, 0.25};
    const auto error = [&](const routh::Excitation& given, const Names& outputs, double step) {
        return column_gap(
            routh::simulate(sparse, {given}, outputs, grid, {.max_step = step}).values,
            routh::simulate(dense, {given}, outputs, grid).values);
    };
    for (const std::string input : {"q0", "q0'", "q0''", "q3"}) {
        CAPTURE(input);
        const Matrix exact = routh::simulate(dense, {{input, wave}}, all, grid).values;
        const auto inner_error = [&](double step) {
            const Matrix values =
                routh::simulate(sparse, {{input, wave}}, all, grid, {.max_step = step}).values;
            CHECK(column_gap(values, exact) < 1e-2);
            // The differences at the two ends are one-sided.
            return column_gap(values.middleRows(1, 7), exact.middleRows(1, 7));
        };
        CHECK(gap(std::log2(inner_error(0.025) / inner_error(0.0125)), 2) < 0.05);
    }
    CHECK(error({"q0''", record}, all, 0.01) < 2e-3);
    CHECK(error({"q0", record}, {"q1", "q3"}, 0.01) < 2e-3);
    CHECK(error({"q0", kerb}, {"q1", "q3"}, 0.01) < 2e-2);
    CHECK_REFUSED("second derivative", routh::simulate(sparse, {{"q0", record}}, all, grid));
    CHECK_REFUSED("max_step", routh::simulate(sparse, {{"q0", wave}}, all, grid, {.max_step = 0}));
}

} // namespace
} // namespace test::ports
