#include "support/beams.hpp"
#include "support/lattices.hpp"

#include <complex>

namespace test::sparse_poles {
namespace {

using Complex = std::complex<double>;
using Modes = std::vector<routh::ComplexMode<double>>;
using Poles = std::vector<Complex>;

/// The closed form: each ω² has the roots of s² + (α + β ω² + i g) s + ω² = 0, and their
/// conjugates. These are the `count` with Im s ≥ 0 that are nearest to i `rate`.
Poles rayleigh_poles(const Vector& squares, Complex alpha, double beta, int count,
                     double rate = 0) {
    Poles all;
    for (const double square : squares) {
        const Complex d = alpha + beta * square;
        const Complex root = std::sqrt(d * d - 4 * square);
        const Complex fast = -(d + (std::real(std::conj(d) * root) < 0 ? -root : root)) / 2.0;
        all.emplace_back(fast.real(), std::abs(fast.imag()));
        if (alpha.imag() != 0 || (fast.imag() == 0 && fast != 0.0)) {
            all.emplace_back((square / fast).real(), std::abs((square / fast).imag()));
        }
        if (alpha.imag() != 0 && square == 0) {
            all.emplace_back(0);
        }
    }
    const auto by_distance_from = [](Complex target) {
        return [target](Complex a, Complex b) { return abs(a - target) < abs(b - target); };
    };
    std::sort(all.begin(), all.end(), by_distance_from({0, rate}));
    all.resize(static_cast<std::size_t>(count));
    std::sort(all.begin(), all.end(), by_distance_from(0));
    return all;
}

/// The largest relative error of a pole. One at zero must be exact.
double pole_gap(const Modes& modes, const Poles& expected) {
    REQUIRE(modes.size() == expected.size());
    double worst = 0;
    for (std::size_t j = 0; j < modes.size(); ++j) {
        const double error = abs(modes[j].pole - expected[j]);
        worst = error == 0 || error / abs(expected[j]) < worst ? worst : error / abs(expected[j]);
    }
    return worst;
}

Large damped(const Large& bare, double alpha, double beta) {
    return bare.with_damping(routh::rayleigh_damping(bare, alpha, beta));
}

Poles poles_in(const Modes& modes) {
    Poles poles;
    for (const auto& mode : modes) {
        poles.push_back(mode.pole);
    }
    return poles;
}

/// The poles agree with the dense system's, and so do the shapes, as no pole is repeated.
void check_against_dense(const Large& system, int count, double rate) {
    const Modes own = routh::complex_modes(system, count, rate);
    const Modes dense = routh::complex_modes(dense_form(system), count, rate);
    CHECK(pole_gap(own, poles_in(dense)) < 1e-10);
    for (std::size_t j = 0; j < own.size(); ++j) {
        CHECK((own[j].shape - dense[j].shape).norm() < 1e-7);
    }
}

TEST_CASE("the damped modes of free twin chains, with none of the copies missed") {
    const Large twins = lattices(30, 1, 2);
    const Vector squares = lattice_squares(30, 1, 2, 60);
    const Modes modes = routh::complex_modes(damped(twins, 0, 0.1), 6);
    CHECK(pole_gap(modes, rayleigh_poles(squares, 0, 0.1, 6)) < 1e-12);
    for (const std::size_t j : {0U, 2U, 4U}) {
        CHECK(abs(modes[j].shape.dot(modes[j + 1].shape)) < 1e-9);
        CHECK(gap(modes[j].shape.norm(), 1) < 1e-12);
    }
    // Drag gives each rigid mode a real pole too, however slow.
    CHECK(pole_gap(routh::complex_modes(damped(twins, 1e-7, 0), 5),
                   rayleigh_poles(squares, 1e-7, 0, 5)) < 1e-8);
    // The frequency that is asked for is a double pole itself.
    const double hit = std::sqrt(squares[20]);
    CHECK(pole_gap(routh::complex_modes(twins, 4, hit), rayleigh_poles(squares, 0, 0, 4, hit)) <
          1e-12);
}

TEST_CASE("a free rotor whirls forward and backward, in any units") {
    const Large rotor =
        lattices(12, 1, 2).with_gyroscopic(twin_coupling(0.05 * lattices(12, 1).mass()));
    const Poles expected = rayleigh_poles(lattice_squares(12, 1, 1, 12), {0, 0.05}, 0, 6);
    const Modes modes = routh::complex_modes(rotor, 6);
    CHECK(pole_gap(modes, expected) < 1e-12);
    CHECK(modes[5].pole.real() == 0);

    const Sparse units = sparse_diagonal(Random(3).units(24));
    const double second = 1e-6;
    const Large scaled =
        Large(units * rotor.mass() * units, second * second * units * rotor.stiffness() * units)
            .with_gyroscopic(second * units * rotor.gyroscopic() * units);
    Modes other = routh::complex_modes(scaled, 6);
    for (auto& mode : other) {
        mode.pole /= second;
    }
    CHECK(pole_gap(other, expected) < 1e-12);
}

TEST_CASE("dashpots, circulatory forces and a negative stiffness give the dense system's modes") {
    Random random(5);
    const Large bare = lattices(8, 1, 2);
    const Sparse bed = sparse_diagonal(random.matrix(16, 1).cwiseAbs());
    const Large system = Large(bare.mass() + bed, bare.stiffness() + 0.1 * bed)
                             .with_damping(sparse_diagonal(3 * Vector::Unit(16, 2)))
                             .with_gyroscopic(twin_coupling(bed.topLeftCorner(8, 8)));
    check_against_dense(system, 4, 0);
    check_against_dense(system.with_circulatory(0.2 * system.gyroscopic()), 3, 1);
    check_against_dense(Large(system.mass(), bare.stiffness() - 0.3 * bed)
                            .with_gyroscopic(system.gyroscopic())
                            .with_damping(bed),
                        4, 0);
}

TEST_CASE("poles that crowd together are told apart") {
    const Large chain = lattices(60, 1);
    const Large bedded(chain.mass(), chain.stiffness() + chain.mass());
    const Vector squares = lattice_squares(60, 1, 1, 60).array() + 1;
    // Every mode is overdamped, and the slow poles of the highest lie just beyond −1/β.
    CHECK(pole_gap(routh::complex_modes(damped(bedded, 0, 10), 2),
                   rayleigh_poles(squares, 0, 10, 2)) < 1e-12);
    // The peaks overlap: each pole is dozens of times as far from the axis as from the next.
    CHECK(pole_gap(routh::complex_modes(damped(bedded, 1.5, 0), 2, 1.5),
                   rayleigh_poles(squares, 1.5, 0, 2, 1.5)) < 1e-12);
}

TEST_CASE("a massless coordinate with a damper adds a real pole") {
    // Zener's solid, with (s² + 3)(s + 2) − 4 = (s + 1)(s² + s + 2).
    const Large zener =
        Large(diagonal({1, 0}), Matrix{{3, -2}, {-2, 2}}).with_damping(diagonal({0, 1}));
    CHECK(pole_gap(routh::complex_modes(zener, 2), {-1, {-0.5, std::sqrt(1.75)}}) < 1e-13);
    CHECK_REFUSED("only 2 modes", routh::complex_modes(zener, 3));
    // Under C = β K it creeps at −1/β while the mass rests.
    const Modes creep = routh::complex_modes(damped(zener, 0, 0.1), 2);
    CHECK(pole_gap(creep, {{-0.05, std::sqrt(1 - 0.0025)}, -10}) < 1e-13);
    CHECK(gap(creep[1].shape.real(), column({0, 10 / std::sqrt(2.0)})) < 1e-9);
    // A full but singular M: ω² = 0.2.
    CHECK(pole_gap(routh::complex_modes(Large(Matrix::Ones(2, 2), Matrix{{2, -1}, {-1, 1}}), 1),
                   {{0, std::sqrt(0.2)}}) < 1e-13);
}

TEST_CASE("a strong damper on one free body does not hide a weak one on another") {
    const Matrix springs{{1, -1, 0}, {-1, 1, 0}, {0, 0, 0}};
    const Large bodies = Large(unit_matrix(3), springs).with_damping(diagonal({1e-7, 1e-7, 1e9}));
    CHECK(pole_gap(routh::complex_modes(bodies, 3), {0, 0, -1e-7}) < 1e-8);
}

TEST_CASE("a fine beam keeps its digits, and declared rigid modes are exact") {
    const Beam fine(300, Beam::free);
    const Vector squares = column({0, 0, first_free * first_free});
    CHECK(pole_gap(routh::complex_modes(damped(Large(fine.mass, fine.stiffness), 0, 1e-4), 3),
                   rayleigh_poles(squares, 0, 1e-4, 3)) < 1e-8);
    const Matrix six_digits{{0.333333, -0.577350}, {-0.577350, 1}};
    const Large lever = routh::with_rigid_modes(Large(unit_matrix(2), six_digits), 1);
    CHECK(pole_gap(routh::complex_modes(damped(lever, 0, 0.1), 2),
                   rayleigh_poles(column({0, 4.0 / 3}), 0, 0.1, 2)) < 1e-6);
    CHECK_REFUSED("count is 0", routh::complex_modes(lever, 0));
    CHECK_REFUSED("angular_frequency", routh::complex_modes(lever, 1, not_a_number));
}

} // namespace
} // namespace test::sparse_poles
