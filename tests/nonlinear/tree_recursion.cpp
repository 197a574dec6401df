// The recursion over a tree of joints, against Lagrange's equations with their mass matrix.

#include "support/bodies.hpp"

#include <routh/nonlinear/detail/model/model.hpp>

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
    explicit RandomTree(unsigned seed) : random_(seed) {}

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
        parts_.add_spring(3, frames.back().point({0.1, 0.2, 0.3}), other.point({1, 0, 0}), 0.5)
            .add_damper(0.3, frames.back(), other)
            .add_force({1, drive(), -2}, frames[1].point({0.2, 0, 0.1}))
            .set_gravity({0.5, sin(parts_.time()), -9.81});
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
            return pick(2) == 0 ? -2 * leader + 0.1 : sin(leader) * parts_.time();
        }
        return kind == 1 ? cos(2 * parts_.time()) : 0.7;
    }

    Vector3d axis() {
        Vector3d along(0, 0, 0);
        along[static_cast<Eigen::Index>(pick(3))] = pick(2) == 0 ? 1 : -1;
        return pick(3) == 0 ? Vector3d(number(), number(), 1.5) : along;
    }

    Space placed(const Space& frame) {
        const Space moved = frame.translated({length(), length(), length()});
        switch (pick(4)) {
        case 0: return moved.rotated(axis(), pi / 2);
        case 1: return moved.rotated(axis(), 3 * length());
        case 2: return moved.rotated(axis(), 1e-11);
        default: return moved;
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
        Space frame = kind == 2   ? parts_.universal_joint(name, parent, {1, 0, 0.2}, {0, 1, 0})
                      : kind == 3 ? parts_.prismatic_joint(name, parent, axis())
                                  : parts_.revolute_joint(name, parent, axis());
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

} // namespace
} // namespace test
