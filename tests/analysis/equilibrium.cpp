#include "support/mechanisms.hpp"

namespace test {
namespace {

double rest_from(const Nonlinear& system, double guess) {
    return routh::equilibrium(system, column({guess}))[0];
}

/// A bead on a hoop that turns at twice the critical rate squared, so it also rests at cos x = 1/2.
Nonlinear bead_on_turning_hoop() {
    return in_potential([](const Expr& x) { return -cos(x) - sin(x) * sin(x); });
}

} // namespace

TEST_CASE("the equilibrium is the one in whose basin the guess lies") {
    const Nonlinear pendulum = pendulum_chain(1);
    for (const double guess : {0.0, 1e-200, 0.3, 1.2, 1.4, 1.55, -1.5}) {
        CAPTURE(guess);
        CHECK(rest_from(pendulum, guess) == 0);
    }
    CHECK(gap(rest_from(pendulum, 1.7), pi) < 1e-15);
    CHECK(gap(rest_from(pendulum, 100), 32 * pi) < 1e-13);
    CHECK(gap(routh::equilibrium(pendulum_chain(3), column({0.5, 2.5, -0.4})), column({0, pi, 0})) <
          1e-15);
}

TEST_CASE("the search copes where plain Newton does not") {
    CHECK(gap(rest_from(in_potential([](const Expr& x) { return hypot(1, x - 3); }), 50), 3) <
          1e-14);
    CHECK(gap(rest_from(in_potential([](const Expr& x) { return pow(max(x - 1, 0), 2) - x; }), -5),
              1.5) < 1e-14);
    CHECK(gap(rest_from(in_potential([](const Expr& x) { return pow(x, 4) / 4 - 8 * x; }), 0), 2) <
          1e-14);
    CHECK(gap(rest_from(in_potential([](const Expr& x) { return x - log(x); }), 10), 1) < 1e-14);
    CHECK(rest_from(in_potential([](const Expr& x) { return pow(x, 4); }), 1) == 0);
    CHECK(gap(std::sin(rest_from(pendulum_chain(1), pi / 2)), 0) < 1e-15);
    CHECK(
        gap(rest_from(in_potential([](const Expr& x) { return 1e-30 * pow(1e9 * x - 2, 2); }), 0) *
                1e9,
            2) < 1e-14);
    const Nonlinear table = in_potential([](const Expr& x) {
                                return -8 * x;
                            }).with_numeric_force([](const Vector& q, const Vector&, double) {
        return -std::pow(q[0], 3);
    });
    CHECK(gap(rest_from(table, 1), 2) < 1e-14);
}

TEST_CASE("the outer slope of a well leads into it, and its flat tail is no equilibrium") {
    CHECK(gap(rest_from(in_potential([](const Expr& x) { return pow(1 - exp(1 - x), 2); }), 2), 1) <
          1e-14);
    const Nonlinear atoms = in_potential(
        [](const Expr& r) { return 1e-21 * (pow(3.4e-10 / r, 12) - pow(3.4e-10 / r, 6)); });
    CHECK(gap(rest_from(atoms, 5e-10) / 3.4e-10, std::pow(2, 1.0 / 6)) < 1e-14);
    CHECK(rest_from(in_potential([](const Expr& x) { return pow(tanh(x), 2); }), 1) == 0);
    CHECK_REFUSED("no equilibrium",
                  rest_from(in_potential([](const Expr& x) { return tanh(x); }), 1));
    const Nonlinear well = in_potential([](const Expr& x) { return -exp(-x * x); });
    CHECK(routh::equilibria(well, {-50}, {60}) == std::vector<Vector>{column({0})});
}

TEST_CASE("a stiff, curved valley is followed") {
    const Nonlinear rod = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        return v.squaredNorm() / 2 - 1e9 * pow(q.norm() - 1, 2) / 2 - 9.81 * q[1];
    });
    CHECK(gap(routh::equilibrium(rod, {0.6, -0.8}), column({0, -1 - 9.81e-9})) < 1e-14);
    // Rounded, the point still stands for the equilibrium, at which the rod is under tension.
    CHECK(gap(routh::linearize(rod, column({0, -1})).stiffness()(0, 0), 9.81) < 1e-5);
}

