#include "slope_checks.hpp"

namespace test::slopes {
namespace {

TEST_CASE("a driven pendulum doubles its period" * doctest::skip(is_slow_build)) {
    // The doublings are at γ = 1.06637, 1.07931 and 1.08208, by shooting in long double.
    const auto diagram =
        routh::bifurcation_diagram(driven_pendulum(1), single(-pi / 2, 0), "gamma",
                                   {1.06, 1.081, 2}, 1.0, {.count = 16, .follows = false});
    REQUIRE(diagram.sections.size() == 3);
    CHECK(diagram.sections[0].period == 1);
    CHECK(diagram.sections[1].period == 2);
    CHECK(diagram.sections[2].period == 4);
    const routh::Plot plot = routh::bifurcation_plot(diagram, 1, "rad/s");
    CHECK(plot.curves[0].x.size() == 7);
    CHECK(plot.curves[0].y[6] == diagram.sections[2].velocities(15, 0));
    CHECK(plot.y.name == "x'");
    CHECK_REFUSED("no entry 2", routh::bifurcation_plot(diagram, 2));

    const auto strange = routh::poincare_section(driven_pendulum(1.5), single(0, 0), 1.0,
                                                 {.skipped = 5, .angles = {0}});
    const auto chaos = routh::poincare_section(driven_pendulum(1.105), single(-pi / 2, 0), 1.0);
    CHECK(chaos.period == 0);
    CHECK(strange.positions.cwiseAbs().maxCoeff() <= pi);
    CHECK(gap(routh::section_plot(chaos).curves[0].y, chaos.velocities) == 0);
}

TEST_CASE("a stroboscopic section whose period follows the parameter") {
    const Nonlinear forced =
        particle([](const Expr& x, const Expr& v, const Expr& t) {
            return (v * v - x * x) / 2 + x * cos(parameter("w", 1) * t);
        }).with_dissipation([](const Exprs&, const Exprs& v, const Expr&) { return v[0] * v[0]; });
    const auto diagram = routh::bifurcation_diagram(
        forced, single(0, 0), "w", {0.5, 2, 1},
        [](const Nonlinear& system) { return 2 * pi / system.parameter("w"); },
        {.count = 2, .skipped = 10});
    // The real part of 1/(1 − ω² + 2iω).
    CHECK(gap(diagram.sections[0].positions(1, 0), 0.48) < 1e-8);
    CHECK(gap(diagram.sections[1].positions(1, 0), -0.12) < 1e-8);
    CHECK(gap(diagram.sections[1].times[1], 12 * pi) < 1e-12);
}

TEST_CASE("a section by a surface, in any unit of time") {
    const routh::Event rises{.when = [](const State& state, double /*t*/) { return state.q[0]; },
                             .crossing = routh::Crossing::rising};
    for (const double omega : {1e-6, 1.0, 1e7}) {
        const Nonlinear spring =
            in_potential([=](const Expr& x) { return omega * omega * x * x / 2; });
        const auto found =
            routh::poincare_section(spring, single(0, omega), rises, {.count = 4, .skipped = 1});
        CHECK(gap(found.times * omega, 2 * pi * column({2, 3, 4, 5})) < 1e-8);
        CHECK(found.period == 1);
    }
    const auto steps = routh::poincare_section(rimless_wheel(), single(-0.1, 1), next_spoke(),
                                               {.count = 2, .skipped = 60});
    CHECK(gap(steps.velocities(1, 0), rolling_speed()) < 1e-9);
    CHECK_REFUSED("no longer reaches", routh::poincare_section(thrown(), single(-1, 0), rises));
    CHECK_REFUSED("period", routh::poincare_section(thrown(), single(0, 0), -1.0));
    CHECK_REFUSED("count", routh::poincare_section(thrown(), single(0, 0), 1.0, {.count = 0}));
    CHECK_REFUSED("no parameter",
                  routh::bifurcation_diagram(thrown(), single(0, 0), "h", {0, 1}, 1.0));
    // Only gravity that points up brings it to the surface.
    const auto diagram = routh::bifurcation_diagram(thrown(), single(-1, 0), "g", {1, -2, 1}, rises,
                                                    {.count = 1, .skipped = 0});
    CHECK(diagram.sections[0].stopped.find("no longer reaches") != std::string::npos);
    CHECK(gap(diagram.sections[1].velocities(0, 0), 2) < 1e-9);
}

TEST_CASE("no kick is lost that comes at the phase of the section") {
    // Each second the speed is halved and raised by 1, so that it is 2 − 2^(1 − k) after kick k.
    const routh::Event kick{
        .when = [](const State& /*state*/, double t) { return std::sin(pi * t); },
        .reset = [](State& state, double /*t*/) { state.v[0] = state.v[0] / 2 + 1; }};
    const Nonlinear free = thrown().with_parameter("g", 0);
    const auto found =
        routh::poincare_section(free, single(0, 0), 1.0, {.skipped = 0, .events = {kick}});
    for (Eigen::Index k = 0; k < found.times.size(); ++k) {
        REQUIRE(gap(found.velocities(k, 0), 2 - std::pow(2.0, -k)) < 1e-12);
    }
    CHECK(gap(routh::lyapunov_exponents(free, single(0, 0), 400, {.events = {kick}}).exponents,
              column({0, -std::log(2.0)})) < 1e-9);
}

TEST_CASE("the Lyapunov exponents of a driven pendulum" * doctest::skip(is_slow_build)) {
    // Their sum is −2β. On a cycle they are ln |μ|/T, from shooting in long double. The chaotic one
    // is 0.7230 ± 0.0021, from ten runs of 10,000 periods by RK4, each of which scatters by 0.0057.
    const auto of = [](double gamma, double duration) {
        const auto found =
            routh::lyapunov_exponents(driven_pendulum(gamma), single(-pi / 2, 0), duration);
        CHECK(gap(found.exponents.sum(), -1.5 * pi) < 1e-6);
        return found;
    };
    CHECK(gap(of(0.9, 400).exponents[0], -0.75 * pi) < 5e-3);
    CHECK(gap(of(1.07, 400).exponents[0], -0.3763378198) < 1e-6);
    const auto chaos = of(1.105, 10'000);
    CHECK(gap(chaos.exponents[0], 0.723) < 0.02);
    CHECK(gap(std::log2(chaos.standard_errors[0] / 0.0057), 0) < 1);
    CHECK(routh::lyapunov_plot(chaos).curves[0].y[199] == chaos.exponents[0]);
}

TEST_CASE("an impact oscillator loses area only at its impacts" * doctest::skip(is_slow_build)) {
    const Nonlinear system =
        particle([](const Expr& x, const Expr& v, const Expr& t) {
            return (v * v - x * x) / 2 + x * cos(2.8 * t);
        }).with_one_sided([](const Exprs& q, const Expr& /*t*/) { return q[0]; }, 0.8);
    const auto found = routh::lyapunov_exponents(system, single(0.5, 0), 5000);
    CHECK(found.exponents[0] > 10 * found.standard_errors[0]);
    // Each multiplies it by e². Two chaotic runs have about as many impacts.
    const auto impacts =
        routh::simulate(system, single(0.5, 0), Grid{0, 5000, 5000}).events().size();
    CHECK(gap(found.exponents.sum() * 5000 / static_cast<double>(impacts), 2 * std::log(0.8)) <
          0.02);
}

TEST_CASE("Lyapunov exponents under constraints, and through resets and sticking" *
          doctest::skip(is_slow_build)) {
    // Small swings of x'' + 7x' + 9.81x = 0 decay at its two poles.
    const Nonlinear creeping = cartesian_pendulum().with_dissipation(
        [](const Exprs&, const Exprs& v, const Expr&) { return 3.5 * v.squaredNorm(); });
    CHECK(
        gap(routh::lyapunov_exponents(creeping, planar(0.6, -0.8), 10, {.transient = 10}).exponents,
            column({-3.5 + std::sqrt(2.44), -3.5 - std::sqrt(2.44)})) < 1e-6);

    const State start = single(-0.1, rolling_speed());
    const double step =
        routh::poincare_section(rimless_wheel(), start, next_spoke(), {.count = 1, .skipped = 0})
            .times[0];
    const auto rolling = routh::lyapunov_exponents(
        rimless_wheel(), start, 50 * step, {.transient = 40.5 * step, .events = {next_spoke()}});
    CHECK(gap(rolling.exponents, column({0, 2 * std::log(std::cos(0.6)) / step})) < 1e-6);

    // From rest at x the block's speed rises to 0.5 − x, so it reaches the belt's only if x < 0.
    const auto sliding = routh::lyapunov_exponents(on_belt(), single(1e-6, 0), 40 * pi);
    CHECK(gap(sliding.exponents, column({0, 0})) < 1e-6);
    const auto sticking =
        routh::lyapunov_exponents(on_belt(), single(-1e-6, 0), 20 * (2 + 1.5 * pi));
    CHECK(gap(sticking.exponents[0], 0) < 1e-6);
    CHECK(sticking.exponents[1] == -infinity);
    CHECK_REFUSED("2 exponents",
                  routh::lyapunov_exponents(creeping, planar(0, -1), 1, {.count = 3}));
    CHECK_REFUSED("duration", routh::lyapunov_exponents(creeping, planar(0, -1), 0));
}

} // namespace
} // namespace test::slopes
