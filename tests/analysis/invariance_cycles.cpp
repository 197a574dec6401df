#include "support/disguises.hpp"

#include <vector>

namespace test {
namespace {

struct CycleScene {
    std::string name;
    Nonlinear system;
    State start;
    double period;
    routh::Verdict verdict;
    /// The modulus of the largest multiplier.
    double largest;
    std::vector<Eigen::Index> angles = {};
};

/// x'' + ω² (1 + 5 δ(t − 1)) x = 0 for ω² = 0.3, where δ has period π and is written as a pulse.
Nonlinear kicked_oscillator(const std::function<Expr(const Expr&)>& pulse) {
    return particle([&](const Expr& x, const Expr& v, const Expr& t) {
        return v * v / 2 - 0.15 * (1 + 5 * pulse(sin(t - 1) / 1e-5) / 1e-5) * x * x;
    });
}

/// The trace of its monodromy matrix for a true δ.
double kicked_trace() {
    const double rate = std::sqrt(0.3);
    return 2 * std::cos(rate * pi) - 1.5 * std::sin(rate * pi) / rate;
}

std::vector<CycleScene> cycle_scenes() {
    const Nonlinear clock = in_potential([](const Expr& x) {
                                return x * x / 2;
                            }).with_force([](const Exprs& q, const Exprs& v, const Expr&) {
        return (1 - q[0] * q[0] - v[0] * v[0]) * v[0];
    });
    // A circular orbit under the force −1/r^(3 + δ) is left as exp(√δ t).
    const Nonlinear plunging =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
            return (v[0] * v[0] + pow(q[0] * v[1], 2)) / 2 + pow(q[0], -2.0001) / 2.0001;
        });
    return {{"clock", clock, single(1, 0), 2 * pi, routh::Verdict::neutral, 1},
            {"orbit",
             plunging,
             planar(1, 0, 0, 1),
             2 * pi,
             routh::Verdict::unstable,
             std::exp(0.02 * pi),
             {1}}};
}

TEST_CASE("a narrow kick counts in the monodromy matrix") {
    const auto smooth = [](const Expr& u) { return exp(-pi * u * u); };
    const auto square = [](const Expr& u) { return routh::select(abs(u) < 0.5, 1, 0); };
    for (const Nonlinear& system : {kicked_oscillator(smooth), kicked_oscillator(square)}) {
        const routh::Floquet found = routh::floquet(system, single(0, 0), pi);
        // The width itself changes the trace by about as much.
        CHECK(gap(found.monodromy.trace(), kicked_trace()) < 3e-5);
        CHECK(found.verdict == routh::Verdict::unstable);
    }
}

TEST_CASE("a cycle's verdict is the same in any disguise") {
    for (const CycleScene& scene : cycle_scenes()) {
        for (const Disguise& disguise : disguises(Bystander::coasts, scene.angles)) {
            INFO(scene.name, " with ", disguise.name);
            const routh::Floquet found = routh::floquet(
                disguise(scene.system), disguise(scene.start), scene.period * disguise.time);
            // A bystander adds two multipliers of 1.
            const bool is_diluted =
                disguise.bystander_mass > 0 && scene.verdict != routh::Verdict::unstable;
            CHECK(found.verdict == (is_diluted ? routh::Verdict::linearly_stable : scene.verdict));
            CHECK(gap(std::abs(found.multipliers[0]), scene.largest) < 1e-5);
        }
    }
}

TEST_CASE("a forced cycle is found, and a motion that is none refused, in any disguise") {
    const auto forced = [](double cubic) {
        return particle([=](const Expr& x, const Expr& v, const Expr& t) {
                   return (v * v - x * x / 4) / 2 - cubic * pow(x, 4) + x * cos(t);
               })
            .with_dissipation(
                [](const Exprs&, const Exprs& v, const Expr&) { return v[0] * v[0] / 2; });
    };
    for (Disguise disguise : disguises(Bystander::coasts)) {
        INFO(disguise.name);
        const double period = 2 * pi * disguise.time;
        CHECK_REFUSED("not periodic",
                      routh::floquet(disguise(forced(0.1)), disguise(single(0, 0)), period));
        // The amplitude is 1/(−3/4 + i). A bystander that coasts would never return.
        disguise.bystander_speed = 0;
        const State found =
            routh::periodic_state(disguise(forced(0)), disguise(single(0, 0)), period);
        CHECK(gap(disguise.plain(found), single(-0.48, 0.64)) < 1e-7);
    }
}

} // namespace
} // namespace test
