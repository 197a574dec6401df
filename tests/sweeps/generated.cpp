#include "generated_models.hpp"
#include "models_to_generate.hpp"
#include "stored/format_1.h"
#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <stdexcept>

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

TEST_CASE("what cannot be written out is refused") {
    for (const char* name : {"", "2x", "a b", "a::", "::a", "a:b", "x{}; int y"}) {
        CHECK_REFUSED("no name for a class", to_cpp(fickle_model(), name));
    }
    CHECK_REFUSED("constraints", to_cpp(cartesian_pendulum(), "A"));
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
