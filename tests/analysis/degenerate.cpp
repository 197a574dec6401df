#include "support/disguises.hpp"

namespace test {
namespace {

using routh::Verdict;

/// A verdict that is not conclusive counts as none.
constexpr Verdict undecided = Verdict::linearly_stable;

/// The verdict at a state, which must be the same in every disguise that has the digits for it.
Verdict verdict_in_any_units(const Nonlinear& system, const State& state) {
    const auto verdict_of = [](const routh::Stability<>& report) {
        return report.is_conclusive ? report.verdict : undecided;
    };
    const Verdict plain = verdict_of(routh::stability(system, state));
    for (const Disguise& disguise :
         {Disguise{.name = "atoms", .length = 1e-10, .time = 1e-12, .mass = 1e-26},
          Disguise{.name = "nanometres, moved", .length = 1e9, .shift = 3}}) {
        CAPTURE(disguise.name);
        CHECK(verdict_of(routh::stability(disguise(system), disguise(state))) == plain);
    }
    return plain;
}

Verdict verdict_at_zero(const Nonlinear& system) {
    return verdict_in_any_units(system, at_rest(system.size()));
}

Nonlinear in_plane(const std::function<Expr(const Expr&, const Expr&)>& potential) {
    routh::Mechanism<> parts = falling_particle(0);
    return parts.add_potential(potential(parts.coordinate(0), parts.coordinate(1))).build();
}

Nonlinear pushed_by(const Nonlinear& system,
                    const std::function<Expr(const Expr&, const Expr&)>& force) {
    return system.with_force(
        [&](const Exprs& q, const Exprs& v, const Expr& /*t*/) { return force(q[0], v[0]); });
}

Nonlinear unit_oscillator() {
    return in_potential([](const Expr& x) { return x * x / 2; });
}

TEST_CASE("a stiffness that the position's error could cancel proves nothing") {
    // U' = sin x − 1 ≤ 0, so the only equilibrium is an inflection.
    const Nonlinear critical = in_potential([](const Expr& x) { return -cos(x) - x; });
    for (const double guess : {1.0, 2.0}) {
        const auto report = routh::stability(critical, routh::equilibrium(critical, {guess}));
        CHECK(report.verdict == undecided);
        CHECK(!report.is_conclusive);
    }
    CHECK(verdict_in_any_units(critical, single(pi / 2 - 3e-8, 0)) == undecided);
    CHECK(verdict_in_any_units(critical, single(pi / 2, 0)) == Verdict::unstable);
    CHECK_REFUSED("beside a fold", routh::stability(critical, {1.5707}));

    // A little below that torque there are two equilibria, and each has its verdict.
    const Nonlinear below =
        in_potential([](const Expr& x) { return -cos(x) - std::cos(1e-5) * x; });
    CHECK(verdict_in_any_units(below, single(pi / 2 - 1e-5, 0)) == Verdict::stable);
    CHECK(verdict_in_any_units(below, single(pi / 2 + 1e-5, 0)) == Verdict::unstable);

    const auto beside = [](double stiffness) {
        return in_plane([=](auto x, auto y) { return -cos(x) - x + stiffness * y * y; });
    };
    CHECK(verdict_in_any_units(beside(1e18), planar(pi / 2 - 3e-8, 0)) == undecided);
    CHECK(verdict_in_any_units(beside(-1), planar(pi / 2 - 3e-8, 0)) == Verdict::unstable);
}

TEST_CASE("a stiff rod leaves no doubt of a pendulum that hangs at a slant") {
    const Nonlinear rod =
        in_plane([](auto x, auto y) { return 1e12 * pow(hypot(x, y) - 1, 2) / 2 - 6 * x + 8 * y; });
    CHECK(routh::stability(rod, routh::equilibrium(rod, {0.6, -0.8})).verdict == Verdict::stable);
}

TEST_CASE("the innermost circular orbit is not called stable") {
    // For U = −1/r − 4/r³, p² = r + 12/r is least at r² = 12.
    const Nonlinear orbit = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        return (v[0] * v[0] + pow(q[0] * v[1], 2)) / 2 + 1 / q[0] + 4 / pow(q[0], 3);
    });
    const double innermost = std::sqrt(12.0);
    const auto circle = [](double r) { return planar(r, 0, 0, std::sqrt(r + 12 / r) / (r * r)); };
    CHECK(!routh::stability(orbit, circle(innermost)).is_conclusive);
    const State found = routh::steady_motion_with_momenta(orbit, column({5, 0}),
                                                          column({std::sqrt(2 * innermost)}));
    CHECK(!routh::stability(orbit, found).is_conclusive);
    CHECK(routh::stability(orbit, circle(innermost + 1e-4)).verdict == Verdict::stable);
    CHECK(routh::stability(orbit, circle(innermost - 1e-4)).verdict == Verdict::unstable);
}

