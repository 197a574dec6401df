#include "support/disguises.hpp"
#include "support/scenes.hpp"

#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>

#include <array>
#include <cstdlib>

namespace test {
namespace {

namespace engine = routh::detail;

/// What a random linkage has beyond a tree of rods and pinned bodies.
struct Extras {
    int loops = 0;
    /// Rods that are given twice, and rods between two points of one body.
    int redundant = 0;
    /// Points without mass, each held by two rods.
    int massless = 0;
    /// Constraints on velocities, and contacts that touch, every other one rough.
    int skates = 0;
    int contacts = 0;
};

/// A planar linkage of twelve members, in a position that meets its constraints.
Scene random_linkage(unsigned seed, const Extras& extras) {
    struct Joint {
        Eigen::Vector2<Expr> point;
        Eigen::Vector2d at;
    };
    constexpr int members = 12;
    Dice dice(seed);
    const int bodies = dice.from(0, members / 2);
    routh::Mechanism<> parts(2 * (members + extras.massless) + bodies);
    State start = at_rest(parts.size());
    std::vector<Joint> joints{{{0, 0}, {0, 0}}};
    std::vector<Eigen::Index> angles;
    Eigen::Index next = 0;
    const auto any = [&](int within) {
        const int last = static_cast<int>(joints.size()) - 1;
        return joints[static_cast<std::size_t>(dice.from(std::max(0, last - within), last))];
    };
    const auto add_point = [&](const Eigen::Vector2d& at) {
        start.q[next] = at[0];
        start.q[next + 1] = at[1];
        joints.push_back({{parts.coordinate(next), parts.coordinate(next + 1)}, at});
        next += 2;
        return joints.back();
    };
    const auto add_rod = [&](const Joint& a, const Joint& b) {
        parts.add_rod(a.point, b.point, std::hypot(a.at[0] - b.at[0], a.at[1] - b.at[1]));
    };
    for (int i = 0; i < members; ++i) {
        const Joint parent = any(1);
        const double angle = dice.between(-3, 3);
        const Joint own =
            add_point({parent.at[0] + std::cos(angle), parent.at[1] + std::sin(angle)});
        if (i >= bodies) {
            parts.add_particle(dice.between(0.5, 2), own.point);
            for (int k = 0; k <= (i >= members - extras.redundant ? 1 : 0); ++k) {
                add_rod(parent, own);
            }
            continue;
        }
        // The centre of mass is off the origin, so that M is not diagonal.
        const routh::Frame<2> body(own.point, parts.coordinate(next));
        angles.push_back(next);
        start.q[next++] = angle;
        parts.add_body(dice.between(0.5, 2), 0.1, body.translated({-0.4, 0.1}));
        parts.add_pin(body.point({-1, 0}), parent.point);
        if (i < extras.redundant) {
            add_rod(parent, own);
        }
    }
    for (int k = 0; k < extras.loops; ++k) {
        add_rod(joints[static_cast<std::size_t>(dice.from(0, 4))], any(4));
    }
    for (int k = 0; k < extras.massless; ++k) {
        const std::array<Joint, 2> ends{joints[static_cast<std::size_t>(k) + 1], any(4)};
        const Joint knot = add_point({dice.between(-2, 2), dice.between(-2, 2)});
        add_rod(ends[0], knot);
        add_rod(ends[1], knot);
    }
    for (int k = 0; k < extras.skates; ++k) {
        const Joint skate = any(6);
        parts.add_nonholonomic(rate(skate.point[0]) - sin(skate.point[0]) * rate(skate.point[1]));
    }
    for (int k = 0; k < extras.contacts; ++k) {
        const Joint& foot = joints[static_cast<std::size_t>(members - 2 * k)];
        parts.add_one_sided(foot.point[1] - foot.at[1]);
        if (k % 2 == 0) {
            parts.add_friction(rate(foot.point[0]), parts.multiplier(parts.constraint_count() - 1),
                               routh::Friction{0.1});
        }
    }
    for (Eigen::Index j = 0; j < start.v.size() && extras.contacts == 0; ++j) {
        start.v[j] = dice.between(-1, 1);
    }
    return {parts.set_gravity({1, -9.81}).build(), start, {}, angles};
}

/// A solver at a state, with a factorisation of its own.
template <class Method>
engine::ConstrainedMotion<> solver_at(const Nonlinear& system, const State& state) {
    engine::ConstrainedMotion<> motion;
    motion.use(Method());
    motion.begin(engine::dynamics_of(system), {state.q.data(), state.v.data(), 0});
    return motion;
}

/// Projects a state onto all its constraints, and solves for the motion there.
template <class Method>
engine::ConstrainedMotion<> solved_by(const Nonlinear& system, const State& guess) {
    engine::ConstrainedMotion<> motion = solver_at<Method>(system, guess);
    engine::ContactState contacts;
    contacts.reset(engine::dynamics_of(system).description());
    motion.project(contacts.holds);
    motion.follow(contacts);
    return motion;
}

bool stays_sparse(const Nonlinear& system, const State& state) {
    const auto motion = solved_by<engine::SparseFactorisation<>>(system, state);
    return !dynamic_cast<const engine::SparseFactorisation<>&>(motion.factorisation()).is_dense();
}

double share_off(const Vector& found, const Vector& expected) {
    return gap(found, expected) / expected.lpNorm<Eigen::Infinity>();
}

/// Checks the library's own route against the dense factorisation.
void check_against_dense(const Nonlinear& system, const State& guess, double tolerance) {
    const auto dense = solved_by<engine::DenseFactorisation<>>(system, guess);
    const State state = routh::consistent_state(system, guess);
    CHECK(gap(state, State{dense.q, dense.v}) < tolerance);
    CHECK(share_off(routh::accelerations(system, state), dense.x) < tolerance);
    CHECK(share_off(routh::multipliers(system, state), dense.multipliers) < tolerance);
    CHECK(routh::has_unique_multipliers(system, state) ==
          dense.factorisation().redundant_rows().empty());
    CHECK(stays_sparse(system, state));
}

/// ROUTH_LINKAGES sets how many random linkages each test tries.
unsigned long linkage_count() {
    const char* const asked = std::getenv("ROUTH_LINKAGES");
    return asked != nullptr ? std::stoul(asked) : 8;
}

TEST_CASE("the sparse and the dense factorisation agree on random linkages") {
    for (unsigned seed = 0; seed < linkage_count(); ++seed) {
        CAPTURE(seed);
        const auto count = [seed](unsigned bit) { return (seed & bit) != 0 ? 2 : 0; };
        const Scene scene = random_linkage(seed, {.loops = count(1),
                                                  .redundant = count(2),
                                                  .massless = count(4),
                                                  .skates = seed % 3 == 0 ? 1 : 0});
        State guess = scene.start;
        for (Eigen::Index j = 0; j < guess.q.size(); ++j) {
            guess.q[j] += 1e-6 * guess.v[j];
        }
        check_against_dense(scene.system, guess, 1e-10);
    }
}

/// Five free bodies in space, each on a pin or a hinge of an earlier one, and a rod to the ground.
/// For an odd seed the last body has a second pin, which is redundant in one row.
Scene random_spatial_linkage(unsigned seed) {
    constexpr int bodies = 5;
    Dice dice(seed);
    const auto any_vector = [&dice] {
        return Eigen::Vector3d{{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)}};
    };
    routh::Mechanism<> parts;
    State start = at_rest(Eigen::Index{7} * bodies);
    std::vector<routh::Frame<3>> frames(1);
    std::vector<Eigen::Vector3d> origins{{0, 0, 0}};
    const auto frame_at = [&](std::size_t body, const Eigen::Vector3d& at) {
        const Eigen::Vector3d arm = at - origins[body];
        return frames[body].translated({arm[0], arm[1], arm[2]});
    };
    for (Eigen::Index i = 0; i < bodies; ++i) {
        const std::size_t own = frames.size();
        const auto parent = static_cast<std::size_t>(dice.from(0, static_cast<int>(i)));
        origins.push_back(any_vector());
        frames.push_back(parts.free_joint("body" + std::to_string(i), frames[0]));
        parts.add_body(dice.between(0.5, 2), {0.2, 0.3, 0.4}, frame_at(own, any_vector()));
        start.q.segment(7 * i, 4) << origins[own], 1;
        start.v.segment(7 * i, 7) << any_vector(), 0, any_vector();
        const bool is_last = i + 1 == bodies;
        for (unsigned k = 0; k <= (is_last ? seed % 2 : 0); ++k) {
            const Eigen::Vector3d at = any_vector();
            if (i % 2 == 0) {
                parts.add_pin(frame_at(own, at).origin(), frame_at(parent, at).origin());
            } else {
                parts.add_hinge(frame_at(own, at), frame_at(parent, at), any_vector());
            }
        }
    }
    parts.add_rod({0, 0, 0}, frames[3].origin(), origins[3].norm());
    return {parts.set_gravity({0, 0, -9.81}).build(), start, {}, {}};
}

TEST_CASE("the sparse and the dense factorisation agree on random linkages in space") {
    for (unsigned seed = 0; seed < linkage_count() / 4; ++seed) {
        CAPTURE(seed);
        const Scene scene = random_spatial_linkage(seed);
        const State state = routh::consistent_state(scene.system, scene.start);
        check_against_dense(scene.system, state, 1e-10);
        CHECK(routh::has_unique_multipliers(scene.system, state) == (seed % 2 == 0));
    }
}

TEST_CASE("a rod beside a pin changes nothing in the nearest consistent velocity") {
    routh::Mechanism<> parts{"x", "y", "angle"};
    const routh::Frame<2> body({parts.coordinate(0), parts.coordinate(1)}, parts.coordinate(2));
    parts.add_body(1, 1, body).add_pin(body.point({-1, 0}), {0, 0});
    const Nonlinear system = parts.add_rod({0, 0}, body.origin(), 1).build();
    // The angular momentum about the pin stays 4.
    const State found =
        routh::consistent_state(system, State{column({1, 0, 0}), column({1, 3, 1})});
    CHECK(gap(found.v, column({0, 2, 2})) < 1e-14);
}

TEST_CASE("a large linkage with redundant rows moves alike in every disguise") {
    const Scene scene = random_linkage(3, {.loops = 2, .redundant = 2, .massless = 1});
    const auto dense = solved_by<engine::DenseFactorisation<>>(scene.system, scene.start);
    for (const Disguise& disguise : disguises(Bystander::coasts, scene.angles)) {
        CAPTURE(disguise.name);
        const Nonlinear system = disguise(scene.system);
        const State state = routh::consistent_state(system, disguise(scene.start));
        const State plain = disguise.plain({state.q, routh::accelerations(system, state)});
        const double tolerance = disguise.shift == 0 ? 1e-11 : 1e-7;
        CHECK(gap(disguise.plain(state).v, dense.v) < tolerance);
        CHECK(share_off(plain.v * disguise.time, dense.x) < tolerance);
        CHECK(!routh::has_unique_multipliers(system, state));
    }
}

TEST_CASE("the contacts of random linkages are chosen as by the dense search") {
    for (unsigned seed = 0; seed < linkage_count(); ++seed) {
        CAPTURE(seed);
        const int extra = static_cast<int>(seed % 2);
        const Scene scene =
            random_linkage(seed, {.loops = extra, .redundant = extra, .contacts = 4});
        auto dense = solver_at<engine::DenseFactorisation<>>(scene.system, scene.start);
        engine::ContactState contacts;
        contacts.reset(engine::dynamics_of(scene.system).description());
        engine::Flags undecided(dense.count());
        for (Eigen::Index i = 0; i < dense.count(); ++i) {
            undecided[i] = dense.can_yield(i);
        }
        dense.load = dense.force;
        dense.bias = dense.biases;
        const Vector scales = engine::margins_for_a_user(dense, dense.applied).scales.accelerations;
        REQUIRE(engine::ContactSearch<>(dense, contacts, undecided, engine::Problem::motion, scales)
                    .run());
        CHECK(share_off(routh::accelerations(scene.system, scene.start), dense.x) < 1e-11);
        CHECK(share_off(routh::constraint_forces(scene.system, scene.start),
                        dense.force_of(dense.multipliers)) < 1e-11);
    }
}

/// Particles on rods of unit length, hanging straight down at rest. The last has its own mass.
Scene hanging_rope(Eigen::Index count, double mass, double load) {
    routh::Mechanism<> parts(2 * count);
    State start = at_rest(2 * count);
    Eigen::Vector2<Expr> last(0, 0);
    for (Eigen::Index i = 0; i < count; ++i) {
        const Eigen::Vector2<Expr> next(parts.coordinate(2 * i), parts.coordinate(2 * i + 1));
        parts.add_particle(i + 1 < count ? mass : load, next).add_rod(last, next, 1);
        last = next;
        start.q[2 * i + 1] = -static_cast<double>(i + 1);
    }
    return {parts.set_gravity({0, -10}).build(), start, {}, {}};
}

TEST_CASE("a light rope under a heavy load has a weak pivot, and stays sparse") {
    Scene rope = hanging_rope(12, 1, 1e8);
    const Vector tensions = routh::multipliers(rope.system, rope.start).cwiseAbs();
    CHECK(share_off(tensions, Vector::LinSpaced(12, 1e9 + 110, 1e9)) < 1e-14);
    for (Eigen::Index i = 0; i < 12; ++i) {
        rope.start.q[2 * i] = 1e-3 * std::sin(static_cast<double>(i));
        rope.start.v[2 * i] = std::cos(static_cast<double>(i));
    }
    rope.start.q = routh::consistent_state(rope.system, rope.start).q;
    CHECK(solved_by<engine::SplitFactorisation<>>(rope.system, rope.start).factorisation().rank() !=
          engine::Rank::regular);
    check_against_dense(rope.system, rope.start, 1e-9);
}

TEST_CASE("a large mechanism names the motions that have no mass") {
    const Scene rope = hanging_rope(12, 1, 0);
    CHECK_THROWS_WITH_AS(routh::accelerations(rope.system, rope.start),
                         doctest::Contains("singular on a motion that the constraints allow, of "
                                           "q22;"),
                         routh::SimulationError);
}

TEST_CASE("pendulums on one cart, in absolute coordinates, stay sparse") {
    constexpr Eigen::Index count = 34;
    routh::Mechanism<> parts(2 * count + 1);
    const Expr cart = parts.coordinate(2 * count);
    State start = at_rest(2 * count + 1);
    double push = 0;
    double mass = 5;
    for (Eigen::Index i = 0; i < count; ++i) {
        const Eigen::Vector2<Expr> bob(parts.coordinate(2 * i), parts.coordinate(2 * i + 1));
        parts.add_particle(1, bob).add_rod({cart, 0}, bob, 1);
        const double angle = std::sin(static_cast<double>(i)) + 0.3;
        start.q[2 * i] = std::sin(angle);
        start.q[2 * i + 1] = -std::cos(angle);
        push += 10 * std::sin(angle) * std::cos(angle);
        mass += std::pow(std::sin(angle), 2);
    }
    const Nonlinear system = parts.add_particle(5, {cart, 0}).set_gravity({0, -10}).build();
    CHECK(gap(routh::accelerations(system, start)[2 * count], push / mass) < 1e-13);
    CHECK(stays_sparse(system, start));
}

TEST_CASE("a parallelogram that carries a rope goes straight through its flat position") {
    constexpr Eigen::Index count = 10;
    routh::Mechanism<> parts(2 * count);
    State start = at_rest(2 * count);
    std::vector<Eigen::Vector2<Expr>> points;
    for (Eigen::Index i = 0; i < count; ++i) {
        points.emplace_back(parts.coordinate(2 * i), parts.coordinate(2 * i + 1));
        const Eigen::Vector2<Expr> ground(2 * static_cast<double>(i), 0);
        parts.add_particle(1, points.back())
            .add_rod(i < 2 ? ground : points.end()[-2], points.back(), 1);
        start.q[2 * i] = i == 0 ? 1 : 3;
        start.q[2 * i + 1] = -static_cast<double>(std::max<Eigen::Index>(0, i - 1));
        start.v[2 * i + 1] = 2;
    }
    const Nonlinear system = parts.add_rod(points[0], points[1], 2).build();
    const auto dense = solved_by<engine::DenseFactorisation<>>(system, start);
    REQUIRE(dense.factorisation().rank() == engine::Rank::crossing);
    CHECK(share_off(routh::accelerations(system, start), dense.x) < 1e-12);
    // Both cranks turn at 2 rad/s.
    CHECK(gap(dense.x.head(4), column({-4, 0, -4, 0})) < 1e-12);
}

} // namespace
} // namespace test
