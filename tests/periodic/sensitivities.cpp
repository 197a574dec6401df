#include "slope_checks.hpp"

namespace test::slopes {
namespace {

TEST_CASE("the sensitivities of a damped oscillator are those of its closed form") {
    // The closed form, differentiated in mpmath.
    const auto found =
        routh::sensitivities(damped(), single(1, 0.5), Grid{0, 3, 0.25}, {"m", "c", "k"});
    REQUIRE(found.size() == 13);
    CHECK(gap(found.value(12), column({0.6459598957, 0.785372546})) < 1e-9);
    CHECK(gap(found.by_parameter(12), Matrix{{-0.5495744857, -0.5274206745, 0.1637646552},
                                             {2.00168844, -0.5230001984, -0.4742721}}) < 1e-8);
    CHECK(gap(found.by_start(12), Matrix{{0.6991084702, -0.106297149}, {0.425188596, 0.7203679}}) <
          1e-8);
    CHECK(gap(found.by_start(0), unit_matrix(2)) == 0);
    for (std::size_t i = 0; i < found.size(); ++i) {
        // A common factor of m, c and k changes nothing, and Liouville's formula gives the area.
        CHECK(gap(found.by_parameter(i) * column({2, 0.4, 8}), column({0, 0})) < 1e-12);
        const Matrix phi = found.by_start(i);
        CHECK(gap(phi(0, 0) * phi(1, 1) - phi(0, 1) * phi(1, 0),
                  std::exp(-0.2 * found.path().time(i))) < 1e-8);
    }
    const auto back = routh::sensitivities(damped(), found.path().back(), Grid{3, 0, 3});
    CHECK(gap(back.by_start(1) * found.by_start(12), unit_matrix(2)) < 1e-8);
}

TEST_CASE("the steps follow a disturbance that the motion leaves at rest") {
    const Nonlinear shaken = particle([](const Expr& x, const Expr& v, const Expr& t) {
        return (v * v - x * x) / 2 + parameter("f", 0) * x * sin(40 * t);
    });
    const auto found = routh::sensitivities(shaken, single(0, 0), Grid{0, 20, 20}, {"f"});
    CHECK(gap(found.by_parameter(1)(0, 0), (40 * std::sin(20.0) - std::sin(800.0)) / 1599) < 1e-10);
    CHECK(gap(found.by_start(1)(0, 0), std::cos(20.0)) < 1e-8);
}

TEST_CASE("a parameter that cancels has sensitivities of zero, and does not stall the steps") {
    const Nonlinear swing = particle([](const Expr& x, const Expr& v, const Expr& /*t*/) {
        return (0.7 + parameter("m", 0)) * (1.3 * v * v + 9.81 * cos(x));
    });
    const auto found = routh::sensitivities(swing, single(1, 0), Grid{0, 10, 10}, {"m"},
                                            routh::Adaptive{.max_steps = 1000});
    CHECK(gap(found.by_parameter(1), column({0, 0})) < 1e-11);
}

TEST_CASE("a parameter that changes the constraints moves the start onto them") {
    const State start = routh::consistent_state(on_rod(), planar(0.6, -0.8, 1, 0.5));
    CHECK(gap_from_differences(on_rod(), start, 1, {"l", "g", "a"}, {0, 1, 2, 3}) < 1e-7);
    CHECK_REFUSED("not consistent", routh::sensitivities(on_rod(), planar(1, 1), Grid{0, 1, 1}));
}

TEST_CASE("joints, numeric forces and long chains have their sensitivities" *
          doctest::skip(is_slow_build)) {
    routh::Mechanism<> parts;
    const auto upper = parts.ball_joint("hip", routh::Frame<3>());
    const auto lower =
        parts.revolute_joint("knee", upper.translated({parameter("l", 1), 0, 0}), {0, 1, 0});
    parts.set_gravity({0, 0, -9.81})
        .add_particle(parameter("m", 2), upper.point({0.5, 0.2, 0}))
        .add_particle(1, upper.point({0.1, -0.3, 0.4}))
        .add_particle(1, lower.point({1, 0, 0}));
    const Nonlinear leg = parts.build();
    State start = routh::neutral_state(leg);
    start.v << 0, 0.3, -0.2, 0.5, 1;
    CHECK(gap_from_differences(leg, start, 0.7, {"l", "m"}, {0, 1, 4, 5, 7}) < 1e-7);

    const Nonlinear dragged = damped().with_numeric_force(
        [](const Vector& q, const Vector& v, double /*t*/) { return column({-q[0] * v[0]}); },
        [](const Vector& q, const Vector& v, double /*t*/) {
            return Matrix{{-v[0], -q[0], 0}};
        });
    CHECK(gap_from_differences(dragged, single(1, 0), 2, {"m", "k"}, {0, 1}) < 1e-7);

    const Nonlinear chain =
        routh::lagrangian(14, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            Expr sum = parameter("m", 1) * v.squaredNorm() / 2 - q[0] * q[0];
            for (Eigen::Index i = 1; i < 14; ++i) {
                sum -= pow(q[i] - q[i - 1], 2) + parameter("k", 0.3) * pow(q[i] - q[i - 1], 4);
            }
            return sum;
        });
    start = at_rest(14);
    start.v[13] = 1;
    CHECK(gap_from_differences(chain, start, 5, {"m", "k"}, {0, 12, 27}) < 1e-7);
}

TEST_CASE("outputs have sensitivities, with accelerations, multipliers and parameters in them") {
    const auto end_of = [](const Nonlinear& system, double speed) {
        return routh::consistent_state(system, planar(0.6, -0.8, speed, 0.5));
    };
    const auto output_of = [](const Nonlinear& system) {
        return routh::output(system, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return std::vector<Expr>{parameter("g", 9.81) * q[1] + v.squaredNorm() / 2, rate(v[0]),
                                     routh::detail::variable(routh::detail::Op::multiplier, 0)};
        });
    };
    const State start = end_of(on_rod(), 1);
    const auto found =
        routh::sensitivities(on_rod(), start, Grid{0, 1, 1}, {"g", "l"}).of(output_of(on_rod()));
    const auto value = [&](const std::string& name, double step, double push) {
        const Nonlinear system = on_rod().with_parameter(name, on_rod().parameter(name) + step);
        State from = start;
        from.v[0] += push;
        return output_of(system)(finely(system, routh::consistent_state(system, from), 1), 1);
    };
    CHECK(gap(found.value(1), value("g", 0, 0)) < 1e-8);
    CHECK(gap(found.by_parameter(1).col(0),
              difference([&](double h) { return value("g", h, 0); })) < 1e-7);
    CHECK(gap(found.by_parameter(1).col(1),
              difference([&](double h) { return value("l", h, 0); })) < 1e-7);
    CHECK(gap(found.by_start(1).col(2), difference([&](double h) { return value("g", 0, h); })) <
          1e-7);
    CHECK_REFUSED(
        "another system",
        routh::sensitivities(damped(), single(1, 0), Grid{0, 1, 1}).of(output_of(on_rod())));
}

