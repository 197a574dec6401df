#include "scenes.hpp"

namespace test {
namespace {

std::vector<Eigen::Index> from_to(Eigen::Index first, Eigen::Index end, Eigen::Index step = 1) {
    std::vector<Eigen::Index> indices;
    for (Eigen::Index i = first; i < end; i += step) {
        indices.push_back(i);
    }
    return indices;
}

} // namespace

Scene falling_chain(unsigned seed) {
    Dice dice(seed);
    const int rods = dice.from(2, 5);
    const double kinetic = dice.between(0.1, 1);
    const routh::Contact floor{dice.up_to(0.8),
                               routh::Friction{kinetic, kinetic + (seed % 2) * 0.2}};
    routh::Mechanism<> parts(2 + rods);
    State start = at_rest(2 + rods);
    Eigen::Vector2<Expr> joint(parts.coordinate(0), parts.coordinate(1));
    parts.set_gravity({0, -9.81}).add_contact(joint, routh::Frame<2>{}, floor);
    for (int i = 0; i < rods; ++i) {
        const routh::Frame<2> rod(joint, parts.coordinate(2 + i));
        joint = rod.point({0.3, 0});
        parts.add_body(1, 0.0075, rod.translated({0.15, 0}));
        parts.add_contact(joint, routh::Frame<2>{}, floor);
        start.q[2 + i] = dice.between(-1, 1);
    }
    start.q[1] = 0.3 * rods + 0.1;
    start.v[0] = dice.between(-1, 1);
    return {parts.build(), start, from_to(0, parts.constraint_count(), 2), from_to(2, 2 + rods)};
}

Scene balls_in_a_box(unsigned seed) {
    Dice dice(seed);
    const Eigen::Index balls = dice.from(3, 7);
    const double restitution = dice.up_to(0.8);
    const double reach = seed % 2 == 0 ? 0.15 : dice.between(0.05, 0.3);
    routh::Mechanism<> parts(2 * balls);
    const std::vector<Expr> q = parts.coordinates();
    State start = at_rest(2 * balls);
    for (std::size_t i = 0; i < q.size(); i += 2) {
        parts.add_particle(dice.between(0.5, 2), {q[i], q[i + 1]});
        for (const Expr& gap : {q[i + 1] - 0.1, q[i] + reach, reach - q[i]}) {
            parts.add_one_sided(gap, restitution);
        }
        for (std::size_t j = 0; j < i; j += 2) {
            parts.add_one_sided(hypot(q[i] - q[j], q[i + 1] - q[j + 1]) - 0.2, restitution);
        }
        const auto x = static_cast<Eigen::Index>(i);
        start.q[x] = dice.between(-reach, reach);
        start.q[x + 1] = 0.3 + 0.125 * static_cast<double>(i);
        start.v[x] = dice.between(-1, 1);
    }
    return {parts.set_gravity({0, -9.81}).build(), start, from_to(0, parts.constraint_count()), {}};
}

Scene sliding_plate(unsigned seed) {
    Dice dice(seed);
    const int feet = dice.from(3, 5);
    const double kinetic = dice.between(0.2, 0.8);
    routh::Mechanism<> parts{"x", "y", "angle"};
    const routh::Frame<2> plate({parts.coordinate(0), parts.coordinate(1)}, parts.coordinate(2));
    parts.add_body(1, dice.between(0.005, 0.03), plate);
    for (int i = 0; i < feet; ++i) {
        const double angle = 2 * pi * i / feet + (seed % 2) * dice.between(-0.5, 0.5);
        const double radius = 0.15 + (seed % 2) * dice.between(-0.1, 0.1);
        const auto foot = plate.point({radius * std::cos(angle), radius * std::sin(angle)});
        parts.add_friction({rate(foot[0]), rate(foot[1])}, 9.81 / feet,
                           {kinetic, kinetic + (seed % 3 == 0 ? 0.1 : 0)});
    }
    State start = at_rest(3);
    start.v[0] = dice.between(-1, 1);
    start.v[1] = dice.between(-1, 1);
    start.v[2] = dice.up_to(20);
    return {parts.build(), start, {}, {2}};
}

Scene thrown_block(unsigned seed) {
    Dice dice(seed);
    routh::Mechanism<> parts{"x", "y", "z", "yaw", "roll", "pitch"};
    const std::vector<Expr> q = parts.coordinates();
    const auto block = routh::Frame<3>()
                           .translated({q[0], q[1], q[2]})
                           .rotated_z(q[3])
                           .rotated_x(q[4])
                           .rotated_y(q[5]);
    const double restitution = dice.up_to(0.5);
    const routh::Contact floor{restitution, routh::Friction{dice.between(0.1, 0.8)}};
    parts.set_gravity({0, 0, -9.81}).add_body(1, {0.0145, 0.031, 0.043}, block);
    for (const double x : {-0.3, 0.3}) {
        for (const double y : {-0.2, 0.2}) {
            parts.add_contact(block.point({x, y, -0.05}), routh::Frame<3>{}, floor);
        }
    }
    State start = at_rest(6);
    for (Eigen::Index i = 0; i < 6; ++i) {
        start.q[i] = dice.between(-0.2, 0.2);
        start.v[i] = dice.between(-1, 1);
    }
    start.q[2] = 0.2;
    return {parts.build(), start, from_to(0, 12, 3), from_to(3, 6)};
}

} // namespace test
