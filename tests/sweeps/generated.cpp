#include "generated_models.hpp"
#include "models_to_generate.hpp"
#include "stored/format_1.h"
#include "stored/format_2.h"
#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <sstream>
#include <stdexcept>
#include <string>

namespace test {
namespace {

TEST_CASE("a generated class equals its recorded system") {
    const Nonlinear recorded = awkward_model().with_parameter("length", 0.6);
    const auto generated = lab::deep::Awkward().with_parameter("length", 0.6);
    CHECK(generated.names() == recorded.names());
    CHECK(generated.parameter_names() == recorded.parameter_names());
    CHECK(generated.breakpoints() == recorded.breakpoints());
    Random random(5);
    for (int trial = 0; trial < 20; ++trial) {
        const State state = random.state(2);
        const double t = random.number();
        CHECK(gap(accelerations(generated, state, t), accelerations(recorded, state, t)) < 1e-13);
        CHECK(gap(generated.mass(state, t), recorded.mass(state, t)) < 1e-14);
        CHECK(gap(routh::energy(generated, state, t), energy(recorded, state, t)) < 1e-13);
        CHECK(gap(routh::momenta(generated, state, t), momenta(recorded, state, t)) < 1e-14);
    }
    const State start{column({0.5, 1}), column({1, 0})};
    const auto compare = [&](const auto& method) {
        const Grid grid{0, 0.3, 0.1};
        return gap(routh::simulate(generated, start, grid, method).back(),
                   simulate(recorded, start, grid, method).back());
    };
    CHECK(compare(routh::Adaptive{}) < 1e-12);
    CHECK(compare(routh::Stiff{1e-4}) < 1e-12);
    CHECK(compare(routh::GaussLegendre<4>{}) < 1e-12);
    CHECK_THROWS_AS(static_cast<void>(generated.with_parameter("mass", -1)), std::invalid_argument);
    CHECK_THROWS_AS(static_cast<void>(generated.parameter("none")), std::invalid_argument);
}

TEST_CASE("where its mass is not definite, routh solves or names the fault") {
    CHECK(gap(routh::accelerations(Fickle(), single(-4, 2))[0], 0.25) < 1e-15);
    CHECK_REFUSED("singular in q0", routh::accelerations(Fickle(), single(0, 0)));
}

/// At seeded states, the class's own solve agrees with the recorded system.
template <class Generated>
void check_own_solve(const Generated& generated, const Nonlinear& recorded) {
    Random random(7);
    for (int trial = 0; trial < 5; ++trial) {
        const double t = random.number();
        const State state = consistent_state(recorded, random.state(recorded.size()), t);
        Vector found(recorded.size());
        CHECK(generated.accelerate(state.q, state.v, t, found));
        CHECK(gap(found, accelerations(recorded, state, t)) < 1e-12 * (1 + found.norm()));
        CHECK(gap(generated.mass(state, t), recorded.mass(state, t)) < 1e-12);
        CHECK(gap(routh::energy(generated, state, t), energy(recorded, state, t)) < 1e-12);
    }
}

TEST_CASE("generated code solves constraints, and ball and free joints") {
    check_own_solve(TwinRods().with_parameter("mass", 3),
                    twin_rods_model().with_parameter("mass", 3));
    check_own_solve(SliderCrank(), slider_crank_model());
    check_own_solve(Skate(), skate_model());
    check_own_solve(TiedBody(), spatial_model(true));
    check_own_solve(FloatingBodies(), spatial_model(false));
}

/// A floating trunk with four limbs of seven joints each, of which two are pinned at their ends.
Nonlinear standing_humanoid() {
    routh::Mechanism<> parts;
    const routh::Frame<3> trunk = parts.free_joint("trunk", routh::Frame<3>());
    parts.add_body(20, {0.9, 0.7, 0.4}, trunk);
    for (int limb = 0; limb < 4; ++limb) {
        routh::Frame<3> link = trunk.translated({0, limb % 2 - 0.5, limb < 2 ? -0.3 : 0.4});
        for (int joint = 0; joint < 7; ++joint) {
            link = parts
                       .revolute_joint(std::to_string(7 * limb + joint), link,
                                       Eigen::Vector3d::Unit(joint % 3))
                       .translated({0.01, 0.02, -0.1});
            parts.add_body(1 + limb, {0.02, 0.03, 0.04}, link);
        }
        if (limb < 2) {
            parts.add_pin(link.origin(), {0, limb - 0.5, -0.8});
        }
    }
    return parts.set_gravity({0, 0, -9.81}).build();
}

// The benchmarks compile a humanoid, and check it against Pinocchio.
TEST_CASE("a humanoid of 35 coordinates is generated, also with constraints" *
          doctest::skip(is_slow_build)) {
    const std::string header = to_cpp(standing_humanoid(), "Humanoid");
    CHECK(header.find("result[34] = ") != std::string::npos);
}

TEST_CASE("a generated class keeps to its constraints and its unit quaternion") {
    const Nonlinear recorded = spatial_model(true).with_parameter("mass", 0.7);
    const TiedBody generated = TiedBody().with_parameter("mass", 0.7);
    auto guess = routh::neutral_state(generated);
    guess.v << 0, 1, 2, -1;
    const auto start = routh::consistent_state(generated, guess);
    CHECK(gap(routh::multipliers(generated, start), multipliers(recorded, start)) < 1e-11);
    const auto compare = [&](const auto& method) {
        const Grid grid{0, 0.3, 0.1};
        const auto end = routh::simulate(generated, start, grid, method).back();
        CHECK(gap(end, simulate(recorded, start, grid, method).back()) < 1e-11);
        CHECK(routh::constraint_residuals(generated, end).norm() < 1e-14);
        CHECK(gap(end.q.norm(), 1) < 1e-15);
    };
    compare(routh::Adaptive{1e-5});
    compare(routh::RungeKutta4{});
    compare(routh::GaussLegendre<2>{});
    CHECK_REFUSED("for the rod on", routh::simulate(generated, guess, Grid{0, 1, 1}));
    guess.q *= 2;
    CHECK_REFUSED("the joint \"ball\" has the length 2",
                  routh::simulate(generated, guess, Grid{0, 1, 1}));
    // A knife edge runs along a cycloid.
    const State spin{Vector::Zero(3), column({0, 0, 1})};
    CHECK(gap(routh::simulate(Skate(), spin, Grid{0, 1, 1}).back().q[0], std::pow(std::sin(1), 2)) <
          1e-9);
}

TEST_CASE("a generated class passes a loss of rank, and takes redundant rows") {
    // With equal links the tip moves as 2 cos θ, so T = (1 + 4 sin²θ) θ'²/2.
    const Nonlinear reduced = particle([](const Expr& x, const Expr& v, const Expr& /*t*/) {
        return (1 + 4 * sin(x) * sin(x)) * v * v / 2;
    });
    const double angle = finely(reduced, single(1.2, 2), 0.5).q[0];
    CHECK(angle > 2);
    CHECK(gap(routh::simulate(SliderCrank(), planar(1.2, -1.2, 2, -2), Grid{0, 0.5, 0.5}).back().q,
              column({angle, -angle})) < 1e-8);
    const std::array<double, 4> upright{pi / 2, -pi / 2, 2, -2};
    std::array<double, 4> rate{};
    CHECK_THROWS_WITH_AS(SliderCrank()(upright, rate, 0), doctest::Contains("loss of rank"),
                         std::domain_error);

    // Each of the three masses moves as a pendulum of unit length.
    const State tilted{column({-1, -1, -1, 0}), Vector::Zero(4)};
    const Nonlinear pendulum = in_potential([](const Expr& x) { return 9.81 * sin(x); });
    CHECK(gap(routh::simulate(ParallelCranks(), tilted, Grid{0, 0.3, 0.3}).back().q[2],
              finely(pendulum, single(-1, 0), 0.3).q[0]) < 1e-9);

    // At these values the rod that was redundant no longer is.
    CHECK_REFUSED("contradicts the others",
                  routh::accelerations(TwinRods().with_parameter("other", 2), planar(0, -1), 0));
}

TEST_CASE("a stored header of format 1 still works") {
    // It was written for L = x'²/2 + g cos x, whose small swings have ω² = g.
    const auto pendulum = StoredPendulum().with_parameter("g", 4);
    const State start = single(1e-6, 0);
    CHECK(gap(routh::energy(pendulum, single(0, 2)), 2 - 4) < 1e-15);
    const auto error = [&](const auto& method) {
        return gap(routh::simulate(pendulum, start, Grid{0, 1, 0.05}, method).back().q[0] * 1e6,
                   std::cos(2));
    };
    CHECK(error(routh::Adaptive{}) < 1e-6);
    CHECK(error(routh::Stiff{1e-8}) < 1e-6);
    CHECK(error(routh::GaussLegendre<6>{}) < 1e-6);
}

TEST_CASE("a stored header of format 2 still works") {
    // It was written for unit masses on x, y and z with x = y and z' = y', for w'' = expm1(w) − 2
    // sin w, and for a sphere of unit moments on a ball joint. The parameter is a force on x, and a
    // torque about the third axis.
    const auto system = StoredGears().with_parameter("push", 3);
    const auto start = routh::neutral_state(system);
    const Vector expected = column({0.5, 0.5, 0.5, 0, std::cos(0.75), 0, 0, std::sin(0.75)});
    CHECK(gap(routh::simulate(system, start, Grid{0, 1, 1}, routh::Adaptive{1e-8, 1}).back().q,
              expected) < 1e-7);
    CHECK(gap(routh::multipliers(system, start), column({-2, 1})) < 1e-14);
    CHECK(routh::energy(system, start) == -2);

    routh::detail::LaneEquations<StoredGears> lanes(system);
    decltype(lanes)::Lanes margin = decltype(lanes)::Lanes::Ones();
    lanes.load(5, system);
    lanes.inputs()[1 + 3][5] = 0.5;
    lanes.inputs()[1 + 4][5] = 1;
    const auto* const found = lanes.accelerations(margin);
    CHECK(margin[5] > 0);
    CHECK(gap(found[0][5], 1) < 1e-15);
    CHECK(gap(found[3][5], std::expm1(0.5) - 2 * std::sin(0.5)) < 1e-15);

    std::istringstream names("number q v t parameter scale rate 1/ + * quotient < <= == select pow "
                             "atan2 sqrt cbrt abs sign exp expm1 log log1p erf sin cos tan asin "
                             "acos atan sinh cosh tanh sech asinh acosh atanh");
    for (std::string name; names >> name;) {
        CHECK(routh::detail::stored_name(routh::detail::stored_operation(name)) == name);
    }
}

TEST_CASE("what cannot be written out is refused") {
    for (const char* name : {"", "2x", "a b", "a::", "::a", "a:b", "x{}; int y"}) {
        CHECK_REFUSED("no name for a class", to_cpp(fickle_model(), name));
    }
    routh::Mechanism<> ball = falling_particle();
    CHECK_REFUSED("the contact on (y) is a contact or has friction",
                  to_cpp(ball.add_one_sided(ball.coordinate(1)).build(), "A"));
    CHECK_REFUSED("depends on the multiplier",
                  to_cpp(cartesian_pendulum().with_multiplier_force(
                             [](const auto& /*q*/, const auto& v, const auto& /*t*/,
                                const auto& lambda) { return Exprs(v * lambda[0]); }),
                         "A"));
    CHECK_REFUSED("numeric force",
                  to_cpp(fickle_model().with_numeric_force([](const auto& q, const auto& /*v*/,
                                                              double /*t*/) { return Vector(q); }),
                         "A"));
    if (!is_slow_build) {
        CHECK_REFUSED("too many to compile", to_cpp(pendulum_chain(70), "A"));
    }
}

} // namespace
} // namespace test
