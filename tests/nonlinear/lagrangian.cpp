#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <boost/numeric/odeint/integrate/integrate_n_steps.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include <sstream>

namespace test {
namespace {

template <class... Method>
routh::SimulationError failure_of(const Nonlinear& system, const State& start,
                                  const Method&... method) {
    try {
        routh::simulate(system, start, Grid{0.0, 10.0, 0.1}, method...);
    } catch (const routh::SimulationError& error) {
        return error;
    }
    return {"none", not_a_number};
}

} // namespace

TEST_CASE("pendulum chains agree with their closed form") {
    for (const int links : {1, 2, 3, 10, 50}) {
        const State state = Random(links).state(links);
        CHECK(gap(routh::accelerations(pendulum_chain(links), state), chain_accelerations(state)) <
              1e-10);
    }
}

TEST_CASE("a rate in a branch that is not taken may be NaN") {
    // A free particle in polar coordinates: r'' = r θ'² and θ'' = −2 r' θ'/r.
    const Nonlinear polar =
        routh::lagrangian(2, [](const auto& q, const auto& /*v*/, const auto& /*t*/) {
            return pow(rate(q[0] * cos(q[1])), 2) + pow(rate(q[0] * sin(q[1])), 2) +
                   routh::select(q[0] > 1, pow(rate(pow(q[0] - 1, 2.5)), 2), 0);
        });
    CHECK(gap(accelerations(polar, planar(0.3, 0.4, 0.5, -0.2)), column({0.012, 2.0 / 3})) < 1e-14);
}

TEST_CASE("a Lagrangian that is not quadratic in v: a relativistic fall") {
    const Nonlinear system =
        particle([](const Expr& x, const Expr& v, const Expr&) { return -sqrt(1 - v * v) + x; });
    CHECK(gap(finely(system, single(0, 0), 3), single(std::sqrt(10.0) - 1, 3 / std::sqrt(10.0))) <
          1e-11);
    CHECK(gap(routh::energy(system, single(2, 0.6)), 1.25 - 2) < 1e-15);
    CHECK(gap(routh::kinetic_energy(system, single(2, 0.6)), 0.25) < 1e-15);
    CHECK(gap(routh::lagrangian_value(system, single(2, 0.6)), 1.2) < 1e-15);
    CHECK(gap(routh::momenta(system, single(2, 0.6))[0], 0.75) < 1e-15);
    CHECK(gap(system.mass(single(2, 0.6))(0, 0), std::pow(1.25, 3)) < 1e-14);
}

TEST_CASE("explicit time, and a mass that is regular but not definite") {
    const Nonlinear damped = particle([](const Expr& x, const Expr& v, const Expr& t) {
        return exp(2 * t) * (v * v - x * x) / 2;
    });
    CHECK(gap(finely(damped, single(1, 0), 2).q[0], 3 * std::exp(-2.0)) < 1e-12);
    const Nonlinear bateman = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        return v[0] * v[1] - 4 * q[0] * q[1];
    });
    CHECK(gap(routh::accelerations(bateman, State{column({1, 2}), column({0, 0})}),
              column({-4, -8})) < 1e-15);
}

TEST_CASE("a fixed-size system goes into Odeint and into a CSV") {
    namespace odeint = boost::numeric::odeint;
    const routh::Lagrangian<1> spring =
        routh::lagrangian<1>([](const auto& q, const auto& v, const auto& t) {
            return (v.squaredNorm() - q.squaredNorm()) / 2 - t;
        });
    CHECK_FALSE(spring.depends_on_velocity());
    CHECK_FALSE(spring.depends_on_time());
    Vector x = column({1, 0});
    odeint::integrate_n_steps(odeint::runge_kutta4<Vector>(), spring, x, 0.0, 0.001, 1000);
    CHECK(gap(x, column({std::cos(1.0), -std::sin(1.0)})) < 1e-13);
    std::ostringstream table;
    routh::write_csv(table, spring,
                     routh::simulate(oscillator(0), single(0, 2), Grid{0.0, 1.0, 1.0}));
    CHECK(table.str().ends_with("\n1,2,2,2,3,5\n"));
}

