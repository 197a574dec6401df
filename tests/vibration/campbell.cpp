#include "support/checks.hpp"
#include "support/rotors.hpp"

#include <routh/vibration.hpp>

#include <functional>
#include <string>
#include <vector>

namespace test::campbell {
namespace {

using routh::Whirl;
using Whirls = std::vector<Whirl>;
using Family = std::function<System(double)>;

routh::CampbellOptions both_orbits() {
    return {.orbits = {{"x", "y"}, {"a", "b"}}};
}

Vector critical_speeds(const routh::CampbellDiagram& diagram) {
    Vector all(diagram.critical_speeds.size());
    Eigen::Index i = 0;
    for (const routh::CriticalSpeed& critical : diagram.critical_speeds) {
        all[i++] = critical.speed;
    }
    return all;
}

TEST_CASE("a rigid rotor's whirls keep their columns from rest and through a crossing") {
    // The backward tilt meets the double translation at 500 rad/s, which is on the grid.
    routh::CampbellOptions options = both_orbits();
    options.orders = {1, 2};
    const auto diagram = routh::campbell_diagram(rigid_rotor(), {0, 1000, 4}, options);
    CHECK(diagram.speeds == column({0, 250, 500, 750, 1000}));
    for (Eigen::Index i = 0; i < 5; ++i) {
        const double speed = diagram.speeds[i];
        CHECK(gap(diagram.angular_frequencies.row(i).transpose(),
                  column({100, 100, tilting_frequency(speed, -1), tilting_frequency(speed, 1)})) <
              1e-11);
        CHECK(diagram.whirls[static_cast<std::size_t>(i)] ==
              Whirls{Whirl::backward, Whirl::forward, Whirl::backward, Whirl::forward});
    }
    CHECK(diagram.damping_ratios.isZero(0));
    CHECK(gap(critical_speeds(diagram),
              column({50, 50, tilting_critical(2, -1), 100, 100, tilting_critical(2, 1),
                      tilting_critical(1, -1), tilting_critical(1, 1)})) < 1e-12);
    const routh::CriticalSpeed& last = diagram.critical_speeds.back();
    CHECK((last.mode == 3 && last.order == 1 && last.whirl == Whirl::forward));
    CHECK(std::abs(last.shape[3] / last.shape[2] - std::complex<double>(0, -1)) < 1e-12);
    CHECK(diagram.critical_speeds[0].whirl == Whirl::backward);
    CHECK(diagram.critical_speeds[1].whirl == Whirl::forward);

    const routh::Plot plot = routh::campbell_plot(diagram);
    REQUIRE(plot.curves.size() == 7);
    CHECK(plot.curves[2].name == "backward whirl");
    CHECK(plot.curves[1].y == diagram.angular_frequencies.col(3));
    CHECK(plot.curves[5].y[1] == 2 * plot.curves[5].x[1]);
    CHECK(plot.curves[6].x == critical_speeds(diagram));
    CHECK_REFUSED("tables are empty", routh::campbell_plot(routh::CampbellDiagram{}));
}

TEST_CASE("without orbits the gyroscopic matrix tells the whirl, in any units") {
    const System rotor = rigid_rotor();
    const Matrix units = diagonal({1e3, 1e-4, 1e6, 1e-5});
    const System other = System(units * rotor.mass() * units, units * rotor.stiffness() * units)
                             .with_gyroscopic(Matrix(units * rotor.gyroscopic() * units));
    const auto diagram = routh::campbell_diagram(other, {0, 316.3, 1});
    for (const Whirls& row : diagram.whirls) {
        CHECK(row == Whirls{Whirl::unknown, Whirl::unknown, Whirl::backward, Whirl::forward});
    }
    CHECK(gap(critical_speeds(diagram),
              column({100, 100, tilting_critical(1, -1), tilting_critical(1, 1)})) < 1e-12);
}

TEST_CASE("branches follow a narrow veering, whatever the grid") {
    // The translation is coupled to the tilt by 1e-4 of the stiffness. The backward whirls veer,
    // and the backward tilt crosses the forward translation.
    Matrix stiffness = rigid_rotor().stiffness();
    stiffness(0, 2) = stiffness(2, 0) = stiffness(1, 3) = stiffness(3, 1) = 5;
    const System rotor = System(rigid_rotor().mass(), stiffness)
                             .with_gyroscopic(rigid_rotor().gyroscopic())
                             .with_names(rigid_rotor().names());
    for (const int steps : {1, 37}) {
        const auto diagram = routh::campbell_diagram(rotor, {10, 900, steps}, both_orbits());
        const Whirls& whirls = diagram.whirls.back();
        CHECK(whirls == Whirls{Whirl::backward, Whirl::forward, Whirl::backward, Whirl::forward});
        CHECK(gap(diagram.angular_frequencies.row(steps).transpose(),
                  column({tilting_frequency(900, -1), 100, 100, tilting_frequency(900, 1)})) <
              1e-4);
    }
}

TEST_CASE("cross-coupled bearings make the forward whirl unstable") {
    // For z = x + i y: s² + 4 s + 1e4 − 2 i Ω = 0, so the forward whirl is neutral at Ω = 200.
    const Family rotor_at = [](double speed) {
        return System(unit_matrix(2), diagonal({1e4, 1e4}))
            .with_damping(diagonal({4, 4}))
            .with_circulatory(Matrix{{0, 2 * speed}, {-2 * speed, 0}});
    };
    const auto diagram = routh::campbell_diagram(rotor_at, {0, 400, 2}, {.orbits = {{"q0", "q1"}}});
    const std::size_t forward = diagram.whirls[0][0] == Whirl::forward ? 0 : 1;
    CHECK(diagram.whirls[2][forward] == Whirl::forward);
    CHECK(diagram.whirls[2][1 - forward] == Whirl::backward);
    const auto pole = -2.0 + std::sqrt(std::complex<double>(4 - 1e4, 800));
    const auto place = static_cast<Eigen::Index>(forward);
    CHECK(gap(diagram.damping_ratios.col(place), column({0.02, 0, -pole.real() / std::abs(pole)})) <
          1e-14);
    CHECK(gap(diagram.growth_rates(2, place), pole.real()) < 1e-12);
    // With s = σ ± iΩ: (σ + 2)² = 1, and so Ω² = 1e4 − 3.
    CHECK(gap(critical_speeds(diagram), Vector::Constant(2, std::sqrt(9997))) < 1e-11);
}

TEST_CASE("critical speeds close together, or at an end, are found; a jump is none") {
    const auto diagram_of = [](const std::function<double(double)>& frequency, double from,
                               double to) {
        const Family rotor_at = [&](double speed) {
            return oscillator(std::pow(frequency(speed), 2));
        };
        return critical_speeds(routh::campbell_diagram(rotor_at, {from, to, 1}));
    };
    for (const double centre : {50.7, 0.4, 99.5}) {
        const auto dipping = [centre](double w) { return w + (w - centre) * (w - centre) - 1e-4; };
        CHECK(gap(diagram_of(dipping, 0, 100), column({centre - 0.01, centre + 0.01})) < 1e-11);
    }
    const auto level = [](double) { return 30.0; };
    CHECK(diagram_of(level, 30, 40) == column({30}));
    CHECK(diagram_of(level, 0, 30) == column({30}));
    CHECK(diagram_of([](double w) { return w < 25 ? 30.0 : 20.0; }, 0, 40).size() == 0);
    CHECK(diagram_of([](double w) { return w; }, 0, 40).size() == 0);
}

TEST_CASE("a free disc nutates from zero, and an overdamped one begins to whirl") {
    const System disc =
        System(unit_matrix(2), Matrix::Zero(2, 2)).with_gyroscopic(Matrix{{0, 2}, {-2, 0}});
    const auto free = routh::campbell_diagram(disc, {0, 10, 2});
    CHECK(gap(free.angular_frequencies, Matrix{{0, 0}, {0, 10}, {0, 20}}) < 1e-13);
    CHECK(free.whirls[2] == Whirls{Whirl::unknown, Whirl::forward});
    CHECK(free.critical_speeds.empty());

    // For z = x + i y: s² + (5 − 2 i Ω) s + 4 = 0.
    const System slow = System(unit_matrix(2), diagonal({4, 4}))
                            .with_damping(diagonal({5, 5}))
                            .with_gyroscopic(disc.gyroscopic());
    const auto damped = routh::campbell_diagram(slow, {0, 10, 1});
    const std::complex<double> half(2.5, -10);
    const auto root = std::sqrt(half * half - 4.0);
    CHECK(gap(damped.growth_rates,
              Matrix{{-1, -4}, {(root - half).real(), -(root + half).real()}}) < 1e-12);
    CHECK(damped.whirls[1] == Whirls{Whirl::backward, Whirl::forward});
}

TEST_CASE("unequal bearings give straight orbits at rest, and opposed discs a mixed whirl") {
    const System uneven =
        System(unit_matrix(2), diagonal({100, 400})).with_gyroscopic(Matrix{{0, 0.5}, {-0.5, 0}});
    const auto diagram = routh::campbell_diagram(uneven, {0, 50, 1}, {.count = 1});
    CHECK(diagram.whirls == std::vector<Whirls>{{Whirl::planar}, {Whirl::backward}});
    // (100 − Ω²)(400 − Ω²) = Ω⁴/4.
    CHECK(gap(critical_speeds(diagram), column({std::sqrt((500 - std::sqrt(13e4)) / 1.5)})) <
          1e-13);

    Matrix stiffness = diagonal({100, 100, 300, 300});
    stiffness(0, 2) = stiffness(2, 0) = 50;
    stiffness(1, 3) = stiffness(3, 1) = -50;
    const System opposed = System(unit_matrix(4), stiffness)
                               .with_gyroscopic(rigid_rotor().gyroscopic())
                               .with_names(rigid_rotor().names());
    CHECK(routh::campbell_diagram(opposed, {1, 2, 1}, both_orbits()).whirls[1] ==
          Whirls(4, Whirl::mixed));
}

TEST_CASE("a Campbell diagram refuses bad options by name") {
    const System rotor = rigid_rotor();
    CHECK_REFUSED("give rising ones", routh::campbell_diagram(rotor, {-1, 1}));
    CHECK_REFUSED("give rising ones", routh::campbell_diagram(rotor, {2, 1}));
    CHECK_REFUSED("range.steps", routh::campbell_diagram(rotor, {0, 1, 0}));
    CHECK_REFUSED("an order is 0", routh::campbell_diagram(rotor, {0, 1}, {.orders = {0}}));
    CHECK_REFUSED("twice", routh::campbell_diagram(rotor, {0, 1}, {.orders = {1, 1}}));
    CHECK_REFUSED("ask for 1 to 4", routh::campbell_diagram(rotor, {0, 1}, {.count = 5}));
    CHECK_REFUSED("no coordinate \"z\"",
                  routh::campbell_diagram(rotor, {0, 1}, {.orbits = {{"x", "z"}}}));
    CHECK_REFUSED("twice", routh::campbell_diagram(rotor, {0, 1}, {.orbits = {{"x", "x"}}}));
    const Family changing = [&](double speed) { return speed < 0.01 ? rotor : oscillator(1); };
    CHECK_REFUSED("other coordinates", routh::campbell_diagram(changing, {0, 1}));
}

} // namespace
} // namespace test::campbell
