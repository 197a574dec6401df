#include "support/bodies.hpp"

#include <routh/nonlinear/controller.hpp>
#include <routh/nonlinear/output.hpp>
#include <routh/nonlinear/reaction.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <sstream>
#include <vector>

namespace controllers {

using namespace test;
using routh::Controller;
using routh::simulate;

/// x'' = −4 (x − rest) + u.
Nonlinear spring() {
    routh::Mechanism<> parts{"x"};
    const Expr x = parts.coordinate(0);
    parts.add_inertia(1, x).add_spring(parameter("k", 4), x - parameter("rest", 0));
    return parts.add_force(parameter("u", 0), x).build();
}

/// Its exact motion under a constant u.
State held(const State& start, double u, double time) {
    const double x = start.q[0] - u / 4;
    const double c = std::cos(2 * time);
    const double s = std::sin(2 * time);
    return single(u / 4 + x * c + start.v[0] * s / 2, start.v[0] * c - 2 * x * s);
}

/// A PID law toward x = 1, whose integral is its memory.
auto pid(double period) {
    return [period, integral = 0.0](const State& state, double /*time*/) mutable {
        integral += period * (1 - state.q[0]);
        return 3 * (1 - state.q[0]) + 2 * integral - 1.5 * state.v[0];
    };
}

/// Calls a function with each of routh's methods, and the error that it should keep to.
template <class Check>
void for_each_method(const Check& check) {
    check(routh::Adaptive{}, 1e-9);
    check(routh::Stiff{1e-9}, 1e-8);
    check(routh::RungeKutta4{}, 1e-6);
    check(routh::GaussLegendre<6>{}, 1e-10);
}

TEST_CASE("a sampled controller gives the exact motion under a zero-order hold") {
    const Nonlinear system = spring();
    for (const double period : {0.03, 0.0137}) {
        const Grid grid{1.0, 2.5, 0.02};
        Matrix expected(grid.size(), 3);
        auto law = pid(period);
        State state = single(0.2, 0);
        double u = law(state, 1);
        int count = 0;
        for (std::size_t i = 0; i < grid.size(); ++i) {
            for (; 1 + (count + 1) * period < grid.time(i) + 1e-12; ++count) {
                state = held(state, u, period);
                u = law(state, 0);
            }
            const State now = held(state, u, grid.time(i) - 1 - count * period);
            expected.row(static_cast<Eigen::Index>(i)) << now.q[0], now.v[0], u;
        }
        std::vector<double> calls;
        const Controller controller{.inputs = {"u"},
                                    .law =
                                        [&, own = pid(period)](const State& s, double t) mutable {
                                            calls.push_back(t);
                                            return own(s, t);
                                        },
                                    .period = period};
        for_each_method([&](const auto& method, double error) {
            calls.clear();
            const Path path = simulate(system, single(0.2, 0), grid, controller, method);
            CHECK(gap(path.positions(), expected.col(0)) < error);
            CHECK(gap(path.velocities(), expected.col(1)) < error);
            CHECK(gap(path.inputs(), expected.col(2)) < 5 * error);
            CHECK(gap(Vector::Map(calls.data(), std::ssize(calls)),
                      Vector::LinSpaced(count + 1, 1, 1 + count * period)) < 1e-14);
        });
    }
}

TEST_CASE("a continuous controller of two inputs works with each method") {
    // x'' = −4 (x + x/4) − 2 x' + 5, so x = 1 − exp(−t) (cos 2t + sin 2t / 2).
    const Controller controller{.inputs = {"rest", "u"}, .law = [](const State& s, double /*t*/) {
                                    return Eigen::Vector2d(-s.q[0] / 4, 5 - 2 * s.v[0]);
                                }};
    for_each_method([&](const auto& method, double error) {
        const Path path = simulate(spring(), at_rest(1), Grid{0.0, 1.0, 0.02}, controller, method);
        CHECK(gap_from(path, [](double t) {
                  return 1 - std::exp(-t) * (std::cos(2 * t) + std::sin(2 * t) / 2);
              }) < error);
        CHECK(gap(path.inputs().col(0), -path.positions() / 4) == 0);
    });
}

TEST_CASE("Stiff takes long steps under a stiff law, also with constraints") {
    // x'' = −1e6 (x' + x − t) has the solution t − 1 + exp(r t), for its slow root r.
    const double root = -2 / (1 + std::sqrt(1 - 4e-6));
    routh::Mechanism<> parts = falling_particle();
    parts.add_force(parameter("u", 0), parts.coordinate(0));
    const Nonlinear free = parts.build();
    for (const Nonlinear& system : {free, parts.add_holonomic(parts.coordinate(1)).build()}) {
        int calls = 0;
        const auto law = [&calls](const State& s, double t) {
            ++calls;
            return -1e6 * (s.v[0] + s.q[0] - t);
        };
        const Path path = simulate(system, planar(0, 0, 1 + root, 0), Grid{0.0, 1.0, 0.5},
                                   Controller{{"u"}, law}, routh::Stiff{1e-6});
        CHECK(gap(path.back().q[0], std::exp(root)) < 1e-7);
        CHECK(calls < 20'000);
    }
}

TEST_CASE("a held input breaks friction and lifts a contact at its own instant") {
    routh::Mechanism<> parts = falling_particle(10);
    const Eigen::Vector2<Expr> block(parts.coordinate(0), parts.coordinate(1));
    parts.add_force({parameter("push", 0), parameter("lift", 0)}, block).add_one_sided(block[1]);
    const Nonlinear system = parts.add_friction(rate(block[0]), parts.multiplier(0), {0.5}).build();
    // The push is 0, 2, 4 and then 6, which exceeds the limit of 5 from t = 0.75. From t = 1.5 the
    // block flies.
    const auto law = [](const State& /*state*/, double t) {
        return std::array{std::min(8 * t, 6.0), t < 1.5 ? 0.0 : 12.0};
    };
    const Grid grid{0.0, 2.0, 0.125};
    const Path path = simulate(system, at_rest(2), grid, Controller{{"push", "lift"}, law, 0.25});
    CHECK(gap(path.back(), planar(0.28125 + 0.375 + 0.75, 0.25, 3.75, 1)) < 1e-12);
    REQUIRE(path.events().size() == 2);
    CHECK((path.events()[0].kind == routh::Happening::slips && path.events()[0].time == 0.75));
    CHECK((path.events()[1].kind == routh::Happening::opens && path.events()[1].time == 1.5));
    CHECK(gap(routh::multipliers(system, path).row(5), Matrix{{10, -4}}) < 1e-13);
    CHECK(gap(routh::multipliers(routh::system_at(system, path, 3), path.state(3)),
              column({10, -2})) < 1e-13);
    // Without the hold it slips when 8 t = 5.
    const Path smooth = simulate(system, at_rest(2), grid, Controller{{"push", "lift"}, law});
    CHECK(gap(smooth.events().at(0).time, 0.625) < 1e-9);
}

TEST_CASE("a controller brakes a body on a ball joint") {
    // A sphere of inertia 2 under the torque −ω, or that torque held for 0.25 s at a time.
    routh::Mechanism<> parts;
    const Space body = parts.ball_joint("body", {});
    parts.add_body(1, {2, 2, 2}, body);
    parts.add_torque({parameter("a", 0), parameter("b", 0), parameter("c", 0)}, body);
    const Nonlinear system = parts.build();
    Controller brake{{"a", "b", "c"}, [](const State& state, double /*t*/) {
                         return Vector(-rotation_at(state) * spin_at(state));
                     }};
    const Vector3d spin(3, 0, 4);
    const Grid grid{0.0, 1.0, 0.5};
    const State end = simulate(system, spinning(spin), grid, brake).back();
    const double left = std::exp(-0.5);
    CHECK(gap(end, spinning(left * spin, turn_about(spin, 10 * (1 - left)))) < 1e-8);
    brake.period = 0.25;
    CHECK(gap(spin_at(simulate(system, spinning(spin), grid, brake).back()),
              std::pow(0.875, 4) * spin) < 1e-8);
}

TEST_CASE("a controller works with events and observers, and its inputs reach files and plots") {
    const Nonlinear system = spring().with_parameter("k", 0);
    int calls = 0;
    const Controller controller{
        {"u"}, [&](const State& /*state*/, double /*t*/) { return ++calls; }, 0.25};
    // u is 1, 2, 3, so v is 0.25 and then 0.75, where it is reset to 0. It reaches 0.6 at t = 0.7.
    const routh::Event reset{.when = [](const State& /*state*/, double t) { return t - 0.5; },
                             .reset = [](State& state, double /*t*/) { state.v[0] = 0; }};
    const routh::Event stop{
        .when = [](const State& state, double t) { return t > 0.5 ? state.v[0] - 0.6 : -0.6; },
        .stop = true};
    const Path path = simulate(system, at_rest(1), Grid{0.0, 1.0, 0.25}, controller, {reset, stop});
    CHECK(gap(path.times(), column({0, 0.25, 0.5, 0.7})) < 1e-14);
    CHECK(gap(path.inputs(), column({1, 2, 3, 3})) == 0);
    CHECK(calls == 3);

    std::vector<double> seen;
    simulate(system, at_rest(1), Grid{0.0, 0.5, 0.25}, controller,
             [&](const State& /*state*/, double /*t*/, const Vector& u) { seen.push_back(u[0]); });
    simulate(system, at_rest(1), Grid{0.0, 0.25, 0.25}, controller, routh::RungeKutta4{},
             [&](const State& state, double /*t*/) { seen.push_back(state.v[0]); });
    CHECK(gap(Vector::Map(seen.data(), std::ssize(seen)), column({4, 5, 6, 0, 1.75})) < 1e-14);

    const Path moved =
        simulate(spring(), at_rest(1), Grid{0.0, 0.0, 1.0},
                 Controller{{"rest"}, [](const State& /*state*/, double /*t*/) { return 3; }});
    std::ostringstream stream;
    routh::write_csv(stream, spring(), moved);
    CHECK(stream.str() ==
          "t,x,x_rate,kinetic_energy,potential_energy,energy,rest\n0,0,0,0,18,18,3\n");
    CHECK(gap(routh::input_history(path).curves.at(0).y, path.inputs()) == 0);
    CHECK_REFUSED("needs the input \"u\"", routh::energy_balance(system, path));
}

TEST_CASE("outputs and reactions along a controlled path have each sample's inputs") {
    // A slider of 2 kg under a push of 4 t, and pressed sideways by 3 t.
    routh::Mechanism<> parts;
    const routh::Frame<2> slider = parts.prismatic_joint("x", routh::Frame<2>(), {1, 0});
    const Expr push = parameter("push", 0);
    parts.add_particle(2, slider.origin()).add_force({push, parameter("side", 0)}, slider.origin());
    const Nonlinear system = parts.build();
    const Controller ramps{{"push", "side"}, [](const State& /*state*/, double t) {
                               return std::vector{4 * t, 3 * t};
                           }};
    const Path path = simulate(system, at_rest(1), Grid{0.0, 1.0, 0.5}, ramps);
    const routh::Output place = routh::output(system, parts.coordinate(0));
    const routh::Output effort = routh::output(system, push * push);
    const routh::Reaction rail = routh::reaction(system, "x");
    CHECK(gap(place.acceleration(path), column({0, 1, 2})) == 0);
    CHECK(gap(rail(path).col(1), column({0, -1.5, -3})) == 0);
    CHECK(gap(routh::time_history(effort, path).curves.at(0).y, column({0, 4, 16})) == 0);
    std::ostringstream stream;
    routh::write_csv(stream, system, path, effort);
    CHECK(stream.str().ends_with(",4,3,16\n"));
    CHECK_REFUSED("needs the rate of the input \"push\"", effort.rate(path));
}

TEST_CASE("a bad controller is refused by name") {
    const auto run = [](const Controller& controller, const Nonlinear& system = spring()) {
        return simulate(system, at_rest(1), Grid{0.0, 2.0, 0.5}, controller);
    };
    const auto one = [](const State& /*state*/, double /*t*/) { return 1.0; };
    CHECK_REFUSED("no inputs", run({.law = one}));
    CHECK_REFUSED("no law", run({.inputs = {"u"}}));
    CHECK_REFUSED("no parameter \"w\"", run({{"w"}, one}));
    CHECK_REFUSED("returned 1 values at t = 0; return 2", run({{"u", "rest"}, one}));
    for (const double period : {0.0, -1.0, not_a_number, infinity}) {
        CHECK_REFUSED("give a positive time", run({{"u"}, one, period}));
    }
    CHECK_REFUSED("needs 2000000000 calls", run({{"u"}, one, 1e-9}));
    CHECK_REFUSED("out of range",
                  run({{"k"}, [](const State& /*state*/, double t) { return 1 - t; }}));

    const auto root = [](const State& /*state*/, double t) { return std::sqrt(1.2 - t); };
    CHECK_REFUSED("nan for \"u\"", run({{"u"}, root}));
    try {
        run({{"u"}, root, 0.25});
        FAIL("no error");
    } catch (const routh::SimulationError& error) {
        CHECK(error.time() == 1.25);
        CHECK(gap(error.path().inputs(), column({1.2, 0.7, 0.2}).cwiseSqrt()) < 1e-15);
    }

    routh::Mechanism<> parts{"x"};
    const Expr x = parts.coordinate(0);
    parts.add_inertia(parameter("m", 1), x).add_damper(1, x - parameter("road", 0));
    parts.add_one_sided(parameter("wall", 1) - x);
    parts.add_force({parameter("f", 0), 0}, {x + parameter("arm", 0), 0});
    CHECK_REFUSED("\"m\" would enter the equation of x", run({{"m"}, one}, parts.build()));
    CHECK_REFUSED("\"road\" would enter the equation of x", run({{"road"}, one}, parts.build()));
    CHECK_REFUSED("\"wall\" would enter constraint 0", run({{"wall"}, one}, parts.build()));
    CHECK(run({{"arm"}, one}, parts.build()).size() == 5);
}

} // namespace controllers