TEST_CASE("parameters change without recording again, and have derivatives") {
    int recordings = 0;
    const Nonlinear system = particle([&](const Expr& x, const Expr& v, const Expr& t) {
        ++recordings;
        const Expr kinetic = parameter("m", 2) * v * v / 2;
        return kinetic - parameter("k", 6) * pow(x, 4) / 4 + x * t;
    });
    const Nonlinear changed = system.with_parameter("m", 4).with_force(
        [](const Exprs&, const Exprs& v, const Expr&) { return -parameter("c", 5) * v; });
    CHECK(recordings == 1);
    CHECK(changed.parameter_names() == std::vector<std::string>{"m", "k", "c"});
    CHECK(system.parameter("m") == 2);
    // a = (t − k x³ − c v)/m
    const State state = single(2, 3);
    CHECK(routh::accelerations(changed, state, 7)[0] == -14);
    CHECK(gap(routh::parameter_derivatives(changed, state, 7), Matrix{{3.5, -2, -0.75}}) == 0);
    const auto slopes = routh::acceleration_derivatives(changed, state, 7);
    CHECK(gap(column({slopes.by_position(0, 0), slopes.by_velocity(0, 0), slopes.by_time[0]}),
              column({-18, -1.25, 0.25})) == 0);

    CHECK_REFUSED("no parameter \"q\"", system.with_parameter("q", 1));
    CHECK_REFUSED("k is nan", system.with_parameter("k", not_a_number));
    CHECK_REFUSED("is both 1 and 2", in_potential([](const Expr& x) {
                      const Expr first = parameter("k", 1) * x;
                      return first + parameter("k", 2);
                  }));
}

TEST_CASE("recorded and numeric forces agree, and their work closes the energy balance") {
    const Nonlinear plain = in_potential([](const Expr& x) { return x * x / 2; });
    const auto drag = [](const auto& /*q*/, const auto& v, const auto& /*t*/) { return -2 * v[0]; };
    const Nonlinear numeric = plain.with_numeric_force(drag);
    for (const Nonlinear& system :
         {plain.with_force(drag), numeric,
          plain.with_dissipation(
              [](const Exprs&, const Exprs&v, const Expr&) { return v[0] * v[0]; }),
          plain.with_numeric_damping(
              [](const Vector&, const Vector&, double) { return diagonal({2}); })}) {
        const Path path = routh::simulate(system, single(1, 0), Grid{0.0, 2.0, 1.0});
        const routh::EnergyBalance balance = routh::energy_balance(system, path);
        CHECK(gap(path.back().q[0], 3 * std::exp(-2.0)) < 1e-9);
        CHECK(gap(balance.work[2], 6.5 * std::exp(-4.0) - 0.5) < 1e-9);
        CHECK(gap(balance.error, Vector::Zero(3)) < 1e-9);
        CHECK(routh::power(system, single(1, 3)) == -18);
    }
    CHECK_REFUSED("second argument of with_numeric_force",
                  routh::acceleration_derivatives(numeric, single(1, 0)));
    const Nonlinear complete =
        plain.with_numeric_force(drag, [](const Vector&, const Vector&, double) {
            return Matrix{{0, -2, 0}};
        });
    CHECK(routh::linearize(complete, column({0})).damping()(0, 0) == 2);
    CHECK_REFUSED("the force has 2 entries",
                  plain.with_force([](const Exprs&, const Exprs&, const Expr&) {
                      return column({1, 2});
                  }));
    CHECK_REFUSED(
        "came back as 2 x 1",
        routh::accelerations(plain.with_numeric_force([](const Vector&, const Vector&, double) {
            return column({1, 2});
        }),
                             single(0, 0)));
}

