#include "support/checks.hpp"

#include <routh/io/detail/svg/svg_map.hpp>
#include <routh/vibration.hpp>

#include <cmath>
#include <complex>
#include <string>
#include <vector>

namespace test::random_loads {
namespace {

using routh::covariance;
using routh::random_response;
using routh::RandomExcitation;
using routh::SpectralDensity;
using routh::white_noise;
using Model = routh::VibrationModel;
using Names = std::vector<std::string>;

Model model_of(const Matrix& mass, const Matrix& damping, const Matrix& stiffness,
               const Names& names) {
    return Model(System(mass, stiffness).with_damping(damping).with_names(names));
}

Model one_mass(double m, double c, double k) {
    return model_of(diagonal({m}), diagonal({c}), diagonal({k}), {"x"});
}

/// The largest relative error of an entry.
double misfit(const Matrix& values, const Matrix& expected) {
    return gap(values.cwiseQuotient(expected), Matrix::Ones(expected.rows(), expected.cols()));
}

/// The variances under a white input of level 1, by both routes.
void check_variances(const Model& model, const std::string& input, const Names& outputs,
                     const Vector& expected, double tolerance = 1e-8) {
    CHECK(misfit(covariance(model, {{input, 1}}, outputs).diagonal(), expected) < tolerance);
    const auto response = random_response(model, {{input, white_noise(1)}}, outputs);
    CHECK(misfit(response.rms.cwiseAbs2(), expected) < tolerance);
}

TEST_CASE("a white force gives the variances G/4kc and G/4mc, at any damping and in any units") {
    check_variances(one_mass(1, 0.4, 100), "x", {"x", "x'"}, column({0.00625, 0.625}));
    for (const double c : {1e-5, 20.0, 1e4}) {
        check_variances(one_mass(1, c, 100), "x", {"x", "x'"}, column({0.0025 / c, 0.25 / c}));
    }
    check_variances(one_mass(1e-9, 4e-3, 1e7), "x", {"x"}, column({1 / 16e4}));
}

TEST_CASE("the grid of a random response shows the densities, and has no effect on the RMS") {
    const Model model = one_mass(1, 0.002, 100);
    const auto coarse = random_response(model, {{"x", white_noise(3)}}, {"x"}, {0, 50});
    CHECK(misfit(coarse.rms.cwiseAbs2(), column({3.75})) < 1e-8);
    const double far_off = std::pow(100 - 1e4 * pi * pi, 2) + std::pow(0.2 * pi, 2);
    CHECK(misfit(coarse.densities, column({3e-4, 3 / far_off})) < 1e-12);

    const auto own = random_response(model, {{"x", white_noise(3)}}, {"x"});
    CHECK(gap(own.densities.maxCoeff() / (3 / 4e-4), 1) < 1e-6);
    const routh::Plot plot = routh::density_plot(own);
    CHECK(plot.curves.at(0).name == "x");
    CHECK(gap(plot.curves.at(0).y, own.densities) == 0);
}

TEST_CASE("a weak and very narrow resonance is not missed beside a broad one") {
    // Two separate oscillators under one force. The cross term is from their Lyapunov equation.
    const double c = 1e-7;
    const double weight = 1e-3;
    const Model model = model_of(unit_matrix(2), diagonal({5, c}), diagonal({100, 900}), {"a", "b"})
                            .with_load("both", column({1, 1}))
                            .with_output("sum", column({1, weight}));
    const double cross = (5 + c) / 2 / (800 * 800 + (5 + c) * (5 * 900 + c * 100));
    check_variances(model, "both", {"sum"},
                    column({1 / 2000.0 + weight * weight / (3600 * c) + 2 * weight * cross}));
}

TEST_CASE("a quarter car has the same response to a road's height, velocity and acceleration") {
    routh::Assembly<> parts{"body", "wheel", "road"};
    const auto q = parts.coordinates();
    parts.add_mass(300, q[0]).add_spring(2e4, q[0] - q[1]).add_damper(1500, q[0] - q[1]);
    parts.add_mass(40, q[1]).add_spring("tyre", 2e5, q[1] - q[2]);
    const Model car = Model(parts).with_support("road").with_output("travel", q[0] - q[1]);
    const Names outputs{"body''", "travel", "tyre"};
    // python-control 0.10's lyap.
    const Matrix expected{{1085.18518519, -3.77777777778, -280074.074074},
                          {-3.77777777778, 0.0566666666667, -48.8888888889},
                          {-280074.074074, -48.8888888889, 331669629.630}};
    const Matrix found = covariance(car, {{"road'", 1}}, outputs);
    CHECK(misfit(found, expected) < 1e-10);
    CHECK(gap(routh::correlation_map(found).values(0, 1),
              expected(0, 1) / std::sqrt(expected(0, 0) * expected(1, 1))) < 1e-10);
    for (int order = 0; order < 3; ++order) {
        const SpectralDensity road(
            [order](double f) { return std::pow(2 * pi * f, 2 * order - 2); });
        const std::string input = Names{"road", "road'", "road''"}[static_cast<unsigned>(order)];
        CHECK(misfit(random_response(car, {{input, road}}, outputs).rms.cwiseAbs2(),
                     expected.diagonal()) < 1e-8);
    }
    CHECK_REFUSED("of body is infinite", covariance(car, {{"road'", 1}}, {"travel", "body"}));
    CHECK_REFUSED("towards 0 Hz", random_response(car, {{"road'", white_noise(1)}}, {"body"}));
    CHECK_REFUSED("directly", covariance(car, {{"road", 1}}, {"tyre"}));
}

TEST_CASE("a rear wheel follows the front one, by a delay or by cross-densities") {
    routh::Assembly<> parts{"heave", "pitch", "front", "rear"};
    const auto q = parts.coordinates();
    const Vector front = q[0] + 1.2 * q[1] - q[2];
    const Vector rear = q[0] - 1.4 * q[1] - q[3];
    parts.add_mass(600, q[0]).add_inertia(900, q[1]);
    parts.add_spring(2e4, front)
        .add_damper(1500, front)
        .add_spring(2.5e4, rear)
        .add_damper(1800, rear);
    const Model car = Model(parts).with_support("front").with_support("rear");
    const Names outputs{"heave'", "pitch'"};

    // SciPy 1.18's Lyapunov solver, with the terms e^(Aτ) B₁ B₂ᵀ of the delay.
    const auto endless = RandomExcitation("front'", white_noise(1)).with_input("rear'", 0.13);
    CHECK(misfit(random_response(car, {endless}, outputs).rms,
                 column({1.96083062652, 0.79259739621})) < 1e-8);

    const auto late = RandomExcitation("front'", white_noise(1, 1, 9)).with_input("rear'", 0.13, 2);
    const auto cross = [](double f) {
        const std::complex<double> rear_by_front = std::polar(2.0, -2 * pi * f * 0.13);
        return Eigen::MatrixXcd{{1, std::conj(rear_by_front)}, {rear_by_front, 4}};
    };
    CHECK(misfit(random_response(car, {{{"front'", "rear'"}, cross, {1, 9}}}, outputs).rms,
                 random_response(car, {late}, outputs).rms) < 1e-10);

    const auto apart =
        random_response(car, {{"front'", white_noise(1)}, {"rear'", white_noise(3)}}, outputs);
    CHECK(misfit(apart.rms.cwiseAbs2(),
                 covariance(car, {{"front'", 1}, {"rear'", 3}}, outputs).diagonal()) < 1e-8);

    const auto with = [&](const Eigen::MatrixXcd& g) {
        return random_response(car, {{{"front'", "rear'"}, [g](double /*f*/) { return g; }}},
                               outputs);
    };
    CHECK_REFUSED("coherence above 1", with(Eigen::MatrixXcd{{1, 2}, {2, 1}}));
    CHECK_REFUSED("Hermitian", with(Eigen::MatrixXcd{{1, 0.5}, {0, 1}}));
    CHECK_REFUSED("each of the 2 inputs", with(Eigen::MatrixXcd::Ones(1, 1)));
}

TEST_CASE("a free, undamped or unstable mode matters only to the outputs that see it") {
    // The stretch is an oscillator of the reduced mass 6/5, under 3/5 of the force.
    const Matrix link{{1, -1}, {-1, 1}};
    const Model pair = model_of(diagonal({2, 3}), 0.4 * link, 100 * link, {"a", "b"})
                           .with_output("stretch", column({1, -1}))
                           .with_load("squeeze", column({1, -1}));
    check_variances(pair, "a", {"stretch"}, column({0.36 * 0.00625}));
    check_variances(pair, "squeeze", {"a"}, column({0.36 * 0.00625}));
    CHECK_REFUSED("of a' is infinite, because it drifts", covariance(pair, {{"a", 1}}, {"a'"}));
    CHECK_REFUSED("towards 0 Hz", random_response(pair, {{"a", white_noise(1)}}, {"a'"}));
    check_variances(one_mass(2, 3, 0), "x", {"x'"}, column({1 / 24.0}));

    // The damper is at the node of the second mode, in which the ends move against each other.
    const Matrix chain{{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}};
    const Model three = model_of(unit_matrix(3), diagonal({0, 0.3, 0}), 50 * chain, {"a", "b", "c"})
                            .with_output("twist", column({1, 0, -1}));
    // The damper takes out the power G/4m that the force puts in.
    check_variances(three, "b", {"b'"}, column({1 / 1.2}));
    check_variances(three, "a", {"b'"}, column({0.5 / 1.2}));
    CHECK(covariance(three, {{"b", 1}}, {"twist"})(0, 0) < 1e-16);
    CHECK(random_response(three, {{"b", white_noise(1)}}, {"twist"}).rms[0] < 1e-8);
    CHECK_REFUSED("undamped resonance at 1.59155 Hz", covariance(three, {{"a", 1}}, {"c"}));
    CHECK_REFUSED("undamped resonance at 1.59155 Hz",
                  random_response(three, {{"a", white_noise(1)}}, {"c"}));

    // Above its resonance, ∫ df/(2πf)⁴ of a mass on a very soft spring.
    const auto above = random_response(one_mass(1, 0, 1e-12), {{"x", white_noise(1, 1)}}, {"x"});
    CHECK(misfit(above.rms.cwiseAbs2(), column({1 / (3 * std::pow(2 * pi, 4))})) < 1e-8);

    const Model toppling =
        model_of(diagonal({1, 1e9}), diagonal({0.4, 1}), diagonal({100, -1e27}), {"x", "y"});
    CHECK(misfit(covariance(toppling, {{"x", 1}, {"y", 1}}, {"x"}), column({0.00625})) < 1e-12);
    CHECK_REFUSED("unstable", covariance(toppling, {{"y", 1}}, {"y"}));
    CHECK_REFUSED("unstable", random_response(toppling, {{"y", white_noise(1)}}, {"y"}));
}

TEST_CASE("random vibration takes a base, gyroscopic terms and structural damping") {
    // Miles's equation, with the damper's share: (π/2) f Q G (1 + 4ζ²).
    const Model mounted = one_mass(2, 4, 200).with_base("base", column({1}));
    check_variances(mounted, "base''", {"x''", "x.relative"}, column({12.5 * 1.04, 0.00125}));

    // Equal noise on both axes leaves a rotor in equipartition, at any speed.
    const Model rotor(System(unit_matrix(2), 100 * unit_matrix(2))
                          .with_damping(0.4 * unit_matrix(2))
                          .with_gyroscopic(Matrix{{0, 30}, {-30, 0}})
                          .with_names({"x", "y"}));
    CHECK(gap(covariance(rotor, {{"x", 1}, {"y", 1}}, {"x", "y"}), 0.00625 * unit_matrix(2)) <
          1e-14);
    const auto whirl =
        random_response(rotor, {{"x", white_noise(1)}, {"y", white_noise(1)}}, {"x"});
    CHECK(misfit(whirl.rms.cwiseAbs2(), column({0.00625})) < 1e-8);

    // By residues, ∫ df/|k (1 + iη) − ω²|² = Re (1 + iη)^(−1/2) / (4 η k^(3/2)).
    const Model lossy = one_mass(1, 0, 100).with_structural_damping(0.001);
    const double variance = (1.0 / std::sqrt(std::complex(1.0, 0.001))).real() / (4 * 0.001 * 1000);
    CHECK(misfit(random_response(lossy, {{"x", white_noise(1)}}, {"x"}).rms.cwiseAbs2(),
                 column({variance})) < 1e-8);
    CHECK_REFUSED("structural", covariance(lossy, {{"x", 1}}, {"x"}));
}

TEST_CASE("random vibration refuses what has no answer") {
    const Model model = one_mass(1, 0.4, 100);
    CHECK_REFUSED("of x'' is infinite", covariance(model, {{"x", 1}}, {"x", "x''"}));
    CHECK_REFUSED("highest frequency", random_response(model, {{"x", white_noise(1)}}, {"x''"}));
    CHECK_REFUSED("level of x is -1", covariance(model, {{"x", -1}}, {"x"}));
    CHECK_REFUSED("no excitation", random_response(model, {}, {"x"}));
    CHECK_REFUSED("no output", covariance(model, {{"x", 1}}, {}));
    CHECK_REFUSED("frequencies[0] is -1",
                  random_response(model, {{"x", white_noise(1)}}, {"x"}, {-1}));
    CHECK(covariance(model, {{"x", 0}}, {"x''"})(0, 0) == 0);
}

TEST_CASE("a map of correlations has whole cells, and colours from −1 to 1") {
    const auto map =
        routh::correlation_map(Matrix{{4, 3, 0}, {3, 9, 0}, {0, 0, 0}}, {"a", "b", "c"});
    CHECK(map.values(0, 1) == 0.5);
    CHECK(std::isnan(map.values(2, 0)));
    CHECK(map.x.name == "output 1: a, 2: b, 3: c");
    CHECK(routh::to_svg(map).find(">−1<") != std::string::npos);
    const auto scale = routh::detail::scale_of_centres(map.x, map.xs, 3);
    CHECK(gap(scale.share(1), 1.0 / 6) < 1e-15);
    CHECK_REFUSED("a name for each row", routh::correlation_map(unit_matrix(2), {"a"}));
}

} // namespace
} // namespace test::random_loads
