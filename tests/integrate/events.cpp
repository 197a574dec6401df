#include "support/checks.hpp"

#include <boost/numeric/odeint/stepper/adams_bashforth_moulton.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include <vector>

using namespace test;

namespace {

using routh::Crossing;
using routh::Event;

double height(const State& state, double /*time*/) {
    return state.q[0];
}

Vector times_of(const Path& path) {
    Vector times(std::ssize(path.events()));
    for (std::size_t i = 0; i < path.events().size(); ++i) {
        times[static_cast<Eigen::Index>(i)] = path.events()[i].time;
    }
    return times;
}

/// Calls `check(method)` with an exact, a dense, a controlled and a plain method.
template <class Check>
void with_each_kind_of_method(const Check& check) {
    namespace odeint = boost::numeric::odeint;
    check(routh::Exact{});
    check(routh::Adaptive{.tolerance = 1e-12, .max_step = 100});
    check(odeint::make_controlled(1e-12, 1e-12, odeint::runge_kutta_dopri5<Vector>()));
    check(routh::Stepping{odeint::runge_kutta4<Vector>(), 0.002});
}

Event bounce(double restitution) {
    return {.when = height,
            .reset = [=](State& state, double /*time*/) { state.v[0] *= -restitution; }};
}

} // namespace

TEST_CASE("several zeros within one step are all found") {
    // y = (t + 6)(t + 2)(t − 2), so y'' = 6t + 12.
    const System cubic = oscillator(0, 0, 12).with_forcing(column({6}), [](double t) { return t; });
    with_each_kind_of_method([&](const auto& method) {
        const Path path = simulate(cubic, single(-120, 92), Grid{-8, 4, 12}, Event{height}, method);
        CHECK(gap(times_of(path), column({-6, -2, 2})) < 1e-10);
        CHECK(path.size() == 2);
    });
    const Path whole = simulate(cubic, single(-120, 92), Grid{-8, 4, 12}, Event{height},
                                boost::numeric::odeint::runge_kutta4<Vector>());
    CHECK(gap(times_of(whole), column({-6, -2, 2})) < 1e-12);

    // cos t is above 1 − 5e-9 for 2e-4 s in each period.
    const Event peak{
        [](const State& state, double /*time*/) { return state.q[0] - std::cos(1e-4); }};
    CHECK(gap(times_of(
                  simulate(oscillator(1), single(std::cos(1), -std::sin(1)), Grid{1, 10, 9}, peak)),
              column({2 * pi - 1e-4, 2 * pi + 1e-4})) < 1e-9);
}

TEST_CASE("events keep to their direction and order, forward and backward") {
    const std::vector<Event> events{{.when = height, .crossing = Crossing::rising},
                                    {.when = height, .crossing = Crossing::falling}};
    with_each_kind_of_method([&](const auto& method) {
        const Path path = simulate(oscillator(1), single(0, 1), Grid{0, 10, 0.5}, events, method);
        REQUIRE(gap(times_of(path), column({pi, 2 * pi, 3 * pi})) < 1e-9);
        CHECK(path.events()[0].index == 1);
        CHECK(path.events()[1].index == 0);
        CHECK(gap(path.events()[0].before, single(0, -1)) < 1e-9);
        CHECK(gap_from(path, [](double t) { return std::sin(t); }) < 1e-9);
        const Path back =
            simulate(oscillator(1), single(0, 1), Grid{0, -7, 0.5}, events[0], method);
        CHECK(gap(times_of(back), column({-pi})) < 1e-9);
    });
    // 1,000 periods between two samples.
    CHECK(simulate(oscillator(4e6 * pi * pi), single(1, 0), Grid{0, 1, 1}, events[0])
              .events()
              .size() == 1000);
}

