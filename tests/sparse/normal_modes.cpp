#include "support/lattices.hpp"

namespace test {
namespace {

TEST_CASE("the lowest modes of free lattices, with none of the repeated ones missed") {
    for (const auto& [width, height, copies, count] : {std::array{12, 12, 1, 9},
                                                       {6, 6, 7, 23},
                                                       {2, 1, 1, 2},
                                                       {1, 1, 90, 4},
                                                       {2, 1, 60, 63},
                                                       {is_slow_build ? 20 : 150, 20, 2, 12},
                                                       {is_slow_build ? 200 : 100'000, 1, 1, 3}}) {
        const Large system = lattices(width, height, copies);
        CAPTURE(system.size());
        const auto modes = routh::normal_modes(system, count);
        const Vector expected = lattice_squares(width, height, copies, count);
        CHECK(gap(modes.squared_angular_frequencies(), expected) <= 1e-11 * expected.maxCoeff());
        CHECK(modes.rigid_count() == std::min(copies, count));
        CHECK(gap(modes.shapes().transpose() * modes.shapes(), unit_matrix(count)) < 1e-9);
    }
}

TEST_CASE("they do not depend on the units, and K may be negative") {
    const Large plain = lattices(9, 11);
    const Vector expected = lattice_squares(9, 11, 1, 6);
    Random random(9);
    for (const double second : {1e-9, 1e9}) {
        const Sparse units = sparse_diagonal(random.units(99));
        const Large scaled(units * units, second * second * units * plain.stiffness() * units);
        CHECK(gap(lowest_squares(scaled, 6) / (second * second), expected) < 1e-12);
    }
    const Large buckled(plain.mass(), plain.stiffness() - 0.1 * plain.mass());
    CHECK(gap(lowest_squares(buckled, 6).array() + 0.1, expected) < 1e-12);
    CHECK(routh::stability(buckled).instability == routh::Instability::divergence);
    const Large held(plain.mass(), plain.stiffness() + plain.mass());
    CHECK(routh::stability(plain).verdict == routh::Verdict::neutral);
    CHECK(routh::stability(held.with_damping(plain.stiffness())).verdict == routh::Verdict::stable);
    CHECK(routh::stability(held.with_damping(plain.mass())).verdict ==
          routh::Verdict::asymptotically_stable);
    CHECK(routh::cyclic_coordinates(lattices(1, 1, 2).with_force(column({1, 0}))) ==
          std::vector<Eigen::Index>{1});
}

TEST_CASE("a mass may be singular or full") {
    // Every second mass is missing, which leaves a chain of 100 on springs of 1/2.
    const Large chain = lattices(199, 1);
    const Large gaps(sparse_diagonal(Vector::NullaryExpr(
                         199, [](Eigen::Index i) { return i % 2 == 0 ? 1.0 : 0.0; })),
                     chain.stiffness());
    CHECK(gap(lowest_squares(gaps, 5), lattice_squares(100, 1, 1, 5) / 2) < 1e-14);
    CHECK_REFUSED("ask for 1 to 100", routh::normal_modes(gaps, 101));
    const Large consistent(chain.mass() - chain.stiffness() / 6, chain.stiffness());
    const Eigen::ArrayXd lumped = lattice_squares(199, 1, 1, 5);
    CHECK(gap(lowest_squares(consistent, 5), lumped / (1 - lumped / 6)) < 1e-14);
    const Large joint(Matrix{{1, 1}, {1, 1}}.sparseView(), Matrix{{2, -1}, {-1, 1}}.sparseView());
    CHECK(gap(lowest_squares(joint, 1), column({0.2})) < 1e-15);
    CHECK_REFUSED("only 1 modes", routh::normal_modes(joint, 2));
}

TEST_CASE("close frequencies are found, also above separate ones") {
    // A chain on an elastic bed has the free chain's ω², raised by the bed's.
    const int size = is_slow_build ? 400 : 20'000;
    const Large chain = lattices(size, 1);
    const Vector expected = lattice_squares(size, 1, 1, 3).array() + 100;
    Sparse stiffness = chain.stiffness() + 100 * chain.mass();
    CHECK(gap(lowest_squares(Large(chain.mass(), stiffness), 3), expected) < 1e-13);
    stiffness.conservativeResize(size + 2, size + 2);
    stiffness.coeffRef(size, size) = 7;
    CHECK(gap(lowest_squares(Large(sparse_diagonal(Vector::Ones(size + 2)), stiffness), 4),
              column({0, 7, expected[0], expected[1]})) < 1e-13);
}

TEST_CASE("bad sparse matrices are refused") {
    const Sparse unit = sparse_diagonal(column({1, 1}));
    CHECK_REFUSED("entry (1, 0) is 2", Large(unit, Matrix{{1, 0}, {2, 1}}.sparseView()));
    CHECK_REFUSED("mass is not positive", Large(Matrix{{1, 2}, {2, 1}}.sparseView(), unit));
    CHECK_REFUSED("mass is not positive", Large(-unit, unit));
    CHECK_REFUSED("stiffness(1, 1) is nan",
                  Large(unit, sparse_diagonal(column({1, not_a_number}))));
    CHECK_REFUSED("give a 2 x 2", Large(unit, Sparse(2, 3)));
    const Sparse half = sparse_diagonal(column({1, 0}));
    CHECK_REFUSED("q1 has neither", routh::normal_modes(Large(half, half), 1));
}

} // namespace
} // namespace test
