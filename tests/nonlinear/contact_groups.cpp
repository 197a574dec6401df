#include "support/disguises.hpp"
#include "support/scenes.hpp"

namespace test {
namespace {

/// Rods with rough ends, one for each seed, that fall, slide and tumble on one floor.
Scene tumbling_rods(const std::vector<unsigned>& seeds) {
    routh::Mechanism<> parts(3 * std::ssize(seeds));
    State start = at_rest(parts.size());
    std::vector<Eigen::Index> angles;
    Eigen::Index x = 0;
    for (const unsigned seed : seeds) {
        Dice dice(seed);
        const routh::Frame<2> rod({parts.coordinate(x), parts.coordinate(x + 1)},
                                  parts.coordinate(x + 2));
        const routh::Contact floor{dice.up_to(0.2), routh::Friction{dice.between(0.2, 0.8)}};
        parts.add_body(dice.between(0.5, 2), 0.03, rod);
        for (const double end : {-0.3, 0.3}) {
            parts.add_contact(rod.point({end, -0.02}), routh::Frame<2>{}, floor);
        }
        const double tilt = dice.up_to(0.5);
        start.q[x + 1] = 0.3 * std::sin(tilt) + 0.02 * std::cos(tilt) + dice.up_to(0.02);
        start.q[x + 2] = tilt;
        start.v[x] = dice.between(-1, 1);
        angles.push_back(x + 2);
        x += 3;
    }
    return {parts.set_gravity({0, -9.81}).build(), start, {}, angles};
}

State after_a_while(const Nonlinear& system, const State& start, double time) {
    return routh::simulate(system, start, Grid{0.0, time, time}).back();
}

TEST_CASE("separate bodies with contacts move together as each does alone") {
    const std::vector<unsigned> seeds{1, 2, 3};
    const Scene all = tumbling_rods(seeds);
    const State together = after_a_while(all.system, all.start, 0.15);
    const Vector accelerations = routh::accelerations(all.system, together);
    const Vector multipliers = routh::multipliers(all.system, together);
    Eigen::Index k = 0;
    for (const unsigned seed : seeds) {
        CAPTURE(seed);
        const Scene one = tumbling_rods({seed});
        const State own{together.q.segment(3 * k, 3), together.v.segment(3 * k, 3)};
        CHECK(gap(own, after_a_while(one.system, one.start, 0.15)) < 1e-7);
        CHECK(gap(accelerations.segment(3 * k, 3), routh::accelerations(one.system, own)) < 1e-12);
        CHECK(gap(multipliers.segment(4 * k, 4), routh::multipliers(one.system, own)) < 1e-12);
        ++k;
    }
}

TEST_CASE("many blocks slide down wedges of their own, each as the closed form says") {
    constexpr Eigen::Index count = 14;
    routh::Mechanism<> parts(3 * count);
    State start = at_rest(3 * count);
    Vector expected = start.v;
    for (Eigen::Index k = 0; k < count; ++k) {
        const Expr wedge = parts.coordinate(3 * k);
        const Expr along = parts.coordinate(3 * k + 1);
        const Expr across = parts.coordinate(3 * k + 2);
        const double slope = 0.5 + 0.05 * static_cast<double>(k);
        parts.add_particle(2, {wedge, 0});
        parts.add_particle(1, routh::Frame<2>({wedge, 0}, slope).point({along, across}));
        parts.add_one_sided(across).add_friction(rate(along), parts.multiplier(2 * k), {0.3});
        start.v[3 * k + 1] = -1;
        // The friction drives the wedge, and so changes the normal force N.
        const double push = std::sin(slope) - 0.3 * std::cos(slope);
        const double normal = 10 * std::cos(slope) / (1 + push * std::sin(slope) / 2);
        expected[3 * k] = normal * push / 2;
        expected[3 * k + 1] =
            0.3 * normal - 10 * std::sin(slope) - expected[3 * k] * std::cos(slope);
    }
    const Nonlinear system = parts.set_gravity({0, -10}).build();
    CHECK(gap(routh::accelerations(system, start), expected) < 1e-13);
    const Path path = routh::simulate(system, start, Grid{0.0, 1.0, 1.0}, routh::RungeKutta4{});
    CHECK(gap(path.back().v - start.v, expected) < 1e-13);
}

TEST_CASE("a wedged body does not keep another from rebounding") {
    routh::Mechanism<> parts{"wedged", "free"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_particle(1, q[0]).add_one_sided(q[0], 0.5).add_one_sided(-q[0], 0.5);
    parts.add_particle(1, q[1]).add_one_sided(q[1], 0.5);
    const State end = after_a_while(parts.build(), planar(0, 0, -1, -1), 1);
    CHECK(gap(end, planar(0, 0.5, 0, 0.5)) < 1e-14);
}

TEST_CASE("a jam is laid to its own group of contacts") {
    routh::Mechanism<> parts{"x", "y", "angle", "height"};
    const std::vector<Expr> q = parts.coordinates();
    const routh::Frame<2> rod({q[0], q[1]}, q[2]);
    parts.set_gravity({0, -10}).add_body(1, 1.0 / 3, rod).add_particle(1, {0, q[3]});
    parts.add_one_sided(q[3]).named("shelf");
    parts.add_contact(rod.point({-1, 0}), routh::Frame<2>{}, {.friction = routh::Friction{2}});
    const State start{column({0, std::sqrt(0.5), pi / 4, 0}), column({-1, 0, 0, 0})};
    CHECK_REFUSED("laws of contact and friction at the contact \"chalk\"",
                  routh::accelerations(parts.named("chalk").build(), start));
}

TEST_CASE("tables that share a push among their feet do so each by itself") {
    const auto tables = [](Eigen::Index count) {
        routh::Mechanism<> parts(3 * count);
        for (Eigen::Index x = 0; x < 3 * count; x += 3) {
            const routh::Frame<2> top({parts.coordinate(x), parts.coordinate(x + 1)},
                                      parts.coordinate(x + 2));
            parts.add_body(1, 0.1, top).add_force({2.9, 0}, top.origin());
            // An equal share would be too much for the middle foot.
            for (const double y : {-1.0, 0.0, 1.0}) {
                const auto foot = top.point({0, y});
                parts.add_friction({rate(foot[0]), rate(foot[1])}, 0.4 + std::abs(y), {1});
            }
        }
        return parts.build();
    };
    const Path path = routh::simulate(tables(3), at_rest(9), Grid{0.0, 1.0, 1.0});
    CHECK(path.events().empty());
    CHECK(gap(path.back(), at_rest(9)) < 1e-14);
    CHECK(gap(routh::multipliers(tables(3), at_rest(9)).tail(6),
              routh::multipliers(tables(1), at_rest(3))) < 1e-12);
}

constexpr Eigen::Index storeys = 18;

/// A column of blocks of unit mass and height at (x, y), with g = 10 and μ = 0.5. One of them is
/// pushed by the parameters `right` and `up`.
Scene column_of_blocks(Eigen::Index pushed) {
    routh::Mechanism<> parts(2 * storeys);
    State start = at_rest(2 * storeys);
    Eigen::Vector2<Expr> below(0, -1);
    for (Eigen::Index i = 0; i < storeys; ++i) {
        const Eigen::Vector2<Expr> block(parts.coordinate(2 * i), parts.coordinate(2 * i + 1));
        parts.add_particle(1, block).add_one_sided(block[1] - below[1] - 1);
        parts.add_friction(rate(block[0] - below[0]), parts.multiplier(2 * i), {0.5});
        if (i == pushed) {
            parts.add_force({parameter("right", 0), parameter("up", 0)}, block);
        }
        start.q[2 * i + 1] = static_cast<double>(i);
        below = block;
    }
    return {parts.set_gravity({0, -10}).build(), start, {}, {}};
}

TEST_CASE("a column of blocks rests, parts where it is lifted, and slips where it is pushed") {
    const Scene scene = column_of_blocks(storeys - 4);
    const auto push = [&](double right, double up) {
        return scene.system.with_parameter("right", right).with_parameter("up", up);
    };
    const Path resting = routh::simulate(push(15, 0), scene.start, Grid{0.0, 1.0, 1.0});
    CHECK(gap(resting.back(), scene.start) == 0);
    CHECK(gap(routh::multipliers(push(15, 0), scene.start).head(2), column({10 * storeys, -15})) <
          1e-12);

    Vector expected = Vector::Zero(2 * storeys);
    expected.tail(8) << 0, 5, 0, 5, 0, 5, 0, 5;
    CHECK(gap(routh::accelerations(push(0, 60), scene.start), expected) < 1e-13);

    // The block is pulled out between frictions of 20 N and 15 N. The three above it follow at μ g.
    expected.tail(8) << 65, 0, 5, 0, 5, 0, 5, 0;
    for (const Disguise& disguise : disguises(Bystander::coasts)) {
        CAPTURE(disguise.name);
        const State start = disguise(scene.start);
        const Vector found = routh::accelerations(disguise(push(100, 0)), start);
        CHECK(gap(disguise.plain({start.q, found}).v * disguise.time, expected) < 1e-11);
    }
}

} // namespace
} // namespace test
