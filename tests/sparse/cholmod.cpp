#include "support/lattices.hpp"

#include <routh/sparse/cholmod.hpp>

TEST_CASE("CHOLMOD gives the same modes and steps") {
    using namespace test;
    const Large system = routh::with_cholmod(lattices(12, 12));
    CHECK(gap(lowest_squares(system, 6), lattice_squares(12, 12, 1, 6)) < 1e-12);
    const Large buckled = routh::with_cholmod({system.mass(), system.stiffness() - system.mass()});
    CHECK(gap(lowest_squares(buckled, 1), column({-1})) < 1e-12);
    const State start = Random(1).state(144);
    const Grid grid{0.0, 1.0, 0.25};
    CHECK(gap(routh::simulate(system, start, grid),
              routh::simulate(lattices(12, 12), start, grid)) < 1e-13);
}