TEST_CASE("a stop makes its event the last sample") {
    const Event landing{.when = height, .stop = true};
    with_each_kind_of_method([&](const auto& method) {
        const Path path =
            simulate(oscillator(0, 0, -2), single(2, 0), Grid{0, 5, 0.5}, landing, method);
        REQUIRE(path.size() == 4);
        CHECK(gap(path.times(), column({0, 0.5, 1, std::sqrt(2)})) < 1e-12);
        CHECK(gap(path.back(), single(0, -2 * std::sqrt(2))) < 1e-11);
    });
    const Event at_one{.when = [](const State& /*state*/, double t) { return t - 1; },
                       .stop = true};
    for (const double last : {1.0, 2.0}) {
        const Path path = simulate(oscillator(1), single(1, 0), Grid{0, last, 0.5}, at_one);
        CHECK(gap(path.times(), column({0, 0.5, 1})) == 0);
        CHECK(path.events().size() == 1);
    }
}

TEST_CASE("no derivative or history survives a reset") {
    const Event kick{.when = [](const State& /*state*/, double t) { return t - 1; },
                     .reset = [](State& state, double /*time*/) { state = single(0, 4); }};
    const auto check = [&](const auto& method) {
        const Path path =
            simulate(oscillator(0, 0, -9.81), single(7, 0), Grid{0, 1.1, 0.1}, kick, method);
        CHECK(gap(path.back().q[0], 0.35095) < 1e-12);
        CHECK(gap(path.events().at(0).after, single(0, 4)) == 0);
    };
    with_each_kind_of_method(check);
    check(boost::numeric::odeint::adams_bashforth_moulton<3, Vector>());
}

TEST_CASE("bounces are counted once each, and say so when they pile up") {
    // From a height of 1 under g = 2, the flights last 1, then 2e, 2e², ….
    const System ball = oscillator(0, 0, -2);
    with_each_kind_of_method([&](const auto& method) {
        const Path path = simulate(ball, single(1, 0), Grid{0, 2.8, 0.7}, bounce(0.5), method);
        CHECK(gap(times_of(path), column({1, 2, 2.5, 2.75})) < 1e-11);
        for (const double e : {0.01, 0.5, 0.9}) {
            try {
                simulate(ball, single(1, 0), Grid{0, 30, 0.7}, bounce(e), method);
                FAIL("the ball has gone through the floor");
            } catch (const routh::SimulationError& error) {
                CHECK(std::string(error.what()).find("pile up") != std::string::npos);
                CHECK(gap(error.time(), (1 + e) / (1 - e)) < 1e-4);
                CHECK(error.path().events().size() > 2);
            }
        }
    });
}

TEST_CASE("bounces that rounding hides pile up too, and the ball never passes its floor") {
    const System ball = oscillator(0, 0, -9.8);
    for (const double floor : {0.0, -1.0, 1e3, 1e6, 1e9}) {
        for (const double e : {1e-9, 1e-3, 0.1, 0.5}) {
            CAPTURE(floor);
            CAPTURE(e);
            Event event = bounce(e);
            event.when = [floor](const State& state, double /*t*/) { return state.q[0] - floor; };
            double lowest = 0;
            const auto watch = [&](const State& state, double /*time*/) {
                lowest = std::min(lowest, state.q[0] - floor);
            };
            CHECK_REFUSED("pile up", simulate(ball, single(floor + 1, 0), Grid{0, 3, 0.1}, event,
                                              routh::Adaptive{}, watch));
            CHECK(lowest >= -1e-15 * std::abs(floor));
        }
    }
    // A reset that only slows the body lets it through.
    CHECK(gap(simulate(oscillator(0), single(1, -1), Grid{0, 3, 1}, bounce(-0.5)).back(),
              single(-1, -0.5)) < 1e-12);
}

