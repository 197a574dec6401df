#include "support/random_systems.hpp"

namespace test {
namespace {

Vector squares_of(const System& system) {
    return routh::normal_modes(system).squared_angular_frequencies();
}

void check_shapes(const System& system, double tolerance) {
    const auto modes = routh::normal_modes(system);
    const Matrix shapes = modes.shapes();
    const Vector squares = modes.squared_angular_frequencies();
    CHECK(gap(shapes.transpose() * system.mass() * shapes, unit_matrix(system.size())) < tolerance);
    CHECK(gap(shapes.transpose() * system.stiffness() * shapes, Matrix(squares.asDiagonal())) <
          tolerance * squares.maxCoeff());
}

} // namespace

TEST_CASE("two equal masses between walls") {
    const auto modes = routh::normal_modes(System(diagonal({2, 2}), Matrix{{4, -2}, {-2, 4}}));
    CHECK(gap(modes.angular_frequencies(), column({1, std::sqrt(3.0)})) < 1e-15);
    CHECK(gap(modes.frequencies_hz()[0], 1 / (2 * pi)) < 1e-16);
    CHECK(gap(modes.shapes(), Matrix{{0.5, 0.5}, {0.5, -0.5}}) < 1e-15);
    CHECK(modes.rigid_count() == 0);
}

TEST_CASE("a uniform free chain has the closed-form frequencies, small or large") {
    for (const int size : {2, 5, 60}) {
        const System chain = free_chain(Vector::Ones(size), Vector::Ones(size - 1));
        const Vector expected =
            2 * (Vector::LinSpaced(size, 0, size - 1) * pi / (2 * size)).array().sin();
        CHECK(gap(routh::normal_modes(chain).angular_frequencies(), expected) < 1e-14);
        check_shapes(chain, 1e-13);
    }
}

TEST_CASE("property: any free chain has one mode at exactly zero") {
    for (int seed = 0; seed < 200; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const int size = 2 + seed % 12;
        const Vector masses = random.units(size).cwiseSqrt();
        const Vector springs = random.units(size - 1).cwiseSqrt();
        const Vector frequencies =
            routh::normal_modes(free_chain(masses, springs)).angular_frequencies();
        CHECK(frequencies[0] == 0);
        CHECK(frequencies[1] > 0);
    }
}

TEST_CASE("a slow mode is not rigid, in any units") {
    const System system(unit_matrix(3), diagonal({0, 1e-6, 1e6}));
    for (const double second : {1e-9, 1.0, 1e9}) {
        const System scaled = in_units(system, column({1e5, 1e-7, 1e3}), second);
        const Vector frequencies = routh::normal_modes(scaled).angular_frequencies() / second;
        CHECK(frequencies[0] == 0);
        CHECK(gap(frequencies[1], 1e-3) < 1e-18);
        CHECK(gap(frequencies[2], 1e3) < 1e-12);
    }
}

TEST_CASE("a slow mode keeps its digits when the mass couples it to a fast one") {
    // det(K − ω² M) = 3 ω⁴ − 2 (a + b) ω² + a b, so the small root is a/2 to 1e-20.
    const Vector squares = squares_of(System(Matrix{{2, 1}, {1, 2}}, diagonal({1e10, 1e-10})));
    CHECK(gap(squares[0] / 0.5e-10, 1) < 1e-14);
    CHECK(gap(squares[1] / (2e10 / 3), 1) < 1e-14);
}

TEST_CASE("repeated frequencies have mass-orthonormal shapes that are not mixed") {
    Matrix stiffness = Matrix::Zero(4, 4);
    stiffness.topLeftCorner(2, 2) = 610 * Matrix{{2, -1}, {-1, 1}};
    stiffness.bottomRightCorner(2, 2) = stiffness.topLeftCorner(2, 2);
    const System system(unit_matrix(4), stiffness);
    const double low = 305 * (3 - std::sqrt(5.0));
    const double high = 305 * (3 + std::sqrt(5.0));
    CHECK(gap(squares_of(system), column({low, low, high, high})) < 1e-12);
    check_shapes(system, 1e-14);
    const Matrix shapes = routh::normal_modes(system).shapes();
    CHECK(shapes.col(0).tail(2).isZero(0));
    CHECK(shapes.col(1).head(2).isZero(0));
}

TEST_CASE("modes that cross keep their shapes") {
    for (const double p : {0.0, 0.999999, 1.0, 1.000001, 2.0}) {
        const Matrix shapes =
            routh::normal_modes(System(unit_matrix(2), diagonal({1 + p, 2}))).shapes();
        CHECK(gap(shapes, p <= 1 ? unit_matrix(2) : Matrix{{0, 1}, {1, 0}}) == 0);
    }
}

TEST_CASE("a diverging or gyroscopic system gives no false frequency") {
    const System upright(unit_matrix(2), diagonal({4, -9}));
    CHECK(gap(squares_of(upright), column({-9, 4})) == 0);
    CHECK_REFUSED("unstable", routh::normal_modes(upright).angular_frequencies());
    CHECK_REFUSED("use poles",
                  routh::normal_modes(upright.with_gyroscopic(Matrix{{0, 1}, {-1, 0}})));
    CHECK(gap(squares_of(System(unit_matrix(2), Matrix{{0, 1}, {1, 0}})), column({-1, 1})) < 1e-15);
}

TEST_CASE("property: modes agree with Eigen's, and do not depend on the units") {
    for (int seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const int size = 4 + seed % 5;
        const System system = random.system(size, seed % 4);
        const auto modes = routh::normal_modes(system);
        CHECK(modes.rigid_count() == seed % 4);
        CHECK(gap(squares_of(system), oracle_eigenvalues(system.mass(), system.stiffness())) <
              1e-13);
        check_shapes(system, 1e-13);

        const Vector units = random.units(size);
        const auto scaled = routh::normal_modes(in_units(system, units, 1e-5));
        CHECK(gap(scaled.angular_frequencies() * 1e5, modes.angular_frequencies()) < 1e-12);
        CHECK(gap(units.asDiagonal() * scaled.shapes(), modes.shapes()) < 1e-11);
    }
}

} // namespace test