TEST_CASE("a drive's energy is counted, and a pulse between breakpoints is not missed") {
    const Nonlinear pushed =
        particle([](const Expr& x, const Expr& v, const Expr& t) { return v * v / 2 + x * t; });
    const auto balance =
        routh::energy_balance(pushed, routh::simulate(pushed, single(0, 0), Grid{0.0, 2.0, 0.5}));
    CHECK(gap(balance.supplied[4], -16.0 / 24) < 1e-9);
    const Nonlinear struck = in_potential([](const Expr& x) { return x * x / 2; })
                                 .with_force([](const Exprs&, const Exprs&, const Expr& t) {
                                     return select(t > 5 && t < 5.01, 100, 0);
                                 })
                                 .with_breakpoints({5, 5.01});
    const State end = finely(struck, single(0, 0), 10);
    CHECK(gap(std::hypot(end.q[0], end.v[0]), 200 * std::sin(0.005)) < 1e-10);
}

TEST_CASE("a free flight does not step over a barrier") {
    const Nonlinear scattered =
        in_potential([](const Expr& x) { return 50 * exp(-100 * pow(x - 5, 2)); });
    for (const double spacing : {0.01, 10.0}) {
        CHECK(gap(routh::simulate(scattered, single(0, 1), Grid{0.0, 10.0, spacing}).back().v[0],
                  -1) < 1e-8);
    }
}

TEST_CASE("a singular mass is named, with the time and the state") {
    const Nonlinear polar = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
                                return (v[0] * v[0] + pow(q[0] * v[1], 2)) / 2;
                            }).with_names({"r", "theta"});
    const State centre{column({0, 1}), column({2, 3})};
    CHECK_REFUSED("at t = 4, where r = 0, r' = 2, theta = 1, theta' = 3, the mass matrix is "
                  "singular in theta;",
                  routh::accelerations(polar, centre, 4));
    CHECK(failure_of(polar, centre).coordinates() == std::vector<Eigen::Index>{1});
    CHECK_REFUSED(
        "singular in q0, q1;",
        routh::accelerations(
            routh::lagrangian(2, [](const Exprs&, const Exprs& v,
                                    const Expr&) { return pow(0.1 * v[0] + 0.3 * v[1], 2); }),
            centre));
    CHECK_REFUSED("size is 0", routh::lagrangian(
                                   0, [](const Exprs&, const Exprs&, const Expr& t) { return t; }));
}

TEST_CASE("a NaN or a collapsing step stops a run, and keeps its samples") {
    // x = 1.05 − t, until the root's argument turns negative.
    const Nonlinear edge = in_potential([](const Expr& x) { return 1e-30 * pow(x, 1.5); });
    const routh::SimulationError undefined = failure_of(edge, single(1.05, -1));
    CHECK(std::string(undefined.what()).find("NaN or infinity has entered the equation of x") !=
          std::string::npos);
    CHECK(gap(undefined.time(), 1.05) < 1e-9);
    CHECK(gap(undefined.state(), single(0, -1)) < 1e-9);
    CHECK(undefined.path().size() == 11);
    CHECK(gap(undefined.path().back().q[0], 0.05) < 1e-9);
    CHECK(failure_of(edge, single(1.05, -1), routh::GaussLegendre<4>()).path().size() == 11);

    // A fall into a point mass takes π/√8.
    const Nonlinear attracted = in_potential([](const Expr& x) { return -1 / abs(x); });
    for (const routh::SimulationError& error :
         {failure_of(attracted, single(1, 0)),
          failure_of(attracted, single(1, 0), routh::Stiff{})}) {
        CHECK(gap(error.time(), pi / std::sqrt(8.0)) < 1e-6);
        CHECK(error.coordinates() == std::vector<Eigen::Index>{0});
        CHECK(error.path().size() == 12);
    }
}

} // namespace test
