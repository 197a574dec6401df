#include "support/lattices.hpp"

// The expected values are the lattices' closed form.

namespace test::sparse_bands {
namespace {

void check_modes(const Large& system, const routh::NormalModes<double>& modes,
                 const Vector& expected) {
    const Vector squares = modes.squared_angular_frequencies();
    const Matrix w = modes.shapes();
    CHECK(gap(squares, expected) < 1e-12);
    CHECK(gap(w.transpose() * (system.mass() * w), unit_matrix(w.cols())) < 1e-9);
    CHECK(gap(system.stiffness() * w, system.mass() * w * squares.asDiagonal()) < 1e-8);
}

TEST_CASE("a band has all its modes, also repeated ones and those on its edges") {
    const Large square = lattices(8, 8);
    const Vector all = lattice_squares(8, 8, 1, 64);
    // ω = 2 is sevenfold, and K − 4 M has zeros on its diagonal.
    check_modes(square, routh::normal_modes(square, routh::FrequencyBand{2, 2}),
                Vector::Constant(7, 4));
    check_modes(square, routh::normal_modes(square, {std::sqrt(all[20]), std::sqrt(all[25])}),
                all.segment(20, 6));
    const auto lowest = routh::normal_modes(square, {0, 0.6});
    check_modes(square, lowest, all.head(4));
    CHECK(lowest.rigid_count() == 1);
    CHECK(routh::normal_modes(square, {0.01, 0.02}).shapes().cols() == 0);
    check_modes(square, routh::normal_modes(square, {2.65, infinity}), all.tail(3));
    CHECK_REFUSED("the band is from 2 to 1", routh::normal_modes(square, {2, 1}));
    CHECK_REFUSED(
        "use complex_modes",
        routh::normal_modes(square.with_gyroscopic(twin_coupling(lattices(32, 1).mass())), {0, 1}));
}

TEST_CASE("the modes nearest to a frequency") {
    const Large twins = lattices(30, 1, 2);
    const Vector all = lattice_squares(30, 1, 2, 60);
    // ω = 1 is a double frequency, and the next above it is nearer than the next below.
    check_modes(twins, routh::normal_modes(twins, 4, 1), all.segment(20, 4));
    check_modes(twins, routh::normal_modes(twins, 2, 0), all.head(2));
    check_modes(twins, routh::normal_modes(twins, 2, 1e6), all.tail(2));
    CHECK_REFUSED("angular_frequency", routh::normal_modes(twins, 2, -1));
}

TEST_CASE("a band leaves out what has no mass, and what diverges") {
    // Two springs in series join the masses of a chain of 30.
    const Large chain = lattices(59, 1);
    Vector masses = Vector::Ones(59);
    masses(Eigen::seq(1, 57, 2)).setZero();
    const Large light(sparse_diagonal(masses), chain.stiffness());
    check_modes(light, routh::normal_modes(light, {1.39, infinity}),
                lattice_squares(30, 1, 1, 30).tail(3) / 2);
    const Large toppling(unit_matrix(3), diagonal({-1, 4, 9}));
    check_modes(toppling, routh::normal_modes(toppling, {0, 2.5}), column({4}));
    check_modes(toppling, routh::normal_modes(toppling, 1, 0), column({4}));
    CHECK_REFUSED("only 2 modes", routh::normal_modes(toppling, 3, 0));
}

} // namespace
} // namespace test::sparse_bands
