#pragma once

#include <routh/nonlinear.hpp>

#include <random>
#include <string>
#include <vector>

namespace test {

/// It has every kind of operation, and names that would break carelessly written code.
inline routh::Lagrangian<> awkward_model(bool has_breakpoint = true) {
    using routh::Expr;
    routh::Mechanism<> parts(std::vector<std::string>{"x\"; @size@ \\", "\xCE\xB8\n?"});
    const Expr x = parts.coordinate(0);
    const Expr angle = parts.coordinate(1);
    const Expr length = routh::parameter("length", 0.8);
    parts.add_particle(routh::parameter("mass", 2), {x, 0.1 * sin(3 * parts.time())});
    parts.add_particle(1, {x + length * sin(angle), -length * cos(angle)});
    return parts.set_gravity({0, -9.81})
        .build()
        .with_breakpoints(std::vector<double>(has_breakpoint ? 1 : 0, 0.25))
        .with_force([&](const auto& q, const auto& v, const Expr& /*t*/) {
            const Expr rough = abs(v[0]) * v[0] + routh::select(q[0] <= 0.1, q[0], -0.5) +
                               sqrt(q[0] + 9) + atan2(q[1], -2.0) + pow(length, q[0]);
            return Eigen::Vector2<Expr>(-rough,
                                        tanh(v[1]) * exp(-length) - erf(q[1]) / (2 + cbrt(length)));
        });
}

/// Its mass is x, so negative on one side and singular at 0.
inline routh::Lagrangian<> fickle_model() {
    return routh::lagrangian(1, [](const auto& q, const auto& v, const auto& /*t*/) {
        return q[0] * v[0] * v[0] / 2 + q[0];
    });
}

/// A particle on two like rods, whose pivot is shaken. The second is redundant while `other` is 1.
inline routh::Lagrangian<> twin_rods_model() {
    routh::Mechanism<> parts{"x", "y"};
    const Eigen::Vector2<routh::Expr> bob(parts.coordinate(0), parts.coordinate(1));
    const routh::Expr shake = 0.1 * sin(3 * parts.time());
    parts.add_particle(routh::parameter("mass", 2), bob).set_gravity({0, -9.81});
    parts.add_rod({shake, 0}, bob, 1);
    return parts.add_rod({shake * routh::parameter("other", 1), 0}, bob, 1).build();
}

/// A crank and a rod of one length, whose only constraint vanishes when they stand upright.
inline routh::Lagrangian<> slider_crank_model() {
    routh::Mechanism<> parts(2);
    const routh::Frame<2> crank({0, 0}, parts.coordinate(0));
    const auto tip = routh::Frame<2>(crank.point({1, 0}), parts.coordinate(1)).point({1, 0});
    parts.add_particle(1, crank.point({1, 0})).add_particle(1, tip);
    return parts.add_slider(tip, routh::Frame<2>()).build();
}

/// Three parallel cranks under one bar. A row is redundant, but only where the others are met.
inline routh::Lagrangian<> parallel_cranks_model() {
    routh::Mechanism<> parts{"a", "b", "c", "bar"};
    const auto tip = [&parts](int i) {
        return routh::Frame<2>({i, 0}, parts.coordinate(i)).point({1, 0});
    };
    const routh::Frame<2> bar(tip(0), parts.coordinate(3));
    parts.add_body(1, 0.3, bar.translated({1, 0})).set_gravity({0, -9.81});
    for (const int i : {1, 2}) {
        parts.add_particle(1, tip(i)).add_pin(tip(i), bar.point({i, 0}));
    }
    return parts.build();
}

/// A knife edge on a slope.
inline routh::Lagrangian<> skate_model() {
    routh::Mechanism<> parts{"x", "y", "heading"};
    const std::vector<routh::Expr> q = parts.coordinates();
    parts.add_body(1, 0.1, routh::Frame<2>({q[0], q[1]}, q[2]));
    parts.add_nonholonomic(rate(q[1]) * cos(q[2]) - rate(q[0]) * sin(q[2]));
    return parts.set_gravity({routh::parameter("slope", 2), 0}).build();
}

/// A body on a ball joint, with a random offset and moments. If it `is_tied`, a rod holds a point
/// of it. Otherwise it hangs from a free body by a damped hinge and that joint.
inline routh::Lagrangian<> spatial_model(bool is_tied) {
    std::minstd_rand engine(is_tied ? 1 : 2);
    const auto number = [&engine] { return 1 + static_cast<double>(engine() % 1000) / 2000; };
    routh::Mechanism<> parts;
    routh::Frame<3> base;
    if (!is_tied) {
        base = parts.free_joint("trunk", base);
        parts.add_body(3, {number(), number(), number()}, base);
        base = parts.revolute_joint("hinge", base.translated({number(), 0, 0}), {0, 1, 0});
        parts.add_damper(0.3, parts.coordinate("hinge")).add_body(1, {1, 1, 1}, base);
    }
    const routh::Frame<3> body = parts.ball_joint("ball", base).translated({0, number(), 0});
    parts.add_body(routh::parameter("mass", 2), {number(), number(), number()}, body);
    if (is_tied) {
        parts.add_rod({1, 1, 1}, body.point({1, 0, 0}), 1.2);
    }
    return parts.set_gravity({0, 0, -9.81}).build();
}

} // namespace test