TEST_CASE("higher terms settle one flat direction") {
    const auto along_x = [](const std::function<Expr(const Expr&)>& potential) {
        return verdict_at_zero(in_potential(potential));
    };
    CHECK(along_x([](auto x) { return pow(x, 4); }) == Verdict::stable);
    CHECK(routh::stability(in_potential([](auto x) { return pow(x - 1e6 - 0.1, 4); }), {1e6 + 0.1})
              .verdict == Verdict::stable);
    CHECK(along_x([](auto x) { return -pow(x, 4); }) == Verdict::unstable);
    CHECK(along_x([](auto x) { return pow(x, 3); }) == Verdict::unstable);
    CHECK(along_x([](auto x) { return pow(abs(x), 3); }) == Verdict::stable);
    CHECK(along_x([](auto x) { return cos(x) + cosh(x) - pow(x, 4) / 12; }) == Verdict::stable);
    CHECK(along_x([](auto x) { return pow(max(x, 0), 4); }) == undecided);
    CHECK(verdict_at_zero(pushed_by(in_potential([](auto x) { return pow(x, 4); }),
                                    [](auto, auto v) { return -v; })) ==
          Verdict::asymptotically_stable);

    // Peano's potential rises along every line, and falls along y = 3 x²/2.
    CHECK(verdict_at_zero(in_plane([](auto x, auto y) { return (y - x * x) * (y - 2 * x * x); })) ==
          Verdict::unstable);
    CHECK(verdict_at_zero(in_plane([](auto x, auto y) { return pow(x + y, 2) + pow(x, 6); })) ==
          Verdict::stable);
    CHECK(verdict_at_zero(in_plane([](auto x, auto y) { return pow(x, 4) + pow(y, 4); })) ==
          undecided);
    CHECK(verdict_at_zero(in_plane([](auto x, auto y) { return pow(y - sin(x), 2); })) ==
          undecided);

    // On the circle y = −1 + x²/2 + x⁴/8 + …, so that y − x²/2 − c x⁴ is a minimum for c < 1/8.
    const auto on_hoop = [](double c) {
        return in_plane([=](auto x, auto y) { return y - x * x / 2 - c * pow(x, 4); })
            .with_holonomic([](const Exprs& q, const Expr& /*t*/) { return q.squaredNorm() - 1; });
    };
    CHECK(verdict_in_any_units(on_hoop(0.12), planar(0, -1)) == Verdict::stable);
    CHECK(verdict_in_any_units(on_hoop(0.13), planar(0, -1)) == Verdict::unstable);

    // At zero momentum the magnetic term adds 2 x⁴ to the potential −x⁴.
    const Nonlinear magnetic =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
            return v.squaredNorm() / 2 + 2 * q[0] * q[0] * v[1] + pow(q[0], 4);
        });
    CHECK(verdict_at_zero(magnetic) == undecided);
}

TEST_CASE("an infinite slope has no linear model, and is judged by its leading term") {
    const Nonlinear peak = in_potential([](auto x) { return x * x / 2 - pow(abs(x), 1.5); });
    CHECK(verdict_at_zero(peak) == Verdict::unstable);
    CHECK(verdict_at_zero(pushed_by(peak, [](auto, auto v) { return -sign(v); })) == undecided);
    CHECK_REFUSED("x has no finite slope", routh::linearize(peak, {0}));
    CHECK(verdict_at_zero(pushed_by(unit_oscillator(), [](auto x, auto v) {
              return sign(x) * sqrt(abs(x)) - v;
          })) == Verdict::unstable);
    CHECK(verdict_at_zero(pushed_by(
              unit_oscillator(), [](auto x, auto) { return 2 * x - cbrt(x); })) == Verdict::stable);
    CHECK(verdict_at_zero(in_plane(
              [](auto x, auto y) { return x * x + y * y - pow(abs(x - y), 1.5); })) == undecided);
    CHECK(verdict_at_zero(in_potential([](auto x) {
              return x * x * (1 + routh::select(x == 0, 0, log(abs(x))));
          })) == undecided);
}

TEST_CASE("a kink is seen wherever the origin lies") {
    CHECK_REFUSED("has a kink", routh::stability(in_potential([](auto x) {
                                                     return pow(max(hypot(x + 3, 4) - 5, 0), 2);
                                                 }),
                                                 {0}));
    CHECK_REFUSED("has a kink", routh::stability(in_plane([](auto x, auto y) {
                                                     return x * x + y * y -
                                                            9 * max(x, 0) * max(-y, 0);
                                                 }),
                                                 {0, 0}));
    const Nonlinear hertz = in_potential([](auto x) { return x * x + pow(max(x, 0), 2.5); });
    CHECK(routh::linearize(hertz, {0}).stiffness()(0, 0) == 2);
}

