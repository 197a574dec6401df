#include "steppers.hpp"
#include "support/random_systems.hpp"

#include <stdexcept>
#include <vector>

namespace test {
namespace {

/// A user's own system with one coordinate.
struct Particle {
    using Scalar = double;
    static constexpr int size_at_compile_time = Eigen::Dynamic;

    static Eigen::Index size() { return 1; }
    static std::vector<std::string> names() { return {"x"}; }
    static bool depends_on_velocity() { return true; }
    static bool depends_on_time() { return false; }
    static std::vector<double> breakpoints() { return {}; }
    void accelerate(const Eigen::Map<const Vector>& q, const Eigen::Map<const Vector>& v,
                    double /*time*/, Eigen::Map<Vector> result) const {
        result[0] = law(q[0], v[0]);
    }

    double (*law)(double, double);
};

/// The order that a stepper shows when its step is halved.
template <class Stepper>
double measured_order(const System& system, const State& expected) {
    const auto error = [&](double step) {
        return gap(routh::simulate(system, single(1, 0), Grid{0.0, 2.0, step}, Stepper()).back(),
                   expected);
    };
    return std::log2(error(0.04) / error(0.02));
}

} // namespace

TEST_CASE("every method gives exactly the samples asked for, and returns" *
          doctest::skip(is_slow_build)) {
    const System system = oscillator(0);
    for_each_method([&](const auto& method) {
        for (int k = 0; k <= 300; k += k < 100 ? 1 : 7) {
            CAPTURE(k);
            const Path path =
                routh::simulate(system, single(0, 1), Grid{0.0, k / 10.0, 0.1}, method);
            REQUIRE(path.size() == k + 1);
            CHECK(path.time(path.size() - 1) == k / 10.0);
            CHECK(gap_from(path, [](double t) { return t; }) < 1e-10);
        }
    });
}

TEST_CASE("dense output returns for every end time") {
    for (int k = 1; k <= 300; ++k) {
        const Path path = routh::simulate(oscillator(0), single(0, 1),
                                          Grid{0.0, k / 10.0, k / 1000.0}, dense_dopri());
        CHECK(gap(path.back().q[0], k / 10.0) < 1e-12);
    }
}

TEST_CASE("every method follows a system with all its terms, forward and backward") {
    Random random(1);
    const System system = random.system(3, 1)
                              .with_damping(0.1 * random.definite(3))
                              .with_gyroscopic(random.skew(3))
                              .with_circulatory(0.1 * random.skew(3));
    const State start = random.state(3);
    for_each_method([&](const auto& method) {
        for (const double sign : {1.0, -1.0}) {
            const Path path =
                routh::simulate(system, start, Grid{1.0, 1 + 2.05 * sign, 0.1}, method);
            CHECK(gap(path.state(0), start) == 0);
            CHECK(gap(path.state(7), expected_state(system, start, 0.7 * sign)) < 1e-8);
            CHECK(gap(path.back(), expected_state(system, start, 2.05 * sign)) < 1e-8);
        }
    });
}

TEST_CASE("every method streams, and takes a system with no coordinates") {
    for_each_method([](const auto& method) {
        std::vector<double> times;
        const std::function<void(const State&, double)> note = [&](const State&, double time) {
            times.push_back(time);
        };
        routh::simulate(System(Matrix(), Matrix()), at_rest(0), Grid{0.0, 1.0, 0.5}, method, note);
        CHECK(times == std::vector<double>{0, 0.5, 1});
    });
}

TEST_CASE("no method calls a force outside the grid") {
    const System system = driven(oscillator(1), [](double t) {
        return t < 0.2 || t > 1.3 ? throw std::out_of_range("outside") : 1.0;
    });
    for_each_method([&](const auto& method) {
        for (const Grid& grid : {Grid{0.2, 1.3, 0.1}, Grid{1.3, 0.2, 0.25}}) {
            CHECK(gap(routh::simulate(system, at_rest(1), grid, method).back().q[0],
                      1 - std::cos(1.1)) < 1e-8);
        }
    });
}

TEST_CASE("no method steps over a pulse between breakpoints") {
    const System system =
        driven(oscillator(1), [](double t) { return t > 5 && t < 5.01 ? 100.0 : 0.0; }, {5, 5.01});
    for_each_method([&](const auto& method) {
        const State end = routh::simulate(system, at_rest(1), Grid{0.0, 10.0, 2.0}, method).back();
        CHECK(gap(std::hypot(end.q[0], end.v[0]), 200 * std::sin(0.005)) < 1e-8);
    });
}

TEST_CASE("every method judges a pure forcing rightly, and Fehlberg's is refused") {
    const System system = driven(oscillator(0), [](double t) { return std::cos(t); });
    const Grid grid{0.0, 100.0, 100.0};
    for_each_method([&](const auto& method) {
        CHECK(gap(routh::simulate(system, at_rest(1), grid, method).back().v[0], std::sin(100.0)) <
              1e-7);
    });
    const auto fehlberg =
        odeint::make_controlled(1e-10, 1e-10, odeint::runge_kutta_fehlberg78<Vector>());
    CHECK_REFUSED("blind to a forcing", routh::simulate(system, at_rest(1), grid, fehlberg));
}

TEST_CASE("every method refuses a bad start, and stops at an overflow") {
    for_each_method([](const auto& method) {
        const Grid grid{0.0, 10.0, 1.0};
        CHECK_REFUSED("start.v[0] is nan; give a finite number for q0",
                      routh::simulate(oscillator(1), single(0, not_a_number), grid, method));
        CHECK_REFUSED("start.q is 2 x 1", routh::simulate(oscillator(1), at_rest(2), grid, method));
        CHECK_THROWS_AS(routh::simulate(oscillator(-100), single(1e300, 0), grid, method),
                        routh::SimulationError);
    });
}

TEST_CASE("steppers keep their order on free, damped and forced problems") {
    const System free = oscillator(1);
    const System damped = oscillator(1, 2);
    const System forced = driven(free, [](double t) { return std::cos(t); });
    const State free_end = single(std::cos(2.0), -std::sin(2.0));
    const State damped_end = single(3 * std::exp(-2.0), -2 * std::exp(-2.0));
    const State forced_end =
        single(std::cos(2.0) + std::sin(2.0), std::cos(2.0) - std::sin(2.0) / 2);
    const auto check_orders = [&]<class Stepper>(const Stepper& /*stepper*/, double order) {
        CHECK(measured_order<Stepper>(free, free_end) > order - 0.2);
        CHECK(measured_order<Stepper>(damped, damped_end) > order - 0.2);
        CHECK(measured_order<Stepper>(forced, forced_end) > order - 0.2);
    };
    check_orders(RungeKutta(), 4);
    check_orders(Dopri(), 5);
    CHECK(gap(measured_order<Verlet>(free, free_end), 2) < 0.2);
    CHECK(gap(measured_order<Verlet>(forced, forced_end), 2) < 0.2);
    CHECK(gap(measured_order<Nystrom>(free, free_end), 4) < 0.2);
}

TEST_CASE("a symplectic stepper is refused where it would be wrong") {
    const System charge =
        System(unit_matrix(2), Matrix::Zero(2, 2)).with_gyroscopic(Matrix{{0, -1}, {1, 0}});
    const Grid grid{0.0, 1000.0, 0.01};
    const State start{column({0, 0}), column({1, 0})};
    CHECK_REFUSED("symplectic", routh::simulate(charge, start, grid, Verlet()));
    CHECK_REFUSED("symplectic", routh::simulate(charge, start, grid, Nystrom()));
    CHECK_REFUSED("pass the time",
                  routh::simulate(driven(oscillator(1), [](double t) { return t; }), at_rest(1),
                                  grid, Nystrom()));
    CHECK(gap(routh::simulate(charge, start, grid).back().v.norm(), 1) < 1e-12);
}

TEST_CASE("a used stepper forgets its derivative and its size") {
    const System fall = oscillator(0, 0, -9.81);
    const System large(unit_matrix(50), unit_matrix(50));
    const Grid grid{0.0, 0.1, 0.1};
    Dopri stepper;
    Vector x = column({100, -50});
    stepper.do_step(oscillator(7), x, 0.0, 0.1);
    CHECK(gap(routh::simulate(fall, single(0, 4), grid, stepper).back().q[0], 0.35095) < 1e-15);
    const State start{Vector::Ones(50), Vector::Zero(50)};
    CHECK(gap(routh::simulate(large, start, grid, stepper).back().q[49], std::cos(0.1)) < 1e-9);
    auto controlled = controlled_dopri();
    odeint::integrate_adaptive(std::ref(controlled), oscillator(7), x, 0.0, 1.0, 0.1);
    CHECK(gap(routh::simulate(large, start, grid, controlled).back().q[49], std::cos(0.1)) < 1e-9);
}

TEST_CASE("a trial step that meets a NaN is taken again, shorter") {
    const Particle slowing{[](double /*q*/, double v) { return -v + 0 * std::sqrt(v); }};
    const Grid grid{0.0, 10.0, 10.0};
    CHECK(gap(routh::simulate(slowing, single(0, 1), grid).back().v[0], std::exp(-10.0)) < 1e-9);
    CHECK(
        gap(routh::simulate(slowing, single(0, 1), grid, routh::Stepping{controlled_dopri(), 10.0})
                .back()
                .v[0],
            std::exp(-10.0)) < 1e-9);
    CHECK_REFUSED("shrunk to nothing", routh::simulate(slowing, single(0, -1), grid));
}

TEST_CASE("the adaptive method is as accurate on a tiny motion, and obeys its tolerance") {
    const auto error = [](double amplitude, double tolerance) {
        const Path path = routh::simulate(oscillator(1), single(amplitude, 0), Grid{0.0, 10.0, 0.1},
                                          routh::Adaptive{.tolerance = tolerance});
        return gap_from(path, [amplitude](double t) { return amplitude * std::cos(t); }) /
               amplitude;
    };
    CHECK(error(1, 1e-12) < 2e-11);
    CHECK(error(1e-12, 1e-12) < 2e-11);
    CHECK(error(1, 1e-6) > 1e-8);
}

TEST_CASE("the adaptive method is as accurate on a coordinate in other units") {
    const System system = in_units(System(unit_matrix(2), diagonal({1, 1e4})), column({1, 1e9}), 1);
    const State start{column({1, 1e-9}), column({0, 0})};
    const Path path = routh::simulate(system, start, Grid{0.0, 10.0, 1.0}, routh::Adaptive{});
    CHECK(gap(path.back().q[1] * 1e9, std::cos(1000.0)) < 1e-6);
}

TEST_CASE("without a recording too, the adaptive method knows what is only rounding") {
    const Particle spring{[](double q, double /*v*/) { return -1e4 * (q - 1); }};
    const State start = single(1 + 1e-9, 0);
    const Path path =
        routh::simulate(spring, start, Grid{0, 1, 0.1}, routh::Adaptive{.max_steps = 2000});
    CHECK(gap((path.back().q[0] - 1) / (start.q[0] - 1), std::cos(100.0)) < 2e-5);
}

TEST_CASE("a system's own breakpoints may come in any order") {
    struct Pushed : Particle {
        static std::vector<double> breakpoints() { return {0.5001, 0.9, 0.5}; }
        static void accelerate(const Eigen::Map<const Vector>& /*q*/,
                               const Eigen::Map<const Vector>& /*v*/, double time,
                               Eigen::Map<Vector> result) {
            result[0] = time > 0.5 && time < 0.5001 ? 1e4 : 0;
        }
    };
    CHECK(gap(routh::simulate(Pushed{}, at_rest(1), Grid{0, 1, 1}).back().v[0], 1) < 1e-10);
}

TEST_CASE("bad limits and stiff problems are errors, not hangs") {
    const auto run = [](const auto& method) {
        return routh::simulate(oscillator(1e16), single(1, 0), Grid{0.0, 1.0, 0.5}, method);
    };
    CHECK_REFUSED("tolerance is 0", run(routh::Adaptive{.tolerance = 0}));
    CHECK_REFUSED("below the rounding", run(routh::Adaptive{.tolerance = 1e-20}));
    CHECK_REFUSED("max_step is -1", run(routh::Adaptive{.max_step = -1}));
    CHECK_REFUSED("max_steps (1000)", run(routh::Adaptive{.max_steps = 1000}));
    CHECK_REFUSED("raise one of them", run(routh::Stepping{RungeKutta(), 1e-12}));
}

TEST_CASE("a grid of billions streams without being stored") {
    struct Enough : std::exception {};
    double last = 0;
    const auto watch = [&last](const State& state, double time) {
        last = time > 2.9995 ? throw Enough() : state.q[0];
    };
    CHECK_THROWS_AS(routh::simulate(oscillator(1), single(1, 0), Grid{0.0, 4e6, 1e-3}, watch),
                    Enough);
    CHECK(gap(last, std::cos(2.999)) < 1e-14);
}

} // namespace test