TEST_CASE("a motion that is continued from a stop does not stop there again") {
    const System ball = oscillator(0, 0, -2);
    for (const double floor : {0.0, 0.3, 1e3}) {
        const Event landing{
            .when = [floor](const State& s, double /*t*/) { return s.q[0] - floor; }, .stop = true};
        for (const double e : {0.8, 1e-3}) {
            for (const double drop : {1.0, 2.0, 7.0}) {
                const Path fall = simulate(ball, single(floor + drop, 0), Grid{0, 9, 1}, landing);
                const State start = single(fall.back().q[0], -e * fall.back().v[0]);
                for (const double first : {fall.events().at(0).time, 0.0}) {
                    const Path flight = simulate(ball, start, Grid{first, first + 9, 1.0}, landing);
                    CHECK(gap(flight.events().at(0).time - first, 2 * e * std::sqrt(drop)) < 1e-8);
                }
            }
        }
    }
    const Event turn{.when = [](const State& s, double /*t*/) { return s.v[0]; }, .stop = true};
    const State turned = simulate(oscillator(1), single(0, 1), Grid{0, 9, 1}, turn).back();
    CHECK(gap(times_of(simulate(oscillator(1), turned, Grid{0, -9, 1}, turn)), column({-pi})) <
          1e-12);
}

TEST_CASE("a function that jumps across zero is marked as having jumped") {
    const Event bearing{
        [](const State& s, double /*t*/) { return std::atan2(-s.v[0], s.q[0]) - 1; }};
    const Event steep{[](const State& s, double /*t*/) { return std::cbrt(s.q[0]); }};
    const Event coarse{[](const State& /*s*/, double t) { return std::sin(t); }};
    with_each_kind_of_method([&](const auto& method) {
        const Path path = simulate(oscillator(1), single(1, 0), Grid{0, 4, 1}, bearing, method);
        REQUIRE(gap(times_of(path), column({1, pi})) < 1e-9);
        CHECK_FALSE(path.events()[0].is_jump);
        CHECK(path.events()[1].is_jump);
    });
    for (const Event& event : {steep, coarse}) {
        const Path path = simulate(oscillator(1), single(1, 0), Grid{1e11, 1e11 + 4, 1}, event);
        CHECK_FALSE(path.events().at(0).is_jump);
    }
}

TEST_CASE("an observer hears of events between its samples") {
    struct Log {
        void operator()(const State& /*state*/, double /*time*/) { text += 's'; }
        void on_event(const routh::Occurrence<>& /*occurrence*/) { text += 'e'; }
        std::string text;
    } log;
    simulate(oscillator(1), single(1, 0), Grid{0, 5, 1}, Event{height}, log);
    CHECK(log.text == "ssessses");
}

TEST_CASE("bad events are refused") {
    const auto run = [](const Event& event) {
        return simulate(oscillator(1), single(1, 0), Grid{0, 5, 1}, event);
    };
    CHECK_REFUSED("event 0 has no function", run({}));
    CHECK_REFUSED("function of event 0 is", run({[](const State& state, double /*time*/) {
                      return std::sqrt(state.q[0]) + 1;
                  }}));
    CHECK_REFUSED(
        "reset of event 0",
        run({.when = height, .reset = [](State& state, double /*time*/) { state.v.resize(3); }}));
    CHECK_REFUSED("watching for events",
                  simulate(oscillator(1e18), single(1, 0), Grid{0, 5, 1}, Event{height}));
}

TEST_CASE("a function with many periods in one step loses no zero") {
    for (const double rate : {10.0, 20.0, 100.0}) {
        const Event wave{
            [rate](const State& state, double /*time*/) { return std::sin(rate * state.q[0]); }};
        CHECK(std::ssize(simulate(oscillator(0), single(0, 1), Grid{0, 100, 10}, wave).events()) ==
              static_cast<int>(100 * rate / pi));
        // A hundred periods, with two zeros about each narrow crest.
        const Event crest{[rate](const State& state, double /*time*/) {
            return std::sin(rate * state.q[0]) - 0.9;
        }};
        CHECK(simulate(oscillator(0), single(0, 1), Grid{0, 200 * pi / rate, 10}, crest)
                  .events()
                  .size() == 200);
    }
}
