#include "support/disguises.hpp"

#include <routh/nonlinear/output.hpp>
#include <routh/nonlinear/state_where.hpp>

#include <Eigen/Geometry>

namespace test::of_starts {

using routh::output;
using routh::rate;
using routh::state_where;

/// Two links of unit length in the plane, stretched out along x at the neutral state.
struct Arm {
    routh::Mechanism<2> parts{"shoulder", "elbow"};
    Expr shoulder = parts.coordinate(0);
    Expr elbow = parts.coordinate(1);
    routh::Frame<2> upper{{0, 0}, shoulder};
    Eigen::Vector2<Expr> tip = upper.translated({1, 0}).rotated(elbow).point({1, 0});
    routh::Lagrangian<2> system =
        parts.add_particle(1, upper.point({1, 0})).add_particle(1, tip).build();
};

TEST_CASE_FIXTURE(Arm, "state_where takes conditions in many forms") {
    CHECK(gap(state_where(system, {{shoulder, 1}, {rate(elbow), 2}}), planar(1, 0, 0, 2)) == 0);
    CHECK(gap(state_where(system, {{elbow, 0.3}}), planar(0, 0.3)) == 0);
    CHECK(gap(state_where(system, {elbow, 0}, planar(1, 2, 3, 4)), planar(1, 0, 3, 4)) < 1e-30);
    CHECK(gap(state_where(system, {}), at_rest(2)) == 0);
    CHECK(gap(state_where(system, {{{shoulder, elbow}, {1, 0.5}}}), planar(1, 0.5)) < 1e-15);
    CHECK(gap(state_where(system, {{elbow, 2 * parts.time()}}, 3), planar(0, 6)) < 1e-15);
    CHECK(gap(state_where(system, {{upper, Eigen::Rotation2Dd(-3)}}), planar(-3, 0)) < 1e-15);
    const std::vector<routh::StateCondition> list{{tip, 2 * Eigen::Vector2d::UnitX()}};
    CHECK(gap(state_where(system, list), at_rest(2)) == 0);
}

TEST_CASE_FIXTURE(Arm, "state_where leaves a singular pose, and follows a guess") {
    const auto bent = state_where(system, {{tip, {1, 0}}, {rate(tip), {0, 1}}});
    CHECK(gap(bent.q.cwiseAbs(), column({pi / 3, 2 * pi / 3})) < 2e-15);
    CHECK(gap(bent.v, column({1, 0})) < 2e-15);
    for (const double side : {-1, 1}) {
        const auto guided = state_where(system, {{tip, {1, 0}}}, planar(side, -side));
        CHECK(gap(guided.q, side * column({pi / 3, -2 * pi / 3})) < 2e-15);
    }
    // Of (0, π/2) and (π/2, −π/2), the first is nearer.
    CHECK(gap(state_where(system, {{tip, {1, 1}}}).q, column({0, pi / 2})) < 2e-15);
    CHECK(gap(output(system, tip)(state_where(system, {{tip, {-2, 0}}})), column({-2, 0})) < 1e-14);
}

TEST_CASE("state_where gives any attitude") {
    routh::Mechanism<> parts;
    const auto body = parts.free_joint("body", routh::Frame<3>());
    const auto system = parts.add_body(1, {2, 3, 4}, body).build();
    for (const double angle : {1e-9, 1.0, 3.0, pi, 4.0}) {
        const Eigen::AngleAxisd turn(angle, angle == pi ? Eigen::Vector3d(1, 0, 0)
                                                        : Eigen::Vector3d(2, -1, 2) / 3);
        const auto state = state_where(system, {{body.rotation(), turn},
                                                {body.origin(), {1000, 0, 3}},
                                                {body.angular_velocity(), {5, 0, 100}}});
        const Eigen::Quaterniond q(state.q[3], state.q[4], state.q[5], state.q[6]);
        const Eigen::Quaterniond v(state.v[3], state.v[4], state.v[5], state.v[6]);
        CHECK(gap(q.toRotationMatrix(), turn.toRotationMatrix()) < 2e-15);
        CHECK(q.w() > -1e-15);
        CHECK(gap(state.q.head(3), column({1000, 0, 3})) == 0);
        CHECK(gap(2 * (q.conjugate() * v).coeffs(), column({5, 0, 100, 0})) < 1e-13);
    }
    // The nearest attitude with a given axis has no twist about it.
    const auto tilted = state_where(system, {{body.direction({0, 0, 1}), {0.6, 0, -0.8}}});
    CHECK(gap(tilted.q.tail(4), column({std::sqrt(0.1), 0, std::sqrt(0.9), 0})) < 1e-12);
    const Eigen::Isometry3d pose =
        Eigen::Translation3d(1, 2, 3) * Eigen::Quaterniond(0.6, 0, 0.8, 0);
    CHECK(gap(state_where(system, {{body, pose}}).q, column({1, 2, 3, 0.6, 0, 0.8, 0})) < 1e-15);
    CHECK_REFUSED("condition 0 on (body_qw",
                  state_where(system, {{body.rotation(), 2 * Eigen::Matrix3d::Identity()}}));

    const auto spinning = state_where(system, {{body.angular_velocity(), {0, 0, 2}}});
    const Vector a = routh::accelerations_where(
        system, spinning, {{body.angular_velocity(), {4, 0, 0}}, {body.origin(), {1, 2, 3}}});
    CHECK(gap(a, column({1, 2, 3, -1, 2, 0, 0})) < 1e-14);
}

TEST_CASE("state_where closes a loop in any units") {
    routh::Mechanism parts{"x", "y", "theta"};
    const auto [x, y, theta] = parts.coordinates();
    parts.add_particle(1, {x, y}).add_inertia(1, theta).add_rod({0, 0}, {x, y}, 1);
    parts.add_rod({2 + cos(theta), sin(theta)}, {x, y}, 2)
        .add_one_sided(y - 0.1)
        .add_one_sided(sin(theta));
    const Nonlinear plain = routh::detail::of_dynamic_size(parts.build());
    for (const Disguise& disguise : disguises(Bystander::rests, {2})) {
        CAPTURE(disguise.name);
        const auto found = state_where(
            disguise(plain),
            {{x, (0.6 + disguise.shift) * disguise.length}, {rate(theta), 1 / disguise.time}},
            disguise(State{column({0, 0, 1}), column({0, 0, 0})}));
        const State parallelogram{column({0.6, 0.8, std::acos(0.6)}), column({-0.8, 0.6, 1})};
        CHECK(gap(disguise.plain(found), parallelogram) < (disguise.shift > 0 ? 1e-8 : 1e-14));
    }
}

TEST_CASE("state_where finds the nearest state, by the masses") {
    routh::Mechanism parts{"x", "y"};
    const auto [x, y] = parts.coordinates();
    const auto system = parts.add_particle(1, x).add_particle(3, y).build();
    CHECK(gap(state_where(system, {{x + y, 4}, {rate(x - y), 4}}), planar(3, 1, 3, -1)) < 1e-15);
    // On y = 2 − x², x² + 3 y² is least at y = 1/6, and has a maximum at x = 0.
    CHECK(gap(state_where(system, {{y + x * x, 2}}).q[1], 1.0 / 6) < 1e-12);
    CHECK(gap(state_where(system, {{log(x), 3}, {1 / y, -4}}), planar(std::exp(3), -0.25)) < 1e-14);
    CHECK(gap(state_where(system, {{rate(x) * rate(x), 4}}).v.cwiseAbs(), column({2, 0})) < 1e-15);
    const auto walled = parts.add_one_sided(2 - x).add_one_sided(y + 5).build();
    CHECK(gap(state_where(walled, {{x + y, 4}}), planar(2, 2)) < 1e-15);
    CHECK(gap(routh::accelerations_where(walled, planar(2, 2), {{x + y, 4}}), column({0, 4})) <
          1e-14);
    CHECK_REFUSED("condition 1 on (x) and the contact on (x) hold together",
                  state_where(walled, {{y, 1}, {x, 3}}));
}

TEST_CASE("state_where sets a table on all four feet") {
    routh::Mechanism<> parts;
    const auto top = parts.free_joint("top", routh::Frame<3>());
    for (const double x : {-1, 1}) {
        for (const double y : {-1, 1}) {
            parts.add_contact(top.point({x, y, -0.5}), routh::Frame<3>());
        }
    }
    const auto table = parts.add_body(2, {1, 2, 3}, top).build();
    CHECK(gap(state_where(table, {}).q, column({0, 0, 0.5, 1, 0, 0, 0})) < 1e-15);
    const auto tilted = state_where(table, {{top, routh::Frame<3>().rotated_x(0.3).rotation()}});
    CHECK(gap(tilted.q[2], std::sin(0.3) + std::cos(0.3) / 2) < 1e-15);
}

TEST_CASE("state_where turns a skate to where it is to go") {
    routh::Mechanism parts{"x", "y", "heading"};
    const auto [x, y, heading] = parts.coordinates();
    parts.add_body(1, 1, routh::Frame<2>({x, y}, heading));
    const auto skate = parts.add_nonholonomic(rate(x) * sin(heading) - rate(y) * cos(heading))
                           .named("blade")
                           .build();
    const State expected{column({0, 0, pi / 4}), column({1, 1, 0})};
    CHECK(gap(state_where(skate, {{rate(x), 1}, {rate(y), 1}}), expected) < 1e-15);
    CHECK(gap(state_where(skate, {{heading, pi / 4}, {rate(x), 1}}), expected) < 1e-15);
    CHECK_REFUSED("which condition 0 on (heading), condition 2 on (y) and the constraint \"blade\"",
                  state_where(skate, {{heading, 0}, {rate(x), 1}, {rate(y), 1}}));
}

TEST_CASE_FIXTURE(Arm, "accelerations_where makes a tool accelerate as asked") {
    const State state = planar(0, pi / 2, 1, 0);
    // The tip at (1, 1) has (−1, −1) + a₀ (−1, 1) + a₁ (−1, 0).
    for (const auto& same : {tip, rate(tip), rate(rate(tip))}) {
        CHECK(gap(routh::accelerations_where(system, state, {{same, {0, 1}}}), column({2, -3})) <
              1e-14);
    }
    CHECK_REFUSED("no accelerations with which condition 0",
                  routh::accelerations_where(system, at_rest(2), {{tip, {1, 0}}}));
}

TEST_CASE_FIXTURE(Arm, "state_where names what conflicts") {
    CHECK_REFUSED("in which condition 1 on (shoulder, elbow) holds",
                  state_where(system, {{elbow, 1}, {tip, {3, 0}}}));
    CHECK_REFUSED("in which condition 0 on (elbow) and condition 2 on (elbow) hold together",
                  state_where(system, {{elbow, 1}, {shoulder + elbow, 1}, {elbow, 1.001}}));
    CHECK(gap(state_where(system, {{elbow, 1}, {2 * elbow, 2}, {sin(elbow), 0.84147098}}).q[1], 1) <
          1e-8);
    CHECK_REFUSED("condition 0 has 2 entries and its target 3",
                  state_where(system, {{tip, {1, 2, 3}}}));
    CHECK_REFUSED("finite", state_where(system, {{elbow, not_a_number}}));
    CHECK_REFUSED("accelerations_where", state_where(system, {{rate(rate(elbow)), 1}}));
    CHECK_REFUSED("another shape", state_where(system, {{upper.rotation(), {1, 0, 0, 1}}}));
}

} // namespace test::of_starts
