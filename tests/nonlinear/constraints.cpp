#include "../../benchmarks/andrews.hpp"
#include "support/mechanisms.hpp"

#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include <random>

namespace test {
namespace {

/// Three cranks and two couplers by their angles, with the two loops closed by pins.
Nonlinear double_four_bar() {
    routh::Mechanism<> parts(5);
    const std::vector<Expr> q = parts.coordinates();
    const auto rod = [&](const routh::Frame<2>::Vector& from, const Expr& angle) {
        const routh::Frame<2> frame(from, angle);
        parts.add_body(1, 1.0 / 12, frame.translated({0.5, 0}));
        return frame.point({1, 0});
    };
    const auto second = rod(rod({0, 0}, q[0]), q[1]);
    parts.add_pin(second, rod({1, 0}, q[2])).add_pin(rod(second, q[3]), rod({2, 0}, q[4]));
    return parts.set_gravity({0, -9.81}).build();
}

State parallelogram(double angle, double rate) {
    return {column({angle, 0, angle, 0, angle}), column({rate, 0, rate, 0, rate})};
}

TEST_CASE("a multiplier's sign and size follow its constraint, and the force does not") {
    for (const double factor : {1.0, -2.0, 1e-12, 1e9}) {
        const Nonlinear floor = falling_particle().build().with_holonomic(
            [=](const Exprs& q, const Expr& /*t*/) { return factor * q[1]; });
        CHECK(gap(routh::multipliers(floor, planar(3, 0, 1)) * factor, column({9.81})) < 1e-14);
        CHECK(gap(routh::constraint_forces(floor, planar(3, 0, 1)), column({0, 9.81})) < 1e-14);
        CHECK(routh::has_unique_multipliers(floor, planar(3, 0)));
    }
}

TEST_CASE("random constraints give the accelerations and multipliers of the bordered system") {
    std::mt19937 random(4);
    std::uniform_real_distribution<double> uniform(-1, 1);
    const auto draw = [&](Eigen::Index rows, Eigen::Index columns) {
        return Matrix(Matrix::NullaryExpr(rows, columns, [&] { return uniform(random); }));
    };
    for (int trial = 0; trial < 20; ++trial) {
        // c = A q + |q|² b/2 − t² e, and a force B λ.
        const Eigen::Index m = 1 + trial % 3;
        const Matrix a = draw(m, 4);
        const Vector b = draw(m, 1);
        const Vector e = draw(m, 1);
        const Matrix coupling = draw(4, m) * (trial % 2 == 0 ? 0 : 0.3);
        const Nonlinear free = pendulum_chain(4);
        const Nonlinear system = free.with_holonomic([&](const Exprs& q, const Expr& t) {
                                         return Exprs(a * q + q.squaredNorm() / 2 * b - t * t * e);
                                     })
                                     .with_multiplier_force([&](const Exprs&, const Exprs&,
                                                                const Expr&, const Exprs& lambda) {
                                         return Exprs(coupling * lambda);
                                     });
        const State state = routh::consistent_state(system, State{draw(4, 1) / 5, draw(4, 1)}, 0.1);
        const Matrix g = a + b * state.q.transpose();
        CHECK(gap(g * state.v, 0.2 * e) < 1e-13);
        Matrix bordered = Matrix::Zero(4 + m, 4 + m);
        bordered.topRows(4) << free.mass(state), -g.transpose() - coupling;
        bordered.bottomLeftCorner(m, 4) = g;
        Vector load(4 + m);
        load << free.mass(state) * chain_accelerations(state), 2 * e - state.v.squaredNorm() * b;
        const Vector expected = bordered.partialPivLu().solve(load);
        const double allowed = 1e-11 * expected.norm();
        CHECK(gap(routh::accelerations(system, state, 0.1), expected.head(4)) < allowed);
        CHECK(gap(routh::multipliers(system, state, 0.1), expected.tail(m)) < allowed);
        CHECK(gap(routh::applied_forces(system, state, 0.1), coupling * expected.tail(m)) <
              allowed);

        const Vector way = draw(4, 1) * 1e-6;
        const State up =
            routh::consistent_state(system, State{state.q + way, state.v - way}, 0.1 + 1e-7);
        const State down =
            routh::consistent_state(system, State{state.q - way, state.v + way}, 0.1 - 1e-7);
        const auto slopes = routh::acceleration_derivatives(system, state, 0.1);
        const Vector change = routh::accelerations(system, up, 0.1 + 1e-7) -
                              routh::accelerations(system, down, 0.1 - 1e-7);
        CHECK(gap(slopes.by_position * (up.q - down.q) + slopes.by_velocity * (up.v - down.v) +
                      slopes.by_time * 2e-7,
                  change) < 1e-5 * change.norm());
    }
}

TEST_CASE("the IFToMM pendulum has its elliptic solution by every kind of method") {
    // From Jacobi's elliptic functions, at t = 10.
    const Vector expected = column({-0.27508746257611686, -0.96141920509912506});
    const auto error = [&](double step, const auto& method) {
        const Path path =
            routh::simulate(cartesian_pendulum(), planar(-1, 0), Grid{0.0, 10.0, step}, method);
        CHECK(routh::constraint_residuals(cartesian_pendulum(), path).cwiseAbs().maxCoeff() <
              1e-14);
        // The rod pulls with 3 m g cos θ.
        CHECK(gap(routh::constraint_forces(cartesian_pendulum(), path).col(1),
                  3 * 9.81 * path.positions().col(1).cwiseAbs2()) < 1e-6);
        return gap(path.back().q, expected);
    };
    CHECK(error(1, routh::Adaptive{.tolerance = 1e-12}) < 1e-9);
    if (!is_slow_build) {
        CHECK(error(0.002, boost::numeric::odeint::runge_kutta4<Vector>()) < 1e-8);
        CHECK(error(0.02, routh::GaussLegendre<6>()) < 1e-9);
        CHECK(error(1, routh::Stiff{1e-10}) < 1e-7);
    }
    const State end = finely(cartesian_pendulum(), planar(-1, 0), 1);
    CHECK(gap(routh::simulate(cartesian_pendulum(), end, Grid{1.0, 0.0, 1.0}).back(),
              planar(-1, 0)) < 1e-8);
}

TEST_CASE("a thousand periods leave no drift" * doctest::skip(is_slow_build)) {
    const double period = 2.36784194757623745;
    const Path path =
        routh::simulate(cartesian_pendulum(), planar(-1, 0), Grid{0.0, 1000 * period, 0.37});
    const double residual = (path.positions().rowwise().squaredNorm().array() - 1).abs().maxCoeff();
    MESSAGE("the largest residual is " << residual);
    CHECK(residual < 1e-10);
    CHECK(path.positions().cwiseProduct(path.velocities()).rowwise().sum().cwiseAbs().maxCoeff() <
          1e-10);
    CHECK(gap(path.back().q, column({-1, 0})) < 1e-4);
}

TEST_CASE("an inconsistent start is refused with its residual, or projected on request") {
    const Nonlinear pendulum = cartesian_pendulum();
    const Grid grid{0.0, 1.0, 0.1};
    CHECK_REFUSED("constraint 0 has the residual 3;",
                  routh::simulate(pendulum, planar(2, 0), grid));
    CHECK_REFUSED("the rate of constraint 0 has the residual 1;",
                  routh::simulate(pendulum, planar(1, 0, 0.5), grid));
    CHECK(gap(routh::consistent_state(pendulum, planar(30, 40, 1, 0)),
              planar(0.6, 0.8, 0.64, -0.48)) < 1e-14);
    CHECK(gap(routh::consistent_state(pendulum, planar(0.6, -2, 4, 0), 0, {0}),
              planar(0.6, -0.8, 4, 3)) < 1e-14);
    CHECK_REFUSED("no consistent state", routh::consistent_state(pendulum, planar(2, 1), 0, {0}));
    CHECK_REFUSED("residual -1", routh::consistent_state(pendulum, planar(0, 0)));
    CHECK_REFUSED("no coordinate 2", routh::consistent_state(pendulum, planar(0, 1), 0, {2}));
    const routh::Event kick{.when = [](const State& /*state*/, double t) { return t - 0.5; },
                            .reset = [](State& state, double /*t*/) { state.q *= 2; }};
    CHECK_REFUSED("after a reset is not consistent",
                  routh::simulate(pendulum, planar(1, 0), grid, kick));
}

TEST_CASE("redundant constraints give the same motion and force, and say so" *
          doctest::skip(is_slow_build)) {
    const Nonlinear twice = cartesian_pendulum().with_holonomic(
        [](const Exprs& q, const Expr& /*t*/) { return q.squaredNorm() - 1; });
    const State state = planar(0.6, -0.8, 0.8, 0.6);
    CHECK(!routh::has_unique_multipliers(twice, state));
    CHECK(gap(routh::multipliers(twice, state), column({1, 1}) * -(1 + 0.8 * 9.81) / 4) < 1e-14);
    CHECK(gap(finely(twice, state, 2), finely(cartesian_pendulum(), state, 2)) < 1e-10);

    // A third parallel crank is redundant only on the constraints.
    routh::Mechanism<> parts{"x", "y", "angle"};
    const routh::Frame<2> bar({parts.coordinate(0), parts.coordinate(1)}, parts.coordinate(2));
    parts.add_body(1, 0.3, bar).set_gravity({0, -9.81});
    for (const double x : {-1.0, 0.3, 1.0}) {
        parts.add_rod(bar.point({x, x * x}), {x, x * x}, 1);
    }
    const State end = finely(parts.build(), {column({-1, 0, 0}), Vector::Zero(3)}, 10);
    CHECK(gap(end.q, column({-0.27508746257611686, -0.96141920509912506, 0})) < 1e-9);
}

TEST_CASE("the mass need only be definite on the allowed motions") {
    routh::Mechanism<> parts{"x", "y", "angle"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_particle(1, {q[0], q[1]}).set_gravity({0, -9.81});
    const Nonlinear loose = routh::Mechanism<>(parts).add_holonomic(q[0] * q[2]).build();
    parts.add_pin({q[0], q[1]}, {sin(q[2]), -cos(q[2])});
    const State end = finely(parts.build(), {column({-1, 0, -pi / 2}), Vector::Zero(3)}, 10);
    CHECK(gap(end.q[0], -0.27508746257611686) < 1e-9);
    CHECK_REFUSED("singular on a motion that the constraints allow, of angle",
                  routh::accelerations(loose, State{column({0, 0, 1}), Vector::Zero(3)}));
}

TEST_CASE("a moving constraint supplies the energy") {
    // A bead on a rod that turns at 2 rad/s: r = cosh 2t, and the rod pushes with 2 m ω r'.
    routh::Mechanism<> parts = falling_particle(0);
    parts.add_slider({parts.coordinate(0), parts.coordinate(1)},
                     routh::Frame<2>({0, 0}, 2 * parts.time()));
    const Nonlinear bead = parts.build();
    const Path path = routh::simulate(bead, planar(1, 0, 0, 2), Grid{0.0, 1.0, 0.25});
    CHECK(gap_from(path, [](double t) { return std::cosh(2 * t) * std::cos(2 * t); }) < 1e-8);
    CHECK(gap(routh::multipliers(bead, path)(4, 0), 8 * std::sinh(2.0)) < 1e-7);
    const routh::EnergyBalance balance = routh::energy_balance(bead, path);
    CHECK(gap(balance.supplied[4], 2 * std::cosh(4.0) - 2) < 1e-7);
    CHECK(balance.error.cwiseAbs().maxCoeff() < 1e-7);
}

TEST_CASE("Andrews' mechanism has the published motion and multipliers") {
    // The Test Set for IVP Solvers, whose multipliers have the other sign.
    const Nonlinear system = andrews::mechanism();
    CHECK(gap(routh::accelerations(system, andrews::start()),
              column({14222.4439199541138706, -10666.8329399655854029, 0, 0, 0, 0, 0})) < 1e-8);
    CHECK(gap(-routh::multipliers(system, andrews::start()),
              column({98.5668703962410896, -6.12268834425566266, 0, 0, 0, 0})) < 1e-10);
    const State end = routh::simulate(system, andrews::start(), Grid{0.0, 0.03, 0.03},
                                      routh::Adaptive{.tolerance = 1e-12})
                          .back();
    MESSAGE("the positions are off by " << gap(end.q, andrews::final_positions()));
    CHECK(gap(end.q, andrews::final_positions()) < 1e-10);
    // The published values are good to 3e-10 (q), 5e-8 (v) and 1.3e-6 (λ) of their size.
    CHECK(gap(end.q, column({15.81077119629904, -15.75637105984298, 0.04082224013073101,
                             -0.5347301163226948, 0.5244099658805304, 0.5347301163226948,
                             1.048080741042263})) < 3e-10 * 15.8);
    CHECK(gap(end.v.head(2), column({1139.920302151208, -1424.379294994111})) < 1e-7 * 1424);
    CHECK(gap(-routh::multipliers(system, end),
              column({199.1753333731910, -29.75531228015052, 23.06654119098399, 31.45271365475927,
                      22.64249232082739, 11.61740700019673})) < 2e-6 * 199);
}

TEST_CASE("the double four-bar passes through its flat positions on its own branch") {
    // θ'' = (7g/6) sin θ from the vertical, integrated to 25 digits.
    const Nonlinear system = double_four_bar();
    const auto error = [&](double step, const auto& method) {
        const Path path =
            routh::simulate(system, parallelogram(pi / 2, -1), Grid{0.0, 10.0, step}, method);
        CHECK(path.positions().col(1).cwiseAbs().maxCoeff() < 1e-8);
        return gap(pi / 2 - path.back().q[0], 31.7505971869861);
    };
    const double found = error(0.01, routh::Adaptive{.tolerance = 1e-12});
    MESSAGE("the angle is off by " << found);
    CHECK(found < 1e-8);
    if (!is_slow_build) {
        CHECK(error(10, routh::Adaptive{}) < 1e-6);
        CHECK(error(0.5, routh::Adaptive{.tolerance = 1e-6}) < 1e-2);
        CHECK(error(0.002, boost::numeric::odeint::runge_kutta4<Vector>()) < 1e-6);
        CHECK(error(0.01, routh::GaussLegendre<6>()) < 1e-6);
        CHECK(error(1, routh::Stiff{1e-9}) < 1e-4);
    }
    for (const double angle : {0.0, 1e-12, -1e-9, 1e-6, 1e-3}) {
        CHECK(gap(routh::accelerations(system, parallelogram(angle, -3)),
                  parallelogram(-7 * 9.81 / 6 * std::cos(angle), 0).q) < 1e-4);
    }
    CHECK(!routh::has_unique_multipliers(system, parallelogram(0, -3)));
    CHECK(gap(routh::energy(system, finely(system, parallelogram(0, -3), 1)), 13.5) < 1e-8);
}

TEST_CASE("a slider-crank passes the position at which its only constraint vanishes") {
    // With equal links the tip moves as 2 cos θ; two unit masses give T = (1 + 4 sin²θ) θ'²/2.
    routh::Mechanism<> parts(2);
    const routh::Frame<2> crank({0, 0}, parts.coordinate(0));
    const auto tip = routh::Frame<2>(crank.point({1, 0}), parts.coordinate(1)).point({1, 0});
    parts.add_particle(1, crank.point({1, 0}))
        .add_particle(1, tip)
        .add_slider(tip, routh::Frame<2>());
    const Nonlinear reduced = particle([](const Expr& x, const Expr& v, const Expr& /*t*/) {
        return (1 + 4 * sin(x) * sin(x)) * v * v / 2;
    });
    const double angle = finely(reduced, single(0, 5), 4).q[0];
    CHECK(gap(finely(parts.build(), planar(0, 0, 5, -5), 4).q, column({angle, -angle})) < 1e-8);
}

TEST_CASE("a knife edge on a slope runs along a cycloid") {
    routh::Mechanism<> parts{"x", "y", "heading"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_body(1, 0.1, routh::Frame<2>({q[0], q[1]}, q[2])).set_gravity({2, 0});
    const Nonlinear skate =
        parts.build().with_nonholonomic([](const Exprs& x, const Exprs& v, const Expr& /*t*/) {
            return v[1] * cos(x[2]) - v[0] * sin(x[2]);
        });
    const Path path =
        routh::simulate(skate, State{Vector::Zero(3), column({0, 0, 1})}, Grid{0.0, 8.0, 0.5});
    CHECK(gap_from(path, [](double t) { return std::sin(t) * std::sin(t); }) < 1e-8);
    CHECK(gap(routh::multipliers(skate, path.back()), column({4 * std::sin(8.0)})) < 1e-8);
}

TEST_CASE("a constraint may be nonlinear in the velocities") {
    // At a constant speed u the heading from straight down obeys tan(α/2) = e^(−g t/u).
    const Nonlinear cruise = falling_particle(1).build().with_nonholonomic(
        [](const Exprs& /*q*/, const Exprs& v, const Expr& /*t*/) { return v.squaredNorm() - 4; });
    const State start = routh::consistent_state(cruise, planar(0, 0, 7, 0));
    CHECK(gap(finely(cruise, start, 2).v, column({2 / std::cosh(1.0), -2 * std::tanh(1.0)})) <
          1e-11);
}

TEST_CASE("parameters of constraints can be changed and differentiated by") {
    const Nonlinear system = falling_particle()
                                 .build()
                                 .with_holonomic([](const Exprs& q, const Expr& /*t*/) {
                                     return q[1] - parameter("slope", 1) * q[0];
                                 })
                                 .with_parameter("slope", 2);
    CHECK(gap(routh::accelerations(system, planar(0, 0))[0], -9.81 * 2 / 5) < 1e-14);
    CHECK(gap(routh::parameter_derivatives(system, planar(0, 0))(0, 0), 9.81 * 3 / 25) < 1e-14);
}

TEST_CASE("the equations show the multipliers and the constraints") {
    CHECK(routh::equations_text(cartesian_pendulum()) ==
          "x'' = 2*x*lambda0\ny'' = 2*y*lambda0 - 9.81\nx^2 + y^2 - 1 = 0\n");
    routh::Mechanism<> parts = falling_particle();
    parts.add_contact({parts.coordinate(0), parts.coordinate(1)}, routh::Frame<2>(),
                      {.friction = routh::Friction{0.25, 0.5}});
    CHECK(routh::equations_text(parts.build()) ==
          "x'' = lambda1\ny'' = lambda0 - 9.81\ny >= 0\n|lambda1| = 0.25*lambda0 against the slip "
          "(x')\n"
          "|lambda1| <= 0.5*lambda0 without slip\n");
    CHECK(routh::equations_latex(parts.build()).find("y &\\ge 0") != std::string::npos);
}

TEST_CASE("bad constraints are refused, and ones that cannot be met stop the motion") {
    const auto with = [](const std::function<void(routh::Mechanism<>&, const Expr&)>& add) {
        routh::Mechanism<> parts = falling_particle();
        add(parts, parts.coordinate(0));
        return parts.build();
    };
    using Parts = routh::Mechanism<>;
    CHECK_REFUSED("contains a velocity",
                  with([](Parts& p, const Expr& x) { p.add_holonomic(rate(x)); }));
    CHECK_REFUSED("contains no velocity",
                  with([](Parts& p, const Expr& x) { p.add_nonholonomic(x); }));
    CHECK_REFUSED("no multiplier 0",
                  with([](Parts& p, const Expr& x) { p.add_force(p.multiplier(0), x); }));
    CHECK_REFUSED("Lagrangian contains a multiplier", with([](Parts& p, const Expr& x) {
                      p.add_holonomic(x).add_potential(p.multiplier(0));
                  }));
    const Grid grid{0.0, 2.0, 0.1};
    const Nonlinear torn = with(
        [](Parts& p, const Expr& x) { p.add_holonomic(x).add_holonomic(x - p.time() * p.time()); });
    CHECK_REFUSED("contradicts the others", routh::simulate(torn, planar(0, 0), grid));
    const Nonlinear overreached =
        cartesian_pendulum().with_holonomic([](const Exprs& q, const Expr& t) { return q[0] - t; });
    if (!is_slow_build) {
        CHECK_THROWS_AS(routh::simulate(overreached, planar(0, -1, 1), grid),
                        routh::SimulationError);
    }
    const Nonlinear rooted = with([](Parts& p, const Expr& x) { p.add_holonomic(sqrt(x) - 1); });
    CHECK_REFUSED("NaN or infinity has entered constraint 0",
                  routh::accelerations(rooted, planar(-1, 0)));
    CHECK_REFUSED("residual", routh::simulate(rooted, planar(-1, 0), grid));
}

} // namespace
} // namespace test
