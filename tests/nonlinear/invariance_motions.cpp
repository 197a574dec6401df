#include "support/disguises.hpp"

#include <vector>

namespace test {
namespace {

struct FreeScene {
    std::string name;
    Nonlinear system;
    State start;
    std::vector<Eigen::Index> angles;
};

std::vector<FreeScene> free_scenes() {
    const Nonlinear kicked =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& t) {
            return (v.squaredNorm() - 30 * q[0] * q[0] - 9 * pow(q[1] - q[0], 2)) / 2 +
                   1e4 * q[0] * exp(-1e8 * pow(t - 0.1234, 2));
        });
    const Nonlinear comet = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        return v.squaredNorm() / 2 + 9 / q.norm();
    });
    return {{"double pendulum", pendulum_chain(2), planar(1, 0.5), {0, 1}},
            {"pulley", pulley_from_geometry(), {column({1, 0, 0}), Vector::Zero(3)}, {2}},
            {"comet", comet, planar(1, 0, -0.5, 2), {}},
            {"kicked pair", kicked, planar(0, 0), {}}};
}

/// The error that a disguise may add to a motion of unit size. A far origin costs its digits.
double rounding_of(const Disguise& disguise) {
    return disguise.shift > 0 ? 1e-7 : 1e-9;
}

TEST_CASE("a free motion and its events are the same in any disguise") {
    for (const FreeScene& scene : free_scenes()) {
        const auto run = [&](const Disguise& disguise, double first) {
            const Eigen::Index last = scene.system.size() - 1;
            const routh::Event turn{[&](const State& state, double /*time*/) {
                return disguise.plain(state).v[last] - 0.01;
            }};
            return routh::simulate(disguise(scene.system), disguise(scene.start),
                                   Grid{first, first + disguise.time, disguise.time / 2}, turn,
                                   routh::Adaptive{.max_steps = 2000});
        };
        const Path plain = run({}, 0);
        CHECK(gap(plain.back(), finely(scene.system, scene.start, 1)) < 1e-7);
        const auto compare = [&](const Disguise& disguise, double first, double allowed) {
            INFO(scene.name, " with ", disguise.name);
            const Path path = run(disguise, first);
            CHECK(gap(disguise.plain(path.back()), plain.back()) < allowed);
            REQUIRE(path.events().size() == plain.events().size());
            for (std::size_t i = 0; i < path.events().size(); ++i) {
                CHECK(gap((path.events()[i].time - first) / disguise.time, plain.events()[i].time) <
                      allowed);
                CHECK_FALSE(path.events()[i].is_jump);
            }
        };
        for (const Disguise& disguise : disguises(Bystander::coasts, scene.angles)) {
            compare(disguise, 0, rounding_of(disguise));
        }
        if (!scene.system.depends_on_time()) {
            compare({.name = "a late start"}, 1e6, 1e-9);
        }
    }
}

TEST_CASE("the implicit methods take the same motion in any disguise, or refuse it in any") {
    const Nonlinear system = in_potential([](const Expr& x) { return 5 * x * x + pow(x, 4); });
    const State start = single(1, 0);
    const auto run = [&](const Disguise& disguise, double step, const auto& method) {
        return disguise.plain(routh::simulate(disguise(system), disguise(start),
                                              Grid{0, disguise.time, step * disguise.time}, method)
                                  .back());
    };
    const State by_stiff = run({}, 0.5, routh::Stiff{});
    const State by_gauss = run({}, 0.1, routh::GaussLegendre<4>());
    for (const Disguise& disguise : disguises(Bystander::coasts)) {
        INFO(disguise.name);
        CHECK(gap(run(disguise, 0.5, routh::Stiff{}), by_stiff) < rounding_of(disguise));
        CHECK(gap(run(disguise, 0.1, routh::GaussLegendre<4>()), by_gauss) < rounding_of(disguise));
        CHECK_REFUSED("does not converge for x", run(disguise, 1, routh::GaussLegendre<2>()));
    }
}

TEST_CASE("bounces by a reset are the same in any disguise, and pile up in any") {
    const Nonlinear ball = in_potential([](const Expr& x) { return 2 * x; });
    for (const Disguise& disguise : disguises(Bystander::coasts)) {
        INFO(disguise.name);
        const routh::Event floor{
            .when = [&](const State& state, double /*time*/) { return disguise.plain(state).q[0]; },
            .reset = [](State& state, double /*time*/) { state.v[0] *= -0.5; }};
        try {
            routh::simulate(disguise(ball), disguise(single(1, 0)),
                            Grid{0, 4 * disguise.time, disguise.time}, floor);
            FAIL("the ball has gone through the floor");
        } catch (const routh::SimulationError& error) {
            // The flights last 1, 1, 1/2, 1/4, ….
            CHECK(gap(error.time() / disguise.time, 3) < 1e-3);
            CHECK(gap(error.path().events().at(3).time / disguise.time, 2.75) < 1e-7);
        }
    }
}

} // namespace
} // namespace test
