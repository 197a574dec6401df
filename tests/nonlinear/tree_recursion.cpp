// The recursion over a tree of joints, against Lagrange's equations with their mass matrix.

#include "support/bodies.hpp"

#include <routh/analysis/detail/balance/resting_tree.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <array>
#include <random>
#include <string>
#include <vector>

namespace test {
namespace {

bool takes_recursion(const Nonlinear& system) {
    return routh::detail::dynamics_of(system).model->route == routh::detail::Route::recursion;
}

Vector by_mass_matrix(const Nonlinear& system, const State& state, double time) {
    const routh::detail::Dynamics& dynamics = routh::detail::dynamics_of(system);
    const routh::detail::Point point{state.q.data(), state.v.data(), time};
    Vector result = Vector::Zero(system.size());
    dynamics.add_callbacks(point, result.data());
    routh::detail::accelerate_with_pivoting(dynamics, point, result.data());
    return result;
}

/// The tape's own q'', which no fallback has replaced.
Vector by_recursion(const Nonlinear& system, const State& state, double time) {
    const routh::detail::Dynamics& dynamics = routh::detail::dynamics_of(system);
    Vector force = Vector::Zero(system.size());
    dynamics.add_callbacks({state.q.data(), state.v.data(), time}, force.data());
    const routh::detail::Tape& tape = dynamics.own_tape();
    const double* const outputs =
        tape.run(dynamics.own_numbers(), {state.q.data(), state.v.data(), time, force.data()},
                 static_cast<std::size_t>(system.size()));
    CHECK(std::all_of(outputs + system.size(), outputs + tape.outputs.size(),
                      [](double margin) { return margin > 0; }));
    return Vector::Map(outputs, system.size());
}

/// A mechanism of random joints, each with a body, and some springs, dampers, rotors and forces.
class RandomTree {
public:
    /// In a steady one nothing depends on the time, and gears are linear.
    explicit RandomTree(unsigned seed, bool is_steady = false)
        : random_(seed), is_steady_(is_steady) {}

    Nonlinear in_space(int count) {
        std::vector<Space> frames{Space{}};
        for (int i = 0; i < count; ++i) {
            const Space parent = placed(frames[frames.size() - 1 - pick(std::min(i, 2) + 1)]);
            frames.push_back(spatial_joint("j" + std::to_string(i), parent));
            const Eigen::Matrix3d tensor{
                {0.3, 0.02, -0.03}, {0.02, 0.25, 0.04}, {-0.03, 0.04, 0.2}};
            parts_.add_body(1.5 + length(), tensor, placed(frames.back()));
            if (pick(3) == 0) {
                parts_.add_particle(0.4, frames.back().point({length(), 0, length() * drive()}));
            }
        }
        const Space other = frames[pick(count)];
        outputs = {frames.back().point({1, 2, 3})[0], rate(frames.back().point({1, 2, 3})[2])};
        parts_.add_spring(3, frames.back().point({0.1, 0.2, 0.3}), other.point({1, 0, 0}), 0.5)
            .add_damper(0.3, frames.back(), other)
            .add_force({1, drive(), -2}, frames[1].point({0.2, 0, 0.1}))
            .set_gravity({0.5, is_steady_ ? 0 : sin(parts_.time()), -9.81});
        return finished();
    }

    Nonlinear in_plane(int count) {
        std::vector<routh::Frame<2>> frames(1);
        for (int i = 0; i < count; ++i) {
            const std::string name = "j" + std::to_string(i);
            const routh::Frame<2> parent =
                frames[frames.size() - 1 - pick(std::min(i, 1) + 1)].rotated(length()).translated(
                    {length(), length()});
            switch (pick(6)) {
            case 0: frames.push_back(parts_.prismatic_joint(name, parent, {number(), 1})); break;
            case 1: frames.push_back(parts_.free_joint(name, parent)); break;
            case 2: frames.push_back(parts_.rolling_disc(name, parent, 0.3)); break;
            default: frames.push_back(parts_.revolute_joint(name, parent));
            }
            plain_.push_back(parts_.coordinate(parts_.size() - 1));
            parts_.add_body(2 + length(), 0.2,
                            frames.back().translated({length(), 0.2}).rotated(drive()));
        }
        outputs = {frames.back().point({1, 2})[0], rate(frames.back().point({1, 2})[1])};
        parts_.add_particle(0.7, frames.back().point({0.3, length()})).set_gravity({0, -9.81});
        return finished();
    }

