#include "support/bicycle.hpp"
#include "support/random_systems.hpp"

#include <array>
#include <complex>
#include <vector>

namespace test {
namespace {

using Complex = std::complex<double>;
using Roots = std::vector<Complex>;

/// The list with the conjugate of each entry that is not real.
Roots with_conjugates(const Roots& half) {
    Roots all = half;
    for (const Complex& root : half) {
        if (root.imag() != 0) {
            all.push_back(std::conj(root));
        }
    }
    return all;
}

/// The largest distance when each expected root takes the nearest one left.
double root_gap(Roots found, const Roots& expected) {
    double worst = found.size() == expected.size() ? 0 : infinity;
    for (std::size_t i = 0; i < expected.size() && !found.empty(); ++i) {
        const auto nearest =
            std::min_element(found.begin(), found.end(), [&](Complex a, Complex b) {
                return std::abs(a - expected[i]) < std::abs(b - expected[i]);
            });
        worst = std::max(std::abs(*nearest - expected[i]), worst);
        found.erase(nearest);
    }
    return worst;
}

double pole_gap(const Matrix& m, const Matrix& d, const Matrix& s, const Roots& half) {
    return root_gap(routh::poles(routh::from_second_order(m, d, s)), with_conjugates(half));
}

Roots quadratic_roots(double b, double c) {
    const Complex root = std::sqrt(Complex(b * b - 4 * c));
    return {(-b - root) / 2.0, 2 * c / (-b - root)};
}

} // namespace

// Meijaard, Papadopoulos, Ruina and Schwab, Proc. R. Soc. A 463 (2007). The rounding of the printed
// matrices limits the agreement to 2e-12.
TEST_CASE("the benchmark bicycle") {
    const std::array<Roots, 11> by_speed{{
        {3.13164324790656, -3.13164324790656, 5.53094371765393, -5.53094371765393},
        {{3.52696170990070, 0.8077402751993}, -3.13423125066578, -7.11008014637442},
        {{2.68234517512745, 1.68066296590675}, -3.07158645641514, -8.67387984831735},
        {{1.70675605663975, 2.31582447384325}, -2.63366137253667, -10.35101467245920},
        {{0.41325331521125, 3.07910818603206}, -1.42944427361326, -12.15861426576450},
        {{-0.77534188219585, 4.46486771378823}, -0.32286642900409, -14.07838969279820},
        {{-1.52644486584142, 5.87673060598709}, -0.00406690076970, -16.08537123098030},
        {{-2.13875644258362, 7.19525913329805}, 0.10268170574766, -18.15788466125262},
        {{-2.69348683581097, 8.46037971396931}, 0.14327879765713, -20.27940894394569},
        {{-3.21675402252485, 9.69377351531791}, 0.15790184030917, -22.43788559040858},
        {{-3.72016840437287, 10.90681139476287}, 0.16105338653172, -24.62459635017404},
    }};
    double v = 0;
    for (const Roots& expected : by_speed) {
        CAPTURE(v);
        const System riding = bicycle(v);
        CHECK(pole_gap(riding.mass(), riding.damping() + riding.gyroscopic(),
                       riding.stiffness() + riding.circulatory(), expected) < 2e-12);
        v += 1;
    }
}

// The next five are from the NLEVP collection of Betcke, Higham, Mehrmann, Schröder and Tisseur.
TEST_CASE("wiresaw1: gyroscopic, against 40-digit arithmetic") {
    const double v = 0.01;
    Matrix g = Matrix::Zero(10, 10);
    Matrix k = g;
    for (int i = 1; i <= 10; ++i) {
        k(i - 1, i - 1) = i * i * pi * pi * (1 - v * v) / 2;
        for (int j = 1 + i % 2; j <= 10; j += 2) {
            g(i - 1, j - 1) = 4 * i * j * v / (i * i - j * j);
        }
    }
    Roots expected;
    for (const double w : {3.14127862166529, 6.28255841851242, 9.42383936789630, 12.5651284062212,
                           15.7064161075081, 18.8477487974570, 21.9890573200732, 25.1307037580877,
                           28.2721386047289, 31.4268095942152}) {
        expected.emplace_back(0, w);
    }
    CHECK(pole_gap(unit_matrix(10) / 2, g, k, expected) < 2e-13);
    for (const Complex& pole : routh::poles(routh::from_second_order(unit_matrix(10) / 2, g, k))) {
        CHECK(pole.real() == 0);
    }
}

TEST_CASE("spring: overdamped, against its closed form") {
    Matrix t = 3 * unit_matrix(5);
    t.diagonal(1).setConstant(-1);
    t.diagonal(-1).setConstant(-1);
    Roots expected;
    for (int j = 1; j <= 5; ++j) {
        const double value = 3 - 2 * std::cos(j * pi / 6);
        for (const Complex& root : quadratic_roots(10 * value, 5 * value)) {
            expected.push_back(root);
        }
    }
    CHECK(pole_gap(unit_matrix(5), 10 * t, 5 * t, expected) < 2e-13);
}

TEST_CASE("sleeper: repeated poles, against its closed form") {
    const Matrix one = unit_matrix(10);
    Matrix a = -2 * one;
    Roots expected;
    for (int k = 0; k < 10; ++k) {
        a(k, (k + 1) % 10) = a((k + 1) % 10, k) = 1;
        const double u = -4 * std::pow(std::sin(pi * k / 10), 2);
        for (const Complex& root : quadratic_roots(1 + u * u, 1 + u + u * u)) {
            expected.push_back(root);
        }
    }
    CHECK(root_gap(routh::poles(routh::from_second_order(one, one + a * a, one + a + a * a)),
                   expected) < 2e-13);
}

TEST_CASE("damped_beam: badly scaled, against values computed to six decimals" *
          doctest::skip(is_slow_build)) {
    const Eigen::Index elements = 100;
    const double h = 1.0 / elements;
    const Matrix lengths = column({1, h, 1, h}) * column({1, h, 1, h}).transpose();
    const Matrix bending{{12, 6, -12, 6}, {6, 4, -6, 2}, {-12, -6, 12, -6}, {6, 2, -6, 4}};
    const Matrix inertia{
        {156, 22, 54, -13}, {22, 4, 13, -3}, {54, 13, 156, -22}, {-13, -3, -22, 4}};
    const double rigidity = 7e10 * 0.05 * std::pow(0.005, 3) / 12;
    Matrix m = Matrix::Zero(2 * elements + 2, 2 * elements + 2);
    Matrix k = m;
    Matrix c = m;
    std::vector<Eigen::Index> unpinned;
    for (Eigen::Index e = 0; e < elements; ++e) {
        m.block(2 * e, 2 * e, 4, 4) += 0.674 * h / 420 * inertia.cwiseProduct(lengths);
        k.block(2 * e, 2 * e, 4, 4) += rigidity / (h * h * h) * bending.cwiseProduct(lengths);
        unpinned.insert(unpinned.end(), {2 * e + 1, e + 1 < elements ? 2 * e + 2 : 2 * e + 3});
    }
    c(elements, elements) = 5;
    const auto pinned = [&](const Matrix& matrix) -> Matrix { return matrix(unpinned, unpinned); };
    const Roots found = routh::poles(System(pinned(m), pinned(k)).with_damping(pinned(c)));
    const Roots lowest{{-7.422980, 72.230653}, {0, 290.354258},          {-7.416870, 653.119648},
                       {0, 1161.417219},       {-7.417591, 1814.603339}, {0, 2613.190579}};
    REQUIRE(found.size() == 400);
    CHECK(root_gap({found.begin(), found.begin() + 12}, with_conjugates(lowest)) < 1e-6);
}

TEST_CASE("qep2 with a unit mass: a Jordan block of two splits by the root of the rounding") {
    const Matrix d{{-2, 0, 1}, {0, 0, 0}, {0, 0, 0}};
    CHECK(pole_gap(unit_matrix(3), d, diagonal({1, -1, 1}), {-1, 1, 1, 1, {0, 1}}) < 1e-7);
}

// From the characteristic polynomial, solved apart from routh.
TEST_CASE("damping destabilises Ziegler's pendulum") {
    const Matrix m{{3, 1}, {1, 1}};
    const Matrix s{{0.2, 0.8}, {-1, 1}};
    CHECK(pole_gap(m, Matrix::Zero(2, 2), s, {{0, 0.615061739500328}, {0, 1.14965171099896}}) <
          1e-13);
    CHECK(pole_gap(m, Matrix{{0.2, -0.1}, {-0.1, 0.1}}, s,
                   {{0.0154660638875188, 0.609503345313379},
                    {-0.190466063887519, 1.14401581836825}}) < 1e-13);
}

TEST_CASE("damping destroys gyroscopic stability") {
    const Matrix g{{0, 3}, {-3, 0}};
    const Matrix one = unit_matrix(2);
    CHECK(pole_gap(one, g, -one, {{0, (3 - std::sqrt(5.0)) / 2}, {0, (3 + std::sqrt(5.0)) / 2}}) <
          1e-14);
    // In z = x + i y the system is z'' + (0.1 − 3i) z' − z = 0.
    const Complex b(0.1, -3);
    const Complex root = std::sqrt(b * b + 4.0);
    REQUIRE(gap(((root - b) / 2.0).real(), 0.017029) < 1e-6);
    CHECK(pole_gap(one, g + 0.1 * one, -one, {(root - b) / 2.0, (-root - b) / 2.0}) < 1e-14);
}

TEST_CASE("poles without damping, in their stated order") {
    const Roots expected{0, 0, {0, -2}, {0, 2}, -3, 3};
    CHECK(routh::poles(System(unit_matrix(3), diagonal({4, -9, 0}))) == expected);
    CHECK(routh::poles(System(Matrix(), Matrix())).empty());
}

TEST_CASE("a slow pole keeps its digits under heavy damping") {
    const Roots found = routh::poles(oscillator(1, 1e9));
    CHECK(std::abs(found[0] / -1e-9 - 1.0) < 1e-14);
    CHECK(std::abs(found[1] / -1e9 - 1.0) < 1e-14);
}

TEST_CASE("property: zero poles are exactly zero, and no pole depends on the units") {
    for (int seed = 0; seed < 120; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const int free = seed % 4;
        const System plain = random.system(6, free);
        // Inner dampers leave a free motion its double zero, and outer ones a single zero. A skew
        // matrix pairs free motions off, and leaves an odd one out its double zero.
        const std::array<std::pair<System, int>, 3> kinds{{
            {plain.with_damping(0.1 * plain.stiffness()), 2 * free},
            {plain.with_damping(random.definite(6)), free},
            {plain.with_gyroscopic(random.skew(6)), free + free % 2},
        }};
        for (const auto& kind : kinds) {
            const Roots original = routh::poles(kind.first);
            Roots scaled = routh::poles(in_units(kind.first, random.units(6), 1e6));
            CHECK(std::count(scaled.begin(), scaled.end(), Complex(0)) == kind.second);
            for (Complex& pole : scaled) {
                CHECK(pole.real() <= 0);
                pole /= 1e6;
            }
            CHECK(root_gap(scaled, original) < 1e-11);
        }
    }
}

} // namespace test