TEST_CASE("a damping with a kink has no linear model, and is judged by the energy") {
    routh::Mechanism<> parts = falling_particle(0);
    const routh::Components bob(parts.coordinate(0), parts.coordinate(1));
    const Nonlinear radial = parts.add_spring(4, {0, 0}, bob, 0).add_damper(1, {0, 0}, bob).build();
    CHECK_REFUSED("coincident points", routh::linearize(radial, {0, 0}));
    CHECK(routh::linearize(radial, {0, 0}, {.held = {1}}).damping()(0, 0) == doctest::Approx(1));
    // A circular orbit is not damped.
    CHECK(verdict_at_zero(radial) == Verdict::stable);

    const auto under = [](const std::function<Expr(const Expr&, const Expr&)>& force) {
        return pushed_by(unit_oscillator(), force);
    };
    CHECK(verdict_at_zero(under([](auto, auto v) { return -v - max(v, 0); })) ==
          Verdict::asymptotically_stable);
    CHECK(verdict_at_zero(under([](auto, auto v) { return -v + 3 * max(v, 0); })) == undecided);
    CHECK(verdict_at_zero(under([](auto, auto v) { return -v - sign(v); })) == Verdict::stable);
    CHECK(verdict_at_zero(under([](auto, auto v) { return -v + sign(v); })) == undecided);
    CHECK(verdict_at_zero(under([](auto x, auto v) { return 2 * x - sign(v); })) == undecided);
    CHECK(routh::linearize(under([](auto, auto v) { return -v - v * abs(v); }), {0})
              .damping()(0, 0) == 1);
}

TEST_CASE("a force that feeds only the smallest motions is no damper") {
    const auto under = [](const std::function<Expr(const Expr&, const Expr&)>& force) {
        return verdict_at_zero(pushed_by(unit_oscillator(), force));
    };
    CHECK(under([](auto, auto v) { return pow(v, 3) - 1e30 * pow(v, 5); }) == undecided);
    CHECK(under([](auto, auto v) { return 1e30 * pow(v, 5) - pow(v, 3); }) == Verdict::stable);
    CHECK(under([](auto x, auto v) { return 1e-9 * x * x * v - pow(v, 3); }) == undecided);

    // The damper between two equal oscillators does nothing to their common motion.
    routh::Mechanism<> parts = falling_particle(0);
    const Expr x = parts.coordinate(0);
    const Expr y = parts.coordinate(1);
    parts.add_spring(1, x).add_spring(1, y).add_damper(1, x - y);
    CHECK(verdict_at_zero(parts.add_force(pow(rate(x + y), 3), x + y).build()) == undecided);
}

TEST_CASE("the usual laws of damping are proved to add no energy") {
    // The oscillator in y is not damped, so that no pole can decide.
    const auto beside = [](const std::function<Expr(const Expr&, const Expr&)>& force) {
        return in_plane([](auto x, auto y) { return x * x + y * y + pow(x * y, 2); })
            .with_force([&](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
                return Eigen::Vector2<Expr>(force(q[0], v[0]), 0);
            });
    };
    const std::vector<std::function<Expr(const Expr&, const Expr&)>> laws{
        [](auto x, auto v) { return (x * x - 1) * v + v * abs(v); },
        [](auto x, auto v) { return -x * x * v - v * abs(v); },
        [](auto, auto v) { return v - sign(v) * (1 + exp(-abs(v))); },
        [](auto, auto v) { return -tanh(100 * v) + v; },
        [](auto, auto v) { return -v - abs(v); },
        [](auto x, auto v) { return -pow(max(x, 0), 1.5) * v - pow(max(v, 0), 2); },
        [](auto, auto v) { return -sign(v) * pow(abs(v), 1.3); },
        [](auto, auto v) { return routh::select(v > 0, -2, 1) * v * v; },
        [](auto, auto v) { return abs(3 - v) * (3 - v) - 9; }};
    for (std::size_t k = 0; k < laws.size(); ++k) {
        CAPTURE(k);
        CHECK(verdict_at_zero(beside(laws[k])) == Verdict::stable);
    }
}

