// Sensitivities across impacts, resets, friction and forces that jump.

#include "slope_checks.hpp"
#include "support/disguises.hpp"

namespace test::slopes {
namespace {

TEST_CASE("a bounce has the derivatives of its closed form, as a contact and as a reset") {
    // y = e g s (t − s) − g (t − s)²/2 with s = √(2h/g), differentiated in mpmath.
    const Matrix by_parameter{{-0.09362872311, 2.429446918}, {-0.5936287231, 4.429446918}};
    const auto check = [&](const routh::Sensitivities& found) {
        CHECK(gap(found.value(1), column({0.4680044525, -1.836995547})) < 1e-9);
        CHECK(gap(found.by_parameter(1), by_parameter) < 1e-9);
        CHECK(gap(found.by_start(1).col(0), column({1.386502226, 3.986502226})) < 1e-9);
        REQUIRE(found.path().events().size() == 1);
        CHECK(gap(found.event_time_by_parameter(0), column({-0.02301343736, 0})) < 1e-10);
        CHECK(gap(found.event_time_by_start(0), column({0.2257618205, 1 / 9.81})) < 1e-10);
    };
    check(routh::sensitivities(ball(), single(1, 0), Grid{0, 1, 1}, {"g", "e"}));
    const Nonlinear free =
        in_potential([](const Expr& x) { return parameter("g", 9.81) * x + parameter("e", 0.8); });
    check(routh::sensitivities(
        free, single(1, 0), Grid{0, 1, 1}, {"g", "e"}, [](const Nonlinear& system) {
            return Events{
                {.when = [](const State& state, double /*t*/) { return std::sin(state.q[0]); },
                 .crossing = routh::Crossing::falling,
                 .reset = [e = system.parameter("e")](State& state,
                                                      double /*t*/) { state.v[0] *= -e; }}};
        }));
}

TEST_CASE("a bounce has the same derivatives in any disguise") {
    for (const Disguise& disguise : disguises(Bystander::coasts)) {
        INFO(disguise.name);
        const Matrix phi = routh::sensitivities(disguise(ball()), disguise(single(1, 0)),
                                                Grid{0, disguise.time, disguise.time})
                               .by_start(1);
        CHECK(gap(phi(0, 0), 1.386502226) < 1e-6);
    }
}

TEST_CASE("a ball that settles forgets its start, and one that is struck at once does not") {
    const auto found = routh::sensitivities(ball(0.5), single(1, 0), Grid{0, 2, 2}, {"g", "e"});
    CHECK(gap(found.by_parameter(1), Matrix::Zero(2, 2)) < 1e-12);
    CHECK(gap(found.by_start(1), Matrix::Zero(2, 2)) < 1e-12);
    // The saltation matrix [−e 0; (1 + e) g/|v|, −e], and then 0.1 s of flight.
    CHECK(gap(routh::sensitivities(ball(0.5), single(0, -3), Grid{0, 0.1, 0.1}).by_start(1),
              Matrix{{1, 0.1}, {0, 1}} * Matrix{{-0.5, 0}, {4.905, -0.5}}) < 1e-10);
}

TEST_CASE("an event that stops the motion moves its last sample") {
    const routh::Event lands{.when = [](const State& state, double /*t*/) { return state.q[0]; },
                             .stop = true};
    const auto found = routh::sensitivities(thrown(), single(1, 0), Grid{0, 5, 0.25}, {"g"}, lands);
    REQUIRE(found.size() == 3);
    // v = −√(2 g h).
    CHECK(gap(found.by_parameter(2), column({0, -1 / std::sqrt(2 * 9.81)})) < 1e-10);
    const auto clock = found.of(
        routh::output(thrown(), [](const Exprs&, const Exprs&, const Expr& t) { return t; }));
    CHECK(gap(clock.by_parameter(2)(0, 0), -0.02301343736) < 1e-10);
}

TEST_CASE("sticking and slipping have their saltation matrices") {
    CHECK(gap_from_differences(on_belt(), single(0, -0.4), 9, {"k", "u", "mu", "mu_s"}, {0, 1}) <
          1e-7);
    // It sticks from the start, and breaks away at k u t = μ_s.
    const auto found =
        routh::sensitivities(on_belt(), single(0, 0.5), Grid{0, 3, 3}, {"k", "u", "mu_s"});
    REQUIRE(found.path().events().at(0).kind == routh::Happening::slips);
    CHECK(gap(found.event_time_by_parameter(0), column({-2, -4, 2})) < 1e-9);
}

TEST_CASE("impacts with friction, on a moving floor and in a linkage" *
          doctest::skip(is_slow_build)) {
    for (const Eigen::Index size : {2, 3}) {
        const Nonlinear puck =
            routh::lagrangian(size,
                              [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
                                  return (v.squaredNorm() + parameter("m", 0.5) * v[1] * v[1]) / 2 -
                                         9.81 * q[0];
                              })
                .with_one_sided(
                    [](const Exprs& q, const Expr& t) {
                        return q[0] - parameter("a", 0.02) * sin(5 * t);
                    },
                    parameter("e", 0.5))
                .with_friction([=](const Exprs&, const Exprs& v,
                                   const Expr&) { return Exprs(v.tail(size - 1)); },
                               [](const Exprs&, const Exprs&, const Expr&, const Exprs& lambda) {
                                   return lambda[0];
                               },
                               {parameter("mu", 0.2)});
        State start = at_rest(size);
        start.q[0] = 0.5;
        start.v.tail(size - 1) = column({3, 2}).head(size - 1);
        for (const double time : {0.7, 1.3, 3.0}) {
            INFO(size, " coordinates, until ", time);
            CHECK(gap_from_differences(puck, start, time, {"m", "a", "e", "mu"}, {0, size + 1}) <
                  1e-6);
        }
    }
    const Nonlinear knocking = on_rod().with_one_sided(
        [](const Exprs& q, const Expr& /*t*/) {
            return q[0] + 0.2 * q[1] * q[1] + parameter("d", 0.1);
        },
        parameter("e", 0.7));
    CHECK(gap_from_differences(knocking, routh::consistent_state(knocking, planar(0.6, -0.8)), 2,
                               {"l", "a", "d", "e"}, {0, 2}) < 1e-7);
    // A bead leaves a sphere.
    const Nonlinear bead = falling_particle().build().with_one_sided(
        [](const Exprs& q, const Expr& /*t*/) { return q.squaredNorm() - 1; });
    const auto found = routh::sensitivities(bead, planar(0, 1, 1, 0), Grid{0, 1, 1});
    const auto leaves = [&](double step) {
        return column({routh::simulate(bead, planar(0, 1, 1 + step, 0), Grid{0, 1, 1},
                                       routh::Adaptive{.tolerance = 1e-13})
                           .events()
                           .at(0)
                           .time});
    };
    CHECK(gap(found.event_time_by_start(0)[2], difference(leaves, 1e-3)[0]) < 1e-7);
}

TEST_CASE("rolling, redundant rows, chatter and a breakaway in a plane" *
          doctest::skip(is_slow_build)) {
    const State leaning{column({0, 0, 0, 0.2, 0}), column({0, 0, 0.3, 0, 2})};
    CHECK(gap_from_differences(rolling_disc(), routh::consistent_state(rolling_disc(), leaning), 3,
                               {}, {3, 5, 9}) < 1e-7);
    const Nonlinear twice = cartesian_pendulum().with_holonomic(
        [](const Exprs& q, const Expr& /*t*/) { return 2 * (q.squaredNorm() - 1); });
    CHECK(gap_from_differences(twice, planar(0.6, -0.8), 2, {}, {0, 3}) < 1e-7);
    // The ball settles on the table, and is thrown off it again.
    const Nonlinear table = thrown().with_one_sided(
        [](const Exprs& q, const Expr& t) { return q[0] - parameter("a", 0.13) * sin(10 * t); },
        parameter("e", 0.3));
    CHECK(gap_from_differences(table, single(0.3, 0), 1.5, {"a", "e", "g"}, {0}) < 1e-7);
    const Nonlinear dragged =
        routh::lagrangian(2,
                          [](const Exprs& q, const Exprs& v, const Expr& t) {
                              return (v.squaredNorm() - pow(q[0] - parameter("u", 0.5) * t, 2)) /
                                         2 -
                                     pow(q[1] - 0.3 * sin(t), 2);
                          })
            .with_friction([](const Exprs& /*q*/, const Exprs& v, const Expr& /*t*/) { return v; },
                           1, {parameter("mu", 0.5), parameter("mu_s", 0.9)});
    CHECK(gap_from_differences(dragged, planar(0, 0), 9, {"u", "mu", "mu_s"}, {1}) < 1e-7);
    // A reset throws a ball that has settled.
    const routh::Event kick{.when = [](const State& /*state*/, double t) { return t - 3; },
                            .reset = [](State& state, double /*t*/) { state.v[0] += 2; }};
    CHECK(gap_from_differences(ball(0.3), single(1, 0), 3.5, {"g", "e"}, {0}, {kick}) < 1e-7);
}

TEST_CASE("a rod falls on one end, rocks onto the other, and slides" *
          doctest::skip(is_slow_build)) {
    // (x, y, θ) of its middle, with a foot at each end.
    Nonlinear rod = routh::lagrangian(3, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
        return (v[0] * v[0] + v[1] * v[1] + parameter("j", 0.6) * v[2] * v[2]) / 2 - 9.81 * q[1];
    });
    for (const double side : {-1.0, 1.0}) {
        const Eigen::Index row = rod.constraint_count();
        rod =
            rod.with_one_sided([=](const Exprs& q, const Expr&) { return q[1] + side * sin(q[2]); },
                               parameter("e", 0.3))
                .with_friction([=](const Exprs& q, const Exprs& v,
                                   const Expr&) { return v[0] - side * sin(q[2]) * v[2]; },
                               [=](const Exprs&, const Exprs&, const Expr&, const Exprs& lambda) {
                                   return lambda[row];
                               },
                               {parameter("mu", 0.2)});
    }
    const State start{column({0, 0.9, 0.9}), column({3, 0, 0})};
    for (const double time : {0.3, 0.55, 0.7, 1.2, 3.0}) {
        CAPTURE(time);
        CHECK(gap_from_differences(rod, start, time, {"j", "e", "mu"}, {1, 2, 3}) < 1e-6);
    }
}

TEST_CASE("forces that jump with the state or with the time") {
    // x'' = −f sign x from (1, 0): x = −√(2f) s + f s²/2 at s = t − √(2/f) after the crossing.
    const Nonlinear vee = in_potential([](const Expr& x) { return parameter("f", 2) * abs(x); });
    const auto found = routh::sensitivities(vee, single(1, 0), Grid{0, 1.5, 1.5}, {"f"});
    CHECK(gap(found.value(1), column({-0.75, -1})) < 1e-12);
    CHECK(gap(found.by_parameter(1), column({-0.375, 0.5})) < 1e-12);
    CHECK(gap(found.by_start(1).col(0), column({0, -2})) < 1e-12);

    // A unit force until t₁ leaves x = t₁ t − t₁²/2, whether or not t₁ is a breakpoint.
    const Nonlinear pushed = particle([](const Expr& x, const Expr& v, const Expr& t) {
        return v * v / 2 + x * routh::select(t < parameter("t1", 1), 1, 0);
    });
    for (const Nonlinear& system : {pushed, pushed.with_breakpoints({1})}) {
        CHECK(gap(routh::sensitivities(system, single(0, 0), Grid{0, 3, 3}, {"t1"}).by_parameter(1),
                  column({2, 1})) < 1e-12);
    }
    const Nonlinear gapped = damped().with_force([](const Exprs& q, const Exprs& v, const Expr& t) {
        const Expr depth = q[0] - parameter("d", 0.3);
        return routh::select(depth > 0, -20 * pow(depth, 1.5) - 2 * v[0], 0) -
               0.1 * v[0] * abs(v[0]) + sign(sin(parameter("w", 2.5) * t));
    });
    CHECK(gap_from_differences(gapped, single(0, 1), 4, {"d", "w"}, {0, 1}) < 1e-6);
    // The push breaks a friction loose as it comes.
    const Nonlinear held =
        particle([](const Expr& x, const Expr& v, const Expr& t) {
            return v * v / 2 + x * routh::select(t < parameter("t1", 1), 0, 3);
        }).with_friction([](const Exprs&, const Exprs& v, const Expr&) { return v[0]; }, 1, {1});
    for (const Nonlinear& system : {held, held.with_breakpoints({1})}) {
        CHECK(gap(routh::sensitivities(system, single(0, 0), Grid{0, 3, 3}, {"t1"}).by_parameter(1),
                  column({-4, -2})) < 1e-9);
    }
}

TEST_CASE("independent bodies may strike at once, and coupled ones may not") {
    const auto pair = [](double coupling) {
        return routh::lagrangian(2,
                                 [=](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
                                     return v.squaredNorm() / 2 + coupling * v[0] * v[1] -
                                            9.81 * q.sum();
                                 })
            .with_one_sided([](const Exprs& q, const Expr& /*t*/) { return q; }, 0.8);
    };
    const Matrix phi = routh::sensitivities(pair(0), planar(1, 1), Grid{0, 1, 1}).by_start(1);
    CHECK(gap(phi.topLeftCorner(2, 2), 1.386502226 * unit_matrix(2)) < 1e-9);
    CHECK_REFUSED("fall together", routh::sensitivities(pair(0.3), planar(1, 1), Grid{0, 1, 1}));
}

TEST_CASE("grazing is reported, whether the motion just touches or just misses") {
    const Nonlinear spring = in_potential([](const Expr& x) { return x * x / 2; });
    const Nonlinear walled =
        spring.with_one_sided([](const Exprs& q, const Expr& /*t*/) { return 1 - q[0]; }, 0.5);
    const Nonlinear stepped = spring.with_force(
        [](const Exprs& q, const Exprs&, const Expr&) { return routh::select(q[0] > 1, -1, 0); });
    routh::Event wall{.when = [](const State& state, double /*t*/) { return state.q[0] - 1; },
                      .crossing = routh::Crossing::rising,
                      .reset = [](State& state, double /*t*/) { state.v[0] *= -0.5; }};
    const Grid grid{0, 3, 1};
    for (const double speed : {1 - 1e-9, 1.0, 1 + 1e-9}) {
        CAPTURE(speed - 1);
        CHECK_REFUSED("grazes", routh::sensitivities(walled, single(0, speed), grid));
        CHECK_REFUSED("grazes", routh::sensitivities(stepped, single(0, speed), grid));
        CHECK_REFUSED("grazes", routh::sensitivities(spring, single(0, speed), grid, {}, wall));
    }
    // A shallow contact is no grazing, though it lasts for less than a stage.
    for (const Nonlinear& system : {walled, stepped}) {
        const auto end_of = [&](double step) {
            return routh::sensitivities(system, single(0, 1.0001 + step), grid, {},
                                        routh::Adaptive{.tolerance = 1e-13})
                .value(3);
        };
        const Vector slope =
            routh::sensitivities(system, single(0, 1.0001), grid).by_start(3).col(1);
        CHECK(slope.norm() > 10);
        CHECK(gap(slope, difference(end_of, 1e-6)) < 1e-5 * slope.norm());
    }
    wall.reset = nullptr;
    const auto watched = routh::sensitivities(spring, single(0, 1 + 1e-9), grid, {}, wall);
    CHECK(gap(watched.by_start(3)(0, 0), std::cos(3.0)) < 1e-9);
    CHECK_REFUSED("grazes", watched.event_time_by_start(0));
}

} // namespace
} // namespace test::slopes
