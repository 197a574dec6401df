#include "support/checks.hpp"

#include <routh/vibration.hpp>

#include <string>

namespace test::equations_and_energy {
namespace {

TEST_CASE("a linear system prints its equations as a recorded one does") {
    const System system =
        System(Matrix{{2, 1}, {1, 4.0 / 3}}, Matrix{{400, -1}, {-1, 2e20}}, column({-9.81, 0}))
            .with_damping(diagonal({0.5, 0}))
            .with_gyroscopic(Matrix{{0, 3}, {-3, 0}})
            .with_circulatory(Matrix{{0, 1}, {-1, 0}})
            .with_names({"x", "theta1"});
    CHECK(routh::equations_text(system) == "2*x'' + theta1'' + 0.5*x' + 3*theta1' + 400*x = -9.81\n"
                                           "x'' + 4*theta1''/3 - 3*x' - 2*x + 2e+20*theta1 = 0\n");
    const System driven = system.with_forcing(column({0, 2}), [](double t) { return t; });
    CHECK(routh::equations_latex(driven) == R"(\begin{aligned}
2 \ddot{x} + \ddot{\theta}_{1} + 0.5 \dot{x} + 3 \dot{\theta}_{1} + 400 x &= -9.81 \\
\ddot{x} + \frac{4 \ddot{\theta}_{1}}{3} - 3 \dot{x} - 2 x + 2 \times 10^{20} \theta_{1} &= Q_{\theta_{1}}
\end{aligned}
)");
    const System odd = System(unit_matrix(3), Matrix::Zero(3, 3), column({1, 0, 0}))
                           .with_forcing(column({1, 0, 0}), [](double t) { return t; })
                           .with_names({"x", "x'", "Q_x"});
    CHECK(routh::equations_text(odd) == "x'' = 1 + Q_x\n`x'`'' = 0\n`Q_x`'' = 0\n");
}

TEST_CASE("the work on a linear system is exact on a coarse grid, beside a stiff mode") {
    // In the steady motion q = sin t of q'' + 0.4 q' + 5 q = 4 sin t + 0.4 cos t, the power is
    // 4 sin t cos t, and so the work is 2 sin² t.
    const System driven = System(unit_matrix(2), diagonal({5, 1e12}))
                              .with_damping(diagonal({0.4, 10}))
                              .with_forcing(column({1, 0}), [](double t) {
                                  return 4 * std::sin(t) + 0.4 * std::cos(t);
                              });
    const Path path = routh::simulate(driven, State{column({0, 0}), column({1, 0})}, Grid{0, 7, 2});
    const routh::EnergyBalance balance = routh::energy_balance(driven, path);
    CHECK(gap(balance.work, Vector(2 * path.times().array().sin().square())) < 1e-12);
    CHECK(gap(balance.error, Vector::Zero(5)) < 1e-12);
    CHECK(gap(balance.energy[4], routh::energy(driven, path.back())) < 1e-14);
    CHECK(balance.supplied.isZero(0));
    CHECK(routh::energy_plot(path, balance).curves.size() == 3);
    CHECK_REFUSED("the path has 2 coordinates", routh::energy_balance(oscillator(1), path));
}

TEST_CASE("the balance has the work of dampers and circulatory forces, also backward in time") {
    const System system = System(diagonal({2, 1}), Matrix{{6, -1}, {-1, 3}}, column({1, -2}))
                              .with_damping(diagonal({0.3, 0.1}))
                              .with_gyroscopic(Matrix{{0, 2}, {-2, 0}})
                              .with_circulatory(Matrix{{0, 0.5}, {-0.5, 0}});
    const State start{column({1, 0}), column({0, 1})};
    // Simpson's rule for the power.
    const Path fine = routh::simulate(system, start, Grid{0, -1, 0.005});
    double work = 0;
    for (std::size_t i = 0; i <= 200; ++i) {
        const auto [q, v] = fine.state(i);
        const double power =
            -0.3 * v[0] * v[0] - 0.1 * v[1] * v[1] - 0.5 * (v[0] * q[1] - v[1] * q[0]);
        work -= power * (i % 200 == 0 ? 1 : 2 + 2 * static_cast<double>(i % 2)) * 0.005 / 3;
    }
    const Path coarse = routh::simulate(system, start, Grid{0, -1, 1});
    CHECK(gap(routh::energy_balance(system, coarse).work[1], work) < 1e-9);
    // The path of another system does not balance.
    const System undamped = system.with_damping(Matrix::Zero(2, 2));
    CHECK(routh::energy_balance(undamped, coarse).error[1] > 0.1);
}

TEST_CASE("the balance counts a reset as a jump") {
    // A ball falls from 2 under a force of 1, and bounces at t = 2 with half its speed.
    const System ball = oscillator(0, 0, -1);
    const routh::Event bounce{.when = [](const auto& state, double) { return state.q[0]; },
                              .reset = [](auto& state, double) { state.v[0] *= -0.5; }};
    const auto balance =
        routh::energy_balance(ball, routh::simulate(ball, single(2, 0), Grid{0, 3, 1.5}, {bounce}));
    CHECK(gap(balance.jumps, column({0, 0, -1.5})) < 1e-12);
    CHECK(balance.work.isZero(0));
    CHECK(gap(balance.error, Vector::Zero(3)) < 1e-12);
}

} // namespace
} // namespace test::equations_and_energy
