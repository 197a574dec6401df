// The two solves that generated code is written from, against the recorded system's.

#include "support/bodies.hpp"
#include "support/random_systems.hpp"

#include <routh/nonlinear/detail/export/symbolic_solve.hpp>

#include <optional>
#include <string>
#include <vector>

namespace test {
namespace {

/// q'' by one of the solves, if its margins vouch for it.
std::optional<Vector> solved_in_graph(const Nonlinear& system, const State& state, bool by_tree) {
    const routh::detail::Dynamics& dynamics = routh::detail::dynamics_of(system);
    routh::detail::Graph graph = dynamics.model->recording.graph;
    routh::detail::SymbolicSolve<> solver(dynamics, graph, 1'000'000);
    const auto solved = by_tree ? solver.by_tree().value() : solver.by_mass();
    const auto values = routh::detail::Evaluator(graph, solved.outputs())(
        {state.q.data(), state.v.data(), 0, nullptr, dynamics.parameters.data()});
    Vector all(std::ssize(values));
    for (Eigen::Index k = 0; k < all.size(); ++k) {
        all[k] = values[static_cast<std::size_t>(k)].value;
    }
    const bool holds = (all.head(all.size() - system.size()).array() > 0).all();
    return holds ? std::optional<Vector>(all.tail(system.size())) : std::nullopt;
}

TEST_CASE("both solves for generated code agree with the engine on random closed trees") {
    for (int seed = 0; seed < 4; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const auto vector = [&random] { return Vector3d(random.matrix(3, 1)); };
        const auto point = [&vector] {
            const Vector3d at = vector();
            return Eigen::Vector3<Expr>(at[0], at[1], at[2]);
        };
        routh::Mechanism<> parts;
        std::vector<Space> links{seed % 2 == 0 ? parts.ball_joint("base", Space{})
                                               : parts.prismatic_joint("base", Space{}, vector())};
        for (std::size_t i = 0; i < 3; ++i) {
            parts.add_body(parameter("mass", 2), {0.3, 0.4, 0.5}, links[i].translated(point()));
            const Space parent = links[i == 2 && seed < 2 ? 0 : i].translated(point());
            links.push_back(parts.revolute_joint("j" + std::to_string(i), parent, vector()));
        }
        const Eigen::Vector3<Expr> tip = links.back().point(point());
        parts.add_body(1, {0.3, 0.4, 0.5}, links.back()).add_damper(0.2, parts.coordinate("j1"));
        const Nonlinear open = parts.set_gravity({0, 0, -9.81}).build();
        State state = consistent_state(open, random.state(open.size()));
        const Vector3d place = routh::output(open, tip)(state, 0);
        // The third row is redundant.
        parts.add_holonomic(tip[0] - place[0]).add_holonomic(tip[2] - place[2]);
        parts.add_holonomic(tip[0] - place[0] + 2 * (tip[2] - place[2]));
        parts.add_nonholonomic(rate(parts.coordinate("j0")) + rate(tip[1]));
        const Nonlinear closed = parts.build().with_parameter("mass", 1.5);
        state = consistent_state(closed, state);
        const Vector expected = accelerations(closed, state);
        for (const bool by_tree : {false, true}) {
            const std::optional<Vector> found = solved_in_graph(closed, state, by_tree);
            REQUIRE(found.has_value());
            CHECK(gap(*found, expected) < 1e-11 * expected.norm());
        }
    }
}

TEST_CASE("neither solve vouches for a dead centre, in any units") {
    for (const double length : {1e-6, 1.0, 1e6}) {
        // A crank and a rod of one length, whose tip is held on a line or at a point.
        routh::Mechanism<> parts;
        const auto crank = parts.revolute_joint("a", routh::Frame<2>()).translated({length, 0});
        const auto rod = parts.revolute_joint("b", crank).translated({length, 0});
        parts.add_particle(1, crank.origin()).add_particle(1, rod.origin());
        const Nonlinear sliding = parts.add_holonomic(rod.origin()[1]).build();
        const Nonlinear pinned = parts.add_holonomic(rod.origin()[0] - 2 * length).build();
        for (const bool by_tree : {false, true}) {
            CHECK(solved_in_graph(sliding, planar(1, -2), by_tree).has_value());
            CHECK(!solved_in_graph(sliding, planar(1.57, -3.14), by_tree).has_value());
            CHECK(!solved_in_graph(pinned, planar(1e-3, -2e-3), by_tree).has_value());
        }
    }
}

} // namespace
} // namespace test
