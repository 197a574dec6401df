#include "support/mechanisms.hpp"

#include <routh/nonlinear/inverse_dynamics.hpp>
#include <routh/nonlinear/output.hpp>
#include <routh/nonlinear/reaction.hpp>
#include <routh/nonlinear/state_where.hpp>

#include <Eigen/Geometry>

#include <sstream>

namespace test::of_reactions {

using routh::output;
using routh::rate;
using routh::reaction;
using Plane = routh::Frame<2>;
using Space = routh::Frame<3>;

/// A uniform rod of 2 kg and 1 m on a pivot, level at the neutral state; g = 10.
struct Rod {
    explicit Rod(const std::optional<Expr>& angle = {})
        : frame(parts.revolute_joint("pivot", Plane(), angle)) {
        parts.set_gravity({0, -10}).add_body(2, 1.0 / 6, frame.translated({0.5, 0}));
    }

    routh::Mechanism<> parts;
    Plane frame;
};

TEST_CASE_FIXTURE(Rod, "a pivot carries a quarter of a falling rod's weight") {
    const Nonlinear system = parts.build();
    const routh::Reaction pivot = reaction(system, "pivot");
    CHECK(gap(pivot(single(0, 3)), column({-9, 5, 0})) < 1e-14);
    CHECK(gap(pivot(single(0, 0), column({0})), column({0, 20, 10})) < 1e-14);
    CHECK(gap(reaction(system, "pivot", frame).force(single(-pi / 2, 3)), column({-29, 0})) <
          1e-14);
    CHECK(pivot.is_unique(single(0, 0)));
    const Nonlinear held = parts.add_torque(10, parts.coordinate(0)).build();
    CHECK(gap(reaction(held, "pivot")(single(0, 0)), column({0, 20, 10})) < 1e-14);

    const auto path = routh::simulate(system, single(0, 0), Grid{0.0, 0.2, 0.1});
    CHECK(gap(pivot(path).row(2).transpose(), pivot(path.back())) == 0);
    std::ostringstream stream;
    routh::write_csv(stream, system, path, pivot);
    CHECK(stream.str().find("energy,pivot_force_x,pivot_force_y,pivot_torque_z\n") !=
          std::string::npos);
    CHECK(routh::time_history(pivot, path).curves.size() == 3);
}

TEST_CASE_FIXTURE(Rod, "a drive takes the same torque as a constraint and as a given angle") {
    const Expr motion = 1.5 * parts.time() * parts.time();
    const Nonlinear driven = parts.add_drive(parts.coordinate(0), motion).named("motor").build();
    const double torque = 2 + 10 * std::cos(1.5);
    CHECK(gap(reaction(driven, "motor")(single(1.5, 3), 1), column({torque})) < 1e-14);
    CHECK(gap(reaction(driven, "pivot").torque(single(1.5, 3), 1), column({torque})) < 1e-14);
    Rod given(motion);
    given.parts.add_particle(1, given.parts.prismatic_joint("other", Plane(), {1, 0}).origin());
    CHECK(gap(reaction(given.parts.build(), "pivot").torque(single(0, 0), 1), column({torque})) <
          1e-14);
    CHECK_REFUSED("leave out the frame", reaction(driven, "motor", frame));
}

TEST_CASE_FIXTURE(Rod, "a prop shares a rod's weight with its pivot") {
    for (const bool is_contact : {false, true}) {
        routh::Mechanism<> propped = parts;
        const auto end = frame.point({1, 0});
        (is_contact ? propped.add_contact(end, Plane()) : propped.add_rod(end, {1, 2}, 2))
            .named("prop");
        CHECK(gap(reaction(propped.build(), "prop")(single(0, 0)), column({0, 10, 0})) < 1e-14);
        CHECK(gap(reaction(propped.build(), "pivot")(single(0, 0)), column({0, 10, 0})) < 1e-14);
        CHECK(gap(reaction(propped.build(), "prop")(single(0, 0), column({0}), {"pivot"}),
                  column({0, 10, 0})) < 1e-14);
    }
    // A second pin leaves the force along the rod open, but not that in a pendulum hung from it.
    parts.add_particle(1, parts.revolute_joint("hook", frame).point({0, -1}));
    const Nonlinear pinned = parts.add_pin(frame.point({1, 0}), {1, 0}).named("pin").build();
    CHECK_FALSE(reaction(pinned, "pin").is_unique(at_rest(2)));
    CHECK_FALSE(reaction(pinned, "pivot").is_unique(at_rest(2)));
    CHECK(reaction(pinned, "hook").is_unique(at_rest(2)));
}

/// What Newton's and Euler's laws ask for a body of 2 kg with the moments (2, 3, 4), about a point.
Vector needed_by(const Nonlinear& system, const State& state, const Space& body,
                 const Space& about) {
    const Eigen::Matrix3d axes = output(system, body.rotation())(state).reshaped(3, 3);
    const Eigen::Vector3d spin = output(system, body.angular_velocity())(state);
    const Eigen::Vector3d gain = output(system, body.angular_velocity()).rate(state);
    const Eigen::Vector3d arm = output(system, body.origin() - about.origin())(state);
    const Eigen::Vector3d force =
        2 * (output(system, body.origin()).acceleration(state) + column({0, 0, 10}));
    const Eigen::DiagonalMatrix<double, 3> inertia(2, 3, 4);
    Vector both(6);
    both << force, arm.cross(force) + axes * (inertia * gain + spin.cross(inertia * spin));
    return both;
}

State generic_state(const Nonlinear& system) {
    const Vector numbers = Vector::LinSpaced(system.size(), 0.3, 0.9);
    return routh::state_where(system, {}, State{numbers, numbers.reverse()});
}

TEST_CASE("each joint in space gives its bodies what Newton and Euler ask") {
    routh::Mechanism<> parts;
    const std::vector<Space> joints{
        parts.rolling_disc("disc", Space(), 0.5), parts.rolling_sphere("sphere", Space(), 0.5),
        parts.free_joint("free", Space()), parts.prismatic_joint("slide", Space(), {1, 2, 3}),
        parts.universal_joint("cross", Space())};
    const Space elbow = parts.revolute_joint("elbow", joints[4].translated({1, 0, 0}), {0, 1, 1});
    const Space wrist = parts.ball_joint("wrist", elbow.translated({0, 1, 0}));
    const auto centre = [](const Space& joint) { return joint.translated({0.1, 0.2, 0.3}); };
    for (const Space& joint : {joints[0], joints[1], joints[2], joints[3], wrist}) {
        parts.add_body(2, {2, 3, 4}, centre(joint));
    }
    parts.set_gravity({0, 0, -10})
        .add_body(2, {2, 3, 4}, centre(elbow))
        .add_spring(5, parts.coordinate("elbow"));
    const Nonlinear system = parts.build();
    const State state = generic_state(system);
    for (std::size_t k = 0; const char* name : {"disc", "sphere", "free", "slide"}) {
        CHECK(gap(reaction(system, name)(state),
                  needed_by(system, state, centre(joints[k]), joints[k])) < 1e-12);
        ++k;
    }
    for (const auto& [name, joint] : {std::pair("cross", joints[4]), std::pair("elbow", elbow)}) {
        CHECK(gap(reaction(system, name)(state),
                  needed_by(system, state, centre(elbow), joint) +
                      needed_by(system, state, centre(wrist), joint)) < 1e-12);
    }
    CHECK(gap(reaction(system, "wrist").torque(state), Vector::Zero(3)) < 1e-12);
    const Vector own = reaction(system, "elbow", elbow).torque(state);
    CHECK(gap((own[1] + own[2]) / std::sqrt(2), -5 * state.q[system.coordinate_index("elbow")]) <
          1e-12);
}

TEST_CASE("each part that holds a free body gives it what Newton and Euler ask") {
    routh::Mechanism<> loose;
    const Space body = loose.free_joint("body", Space());
    const Space site = body.translated({0.1, 0.2, 0.3});
    const Space other = Space().rotated_x(0.2).rotated_z(loose.time());
    loose.set_gravity({0, 0, -10}).add_body(2, {2, 3, 4}, body);
    std::vector<routh::Mechanism<>> held(8, loose);
    held[0].add_pin(site.origin(), {1, 0, 0});
    held[1].add_hinge(site, other);
    held[2].add_weld(site, other);
    held[3].add_universal(site, other);
    held[4].add_slider(site, other);
    held[5].add_rolling_sphere(site, 0.5, other);
    held[6].add_rolling(site, {0, 0, 0}, other);
    held[7].add_contact(site, 5, Space(), {.friction = routh::Friction{0.1}});
    for (routh::Mechanism<>& parts : held) {
        const Nonlinear system = parts.named("part").build();
        const State state = &parts != &held[7]
                                ? generic_state(system)
                                : routh::state_where(system, {{rate(site.origin()), {1, 2, 0}}});
        const Vector expected = needed_by(system, state, body, site);
        CHECK(expected.norm() > 1);
        CHECK(gap(reaction(system, "part")(state), expected) < 1e-12);
    }
}

TEST_CASE("a wheel's friction spins it up") {
    routh::Mechanism parts{"x", "y", "angle"};
    const auto [x, y, angle] = parts.coordinates();
    const Plane wheel({x, y}, angle);
    parts.set_gravity({3, -10}).add_body(2, 1, wheel).add_wheel(wheel, 1).named("tyre");
    const State state{column({0, 1, 0}), column({0, 0, 0})};
    CHECK(gap(reaction(parts.build(), "tyre")(state), column({-2, 20, -2})) < 1e-14);
}

TEST_CASE_FIXTURE(Rod, "a reaction refuses what it cannot tell") {
    CHECK_REFUSED("use one of: pivot", reaction(parts.build(), "knee"));
    CHECK_REFUSED("give a Frame<2>", reaction(parts.build(), "pivot", Space()));
    CHECK_REFUSED("another mechanism", reaction(parts.build(), "pivot", Rod().frame));
    parts.add_particle(1, {cos(parts.coordinate(0)), sin(parts.coordinate(0))});
    CHECK_REFUSED("a particle is placed by the coordinate pivot", reaction(parts.build(), "pivot"));
    parts.add_drive(parts.coordinate(0), 0).named("pivot");
    CHECK_REFUSED("The names are: pivot, pivot", reaction(parts.build(), "pivot"));
}

} // namespace test::of_reactions