TEST_CASE("dampers, drag and gyroscopic forces between coordinates are proved to add no energy") {
    routh::Mechanism<> parts(3);
    const auto q = parts.coordinates();
    for (const Expr& x : q) {
        parts.add_particle(1, x).add_spring(1, x);
    }
    const Nonlinear three = parts.add_potential(pow(q[0] * q[1] * q[2], 2)).build();
    const auto under =
        [&](const std::function<Eigen::Vector2<Expr>(const Expr&, const Expr&)>& law) {
            return verdict_at_zero(three.with_force([&](const Exprs&, const Exprs& v, const Expr&) {
                const Eigen::Vector2<Expr> force = law(v[0], v[1]);
                return Eigen::Vector3<Expr>(force[0], force[1], 0);
            }));
        };
    using Pair = Eigen::Vector2<Expr>;
    CHECK(under([](auto u, auto w) { return Pair(-u + 0.3 * w + w * w, -w); }) == Verdict::stable);
    CHECK(under([](auto u, auto w) { return Pair(-u * hypot(u, w), -w * hypot(u, w)); }) ==
          Verdict::stable);
    CHECK(under([&](auto u, auto w) { return Pair(cos(q[0]) * w - pow(u, 3), -cos(q[0]) * u); }) ==
          Verdict::stable);
    CHECK(under([](auto u, auto w) {
              const Expr force = 0.7 * (u - 3 * w) + pow(u - 3 * w, 3);
              return Pair(-force, 3 * force);
          }) == Verdict::stable);
    CHECK(under([](auto u, auto w) { return Pair(sign(w - u), sign(u - w)); }) == Verdict::stable);
    CHECK(under([&](auto u, auto w) {
              const Expr speed = cos(q[0]) * u + sin(q[1] + 1) * w;
              return Pair(-speed * cos(q[0]), -speed * sin(q[1] + 1));
          }) == Verdict::stable);
    // Drag on the tip of a double pendulum, which cannot move vertically where it hangs.
    CHECK(under([&](auto u, auto w) {
              const Pair first(cos(q[0]), sin(q[0]));
              const Pair second(cos(q[1]), sin(q[1]));
              const Pair tip = first * u + second * w;
              return Pair(-tip.norm() * tip.dot(first), -tip.norm() * tip.dot(second));
          }) == Verdict::stable);
    CHECK(verdict_at_zero(three.with_dissipation([](const Exprs& x, const Exprs& v, const Expr&) {
              return pow(v[0] - cos(x[1]) * v[1], 2) + pow(abs(v[1]), 3);
          })) == Verdict::stable);
    CHECK(verdict_at_zero(parts.add_damper(2, {-1, -2}, {q[0], sin(q[1])}).build()) ==
          Verdict::stable);

    // This one feeds only where u is within a thousandth of 1.234 w.
    const auto narrow = [](auto u, auto w) {
        const Expr damping = pow(u - 1.234 * w, 2) - 1e-6 * w * w;
        return Pair(-damping * u, -damping * w);
    };
    CHECK(under(narrow) == undecided);
    CHECK(under([&](auto u, auto w) { return Pair(q[0] * w - u, 0); }) == undecided);
    CHECK(under([](auto u, auto w) { return Pair(w - u + 1e-9 * pow(u, 3), u - w); }) == undecided);
}

TEST_CASE("a contact without a force holds nothing, nor does a friction at its limit") {
    const auto at_a_wall = [](double stiffness, double load) {
        return routh::stability(
            in_potential([=](auto x) {
                return stiffness * x * x + load * x;
            }).with_one_sided([](const Exprs& q, const Expr& /*t*/) { return q[0]; }),
            {0});
    };
    CHECK(at_a_wall(-1, 1).verdict == Verdict::stable);
    CHECK(at_a_wall(1, 0).verdict == Verdict::stable);
    CHECK(!at_a_wall(0, 0).is_conclusive);
    CHECK(!at_a_wall(-1, 0).is_conclusive);

    const auto on_a_slope = [](double slope) {
        return routh::stability(in_potential([=](auto x) {
                                    return slope * x;
                                }).with_friction([](auto, auto v, auto) { return v[0]; }, 1, {0.5}),
                                {0});
    };
    CHECK(on_a_slope(0.49).verdict == Verdict::stable);
    CHECK(!on_a_slope(0.5).is_conclusive);
}

TEST_CASE("a rotation vector is linearised by its limit at zero") {
    // The same 0/0 as in Rodrigues's formula.
    const Nonlinear turned = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        const Expr angle = q.norm();
        return sin(angle) / angle * v[0] * v[0] + (1 - cos(angle)) / q.squaredNorm() * v[1] * v[1] -
               3 * q.squaredNorm();
    });
    const System small = routh::linearize(turned, {0, 0});
    CHECK(gap(small.mass(), diagonal({2, 1})) < 1e-14);
    CHECK(gap(small.stiffness(), diagonal({6, 6})) < 1e-14);
    CHECK_REFUSED("not defined at q",
                  routh::linearize(in_potential([](auto x) { return sqrt(x); }), {-1}));
}

} // namespace
} // namespace test
