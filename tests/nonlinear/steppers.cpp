#include "support/mechanisms.hpp"

#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>

#include <array>

namespace test {
namespace {

struct Problem {
    Nonlinear system;
    std::function<State(double)> at;
};

/// Free, damped and forced oscillators in the coordinate y = asinh x, where the mass varies.
std::array<Problem, 3> problems_with_known_motion() {
    const Nonlinear free = particle([](const Expr& y, const Expr& v, const Expr&) {
        return (pow(cosh(y) * v, 2) - pow(sinh(y), 2)) / 2;
    });
    const auto in_y = [](double x, double v) {
        return single(std::asinh(x), v / std::hypot(1, x));
    };
    const auto drag = [](const Exprs& q, const Exprs& v, const Expr&) {
        return pow(cosh(q[0]) * v[0], 2);
    };
    const auto drive = [](const Exprs& q, const Exprs&, const Expr& t) {
        return cosh(q[0]) * cos(t);
    };
    return {{{free, [=](double t) { return in_y(std::cos(t), -std::sin(t)); }},
             {free.with_dissipation(drag),
              [=](double t) { return in_y((1 + t) * std::exp(-t), -t * std::exp(-t)); }},
             {free.with_force(drive), [=](double t) {
                  return in_y(std::cos(t) + t * std::sin(t) / 2,
                              (t * std::cos(t) - std::sin(t)) / 2);
              }}}};
}

template <class Stepper>
void check_order(Stepper stepper, double order, int steps) {
    for (const Problem& problem : problems_with_known_motion()) {
        const auto error = [&](int count) {
            Vector x = routh::to_phase_vector(problem.at(0));
            double worst = 0;
            for (int i = 0; i < count; ++i) {
                stepper.do_step(problem.system, x, 2.0 * i / count, 2.0 / count);
                worst = std::max(gap(routh::to_state(x), problem.at(2.0 * (i + 1) / count)), worst);
            }
            return worst;
        };
        const double measured = std::log2(error(steps) / error(2 * steps));
        MESSAGE("order ", order, " measures ", measured);
        CHECK(gap(measured, order) < 0.2);
    }
}

} // namespace

TEST_CASE("each stepper has its order on free, damped and forced problems") {
    check_order(routh::GaussLegendre<2>(), 2, 40);
    check_order(routh::GaussLegendre<4>(), 4, 20);
    check_order(routh::GaussLegendre<6>(), 6, 16);
    check_order(routh::Stiff(), 4, 160);
}

TEST_CASE("each stepper runs forward and backward in simulate") {
    for (const Problem& problem : problems_with_known_motion()) {
        const auto check = [&](const auto& method) {
            CHECK(gap(routh::simulate(problem.system, problem.at(0), Grid{0.0, 2.0, 0.05}, method)
                          .back(),
                      problem.at(2)) < 1e-8);
            CHECK(gap(routh::simulate(problem.system, problem.at(2), Grid{2.0, 0.0, 0.05}, method)
                          .back(),
                      problem.at(0)) < 1e-8);
        };
        check(routh::GaussLegendre<6>());
        check(routh::Stiff{1e-10});
    }
    CHECK(gap(routh::simulate(oscillator(1, 2), single(1, 0), Grid{0.0, 2.0, 0.05},
                              routh::GaussLegendre<6>())
                  .back()
                  .q[0],
              3 * std::exp(-2.0)) < 1e-11);
}

TEST_CASE("a double pendulum's energy has no trend over a million symplectic steps" *
          doctest::skip(is_slow_build)) {
    const Nonlinear system = pendulum_chain(2);
    const State start{column({1, 0.5}), column({0, 0})};
    const double first = routh::energy(system, start);
    std::array<double, 10> means{};
    double worst = 0;
    routh::simulate(system, start, Grid{0.0, 2e4 - 0.02, 0.02}, routh::GaussLegendre<4>(),
                    [&](const State& state, double time) {
                        const double error = routh::energy(system, state) - first;
                        means.at(static_cast<std::size_t>(time / 2e3)) += error / 1e5;
                        worst = std::max(worst, std::abs(error));
                    });
    MESSAGE("largest energy error ", worst, ", trend ", means.back() - means.front());
    CHECK(worst < 1e-4);
    CHECK(std::abs(means.back() - means.front()) < worst / 100);
}

TEST_CASE("Gauss-Legendre is symplectic in (q, p), with a varying mass and a magnetic term") {
    const Nonlinear system = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        return ((1 + q[1] * q[1]) * v[0] * v[0] + v[1] * v[1]) / 2 + sin(q[0]) * v[1] + cos(q[1]);
    });
    const auto step = [&](const Vector& z) {
        Vector x = column({z[0], z[1], z[2] / (1 + z[1] * z[1]), z[3] - std::sin(z[0])});
        routh::GaussLegendre<2>().do_step(system, x, 0.0, 0.3);
        return column({x[0], x[1], (1 + x[1] * x[1]) * x[2], x[3] + std::sin(x[0])});
    };
    Matrix map(4, 4);
    for (Eigen::Index j = 0; j < 4; ++j) {
        const Vector nudge = 1e-5 * Vector::Unit(4, j);
        map.col(j) = (step(column({0.3, 0.8, 1, -0.5}) + nudge) -
                      step(column({0.3, 0.8, 1, -0.5}) - nudge)) /
                     2e-5;
    }
    const Matrix form{{0, 0, 1, 0}, {0, 0, 0, 1}, {-1, 0, 0, 0}, {0, -1, 0, 0}};
    CHECK(gap(map.transpose() * form * map, form) < 1e-9);
}