    State state(Eigen::Index size) {
        State drawn = at_rest(size);
        for (Eigen::Index i = 0; i < size; ++i) {
            drawn.q[i] = 2 * number();
            drawn.v[i] = 2 * number();
        }
        return drawn;
    }

    /// A coordinate of a point on the last link, and the rate of another.
    std::vector<routh::Expr> outputs;

private:
    std::size_t pick(int count) { return random_() % static_cast<unsigned>(count); }
    double number() { return static_cast<double>(pick(2001)) / 1000 - 1; }

    /// Zero, a parameter or a plain number.
    routh::Expr length() {
        const std::size_t kind = pick(8);
        if (kind == 0) {
            return routh::parameter("p" + std::to_string(parameters_++), number());
        }
        return kind < 3 ? 0 : number();
    }

    /// Mostly a constant, and otherwise a function of the time or of an earlier coordinate.
    routh::Expr drive() {
        const std::size_t kind = pick(4);
        if (kind == 0 && !plain_.empty()) {
            const routh::Expr leader = plain_[pick(static_cast<int>(plain_.size()))];
            return pick(2) == 0 || is_steady_ ? -2 * leader + 0.1 : sin(leader) * parts_.time();
        }
        return kind == 1 && !is_steady_ ? cos(2 * parts_.time()) : 0.7;
    }

    Vector3d axis() {
        Vector3d along(0, 0, 0);
        along[static_cast<Eigen::Index>(pick(3))] = pick(2) == 0 ? 1 : -1;
        return pick(3) == 0 ? Vector3d(number(), number(), 1.5) : along;
    }

    Space placed(const Space& frame) {
        Space moved = frame.translated({length(), length(), length()});
        switch (pick(4)) {
        case 0: return moved.rotated(axis(), pi / 2);
        case 1: return moved.rotated(axis(), 3 * length());
        case 2: return moved.rotated(axis(), 1e-11);
        default: return moved;
        }
    }

    Space plain_joint(std::size_t kind, const std::string& name, const Space& parent) {
        switch (kind) {
        case 2: return parts_.universal_joint(name, parent, {1, 0, 0.2}, {0, 1, 0});
        case 3: return parts_.prismatic_joint(name, parent, axis());
        default: return parts_.revolute_joint(name, parent, axis());
        }
    }

    Space spatial_joint(const std::string& name, const Space& parent) {
        const std::size_t kind = parts_.size() == 0 ? pick(8) : pick(10);
        switch (kind) {
        case 0: return parts_.ball_joint(name, parent);
        case 1: return parts_.free_joint(name, parent);
        case 8: return parts_.revolute_joint(name, parent, axis(), drive());
        case 9: return parts_.prismatic_joint(name, parent, axis(), drive());
        default: break;
        }
        Space frame = plain_joint(kind, name, parent);
        plain_.push_back(parts_.coordinate(parts_.size() - 1));
        return frame;
    }

    Nonlinear finished() {
        for (const routh::Expr& coordinate : plain_) {
            if (pick(2) == 0) {
                parts_.add_inertia(0.05, pick(3) == 0 ? coordinate + 2 * plain_[0] : coordinate)
                    .add_spring(2, coordinate)
                    .add_damper(0.1, coordinate);
            }
        }
        return parts_.build();
    }

