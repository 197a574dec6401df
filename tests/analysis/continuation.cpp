#include "support/mechanisms.hpp"

namespace test {
namespace {

using routh::Verdict;

TEST_CASE("a branch goes round both folds of a snap-through, in any units") {
    for (const double unit : {1.0, 1e-9, 1e7}) {
        CAPTURE(unit);
        const Nonlinear arch = in_potential([=](const Expr& q) {
            const Expr x = q / unit;
            return pow(x, 4) / 4 - x * x / 2 - parameter("load", 0) * x;
        });
        const routh::Branch branch = routh::follow_equilibrium(arch, {-unit}, "load", {-6, 6, 4});
        CHECK(branch.stopped.empty());
        CHECK(gap(branch.points.back().state.q[0] / unit, 2) < 1e-14);
        for (const routh::Branch::Point& point : branch.points) {
            const double x = point.state.q[0] / unit;
            CHECK(gap(x * x * x - x, point.value) < 1e-12);
        }
        REQUIRE(branch.folds.size() == 2);
        REQUIRE(branch.changes.size() == 2);
        CHECK(gap(branch.folds[0].value, 2 / std::sqrt(27.0)) < 1e-13);
        CHECK(gap(branch.folds[1].state.q[0] / unit, 1 / std::sqrt(3.0)) < 1e-10);
        CHECK(gap(branch.changes[1].value, -2 / std::sqrt(27.0)) < 1e-13);
        CHECK(branch.changes[0].after == Verdict::unstable);
        CHECK(branch.changes[1].after == Verdict::stable);
    }
}

TEST_CASE("a fold may lie on one of the range's values, and a branch may end") {
    const Expr p = parameter("p", 1);
    const auto follow = [](const Nonlinear& system, double guess) {
        return routh::follow_equilibrium(system, {guess}, "p", {1, -1, 4});
    };
    const routh::Branch back =
        follow(in_potential([&](auto x) { return pow(x, 3) / 3 - p * x; }), 1);
    CHECK(back.stopped.empty());
    CHECK(back.points.size() < 100);
    CHECK(gap(back.points.back().state.q[0], -1) < 1e-14);
    REQUIRE(back.folds.size() == 1);
    CHECK(std::abs(back.folds[0].value) < 1e-14);
    CHECK(back.changes.size() == 1);
    const routh::Branch away = follow(in_potential([&](auto x) { return p * x * x / 2 - x; }), 1);
    CHECK(away.stopped.find("infinity") != std::string::npos);
    const Nonlinear lifted = in_potential([&](auto x) {
                                 return x * x + (p - 0.2) * x;
                             }).with_one_sided([](auto q, auto) { return q[0]; });
    const routh::Branch pressed = follow(lifted, 0);
    CHECK(pressed.stopped.find("contact opens") != std::string::npos);
    CHECK(gap(pressed.points.back().value, 0.2) < 1e-7);
    CHECK_REFUSED("no parameter \"k\"", routh::follow_equilibrium(lifted, {0}, "k", {0, 1}));
}

TEST_CASE("a bead on a turning hoop: straight through the fork, by an angle or a constraint") {
    const Expr omega = parameter("omega", 0);
    const Nonlinear bead =
        in_potential([&](auto x) { return -4 * cos(x) - pow(omega * sin(x), 2) / 2; });
    const routh::Branch bottom = routh::follow_equilibrium(bead, {0}, "omega", {0, 3, 3});
    CHECK(bottom.points.size() == 4);
    REQUIRE(bottom.changes.size() == 1);
    CHECK(gap(bottom.changes[0].value, 2) < 1e-12);
    const Nonlinear cartesian =
        falling_particle(4)
            .add_potential(-pow(omega * falling_particle().coordinate(0), 2) / 2)
            .build()
            .with_holonomic([](auto q, auto) { return q.squaredNorm() - 1; });
    const routh::Branch side = routh::follow_equilibrium(cartesian, {1, -0.2}, "omega", {4, 1, 5});
    CHECK(side.stopped.empty());
    CHECK(gap(side.points.back().state.q, column({-std::sqrt(15.0) / 4, -0.25})) < 1e-13);
    REQUIRE(side.folds.size() == 1);
    CHECK(gap(side.folds[0].value, 2) < 1e-8);
    CHECK(side.changes.empty());
}

TEST_CASE("a fork may lie on one of the range's values") {
    const Expr p = parameter("p", 0);
    const routh::Branch crossing = routh::follow_equilibrium(
        in_potential([&](auto x) { return pow(x, 3) / 3 - p * x * x / 2; }), {-1}, "p", {-1, 1, 4});
    CHECK(gap(crossing.points.back().state.q[0], 1) < 1e-14);
    REQUIRE(crossing.changes.size() == 1);
    CHECK(std::abs(crossing.changes[0].value) < 1e-9);
    const routh::Branch propped = routh::follow_equilibrium(
        in_potential([&](auto x) { return 2 * pow(sqrt(1 + sin(x)) - 1, 2) + p * cos(x); }), {0.5},
        "p", {0.75, 1.3, 5});
    CHECK(gap(propped.changes.at(0).value, 1) < 1e-7);
    const routh::Branch hoop = routh::follow_equilibrium(
        in_potential([&](auto x) { return -4 * cos(x) - pow(p * sin(x), 2) / 2; }), {1.3}, "p",
        {4, 0});
    CHECK(hoop.changes.empty());
    CHECK(hoop.stopped.empty());
}

TEST_CASE("Lagrange's point L4 is lost at Routh's ratio of masses") {
    const Nonlinear three_bodies =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            const Expr mu = parameter("mu", 0.01);
            return (pow(v[0] - q[1], 2) + pow(v[1] + q[0], 2)) / 2 +
                   (1 - mu) / hypot(q[0] + mu, q[1]) + mu / hypot(q[0] - 1 + mu, q[1]);
        });
    const routh::Branch branch =
        routh::follow_equilibrium(three_bodies, {0.49, 0.866}, "mu", {0.012150585609624, 0.05, 4});
    REQUIRE(branch.changes.size() == 1);
    const double ratio = (9 - std::sqrt(69.0)) / 18;
    CHECK(gap(branch.changes[0].value, ratio) < 1e-12);
    CHECK(gap(branch.changes[0].state.q, column({0.5 - ratio, std::sqrt(0.75)})) < 1e-11);
    CHECK(branch.changes[0].before == Verdict::linearly_stable);
    CHECK(gap(branch.points[0].modes[1].pole.imag(), 0.298208173056278) < 1e-12);
    CHECK(gap(branch.points.back().stability.unstable_mode.value().pole.real(), 0.181985689884268) <
          1e-12);
}

} // namespace
} // namespace test
