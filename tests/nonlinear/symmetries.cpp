#include "support/mechanisms.hpp"

namespace test {
namespace {

using Indices = std::vector<Eigen::Index>;

/// Two unit masses with a further potential.
Nonlinear pair_in(const std::function<Expr(const Expr&, const Expr&)>& potential) {
    return routh::lagrangian(2, [&](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
        return v.squaredNorm() / 2 - potential(q[0], q[1]);
    });
}

Nonlinear kepler() {
    routh::Mechanism<> parts{"r", "theta"};
    const Expr r = parts.coordinate(0);
    const Expr m = parameter("m", 2);
    parts.add_particle(m, routh::Frame<2>({0, 0}, parts.coordinate(1)).point({r, 0}));
    return parts.add_potential(-parameter("GM", 3) * m / r).build();
}

TEST_CASE("a coordinate is cyclic if it cancels, and not if it matters however little") {
    CHECK(routh::cyclic_coordinates(kepler()) == Indices{1});
    CHECK(routh::cyclic_coordinates(pulley_from_geometry()) == Indices{2});
    const auto cyclic = [](const std::function<Expr(const Expr&, const Expr&)>& potential) {
        return routh::cyclic_coordinates(pair_in(potential));
    };
    CHECK(cyclic([](auto x, auto y) { return x * x * (cos(2 * y) + 2 * sin(y) * sin(y)); }) ==
          Indices{1});
    CHECK(cyclic([](auto x, auto y) {
              return 0.1 * (3 * y + x * x) + 1000 * (y + x) - 1000.3 * y;
          }) == Indices{1});
    CHECK(cyclic([](auto x, auto y) { return 0.1 * (3 * y) - 0.3 * y + sqrt(x - 500); }) ==
          Indices{1});
    CHECK(cyclic([](auto x, auto y) { return 1e9 * x * x + 1e-30 * cos(y); }).empty());
    CHECK(cyclic([](auto x, auto y) {
              return x * x * (cos(2 * y) + (2 + 1e-11) * sin(y) * sin(y));
          }).empty());
    CHECK(cyclic([](auto x, auto y) { return x * x + pow(max(y - 1e12, 0), 2); }).empty());
    CHECK(cyclic([](auto x, auto y) { return routh::select(x > 1e12, y * y, x * x); }).empty());
    CHECK(cyclic([](auto x, auto y) {
              return x * x * (cos(2 * y) + 2 * sin(y) * sin(y)) + exp(-pow(y - 777, 2));
          }).empty());
    CHECK(cyclic([](auto x, auto y) { return log(y - 1e12) + 0 * x; }) == Indices{0});
    const Nonlinear sprung = pair_in([](auto x, auto y) { return parameter("k", 0) * x * x + y; });
    CHECK(routh::cyclic_coordinates(sprung) == Indices{0});
    CHECK(routh::cyclic_coordinates(sprung.with_parameter("k", 1e-20)).empty());
}

TEST_CASE("symmetries lie along combinations, and forces and constraints break them") {
    CHECK(gap(routh::symmetries(routh::body_on_string()),
              Matrix{{0, 0}, {1, 0}, {0, 0}, {1, 0}, {0, 1}}) == 0);
    CHECK(routh::cyclic_coordinates(routh::body_on_string()) == Indices{4});
    const Nonlinear geared = pair_in([](auto x, auto y) { return cos(x - 0.37e-6 * y); });
    CHECK(gap(routh::symmetries(geared), column({0.37e-6, 1})) < 1e-21);
    const auto count = [](const Nonlinear& system) { return routh::symmetries(system).cols(); };
    const Nonlinear chain = pair_in([](auto x, auto y) { return pow(x - y, 4); });
    CHECK(count(chain.with_dissipation([](auto, auto v, auto) { return pow(v[0] - v[1], 2); })) ==
          1);
    CHECK(count(chain.with_dissipation([](auto, auto v, auto) { return 1e-20 * v[0] * v[0]; })) ==
          0);
    CHECK(count(chain.with_force(
              [](auto q, auto, auto) { return Eigen::Vector2<Expr>(q[0], -q[0]); })) == 0);
    CHECK(count(chain.with_holonomic([](auto q, auto t) { return q[0] - q[1] - t; })) == 1);
    CHECK(count(chain.with_one_sided([](auto q, auto) { return q[0]; })) == 0);
    CHECK(count(chain.with_numeric_force([](auto q, auto, double) { return q; })) == 0);
    CHECK(count(rolling_disc()) == 0);
    CHECK(count(pendulum_chain(6)) == 0);
}

TEST_CASE("Noether's charges are conserved, and a false generator is refused") {
    const auto turn = [](const Exprs& q, const Expr& /*t*/) {
        return Eigen::Vector2<Expr>(-q[1], q[0]);
    };
    const Nonlinear orbit = pair_in([](auto x, auto y) { return -1 / hypot(x, y); });
    const State start = planar(1, 0.5, 0.2, 0.9);
    CHECK(gap(routh::noether_charge(orbit, turn)(finely(orbit, start, 3)), 0.8) < 1e-11);
    CHECK(gap(routh::jacobi_integral(orbit, start), 0.425 - 1 / std::sqrt(1.25)) < 1e-15);
    CHECK_REFUSED("changes the Lagrangian",
                  routh::noether_charge(falling_particle().build(), turn));
    const Nonlinear dragged_orbit =
        orbit.with_dissipation([](auto, auto v, auto) { return v.squaredNorm(); });
    CHECK_REFUSED("an applied force does work", routh::noether_charge(dragged_orbit, turn));
    CHECK_REFUSED("not conserved", routh::jacobi_integral(dragged_orbit, start));
    CHECK_REFUSED(
        "constraint 0 does work",
        routh::noether_charge(orbit.with_holonomic([](auto q, auto) { return q[0] - 1; }), turn));
    CHECK_REFUSED("1 entries", routh::noether_charge(orbit, [](auto q, auto) { return q[0]; }));
    CHECK(gap(routh::jacobi_integral(cartesian_pendulum(), planar(0, -1)), -9.81) < 1e-15);

    // Galileo's boost, in a uniform field.
    const auto boost = routh::noether_charge(
        falling_particle(10).build(), [](auto, auto t) { return Eigen::Vector2<Expr>(0, t); },
        [](auto q, auto t) { return q[1] - 5 * t * t; });
    CHECK(gap(boost(finely(falling_particle(10).build(), start, 2), 2), -0.5) < 1e-12);
}

TEST_CASE("Kepler's problem reduces to its radial equation") {
    const State start = planar(1.5, 0.3, 0.2, 0.8);
    const auto reduced = routh::reduce(kepler(), start);
    CHECK(gap(reduced.momenta(), column({3.6})) < 1e-15);
    CHECK(gap(routh::conserved_momenta(kepler(), start), column({3.6})) < 1e-15);
    CHECK(routh::equations_text(reduced.system()) == "m*r'' - p_theta^2/(m*r^3) + m*GM/r^2 = 0\n");
    CHECK(gap(routh::accelerations(reduced.system(), single(2, 7))[0],
              3.6 * 3.6 / 4 / 8 - 3.0 / 4) < 1e-15);
    CHECK(gap(reduced.amended_potential(column({2})), 3.6 * 3.6 / 16 - 3) < 1e-15);
    CHECK(gap(routh::equilibrium(reduced.with_momenta(column({6})).system(), {1}), column({3})) <
          1e-14);
    CHECK(gap(reduced.lift(reduced.start()), start) < 1e-15);
    const Grid grid{0.0, 20.0, 5.0};
    const routh::Adaptive fine{.tolerance = 1e-13};
    CHECK(gap(reduced.lift(routh::simulate(reduced.system(), reduced.start(), grid, fine)),
              routh::simulate(kepler(), start, grid, fine)) < 1e-9);
}

TEST_CASE("the body on a string reduces to three coordinates, and lifts to its free motion") {
    // Integrated apart from routh, to nine decimals.
    const State start{column({0.6, 0.1, 0.5, 0, 0}), column({0, 4, 0.2, 4, 3})};
    const State expected{
        column({0.557062197, 8.177663005, 0.618189752, 8.006632747, 6.396011032}),
        column({-0.034327211, 3.116267727, -0.08416963, 5.528188249, 2.005249657})};
    const auto reduced = routh::reduce(routh::body_on_string(), start);
    CHECK(reduced.system().names() == std::vector<std::string>{"alpha", "beta_rel", "phi"});
    const Path path = routh::simulate(reduced.system(), reduced.start(), Grid{0.0, 2.0, 0.5},
                                      routh::Adaptive{.tolerance = 1e-12});
    CHECK(gap(reduced.lift(path).back(), expected) < 1e-8);
    CHECK(gap(routh::energy(reduced.system(), path.back()),
              routh::energy(routh::body_on_string(), start)) < 1e-9);
    CHECK(routh::reduce(routh::body_on_string(), start, 0, {1}).removed() == Indices{4});
    CHECK_REFUSED("coordinates are singular",
                  routh::accelerations(routh::body_on_string(), at_rest(5)));
}

TEST_CASE("a rotor's momentum becomes a gyroscopic force") {
    // L = |y'|²/2 + (z' + x y')²/2 has the Routhian |y'|²/2 + p x y' − p²/2.
    const Nonlinear system =
        routh::lagrangian(3, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return (v.head(2).squaredNorm() + pow(v[2] + q[0] * v[1], 2)) / 2 - q[1] * q[1];
        });
    const auto reduced = routh::reduce(system, State{Vector::Zero(3), column({0, 0, 3})});
    CHECK(gap(reduced.gyroscopic(column({1, 2})), Matrix{{0, -3}, {3, 0}}) < 1e-14);
}

TEST_CASE("reduction keeps dampers, contacts and time, and may leave nothing") {
    routh::Mechanism<> parts(2);
    const Expr gap_between = parts.coordinate(1) - parts.coordinate(0);
    parts.add_particle(1, parts.coordinate(0)).add_particle(parameter("m", 3), parts.coordinate(1));
    parts.add_spring(4, gap_between + sin(parts.time()))
        .add_damper(0.1, gap_between)
        .add_one_sided(gap_between, 0.8);
    const State start = planar(0, 1, 2, 0);
    const auto reduced = routh::reduce(parts.build(), start);
    const Grid grid{0.0, 3.0, 0.7};
    const Path lifted = reduced.lift(routh::simulate(reduced.system(), reduced.start(), grid));
    const Path direct = routh::simulate(parts.build(), start, grid);
    CHECK(gap(lifted, direct) < 1e-8);
    CHECK(gap(lifted.events().at(0).after, direct.events().at(0).after) < 1e-8);

    const Nonlinear diver = particle([](auto, auto v, auto t) { return (1 + t) * v * v / 2; });
    const auto nothing = routh::reduce(diver, single(0, 2));
    CHECK(nothing.system().size() == 0);
    CHECK(gap_from(nothing.lift(routh::simulate(nothing.system(), nothing.start(), grid)),
                   [](double t) { return 2 * std::log1p(t); }) < 1e-10);
}

TEST_CASE("a reduction's new names are free, and it takes any Eigen expression") {
    const Nonlinear system =
        routh::lagrangian(4, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return v.squaredNorm() / 2 - pow(q[0] - q[3], 2) - q[1] * q[1] - q[2] * q[2];
        }).with_names({"x", "x_rel", "p_z", "z"});
    const auto reduced = routh::reduce(system, at_rest(4));
    CHECK(reduced.system().names() == std::vector<std::string>{"x_rel_rel", "x_rel", "p_z"});
    CHECK(reduced.system().parameter_names() == std::vector<std::string>{"pp_z"});
    // 1 + 1 + 1, and p²/2 over the mass 2.
    CHECK(reduced.with_momenta(Eigen::ArrayXd::Constant(1, 4))
              .amended_potential(Eigen::ArrayXd::Ones(3)) == doctest::Approx(7));
}

TEST_CASE("a reduction refuses what would make it wrong") {
    const Nonlinear geared = pair_in(
        [](auto x, auto y) { return parameter("k", 1) * cos(x - parameter("ratio", 2) * y); });
    const Nonlinear reduced = routh::reduce(geared, planar(1, 0)).system();
    CHECK(reduced.with_parameter("k", 2).parameter("k") == 2);
    CHECK_REFUSED("holds only for ratio = 2", reduced.with_parameter("ratio", 3));
    CHECK_REFUSED("not quadratic",
                  routh::reduce(particle([](auto, auto v, auto) { return -sqrt(1 - v * v); }),
                                single(0, 0.5)));
    CHECK_REFUSED("momenta is 2 x 1",
                  routh::reduce(geared, planar(1, 0)).with_momenta(column({1, 2})));
}

} // namespace
} // namespace test