    std::mt19937 random_;
    bool is_steady_;
    routh::Mechanism<> parts_;
    /// The coordinates that belong to no ball or free joint in space.
    std::vector<routh::Expr> plain_;
    int parameters_ = 0;
};

TEST_CASE("the recursion agrees with the mass matrix on random trees") {
    for (unsigned seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        RandomTree tree(seed);
        const int count = 1 + static_cast<int>(seed % 5);
        Nonlinear system = seed % 3 == 0 ? tree.in_plane(count + 2) : tree.in_space(count);
        REQUIRE(takes_recursion(system));
        for (const std::string& name : std::vector(system.parameter_names())) {
            system = system.with_parameter(name, 0.35);
        }
        const State state = tree.state(system.size());
        if (seed % 2 == 0) {
            system = system.with_numeric_force(
                [](const Vector& q, const Vector& v, double t) -> Vector { return q + t * v; });
        }
        const Vector expected = by_mass_matrix(system, state, 0.4);
        CHECK(gap(by_recursion(system, state, 0.4), expected) < 1e-12 * expected.norm());
        CHECK(routh::accelerations(system, state, 0.4) == by_recursion(system, state, 0.4));
    }
}

TEST_CASE("a mass that no one joint carries is left to the mass matrix") {
    const auto with_particle = [](const auto& place) {
        routh::Mechanism<> parts;
        const Space upper = parts.revolute_joint("a", Space{}, {0, 1, 0});
        const Space lower = parts.revolute_joint("b", upper.translated({1, 0, 0}), {0, 0, 1});
        parts.add_body(1, {0.1, 0.1, 0.1}, lower).add_particle(2, place(upper, lower));
        return parts.set_gravity({0, 0, -9.81}).build();
    };
    using Point = Eigen::Vector3<routh::Expr>;
    const auto between = [](const Space& upper, const Space& lower) -> Point {
        return (upper.point({1, 1, 0}) + lower.point({1, 0, 0})) / 2;
    };
    const auto lifted = [](const Space&, const Space& lower) -> Point {
        return lower.point({1, 0, 0}) + Point(0, 0, 1);
    };
    const auto stretched = [](const Space&, const Space& lower) -> Point {
        return 2 * lower.point({1, 0, 0});
    };
    const auto midway = [](const Space&, const Space& lower) -> Point {
        return (lower.point({1, 1, 0}) + lower.point({1, 0, 0})) / 2;
    };
    CHECK(!takes_recursion(with_particle(between)));
    CHECK(!takes_recursion(with_particle(lifted)));
    CHECK(!takes_recursion(with_particle(stretched)));
    const Nonlinear carried = with_particle(midway);
    const State state{column({0.3, 0.8}), column({1, -2})};
    REQUIRE(takes_recursion(carried));
    CHECK(gap(by_recursion(carried, state, 0), by_mass_matrix(carried, state, 0)) < 1e-13);
    CHECK(
        !takes_recursion(carried.with_holonomic([](const auto& q, const auto&) { return q[0]; })));
}

TEST_CASE("a tree whose mass is singular names the coordinate, in any units") {
    for (const double unit : {1e-9, 1.0, 1e6}) {
        routh::Mechanism<> parts;
        const Space yawed = parts.revolute_joint("yaw", Space{}, {0, 0, 1});
        const Space pitched = parts.revolute_joint("pitch", yawed, {0, 1, 0});
        const Space rolled = parts.revolute_joint("roll", pitched, {1, 0, 0});
        const double moment = unit * unit;
        parts.add_body(1, {moment, 2 * moment, 2.5 * moment}, rolled.translated({unit, unit, 0}));
        const Nonlinear gimbal = parts.build();
        REQUIRE(takes_recursion(gimbal));
        const State regular{column({0.3, 1, 0.7}), column({1, 2, 3})};
        CHECK(gap(by_recursion(gimbal, regular, 0), by_mass_matrix(gimbal, regular, 0)) < 1e-12);
        CHECK_REFUSED("singular",
                      routh::accelerations(gimbal, State{column({0.3, pi / 2, 0.7}), regular.v}));
    }
}

/// The same system by Lagrange's equations alone.
Nonlinear without_recursion(const Nonlinear& system) {
    const routh::detail::Dynamics& dynamics = routh::detail::dynamics_of(system);
    routh::detail::Description description = dynamics.description();
    description.articulation = nullptr;
    return routh::detail::NonlinearAccess::make(
        routh::detail::record_dynamics(description, system.names(), dynamics.unconstrained));
}

TEST_CASE("the derivatives of the recursion are those of Lagrange's equations") {
    for (unsigned seed = 0; seed < 4; ++seed) {
        CAPTURE(seed);
        RandomTree tree(seed + 100);
        const int count = 1 + static_cast<int>(seed % 3);
        const Nonlinear system = seed % 3 == 0 ? tree.in_plane(count + 1) : tree.in_space(count);
        const State state = tree.state(system.size());
        const auto found = routh::acceleration_derivatives(system, state, 0.4);
        const auto expected =
            routh::acceleration_derivatives(without_recursion(system), state, 0.4);
        const double allowed = 1e-11 * (expected.by_position.norm() + expected.by_velocity.norm());
        CHECK(gap(found.by_position, expected.by_position) < allowed);
        CHECK(gap(found.by_velocity, expected.by_velocity) < allowed);
        CHECK(gap(found.by_time, expected.by_time) < allowed);
    }
}

TEST_CASE("a tree is simulated without its mass matrix, to the same motion") {
    for (unsigned seed = 0; seed < 4; ++seed) {
        CAPTURE(seed);
        RandomTree tree(seed + 200);
        const Nonlinear system = seed % 2 == 0 ? tree.in_plane(3) : tree.in_space(2);
        const Nonlinear whole = without_recursion(system);
        const State start = routh::consistent_state(system, tree.state(system.size()));
        const routh::TimeGrid grid{0, 0.05, 0.05};
        CHECK(gap(routh::simulate(system, start, grid).back().v,
                  routh::simulate(whole, start, grid).back().v) < 1e-8);
    }
}

TEST_CASE("the rounding of a long chain's joints does not stall its steps" *
          doctest::skip(is_slow_build)) {
    routh::Mechanism<> parts;
    routh::Frame<2> end;
    for (int i = 0; i < 200; ++i) {
        const auto link = parts.revolute_joint("joint" + std::to_string(i), end);
        parts.add_body(1, 1.0 / 12, link.translated({0.5, 0}));
        end = link.translated({1, 0});
    }
    const Nonlinear chain = parts.set_gravity({0, -9.81}).build();
    const State start{0.1 * Vector::LinSpaced(200, 0, 199).array().sin(), Vector::Zero(200)};
    const routh::TimeGrid grid{0, 0.02, 0.02};
    // No step is longer than a hundredth of the run.
    const State last =
        routh::simulate(chain, start, grid, routh::Adaptive{.max_steps = 150}).back();
    const State expected =
        routh::simulate(chain, start, routh::TimeGrid{0, 0.02, 0.001}, routh::RungeKutta4{}).back();
    CHECK(gap(last.v, expected.v) < 1e-9);
}

TEST_CASE("joints that move only by the rounding of others do not stall the steps") {
    routh::Mechanism<> parts;
    Space link = parts.free_joint("base", Space{});
    const std::array<Eigen::Vector3d, 4> axes{{{0, 0, 1}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}}};
    double mass = 1;
    for (const Eigen::Vector3d& axis : axes) {
        parts.add_body(mass, {0.01 * mass, 0.02 * mass, 0.025 * mass},
                       link.translated({0.07, 1e-4 * mass, 0.03}));
        link = parts.revolute_joint("joint" + std::to_string(parts.size()),
                                    link.translated({0.13, 0, 0.11}), axis);
        mass /= 3;
    }
    parts.add_body(mass, {1e-5, 2e-5, 2e-5}, link.translated({0.01, 0, 0}));
    const Nonlinear arm = parts.set_gravity({0, 0, -9.81}).build();
    for (const Nonlinear& system : {arm, without_recursion(arm)}) {
        State expected = routh::neutral_state(system);
        const State last = routh::simulate(system, expected, routh::TimeGrid{0, 1, 1},
                                           routh::Adaptive{.max_steps = 300})
                               .back();
        expected.q[2] = -9.81 / 2;
        CHECK(gap(last.q, expected.q) < 1e-10);
    }
}

bool has_rest_tapes(const Nonlinear& system, const Vector& q) {
    routh::detail::RestTerms terms{true};
    return routh::detail::linearize_resting_tree(routh::detail::dynamics_of(system), {}, q, {},
                                                 terms);
}

void check_alike(const Matrix& found, const Matrix& expected, double scale) {
    CHECK(gap(found, expected) <= 1e-11 * scale);
    CHECK(((expected.array() != 0) || (found.array() == 0)).all());
}

TEST_CASE("a resting tree's linear model and plant are those of the general route") {
    for (unsigned seed = 0; seed < 4; ++seed) {
        CAPTURE(seed);
        RandomTree tree(seed, true);
        const int count = 1 + static_cast<int>(seed % 3);
        const Nonlinear loose = seed % 3 == 0 ? tree.in_plane(count + 1) : tree.in_space(count);
        State rest{tree.state(loose.size()).q, Vector::Zero(loose.size())};
        routh::detail::normalise_attitudes(routh::detail::dynamics_of(loose).description(), rest);
        const Vector holding = routh::inverse_dynamics(loose, rest, rest.v);
        const Nonlinear system = loose.with_force([&](const auto& q, const auto&, const auto&) {
            Eigen::VectorX<routh::Expr> force = holding.cast<routh::Expr>();
            force[0] = routh::parameter("u", 0) * cos(q[q.size() - 1]) + holding[0];
            return force;
        });
        REQUIRE(has_rest_tapes(system, rest.q));
        const Nonlinear general = without_recursion(system);
        const System found = routh::linearize(system, rest.q);
        const System expected = routh::linearize(general, rest.q);
        CHECK(found.names() == expected.names());
        check_alike(found.mass(), expected.mass(), expected.mass().norm());
        check_alike(found.stiffness(), expected.stiffness(), expected.stiffness().norm());
        check_alike(found.circulatory(), expected.circulatory(), expected.stiffness().norm());
        check_alike(found.damping(), expected.damping(), expected.damping().norm());
        check_alike(found.gyroscopic(), expected.gyroscopic(), expected.damping().norm());

        routh::Ports ports{.inputs = {"u"}};
        if (seed > 0) {
            ports.outputs = tree.outputs;
        }
        const routh::Plant plant = routh::state_space(system, rest.q, ports);
        const routh::Plant other = routh::state_space(general, rest.q, ports);
        check_alike(plant.c, other.c, other.c.norm());
        CHECK(plant.d == other.d);
        CHECK(gap(plant.a, other.a) < 1e-11 * other.a.norm());
        CHECK(gap(plant.b, other.b) <= 1e-11 * other.b.norm());
        CHECK(plant.output_names == other.output_names);
        const State near{rest.q + 0.1 * tree.state(loose.size()).q, tree.state(loose.size()).v};
        CHECK(gap(plant.deviation(near, 1), other.deviation(near, 1)) < 1e-12);
    }
}

TEST_CASE("a resting tree keeps the zeros and refusals of linearize") {
    const auto arm = [](double unit, const auto& extend) {
        routh::Mechanism<> parts;
        const Space root = Space{}.translated({1e6 * unit, 0, 0}).rotated_z(0.4);
        const Space turret = parts.revolute_joint("yaw", root, {0, 0, 1});
        const Space boom = parts.revolute_joint("pitch", turret.rotated_z(0.3), {3, 4, 0});
        const double moment = unit * unit;
        parts.add_body(2, moment, boom.translated({0, 0, -unit})).set_gravity({0, 0, -9.81 * unit});
        extend(parts, parts.coordinate("pitch"));
        return parts.build();
    };
    for (const double unit : {1e-9, 1.0, 1e6}) {
        const Nonlinear plain = arm(unit, [](auto&, auto) {});
        REQUIRE(has_rest_tapes(plain, column({0.7, pi})));
        const System upright = routh::linearize(plain, {0.7, pi});
        CHECK(gap(upright.stiffness()(1, 1) / (unit * unit), -2 * 9.81) < 1e-13);
        CHECK(upright.stiffness()(0, 0) == 0);
        CHECK(upright.stiffness()(0, 1) == 0);
        CHECK(upright.mass()(0, 1) == 0);
        CHECK_REFUSED("not an equilibrium", routh::linearize(plain, {0.7, 1e-5}));
    }
    const Nonlinear stopped =
        arm(1, [](auto& parts, auto pitch) { parts.add_spring(5, max(pitch, routh::Expr(0))); });
    CHECK_REFUSED("kink", routh::linearize(stopped, {0, 0}));
    CHECK(has_rest_tapes(stopped, column({0, -pi})));
    const Nonlinear rubbing =
        arm(1, [](auto& parts, auto pitch) { parts.add_torque(-abs(rate(pitch)), pitch); });
    CHECK_REFUSED("kink", routh::linearize(rubbing, {0, 0}));
    const routh::Expr u = routh::parameter("u", 0);
    const Nonlinear towed =
        arm(1, [&](auto& parts, auto pitch) { parts.add_damper(1, pitch - u); });
    CHECK_REFUSED("rate", routh::state_space(towed, {0, 0}, {.inputs = {"u"}}));
    const Nonlinear rectified =
        arm(1, [&](auto& parts, auto pitch) { parts.add_torque(abs(u), pitch); });
    CHECK_REFUSED("kink", routh::state_space(rectified, {0, 0}, {.inputs = {"u"}}));
}

TEST_CASE("a resting tree's forces and outputs may have any function, away from its kinks") {
    routh::Mechanism<> parts;
    const Space link = parts.revolute_joint("a", Space{}, {0, 0, 1});
    const routh::Expr a = parts.coordinate(0);
    const routh::Expr u = routh::parameter("u", 0);
    parts.add_body(1, 2, link).add_torque(u, a);
    const auto loaded = [&](const routh::Expr& torque) {
        return routh::Mechanism<>(parts).add_torque(torque, a).build();
    };
    const Nonlinear smooth = loaded(1 - exp(a) - tan(2 * a) - asin(3 * a) - log1p(4 * a) -
                                    atan2(5 * a, 1 + a) - routh::parameter("c", 6) * tanh(rate(a)));
    for (const double c : {6.0, 7.0}) {
        const Nonlinear system = c == 6 ? smooth : smooth.with_parameter("c", c);
        REQUIRE(has_rest_tapes(system, column({0})));
        CHECK(gap(routh::linearize(system, {0}).stiffness()(0, 0), 15.0) < 1e-14);
        CHECK(gap(routh::linearize(system, {0}).damping()(0, 0), c) < 1e-14);
    }
    CHECK(!has_rest_tapes(loaded(exp(-a)), column({0})));
    CHECK(!has_rest_tapes(loaded(exp(-1000 * a)), column({1})));
    CHECK_REFUSED("kink", routh::linearize(loaded(pi - atan2(sin(a), a - 1)), {0}));

    const auto plant_with = [&](const routh::Expr& output) {
        return routh::state_space(smooth, {0}, {.inputs = {"u"}, .outputs = {output}});
    };
    CHECK(plant_with(exp(2 * a) + 3 * rate(a)).c == Matrix{{2, 3}});
    CHECK(plant_with(a + 4 * u).d(0, 0) == 4);
    CHECK(gap(plant_with(rate(rate(a))).d(0, 0), 0.5) < 1e-15);
    CHECK_REFUSED("kink", plant_with(abs(a)));
    CHECK_REFUSED("rate", plant_with(rate(a - u)));
    CHECK_REFUSED("changes with time", plant_with(a * sin(parts.time())));
}

} // namespace
} // namespace test
