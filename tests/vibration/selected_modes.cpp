#include "support/checks.hpp"

#include <routh/vibration.hpp>

#include <complex>

namespace test::selected_modes {
namespace {

using Complex = std::complex<double>;

/// Uncoupled masses: free, overdamped with s = −1 and −4, at s = −3 ± 4i, and undamped at ω = 7.
System four_masses() {
    return System(unit_matrix(4), diagonal({0, 4, 25, 49})).with_damping(diagonal({0, 5, 6, 0}));
}

TEST_CASE("a dense system's modes in a band, and nearest to a frequency") {
    const System system = four_masses();
    CHECK(gap(routh::normal_modes(system, {2, 5}).angular_frequencies(), column({2, 5})) < 1e-14);
    CHECK(routh::normal_modes(system, {0, 1}).rigid_count() == 1);
    CHECK(routh::normal_modes(system, {8, infinity}).shapes().cols() == 0);
    CHECK(gap(routh::normal_modes(system, 2, 5.5).shapes(), unit_matrix(4).rightCols(2)) < 1e-14);
    CHECK_REFUSED("the band is from -1", routh::normal_modes(system, {-1, 1}));
    CHECK_REFUSED("only 0 modes", routh::normal_modes(oscillator(-1), 1, 0));
}

TEST_CASE("a conjugate pair is one mode, and so are a real pole and a rigid mode") {
    const auto modes = routh::complex_modes(four_masses(), 5);
    const std::vector<Complex> expected{0, -1, -4, {-3, 4}, {0, 7}};
    REQUIRE(modes.size() == 5);
    for (std::size_t j = 0; j < 5; ++j) {
        CHECK(std::abs(modes[j].pole - expected[j]) < 1e-13);
    }
    const auto nearest = routh::complex_modes(four_masses(), 2, 6);
    CHECK(std::abs(nearest[0].pole - expected[3]) + std::abs(nearest[1].pole - expected[4]) <
          1e-13);
    CHECK(routh::complex_modes(System(unit_matrix(2), Matrix::Zero(2, 2)), 2).size() == 2);
    CHECK_REFUSED("ask for 1 to 5 modes", routh::complex_modes(four_masses(), 6));
}

TEST_CASE("plots of poles and of complex shapes") {
    const routh::Plot plane = routh::pole_plot(routh::poles(oscillator(-4)));
    REQUIRE(plane.curves.size() == 2);
    CHECK(plane.curves[1].name == "growing");
    CHECK(gap(plane.curves[1].x, column({2})) < 1e-14);
    CHECK(gap(routh::pole_plot(routh::complex_modes(four_masses(), 5)).curves.at(0).y,
              column({0, 0, 0, 4, 7})) < 1e-13);

    // A disc that whirls in circles, at ω = 1 and 2.
    const System disc =
        System(unit_matrix(2), 2 * unit_matrix(2)).with_gyroscopic(Matrix{{0, 1}, {-1, 0}});
    const routh::Plot shapes = routh::mode_shape_plot(routh::complex_modes(disc));
    REQUIRE(shapes.curves.size() == 4);
    CHECK(shapes.curves[0].name == "mode 1: 0.1592 Hz, ζ = 0");
    CHECK(gap(shapes.curves[0].y, column({1, 0})) < 1e-12);
    CHECK(gap(shapes.curves[1].y, -shapes.curves[3].y) < 1e-12);
    CHECK(gap(shapes.curves[1].y.cwiseAbs(), column({0, 1})) < 1e-12);
    CHECK_REFUSED("2", routh::mode_shape_plot(routh::complex_modes(disc), 1, {2}));
}

} // namespace
} // namespace test::selected_modes
