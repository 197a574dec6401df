#include "support/mechanisms.hpp"

#include <numbers>
#include <vector>

namespace test {
namespace {

/// A pulse about u = 0, whose width is about 1, and its integral.
struct Pulse {
    std::string name;
    std::function<Expr(const Expr&)> shape;
    double area;
};

std::vector<Pulse> pulses() {
    using routh::select;
    const double root_pi = std::sqrt(pi);
    return {{"Gauss", [](const Expr& u) { return exp(-u * u); }, root_pi},
            {"Laplace", [](const Expr& u) { return exp(-abs(u)); }, 2},
            {"Butterworth", [](const Expr& u) { return 1 / (1 + pow(u, 8)); },
             pi / 4 / std::sin(pi / 8)},
            {"Student", [](const Expr& u) { return pow(1 + u * u, -4.5); }, 32.0 / 35},
            {"sech", [](const Expr& u) { return 1 / cosh(u); }, pi},
            {"tanh", [](const Expr& u) { return tanh(u + 1) - tanh(u - 1); }, 4},
            {"erf", [](const Expr& u) { return erf(u + 1) - erf(u - 1); }, 4},
            {"box", [](const Expr& u) { return select(abs(u) < 1, 1, 0); }, 2},
            {"signs", [](const Expr& u) { return sign(u + 1) - sign(u - 1); }, 4},
            {"parabola", [](const Expr& u) { return max(1 - u * u, 0); }, 4.0 / 3},
            {"power of 2", [](const Expr& u) { return pow(2, -u * u); },
             root_pi / std::sqrt(std::numbers::ln2)}};
}

double speed_after(const Nonlinear& system, const State& start) {
    return routh::simulate(system, start, Grid{0, 2, 1}).back().v[0];
}

Nonlinear pushed_by(const std::function<Expr(const Expr&)>& force) {
    return particle(
        [&](const Expr& x, const Expr& v, const Expr& t) { return v * v / 2 + x * force(t); });
}

TEST_CASE("no step passes over a pulse in time, however it is written") {
    for (const Pulse& pulse : pulses()) {
        INFO(pulse.name);
        const Nonlinear system =
            pushed_by([&](const Expr& t) { return 1e6 * pulse.shape((t - 0.7312) * 1e6); });
        CHECK(gap(speed_after(system, single(0, 1)), 1 + pulse.area) < 1e-7);
        CHECK(gap(speed_after(system, single(0, 0)), pulse.area) < 1e-7);
        // Here the rounding of the time is 1e-5 of the width.
        const Nonlinear sharper =
            pushed_by([&](const Expr& t) { return 1e11 * pulse.shape((t - 0.7312) * 1e11); });
        CHECK(gap(speed_after(sharper, single(0, 1)), 1 + pulse.area) < 1e-3);
    }
    // Wallis's integral of cosⁿ over a half period is √(2π/n) (1 − 1/4n + …).
    const double n = 64 * 64 * 64 * 64;
    const double area = std::sqrt(2 * pi / n) * (1 - 1 / (4 * n));
    const auto by_power = [n](const Expr& t) { return pow(cos(t - 0.7312), n); };
    const auto by_products = [](const Expr& t) {
        return pow(pow(pow(pow(cos(t - 0.7312), 64), 64), 64), 64);
    };
    CHECK(gap(speed_after(pushed_by(by_power), single(0, 1)), 1 + area) < 1e-9);
    CHECK(gap(speed_after(pushed_by(by_products), single(0, 1)), 1 + area) < 1e-9);
}

TEST_CASE("a pulse cut from the crest of a wave is seen, though its edges are flat to rounding") {
    const double width = 1e-4;
    const double level = std::cos(width / 2);
    const Nonlinear box =
        pushed_by([&](const Expr& t) { return routh::select(cos(t - 1) > level, 1 / width, 0); });
    const Nonlinear signs =
        pushed_by([&](const Expr& t) { return (1 + sign(cos(t - 1) - level)) / (2 * width); });
    const Grid grid{0, 8, 0.1};
    for (const Nonlinear& system : {box, signs}) {
        CHECK(gap(routh::simulate(system, single(0, 0), grid).back().v[0], 2) < 1e-6);
    }
    CHECK(gap(routh::simulate(box, single(0, 0), grid, routh::Stiff{}).back().v[0], 2) < 1e-6);
}

TEST_CASE("a step is cut to the part that the search for features has examined") {
    // The bounds of the terms that cancel are wide, and use up the search long before the pulse.
    const Nonlinear system = pushed_by([](const Expr& t) {
        const Expr zero = sin(2 * t) - 2 * sin(t) * cos(t);
        return routh::select(1e6 * zero + 1e-4 > abs(t - 0.7312), 5e3, 0);
    });
    CHECK(gap(routh::simulate(system, single(0, 1), Grid{0, 1, 1}, routh::Adaptive{.max_step = 1})
                  .back()
                  .v[0],
              2) < 1e-5);
}

TEST_CASE("jumps in close succession set a body moving from rest") {
    // Each sign is 0 for many successive times.
    const Nonlinear crest =
        pushed_by([](const Expr& t) { return 50 * (1 + sign(sin(t + 0.5) - std::cos(0.005))); });
    // A step across a jump may err by a few hundred times the tolerance.
    for (const double tolerance : {1e-10, 1e-12}) {
        const Path path = routh::simulate(crest, single(0, 0), Grid{0, 3, 0.1},
                                          routh::Adaptive{.tolerance = tolerance});
        CHECK(gap(path.back().v[0], 1) < 500 * tolerance);
    }
    const Nonlinear late = pushed_by([](const Expr& t) { return 1 + sign(sqrt(t + 99.5) - 10); });
    CHECK(gap(speed_after(late, single(0, 0)), 3) < 1e-9);
    CHECK(gap(speed_after(late, single(0, 1e-15)), 3) < 1e-9);

    const Nonlinear numeric =
        pushed_by([](const Expr&) {
            return Expr(0);
        }).with_numeric_force([](const auto& /*q*/, const auto& /*v*/, double t) {
            return Vector::Constant(1, t > 0.5 ? 2 : 1e-12).eval();
        });
    CHECK(gap(speed_after(numeric, single(0, 0)), 3) < 1e-9);
}

TEST_CASE("a thin barrier reflects a body, however it is written") {
    for (const Pulse& pulse : pulses()) {
        // A jump of a potential has no force, and the derivative of 1/cosh u overflows.
        if (pulse.name != "box" && pulse.name != "signs" && pulse.name != "sech") {
            INFO(pulse.name);
            const Nonlinear system =
                in_potential([&](const Expr& x) { return pulse.shape((x - 0.7312) * 1e6); });
            CHECK(gap(speed_after(system, single(0, 1)), -1) < 1e-6);
        }
    }
}

TEST_CASE("features are seen by Stiff, backward, with events and constraints, and in a balance") {
    const auto barrier = [](const Expr& x) { return exp(-pow((x - 0.7312) * 1e6, 2)); };
    const Nonlinear system = in_potential(barrier);
    const Grid grid{0, 2, 1};
    CHECK(gap(routh::simulate(system, single(0, 1), grid, routh::Stiff{}).back().v[0], -1) < 1e-6);
    CHECK(gap(routh::simulate(system, single(0, -1), Grid{0, -2, 1}).back().v[0], 1) < 1e-6);

    const routh::Event turn{[](const State& state, double /*time*/) { return state.v[0]; }};
    const Path turning = routh::simulate(system, single(0, 1), grid, turn);
    CHECK(gap(turning.events().at(0).before.q[0], 0.7312 - 1e-6 * std::sqrt(std::numbers::ln2)) <
          1e-12);

    const Nonlinear bead =
        routh::lagrangian(2, [&](const Exprs& q, const Exprs& v, const Expr&) {
            return v.squaredNorm() / 2 - barrier(q[1]);
        }).with_holonomic([](const Exprs& q, const Expr&) { return q.squaredNorm() - 1; });
    const State end = routh::simulate(bead, planar(1, 0, 0, 1), grid).back();
    CHECK(gap(end.q[0] * end.v[1] - end.q[1] * end.v[0], -1) < 1e-6);

    const Nonlinear kicked = pushed_by([&](const Expr& t) { return 1e6 * barrier(t); });
    const routh::EnergyBalance balance =
        routh::energy_balance(kicked, routh::simulate(kicked, single(-0.7312, 1), grid));
    CHECK(gap(balance.supplied[2], (std::pow(1 + std::sqrt(pi), 2) - 1) / 2) < 1e-6);
}

TEST_CASE("a barrier between bodies that travel together is seen, and an identity costs no steps") {
    const Nonlinear pair = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        return v.squaredNorm() / 2 - exp(-pow((q[0] - q[1]) * 1e5, 2));
    });
    CHECK(gap(speed_after(pair, planar(0, 0.7312, 101, 100)), 100) < 1e-5);

    const Nonlinear idle =
        pushed_by([](const Expr& t) { return 1 + abs(sin(2 * t) - 2 * sin(t) * cos(t)); });
    CHECK(gap(routh::simulate(idle, single(0, 0), Grid{0, 2, 1}, routh::Adaptive{.max_steps = 200})
                  .back(),
              single(2, 2)) < 1e-12);
}

} // namespace
} // namespace test
