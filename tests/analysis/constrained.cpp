#include "support/mechanisms.hpp"

#include <complex>

namespace test {
namespace {

/// How far the poles are from the given ones and, for the rest, from zero.
double pole_gap(const System& system, std::vector<std::complex<double>> expected) {
    expected.resize(2 * static_cast<std::size_t>(system.size()));
    double worst = 0;
    for (const std::complex<double> pole : routh::poles(system)) {
        const auto nearest =
            std::min_element(expected.begin(), expected.end(), [&](auto a, auto b) {
                return std::abs(a - pole) < std::abs(b - pole);
            });
        worst = std::max(worst, std::abs(*nearest - pole));
        expected.erase(nearest);
    }
    return worst;
}

Vector squared_frequencies(const Nonlinear& system, const Vector& q) {
    return routh::normal_modes(routh::linearize(system, q)).angular_frequencies().cwiseAbs2();
}

TEST_CASE("a Cartesian pendulum has one mode, which its constraint's curvature gives it") {
    const Nonlinear pendulum = cartesian_pendulum();
    const Vector rest = routh::equilibrium(pendulum, {3, -4});
    CHECK(gap(rest, column({0, -1})) < 1e-15);
    CHECK(gap(squared_frequencies(pendulum, rest), column({9.81})) < 1e-14);
    CHECK(routh::linearize(pendulum, rest).names() == std::vector<std::string>{"x"});
    CHECK(gap(routh::tangent_basis(pendulum, rest), column({1, 0})) == 0);
    CHECK(gap(routh::linearize(pendulum, column({0, 1})).stiffness(), diagonal({-9.81})) < 1e-14);
    const auto all = routh::equilibria(pendulum, column({-2, -2}), column({2, 2}));
    REQUIRE(all.size() == 2);
    CHECK(gap(all[1], column({0, 1})) < 1e-15);
    CHECK(gap(routh::equilibrium(pendulum, {0.6, -3}, {.held = {0}}), column({0.6, -0.8})) < 1e-15);
    CHECK_REFUSED("not an equilibrium", routh::linearize(pendulum, column({0.6, -0.8})));
    CHECK_REFUSED("constraint 0 has the residual 3", routh::linearize(pendulum, column({0, -2})));
    CHECK_REFUSED("constraint 0 has the residual",
                  routh::equilibrium(pendulum, {2, 0}, {.held = {0}}));
}

TEST_CASE("a chain on rods has the modes of its angles, under a slanted weight and a spare rod") {
    routh::Mechanism<> parts(6);
    const std::vector<Expr> q = parts.coordinates();
    routh::Components last(0, 0);
    for (std::size_t i = 0; i < 6; i += 2) {
        parts.add_particle(1, {q[i], q[i + 1]}).add_rod(last, {q[i], q[i + 1]}, 1);
        last = {q[i], q[i + 1]};
    }
    const Nonlinear chain = parts.add_rod({0, 0}, {q[0], q[1]}, 1).set_gravity({0.6, -0.8}).build();
    const Vector rest = routh::equilibrium(chain, {0, -1, 0, -2, 0.5, -2.5});
    CHECK(gap(rest, column({0.6, -0.8, 1.2, -1.6, 1.8, -2.4})) < 1e-14);
    // The zeros of Laguerre's third polynomial.
    CHECK(gap(squared_frequencies(chain, rest),
              column({0.4157745567834791, 2.294280360279042, 6.289945082937479})) < 1e-13);
}

TEST_CASE("a string may tie accelerating coordinates together") {
    // Problem 5 in Villate, Dynamics and Dynamical Systems, with a coordinate for the weight.
    routh::Mechanism<> parts{"x", "y", "theta"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_particle(5, {q[0], 0}).add_particle(1, {0, -q[1]}).set_gravity({0, -9.8});
    parts.add_particle(0.06, {q[0] - 0.2 * sin(q[2]), -0.2 * cos(q[2])}).add_holonomic(q[0] - q[1]);
    const routh::Balance towed{.accelerating = {0, 1}};
    const Vector steady = routh::equilibrium(parts.build(), {0, 0, 0}, towed);
    CHECK(gap(steady[2], std::atan(50.0 / 303)) < 1e-14);
    CHECK(gap(routh::normal_modes(routh::linearize(parts.build(), steady, towed))
                  .angular_frequencies(),
              column({0, 7.081383953819})) < 1e-11);
    CHECK_REFUSED("only one of them",
                  routh::equilibrium(parts.build(), {0, 0, 0}, {.accelerating = {0}}));
}

TEST_CASE("a moving constraint has an equilibrium only when it is frozen") {
    routh::Mechanism<> parts = falling_particle();
    parts.add_rod({0, sin(parts.time())}, {parts.coordinate(0), parts.coordinate(1)}, 1);
    CHECK_REFUSED("does not last", routh::equilibrium(parts.build(), {0.1, -1}));
    CHECK(gap(routh::equilibrium(parts.build(), {0.1, -1}, {.time = 1}),
              column({0, std::sin(1.0) - 1})) < 1e-15);
}

TEST_CASE("a rolling disc has the poles s² = 4/5 − 12 w²/5") {
    for (const double rate : {0.0, 0.3, 1.0, 5.0}) {
        for (const double heading : {0.0, 0.8}) {
            CAPTURE(rate);
            const State rolling{column({1, 2, heading, 0, 0.4}),
                                column({std::cos(heading), std::sin(heading), 0, 0, 1}) * rate};
            const std::complex<double> pole = std::sqrt(std::complex(0.8 - 2.4 * rate * rate));
            CHECK(pole_gap(routh::linearize(rolling_disc(), rolling), {pole, -pole}) < 1e-12);
        }
    }
    CHECK(routh::linearize(rolling_disc(), Vector::Zero(5)).size() == 3);
    const State turning{Vector::Zero(5), column({1, 0, 0.5, 0, 1})};
    CHECK_REFUSED("not steady", routh::linearize(rolling_disc(), turning));
    CHECK_REFUSED(
        "not consistent",
        routh::linearize(rolling_disc(), State{Vector::Zero(5), column({0, 0, 0, 0, 1})}));
}

TEST_CASE("a rolling disc keeps its energy, and its small motion has the published slopes" *
          doctest::skip(is_slow_build)) {
    // SymPy's test of linearisation has θ'' = 4θ/5 + 6 w ψ'/5 and ψ'' = −2 w θ'.
    const auto slopes = routh::acceleration_derivatives(
        rolling_disc(), State{Vector::Zero(5), column({2, 0, 0, 0, 2})});
    CHECK(
        gap(column({slopes.by_position(3, 3), slopes.by_velocity(3, 2), slopes.by_velocity(2, 3)}),
            column({0.8, 2.4, -4})) < 1e-14);
    const State start{column({0, 0, 0, 0.3, 0}), column({2, 0, 0.4, 0.1, 2})};
    CHECK(gap(routh::energy(rolling_disc(), finely(rolling_disc(), start, 5)),
              routh::energy(rolling_disc(), start)) < 1e-10);
}

TEST_CASE("a sleigh is stable only with its runner behind, and a loaded skate feels its load") {
    // Chaplygin's sleigh: s = −m a u/(I + m a²).
    routh::Mechanism<> parts{"x", "y", "heading"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_body(2, 0.5, routh::Frame<2>({q[0], q[1]}, q[2]).translated({0.5, 0}));
    parts.add_nonholonomic(rate(q[1]) * cos(q[2]) - rate(q[0]) * sin(q[2]));
    CHECK(pole_gap(routh::linearize(parts.build(), State{Vector::Zero(3), column({3, 0, 0})}),
                   {-3}) < 1e-12);
    // At rest a load of 3 across the runner drives it once it turns: 2 x'' = 3 ψ − 8 x, ψ'' = x − 4
    // ψ.
    parts.add_force({-8 * q[0], 3}, {q[0], q[1]}).add_torque(q[0] - 4 * q[2], q[2]);
    const System small = routh::linearize(parts.build(), Vector::Zero(3));
    CHECK(gap(small.stiffness() + small.circulatory(), Matrix{{8, -3}, {-1, 4}}) < 1e-14);
}

TEST_CASE("equilibria find their contacts, and friction holds what it can") {
    routh::Mechanism<> parts = falling_particle(10);
    const routh::Components bob(parts.coordinate(0), parts.coordinate(1));
    parts.add_tether({{0, 0}, bob}, 2).add_contact(bob, routh::Frame<2>({0, -3}, 0));
    const Vector rest = routh::equilibrium(parts.build(), {0.3, -1});
    CHECK(gap(rest, column({0, -2})) < 1e-15);
    CHECK(gap(squared_frequencies(parts.build(), rest), column({5})) < 1e-14);

    routh::Mechanism<> sprung = falling_particle(10);
    sprung.add_spring(1, sprung.coordinate(0))
        .add_contact(bob, routh::Frame<2>(), {.friction = routh::Friction{0.2}});
    CHECK(gap(routh::equilibrium(sprung.build(), {1.5, 0}), column({1.5, 0})) == 0);
    CHECK(gap(routh::equilibrium(sprung.build(), {2.5, 0}), column({0, 0})) < 1e-15);
    CHECK(routh::linearize(sprung.build(), column({1.5, 0})).size() == 0);
}

TEST_CASE("a balance is refused if a contact or a friction must later let go") {
    // A belt at the speed 1 carries a block against a spring, until k x = μ N.
    for (const double stiffness : {1e-3, 1.0, 0.0}) {
        routh::Mechanism<> belt{"x"};
        const Expr x = belt.coordinate(0);
        const Nonlinear carried = belt.add_particle(1, x)
                                      .add_spring(stiffness, x)
                                      .add_friction(rate(x) - 1, 1000, {0.5})
                                      .build();
        const routh::State<double> riding{column({0}), column({1})};
        if (stiffness > 0) {
            CHECK_REFUSED("does not last", routh::steady_motion(carried, riding));
            CHECK_REFUSED("a friction slips", routh::linearize(carried, riding));
        } else {
            CHECK(routh::steady_motion(carried, riding).v == riding.v);
        }
    }

    // A weight of 10 lies on a floor with μ = 0.2, and is pulled along it or upward.
    const auto pulled = [](const auto& force) {
        routh::Mechanism<> parts = falling_particle(10);
        const routh::Components bob(parts.coordinate(0), parts.coordinate(1));
        return parts.add_contact(bob, routh::Frame<2>(), {.friction = routh::Friction{0.2}})
            .add_force(force(parts.time()), bob)
            .build();
    };
    const auto shaken = [&](double along, double upward) {
        return pulled(
            [=](const Expr& t) { return routh::Components(along * sin(t), upward * sin(t)); });
    };
    CHECK(routh::equilibrium(shaken(1.9, 0), {0, 0}) == column({0, 0}));
    CHECK(routh::equilibrium(shaken(0, 9), {0, 0}) == column({0, 0}));
    CHECK_REFUSED("does not last", routh::equilibrium(shaken(3, 0), {0, 0}));
    CHECK_REFUSED("a contact opens", routh::equilibrium(shaken(0, 15), {0, 0}));
    const Nonlinear ramp = pulled([](const Expr& t) { return routh::Components(0, t / 1000); });
    CHECK_REFUSED("does not last", routh::linearize(ramp, {0, 0}));
    CHECK(routh::linearize(ramp, {0, 0}, {.time = 0}).size() == 0);
}

TEST_CASE("friction on a belt couples the normal force into the linear model") {
    // The springs press with N = 10 + 2 x, and μ falls with the slip: x'' = −5 x + μ(1 − x') N.
    routh::Mechanism<> parts = falling_particle(10);
    const Expr x = parts.coordinate(0);
    const Expr y = parts.coordinate(1);
    parts.add_spring(5, x).add_potential(2 * x * y).add_holonomic(y);
    const Expr slip = rate(x) - 1;
    const Nonlinear brake =
        parts.add_friction(slip, parts.multiplier(0), {0.6 + 0.1 * slip}).build();
    const Vector rest = routh::equilibrium(brake, {0, 0});
    CHECK(gap(rest, column({1.25, 0})) < 1e-14);
    const System small = routh::linearize(brake, rest);
    CHECK(gap(column({small.stiffness()(0, 0), small.damping()(0, 0)}), column({4, -1.25})) <
          1e-14);
}

} // namespace
} // namespace test