TEST_CASE("Gauss-Legendre rests at an equilibrium, and refuses a step that is too long") {
    const Nonlinear hung = in_potential([](const Expr& x) { return 30 * x * x / 2 - 9.81 * x; });
    CHECK(gap(routh::simulate(hung, single(0.327, 0), Grid{0.0, 10.0, 0.01},
                              routh::GaussLegendre<4>())
                  .back(),
              single(0.327, 0)) < 1e-13);
    CHECK_REFUSED("take smaller steps", routh::simulate(hung, single(1, 0), Grid{0.0, 10.0, 2.0},
                                                        routh::GaussLegendre<2>()));
}

TEST_CASE("Gauss-Legendre converges where the momenta are far larger than the rates") {
    for (const double centre : {0.0, 1e6}) {
        const Nonlinear charge =
            routh::lagrangian(2, [=](const Exprs& q, const Exprs& v, const Expr&) {
                return v.squaredNorm() / 2 + (q[0] - centre) * v[1];
            });
        const Path path = routh::simulate(charge, planar(1e6, 0, 0.01, 0), Grid{0, 2, 0.1},
                                          routh::GaussLegendre<6>());
        CHECK(gap(path.back().v, column({std::cos(2.0), -std::sin(2.0)}) / 100) < 1e-8);
    }
}

