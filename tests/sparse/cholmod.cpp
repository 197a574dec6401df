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

TEST_CASE("a part without mass or support is refused, whoever factorises") {
    using namespace test;
    Random random(5);
    for (const int width : {2, 3, 5, 9}) {
        // Of two lattices in random units, the second has no mass.
        const int size = 2 * width * width;
        Vector masses = Vector::Ones(size);
        masses.tail(size / 2).setZero();
        const Sparse units = sparse_diagonal(random.matrix(size, 1).array() + 2);
        const Large system(sparse_diagonal(masses),
                           units * lattices(width, width, 2).stiffness() * units);
        CHECK_REFUSED("has no stiffness either", routh::normal_modes(system, 2));
        CHECK_REFUSED("has no stiffness either",
                      routh::normal_modes(routh::with_cholmod(system), 2));
    }
    const Large loose(sparse_diagonal(column({1, 0, 0})),
                      Matrix{{1, 0, 0}, {0, 0.7, -0.7}, {0, -0.7, 0.7}}.sparseView());
    CHECK_REFUSED("cannot be solved",
                  routh::simulate(routh::with_cholmod(loose), at_rest(3), Grid{0.0, 1.0, 0.3}));
}
