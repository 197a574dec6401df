#include "support/random_systems.hpp"

namespace test {

TEST_CASE("a unique equilibrium, with circulatory forces too") {
    const System system(unit_matrix(2), Matrix{{2, -1}, {-1, 1}}, column({1, 2}));
    CHECK(gap(routh::equilibrium(system), column({3, 5})) < 1e-14);
    CHECK(routh::free_directions(system).cols() == 0);
    CHECK(gap(routh::equilibrium(system.with_circulatory(Matrix{{0, 1}, {-1, 0}})),
              column({0.5, 3})) < 1e-14);
    CHECK(gap(routh::equilibrium(
                  System(unit_matrix(2), diagonal({1e-12, 1e12}), column({1e-12, 1e12}))),
              column({1, 1})) < 1e-15);
}

TEST_CASE("a stretched free chain has a family of equilibria") {
    const System chain =
        free_chain(column({1, 2, 3}), column({10, 20})).with_force(column({-2, 0, 2}));
    CHECK(gap(routh::free_directions(chain), column({1, 1, 1})) < 1e-15);
    const Vector q = routh::equilibrium(chain, column({7, 7, 7}));
    CHECK(gap(column({q[1] - q[0], q[2] - q[1]}), column({0.2, 0.1})) < 1e-14);
    CHECK((q.array() == 7).count() == 1);
}

TEST_CASE("an unbalanced force is named with its direction") {
    const System chain = free_chain(column({1, 2}), column({10})).with_names({"left", "right"});
    CHECK_REFUSED("a force of 3 is unbalanced along left + right",
                  routh::equilibrium(chain.with_force(column({1, 2}))));
    CHECK_REFUSED("along -q1", routh::equilibrium(System(unit_matrix(2), diagonal({1, 0}),
                                                         column({1e9, -1e-30}))));
}

TEST_CASE("property: a balanced load on a free system has an equilibrium, in any units") {
    for (int seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const System system = random.system(6, seed % 4);
        const Vector units = random.units(6);
        const System scaled = in_units(system, units, 1e3);
        CHECK(routh::free_directions(scaled).cols() == seed % 4);
        CHECK(gap(system.stiffness() * routh::equilibrium(scaled).cwiseProduct(units),
                  system.force()) < 1e-12);
    }
}

} // namespace test