TEST_CASE("the derivative by the start's time, under a moving constraint") {
    const State start = routh::consistent_state(on_rod(), planar(0.6, -0.8, 1, 0.5), 0.3);
    const auto found = routh::detail::flow_map(on_rod(), {.start = routh::to_phase_vector(start),
                                                          .time = 0.3,
                                                          .duration = 1,
                                                          .by_start_time = true});
    const auto end_of = [&](double step) -> Vector {
        const double time = 0.3 + step;
        return routh::to_phase_vector(
            routh::simulate(on_rod(), routh::consistent_state(on_rod(), start, time),
                            Grid{time, time + 1, 1.0}, routh::Adaptive{.tolerance = 1e-13})
                .back());
    };
    CHECK(gap(found.end.slopes, difference(end_of)) < 1e-7);
}

TEST_CASE("bad requests for sensitivities are refused") {
    const Grid grid{0, 1, 1};
    CHECK_REFUSED("no parameter \"mass\"",
                  routh::sensitivities(damped(), single(1, 0), grid, {"mass"}));
    CHECK_REFUSED("start.q", routh::sensitivities(damped(), single(not_a_number, 0), grid));
    CHECK_REFUSED("tolerance", routh::sensitivities(damped(), single(1, 0), grid, {},
                                                    routh::Adaptive{.tolerance = 0}));
    CHECK_REFUSED("overflow",
                  routh::sensitivities(in_potential([](const Expr& x) { return -x * x; }),
                                       single(0, 0), Grid{0, 1000, 1000}));
    CHECK_REFUSED("too large", routh::sensitivities(damped(), single(1, 0), Grid{0, 1, 1e-9}));
    const auto found = routh::sensitivities(damped(), single(1, 0), grid, {"m"});
    CHECK_REFUSED("past the end", found.by_parameter(2));
    CHECK_REFUSED("no occurrence", found.event_time_by_start(0));
    const auto forced_by = [](const std::function<Expr(const Expr&, const Expr&)>& force) {
        return damped().with_force(
            [&](const Exprs& q, const Exprs& v, const Expr&) { return force(q[0], v[0]); });
    };
    CHECK_REFUSED("with_friction", routh::sensitivities(forced_by([](const Expr&, const Expr& v) {
                                                            return -sign(v);
                                                        }),
                                                        single(1, 0), Grid{0, 20, 1}));
    CHECK_REFUSED(
        "kink", routh::sensitivities(forced_by([](const Expr& x, const Expr&) { return -abs(x); }),
                                     single(0, 0), grid));
    // Quadratic drag has a slope at rest.
    CHECK(
        gap(routh::sensitivities(forced_by([](const Expr&, const Expr& v) { return -v * abs(v); }),
                                 single(0, 0), grid)
                .by_start(1),
            found.by_start(1)) < 1e-8);
    CHECK_REFUSED(
        "no derivatives",
        routh::sensitivities(
            damped().with_numeric_force([](const Vector& q, const Vector&, double) { return q; }),
            single(1, 0), grid));
}

} // namespace
} // namespace test::slopes