TEST_CASE("a free direction keeps its guess, and a held coordinate its place") {
    CHECK(gap(routh::equilibrium(pulley_from_geometry(), column({0, 0, 0.7})),
              column({3.924, 0.654, 0.7})) < 1e-14);
    const routh::Balance first_held{.held = {0}};
    CHECK(gap(routh::equilibrium(pendulum_chain(2), column({1, 0.5}), first_held),
              column({1, 0})) == 0);
    const System lower = routh::linearize(pendulum_chain(2), column({1, 0}), first_held);
    CHECK(gap(lower.stiffness(), diagonal({9.81})) == 0);
    CHECK(lower.names() == std::vector<std::string>{"q1"});
}

TEST_CASE("a failed search says what force is left, and where") {
    const Nonlinear falling = in_potential([](const Expr& x) { return 2 * x; });
    CHECK_REFUSED("where x = 1, x' = 0, the residual force is -2 on x", rest_from(falling, 1));
    CHECK_REFUSED("no equilibrium",
                  rest_from(in_potential([](const Expr& x) { return -1 / x; }), 1));
    CHECK_REFUSED("no equilibrium",
                  rest_from(in_potential([](const Expr& x) { return erf(x); }), 1));
    CHECK_REFUSED("no equilibrium",
                  rest_from(in_potential([](const Expr& x) { return x * x * x / 3 + x; }), 1));
    CHECK_REFUSED("nan on x", rest_from(in_potential([](const Expr& x) { return sqrt(x); }), -1));
    CHECK_REFUSED("guess is 2 x 1", routh::equilibrium(falling, column({1, 2})));
    CHECK_REFUSED("no coordinate 3", routh::equilibrium(falling, column({1}), {.held = {3}}));
    CHECK_REFUSED("x is both held and accelerating",
                  routh::equilibrium(falling, column({1}), {.held = {0}, .accelerating = {0}}));

    const Nonlinear shaken = particle([](const Expr& x, const Expr& v, const Expr& t) {
        return (v * v - x * x) / 2 + x * sin(t);
    });
    CHECK_REFUSED("does not last", rest_from(shaken, 1));
    CHECK(gap(routh::equilibrium(shaken, column({1}), {.time = 2})[0], std::sin(2.0)) < 1e-15);
}

TEST_CASE("all equilibria in a box" * doctest::skip(is_slow_build)) {
    const auto in_box = [](const Nonlinear& system, const Vector& low, const Vector& high) {
        const std::vector<Vector> found = routh::equilibria(system, low, high);
        Matrix columns(system.size(), std::ssize(found));
        for (std::size_t i = 0; i < found.size(); ++i) {
            columns.col(static_cast<Eigen::Index>(i)) = found[i];
        }
        return columns;
    };
    CHECK(gap(in_box(bead_on_turning_hoop(), column({-pi}), column({pi})),
              Matrix{{-pi, -pi / 3, 0, pi / 3, pi}}) < 1e-14);
    CHECK(in_box(bead_on_turning_hoop(), column({0.1}), column({0.9})).cols() == 0);
    CHECK(gap(in_box(pendulum_chain(2), column({-1, -1}), column({4, 4})),
              Matrix{{0, 0, pi, pi}, {0, pi, 0, pi}}) < 1e-14);
    CHECK(in_box(pendulum_chain(1), column({-100}), column({100})).cols() == 63);
    CHECK(in_box(pulley_from_geometry(), column({-9, -9, -9}), column({9, 9, 9})).cols() == 1);
    CHECK(in_box(in_potential([](const Expr& x) { return pow(x - 0.3, 4); }), column({-1}),
                 column({1}))
              .cols() == 1);
    CHECK_REFUSED("in x; give the box's lower corner first",
                  in_box(bead_on_turning_hoop(), column({1}), column({0})));
}

} // namespace test