TEST_CASE("an iteration that diverges, or a step that blows up, does not blame the model") {
    routh::Mechanism<> parts{"yaw", "pitch", "roll"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_body(1, {1, 2, 3}, routh::Frame<3>().rotated_z(q[0]).rotated_y(q[1]).rotated_x(q[2]));
    CHECK_REFUSED("iteration does not converge",
                  routh::simulate(parts.build(), State{Vector::Zero(3), column({0.01, 1, 0.01})},
                                  Grid{0, 3, 0.05}, routh::GaussLegendre<6>()));
    const auto run = [](const std::function<Expr(const Expr&)>& potential, double step) {
        return routh::simulate(in_potential(potential), single(3, 0), Grid{0, 1000, step},
                               routh::RungeKutta4{});
    };
    CHECK_REFUSED("take smaller steps", run([](const Expr& x) { return pow(x, 4); }, 1));
    CHECK_REFUSED("take smaller steps", run([](const Expr& x) { return cosh(x); }, 2));
    CHECK_REFUSED("take smaller steps", run([](const Expr& x) { return 1e4 * x * x; }, 1));
    CHECK_REFUSED("check the roots", run([](const Expr& x) { return pow(x, 1.5); }, 0.01));
}

TEST_CASE("a small vibration is as accurate away from the origin, down to rounding") {
    const Nonlinear spring = in_potential([](const Expr& x) { return 5e3 * pow(x - 1, 2); });
    const State start = single(1 + 1e-9, 0);
    const auto error = [&](const auto& method) {
        const State end = routh::simulate(spring, start, Grid{0, 1, 0.1}, method).back();
        return gap((end.q[0] - 1) / (start.q[0] - 1), std::cos(100.0));
    };
    CHECK(error(routh::Adaptive{}) < 2e-5);
    CHECK(error(routh::Stiff{}) < 2e-5);
}

TEST_CASE("coordinates that rest, start late or move only by rounding cost few steps") {
    const auto check = [](const Nonlinear& system, const State& start, const Vector& end) {
        const Grid grid{0, 2, 1};
        CHECK(gap(routh::simulate(system, start, grid, routh::Adaptive{.max_steps = 600}).back().q,
                  end) < 1e-8);
        CHECK(gap(routh::simulate(system, start, grid, routh::Stepping{routh::Stiff{}, 0.02, 600})
                      .back()
                      .q,
                  end) < 1e-6);
    };
    // A conical pendulum on a spring turns at √10 rad/s, at a constant height.
    const double rate = std::sqrt(10.0);
    check(routh::lagrangian(3,
                            [](const Exprs& q, const Exprs& v, const Expr&) {
                                return v.squaredNorm() / 2 - 8 * q[2] - 10 * pow(q.norm() - 0.5, 2);
                            }),
          {column({0.6, 0, -0.8}), column({0, 0.6 * rate, 0})},
          column({0.6 * std::cos(2 * rate), 0.6 * std::sin(2 * rate), -0.8}));
    // The force is zero, but for its rounding.
    check(particle([](const Expr& x, const Expr& v, const Expr& t) {
              return v * v / 2 + x * (sin(2 * t) - 2 * sin(t) * cos(t));
          }),
          single(0, 0), column({0}));
    check(particle([](const Expr& x, const Expr& v, const Expr& t) {
              return v * v / 2 + routh::select(t > 0.73, x, 0);
          }),
          single(0, 0), column({1.27 * 1.27 / 2}));
    // In an endless chain whose middle is displaced, x_n = J_2n(2t); its series is summed here.
    Vector bessel = Vector::Zero(21);
    for (int i = 0; i < 21; ++i) {
        for (int k = 0, n = 2 * std::abs(i - 10); k < 30; ++k) {
            bessel[i] +=
                std::pow(-4, k) * std::pow(2, n) / std::tgamma(k + 1) / std::tgamma(k + n + 1);
        }
    }
    check(routh::lagrangian(21,
                            [](const Exprs& q, const Exprs& v, const Expr&) {
                                Expr twice = 0;
                                for (Eigen::Index i = 0; i < 21; ++i) {
                                    twice += v[i] * v[i] - (i > 0 ? pow(q[i] - q[i - 1], 2) : 0);
                                }
                                return twice / 2;
                            }),
          {Vector::Unit(21, 10), Vector::Zero(21)}, bessel);
}

TEST_CASE("a light body keeps its accuracy beside a heavy one to which it is coupled") {
    const Nonlinear orbit = routh::lagrangian(4, [](const Exprs& q, const Exprs& v, const Expr&) {
        return (1e24 * (v[0] * v[0] + v[1] * v[1]) + v[2] * v[2] + v[3] * v[3]) / 2 +
               1 / hypot(q[2] - q[0], q[3] - q[1]);
    });
    const State start{column({0, 0, 1, 0}), column({10, 0, 10, 1})};
    CHECK(gap(routh::simulate(orbit, start, Grid{0, 2 * pi, 1}, routh::Adaptive{.max_step = 10})
                  .back()
                  .q,
              column({20 * pi, 0, 20 * pi + 1, 0})) < 1e-7);
}

TEST_CASE("a stiff system takes few steps") {
    // x = cos t, to which a spring and a damper of 1e8 bind the mass.
    const Nonlinear bound = in_potential([](const Expr&) {
                                return 0;
                            }).with_force([](const Exprs& q, const Exprs& v, const Expr& t) {
        return -cos(t) - 1e8 * (q[0] - cos(t)) - 1e8 * (v[0] + sin(t));
    });
    const Grid grid{0.0, 10.0, 1.0};
    const Path path =
        routh::simulate(bound, single(1, 0), grid, routh::Stepping{routh::Stiff{1e-8}, 1.0, 1000});
    CHECK(gap_from(path, [](double t) { return std::cos(t); }) < 1e-7);
    CHECK_REFUSED("use Stiff",
                  routh::simulate(bound, single(1, 0), grid, routh::Adaptive{.max_steps = 1000}));
    Vector x = column({1, 0});
    CHECK(boost::numeric::odeint::integrate_adaptive(routh::Stiff{1e-8}, bound, x, 0.0, 10.0, 0.1) <
          1000);
    CHECK(gap(x[0], std::cos(10.0)) < 1e-7);
    CHECK_REFUSED("tolerance is 0", routh::Stiff{0.0});
}

} // namespace test
