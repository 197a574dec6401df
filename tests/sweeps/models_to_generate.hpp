#pragma once

#include <routh/nonlinear.hpp>

namespace test {

/// It has every kind of operation, and names that would break carelessly written code.
inline routh::Lagrangian<> awkward_model() {
    using routh::Expr;
    routh::Mechanism<> parts(std::vector<std::string>{"x\"; @size@ \\", "\xCE\xB8\n?"});
    const Expr x = parts.coordinate(0);
    const Expr angle = parts.coordinate(1);
    const Expr length = routh::parameter("length", 0.8);
    parts.add_particle(routh::parameter("mass", 2), {x, 0.1 * sin(3 * parts.time())});
    parts.add_particle(1, {x + length * sin(angle), -length * cos(angle)});
    return parts.set_gravity({0, -9.81})
        .build()
        .with_breakpoints({0.25})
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

} // namespace test
