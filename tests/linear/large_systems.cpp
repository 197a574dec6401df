// Systems above the sizes at which other methods take over: 32 coordinates for the normal modes,
// and 12 for the shapes of poles.

#include "support/random_systems.hpp"

#include <complex>
#include <vector>

namespace test::large {
namespace {

using Complex = std::complex<double>;
using routh::Instability;
using routh::Verdict;

Matrix side_by_side(const Matrix& first, const Matrix& second) {
    Matrix both = Matrix::Zero(first.rows() + second.rows(), first.rows() + second.rows());
    both.topLeftCorner(first.rows(), first.rows()) = first;
    both.bottomRightCorner(second.rows(), second.rows()) = second;
    return both;
}

/// q'' + D q' + S q = 0, in coordinates that mix all of its own.
System mixed(const Matrix& damping, const Matrix& stiffness, int seed) {
    const Eigen::Index size = stiffness.rows();
    const Matrix t = unit_matrix(size) + Random(seed).matrix(size, size) / 8;
    const auto part = [&t](const Matrix& matrix, double sign) -> Matrix {
        const Matrix own =
            routh::detail::sandwich<double>(t, (matrix + sign * matrix.transpose()) / 2, t);
        return (own + sign * own.transpose()) / 2;
    };
    return System(part(unit_matrix(size), 1), part(stiffness, 1))
        .with_damping(part(damping, 1))
        .with_gyroscopic(part(damping, -1))
        .with_circulatory(part(stiffness, -1));
}

/// G for planes that spin at these rates.
Matrix spins(std::initializer_list<double> rates) {
    Matrix all;
    for (const double rate : rates) {
        all = side_by_side(all, Matrix{{0, rate}, {-rate, 0}});
    }
    return all;
}

/// The largest force that a mode leaves on a coordinate, as a fraction of the terms on any.
double worst_residual(const System& system, const std::vector<routh::ComplexMode<>>& modes) {
    const Matrix damping = system.damping() + system.gyroscopic();
    const Matrix stiffness = system.stiffness() + system.circulatory();
    double worst = std::ssize(modes) == 2 * system.size() ? 0 : infinity;
    for (const auto& [s, w] : modes) {
        double force = 0;
        double terms = 0;
        for (Eigen::Index i = 0; i < w.size(); ++i) {
            Complex sum = 0;
            double size = 0;
            for (Eigen::Index j = 0; j < w.size(); ++j) {
                const double m = system.mass()(i, j);
                sum += (s * (s * m + damping(i, j)) + stiffness(i, j)) * w[j];
                size += (std::abs(s * s * m) + std::abs(s * damping(i, j)) +
                         std::abs(stiffness(i, j))) *
                        std::abs(w[j]);
            }
            force += std::abs(sum) / std::sqrt(system.mass()(i, i));
            terms += size / std::sqrt(system.mass()(i, i));
        }
        worst = force <= worst * terms ? worst : force / terms;
    }
    return worst;
}

TEST_CASE("property: large modes agree with Eigen's, and do not depend on the units") {
    for (int seed = 0; seed < 3; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const int size = 33 + 4 * seed;
        const int free = seed == 1 ? 7 : 0;
        const System drawn = random.system(size, free);
        const System system(drawn.mass(), drawn.stiffness() - (seed == 2 ? 1 : 0) * drawn.mass());
        const auto modes = routh::normal_modes(system);
        const Vector squares = modes.squared_angular_frequencies();
        CHECK(modes.rigid_count() == free);
        CHECK(modes.doubtful_count() == 0);
        CHECK(gap(squares, oracle_eigenvalues(system.mass(), system.stiffness())) <
              1e-14 * squares.maxCoeff());
        const Matrix shapes = modes.shapes();
        CHECK(gap(routh::detail::sandwich(shapes, system.mass(), shapes), unit_matrix(size)) <
              1e-13);
        CHECK(gap(routh::detail::sandwich(shapes, system.stiffness(), shapes),
                  squares.asDiagonal()) < 1e-13 * squares.maxCoeff());

        const Vector units = random.units(size);
        const auto scaled = routh::normal_modes(in_units(system, units, 1e-5));
        CHECK(gap(scaled.squared_angular_frequencies() * 1e10, squares) <
              1e-14 * squares.maxCoeff());
        CHECK(gap(units.asDiagonal() * scaled.shapes(), shapes) < 1e-11);
    }
}

TEST_CASE("in a large system each mode keeps its own digits, over thirty decades") {
    // Jacobi's method alone is the route of small systems, and has that accuracy by theory.
    constexpr int size = 36;
    Random random(7);
    const Vector grades = random.units(size);
    const Matrix mass = random.definite(size) + size * unit_matrix(size);
    const Matrix stiffness = (random.definite(size) + size * unit_matrix(size))
                                 .cwiseProduct(grades * grades.transpose());
    const System system(mass, stiffness);
    const auto plain = routh::detail::small_normal_form(
        system.mass(), system.stiffness(), system.stiffness(),
        routh::detail::eliminate_stiffness(routh::detail::terms_of(system)));
    std::vector<Eigen::Index> order = routh::detail::indices(size);
    routh::detail::sort_by(order, plain.eigenvalues);
    const auto modes = routh::normal_modes(system);
    CHECK(gap(modes.squared_angular_frequencies().cwiseQuotient(
                  routh::detail::selected_entries(plain.eigenvalues, order)),
              Vector::Ones(size)) < 1e-14);
    CHECK(gap(modes.shapes().cwiseAbs(),
              routh::detail::selected_columns(plain.shapes, order).cwiseAbs()) < 1e-13);
}

TEST_CASE("a large mass that is singular is refused by the name of its coordinate") {
    Matrix mass = unit_matrix(40);
    mass(37, 3) = mass(3, 37) = 1;
    CHECK_REFUSED("some motion of coordinate 37 carries no mass", System(mass, unit_matrix(40)));
}

TEST_CASE("twin chains that diverge have each pole twice, with shapes of their own") {
    // Springs of −0.01 to the ground lower each ω² of a free chain by that much.
    constexpr int half = 17;
    const Matrix chain = free_chain(Vector::Ones(half), Vector::Ones(half - 1)).stiffness() -
                         0.01 * unit_matrix(half);
    const System twins(unit_matrix(half + half), side_by_side(chain, chain));
    const auto report = routh::stability(twins);
    REQUIRE(report.instability == Instability::divergence);
    CHECK(std::abs(report.unstable_mode.value().pole - 0.1) < 1e-14);
    const auto modes = routh::complex_modes(twins);
    CHECK(worst_residual(twins, modes) < 1e-14);
    for (std::size_t i = 0; i < modes.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            CHECK((std::abs(modes[i].pole - modes[j].pole) > 1e-9 ||
                   std::abs(modes[i].shape.dot(modes[j].shape)) < 1e-14));
        }
    }
}

TEST_CASE("a repeated pole that lacks a mode is told from those that do not, among many") {
    // z'' − i g z' − z = 0 has a double root at g = 2, and two on the axis above that.
    const auto judged = [](double g) {
        return routh::stability(mixed(spins({3, 3, 3, 3, 4, 4, g}), -unit_matrix(14), 3));
    };
    CHECK(judged(2 + 1e-10).verdict == Verdict::linearly_stable);
    const auto critical = judged(2);
    REQUIRE(critical.instability == Instability::secular);
    CHECK(std::abs(critical.unstable_mode.value().pole - Complex(0, 1)) < 1e-12);
}

TEST_CASE("property: the complex modes of large systems solve their equation") {
    Random random(11);
    const Matrix damping = random.matrix(7, 7);
    const Matrix stiffness = random.matrix(7, 7);
    const Matrix free = random.system(7, 2).stiffness();
    const Matrix flutter{{1, 1}, {0, 1}};
    const System twins =
        mixed(side_by_side(damping, damping), side_by_side(stiffness, stiffness), 1);
    const System defective =
        mixed(Matrix::Zero(13, 13), side_by_side(flutter, random.definite(11)), 2);
    CHECK(worst_residual(defective, routh::complex_modes(defective)) < 1e-14);

    // Rigid modes, and a part 1e6 times as fast that the mass couples to the rest. The normal
    // coordinates leave it a residual of 1e6 ε.
    const System stiff =
        in_units(routh::from_second_order(random.definite(14), side_by_side(damping, 1e6 * damping),
                                          side_by_side(free, 1e12 * free)),
                 random.units(14), 1e3);
    CHECK(worst_residual(stiff, routh::complex_modes(stiff)) < 1e-10);

    const auto modes = routh::complex_modes(twins);
    CHECK(worst_residual(twins, modes) < 1e-14);
    for (std::size_t i = 0; i < modes.size(); ++i) {
        const Eigen::VectorXcd momenta = twins.mass().lazyProduct(modes[i].shape);
        for (std::size_t j = 0; j < i; ++j) {
            CHECK((std::abs(modes[i].pole - modes[j].pole) > 1e-9 ||
                   std::abs(momenta.dot(modes[j].shape)) < 1e-13));
        }
    }
}

TEST_CASE("a mode of a large gyroscopic system keeps its place where it crosses another") {
    // z'' − i g z' + z = 0 has the slow frequency √(1 + g²/4) − g/2.
    const auto family = [](double g) {
        return mixed(spins({g, 6, 5, 4, 3, 2, 1}), unit_matrix(14), 4);
    };
    for (const auto& [g, modes] : routh::follow_modes(family, {6.25, 5.75, 2})) {
        CHECK(gap(std::abs(modes[0].pole), std::sqrt(1 + g * g / 4) - g / 2) < 1e-13);
        CHECK(gap(std::abs(modes[2].pole), std::sqrt(10.0) - 3) < 1e-13);
    }
}

TEST_CASE("of many free directions that G couples in pairs, half can be removed together") {
    const System charges = mixed(spins({1, 2, 3, 4, 0}), Matrix::Zero(10, 10), 5);
    CHECK(routh::stability(charges).verdict == Verdict::neutral);
    const Matrix removed =
        routh::detail::CoordinateSplit<double>(routh::detail::terms_of(charges)).directions;
    REQUIRE(removed.cols() == 6);
    CHECK(gap(routh::detail::sandwich(removed, charges.gyroscopic(), removed), Matrix::Zero(6, 6)) <
          1e-13);
}

} // namespace
} // namespace test::large
