#include "support/disguises.hpp"
#include "support/scenes.hpp"

namespace test {
namespace {

/// What happens in a motion, with times in the plain unit. How many bounces can be told apart from
/// rounding depends on the origin, so only impacts that change a rate by 0.05 are kept.
struct Story {
    std::vector<std::pair<routh::Happening, std::size_t>> events;
    std::vector<double> times;
    State end;
};

Story story_of(const Scene& scene, double duration, const Disguise& disguise) {
    const Path path =
        routh::simulate(disguise(scene.system), disguise(scene.start),
                        Grid{0.0, duration * disguise.time, duration * disguise.time});
    Story story{{}, {}, disguise.plain(path.back())};
    for (const auto& event : path.events()) {
        if (event.kind != routh::Happening::impact ||
            gap(disguise.plain(event.before).v, disguise.plain(event.after).v) > 0.05) {
            story.events.emplace_back(event.kind, event.index);
            story.times.push_back(event.time / disguise.time);
        }
    }
    return story;
}

/// `blur` is how far the end of a series of bounces may move, about a far origin.
void check_disguises(const Scene& scene, double duration, double blur = 0) {
    const Story plain = story_of(scene, duration, {});
    for (const Disguise& disguise : disguises(Bystander::coasts, scene.angles)) {
        CAPTURE(disguise.name);
        const Story story = story_of(scene, duration, disguise);
        const double allowed = disguise.shift > 0 ? 1e-5 + blur : 1e-6;
        CHECK(gap(story.end, plain.end) < allowed);
        CHECK(story.events == plain.events);
        for (std::size_t i = 0; i < std::min(story.times.size(), plain.times.size()); ++i) {
            CHECK(gap(story.times[i], plain.times[i]) < allowed);
        }
    }
}

Scene ball_over_a_floor(const routh::Contact& contact, const State& start) {
    routh::Mechanism<> parts{"x", "y", "angle"};
    const routh::Frame<2> ball({parts.coordinate(0), parts.coordinate(1)}, parts.coordinate(2));
    parts.set_gravity({0, -9.81}).add_body(1, 0.004, ball);
    return {parts.add_contact(ball, 0.1, routh::Frame<2>{}, contact).build(), start, {0}, {2}};
}

TEST_CASE("bounces, sticking and slipping are the same in any disguise") {
    check_disguises(ball_over_a_floor({0.5}, {column({0, 1, 0}), column({1, 0, 0})}), 2, 5e-3);
    check_disguises(ball_over_a_floor({0, routh::Friction{0.1, 0.2}},
                                      {column({0, 0.105, 0}), column({3, 0, 0})}),
                    2);

    routh::Mechanism<> belt{"x"};
    const Expr x = belt.coordinate(0);
    belt.add_particle(1, x).add_spring(1, x).add_friction(rate(x) - 0.3, 1, {0.6, 1});
    check_disguises({belt.build(), single(0.2, 0.3), {}, {}}, 8);

    routh::Mechanism<> tied = falling_particle(10);
    tied.add_tether({{0, 0}, {tied.coordinate(0), tied.coordinate(1)}}, 1);
    check_disguises({tied.build(), planar(0, -1, std::sqrt(35)), {0}, {}}, 2);
}

TEST_CASE("linkages and rolling bodies move the same in any disguise" *
          doctest::skip(is_slow_build)) {
    check_disguises({cartesian_pendulum(), planar(-1, 0), {}, {}}, 1);
    const State rolling{column({0, 0, 0, 0.1, 0}), column({2, 0, 0, 0, 2})};
    check_disguises({rolling_disc(), rolling, {}, {2, 3, 4}}, 1);
}

TEST_CASE("ordinary scenes end in any disguise, where they do without one" *
          doctest::skip(is_slow_build)) {
    for (const Scene& scene :
         {falling_chain(1), balls_in_a_box(2), sliding_plate(1), thrown_block(1)}) {
        const State end = story_of(scene, 1, {}).end;
        for (const Disguise& disguise : disguises(Bystander::coasts, scene.angles)) {
            CAPTURE(disguise.name);
            CHECK(gap(story_of(scene, 1, disguise).end.q, end.q) <
                  (disguise.shift > 0 ? 1e-2 : 1e-5));
        }
    }
}

TEST_CASE("whether a contact touches, or a start is allowed, is the same in any disguise") {
    const Nonlinear ball = ball_over_a_floor({}, {}).system;
    const auto at_height = [](double y) { return State{column({0, y, 0}), Vector::Zero(3)}; };
    for (const Disguise& disguise : disguises(Bystander::coasts, {2})) {
        CAPTURE(disguise.name);
        const Nonlinear system = disguise(ball);
        const Grid grid{0.0, disguise.time, disguise.time};
        CHECK(routh::multipliers(system, disguise(at_height(0.1)))[0] > 0);
        CHECK(routh::multipliers(system, disguise(at_height(0.1001)))[0] == 0);
        CHECK_REFUSED("not consistent", routh::simulate(system, disguise(at_height(0.0999)), grid));
    }
}

TEST_CASE("a light body keeps its contacts on a heavy one that moves") {
    // A coin slides v²/(2 μ g) on the deck of a ship.
    routh::Mechanism<> parts{"coin", "ship"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_particle(0.01, q[0]).add_particle(1e8, q[1]);
    parts.add_friction(rate(q[0] - q[1]), 0.01 * 9.81, {0.1});
    const State end = finely(parts.build(), planar(0, 0, 10.01, 10), 1);
    CHECK(gap(end.q[0] - end.q[1], 1e-4 / (2 * 0.981)) < 1e-11);
}

TEST_CASE("a zero that is only rounding passes for zero") {
    const Nonlinear on_floor = falling_particle().build().with_holonomic(
        [](const Exprs& q, const Expr& /*t*/) { return q[1]; });
    CHECK(gap(finely(on_floor, planar(0, std::sin(pi), 1, std::sin(pi)), 1), planar(1, 0, 1)) <
          1e-14);

    // With y held, what is left of the second row is x = 1e-17 times the rate of the angle.
    routh::Mechanism<> parts{"angle", "x", "y"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_inertia(1, q[0]).add_particle(1, {q[1], q[2]});
    parts.add_nonholonomic(rate(q[0]) - 2).add_nonholonomic(rate(q[2]) + q[1] * rate(q[0]));
    const State guess{column({0, 1e-17, 1}), Vector::Zero(3)};
    CHECK(gap(routh::consistent_state(parts.build(), guess, 0, {2}).v, column({2, 0, 0})) < 1e-14);
}

} // namespace
} // namespace test
