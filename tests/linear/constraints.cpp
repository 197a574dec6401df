#include "support/checks.hpp"

namespace test {
namespace {

TEST_CASE("three cylinders on three pulleys have the textbook's accelerations and tensions") {
    routh::Assembly<> parts{"y1", "y2", "y3", "u1", "u2", "u3"};
    const std::vector<Vector> c = parts.coordinates();
    parts.add_mass(8, c[0]).add_mass(9, c[1]).add_mass(5, c[2]);
    parts.add_weight(8, 9.8, c[0]).add_weight(9, 9.8, c[1]).add_weight(5, 9.8, c[2]);
    parts.add_inertia(0.5, c[3]).add_inertia(1, c[4]).add_inertia(0.5, c[5]);
    const auto strung = routh::constrain(
        parts.build(), {c[0] - c[3], c[1] + c[3] - c[4], c[1] + c[4] - c[5], c[2] + c[5]});
    CHECK(strung.system().names() == std::vector<std::string>{"y1", "y2"});
    CHECK(strung.has_unique_multipliers());
    // Villate, Dynamics and Dynamical Systems, example 8.2; the tensions by Newton's laws.
    const Vector a = strung.basis() * routh::accelerations(strung.system(), at_rest(2));
    CHECK(gap(a.head(3), column({9.0 / 28, -17.0 / 112, -1.0 / 56}) * 9.8) < 1e-14);
    CHECK(gap(strung.multipliers(at_rest(2)), column({608, 590, 571, 570}) * -9.8 / 112) < 1e-12);
}

TEST_CASE("a constrained linear motion obeys the full equations with its multipliers") {
    const Matrix mass{{2, 0.3, 0}, {0.3, 1, 0.1}, {0, 0.1, 3}};
    const Matrix drag{{0.2, 1, 0}, {-1, 0.1, 0}, {0, 0, 0.3}};
    const Matrix stiffness{{5, -1, 0.4}, {-1, 4, 0}, {0, 0, 2}};
    const System full = routh::from_second_order(mass, drag, stiffness)
                            .with_force({1, 0, -2})
                            .with_forcing(column({0, 1, 1}), [](double t) { return std::sin(t); });
    const Matrix row{{1, 2, -0.5}};
    const auto tied = routh::constrain(full, row, column({0.7}));
    const State start{column({0.7, 0.25, 1}), column({1, -0.5, 0})};
    const Path reduced = routh::simulate(tied.system(), tied.project(start), Grid{0.0, 3.0, 0.5});
    const Path path = tied.lift(reduced);
    const Matrix multipliers = tied.multipliers(reduced);
    CHECK(gap(path.front(), start) < 1e-15);
    for (std::size_t i = 0; i < path.size(); ++i) {
        const State state = path.state(i);
        Matrix bordered = Matrix::Zero(4, 4);
        bordered << mass, -row.transpose(), row, 0;
        Vector load = Vector::Zero(4);
        load.head(3) = full.force(path.time(i)) - drag * state.v - stiffness * state.q;
        const Vector expected = bordered.partialPivLu().solve(load);
        CHECK(gap(row * state.q, column({0.7})) < 1e-14);
        CHECK(gap(multipliers(static_cast<Eigen::Index>(i), 0), expected[3]) < 1e-13);
        CHECK(
            gap(tied.basis() * routh::accelerations(tied.system(), reduced.state(i), path.time(i)),
                expected.head(3)) < 1e-13);
    }
    CHECK_REFUSED("constraint 0 has the residual -0.7", tied.project(at_rest(3)));
    CHECK_REFUSED("the rate of constraint 0", tied.project(State{start.q, column({1, 0, 0})}));
    CHECK_REFUSED("length 2", tied.lift(start));
}

TEST_CASE("linear constraints may be redundant, bind massless coordinates, or leave nothing") {
    routh::Assembly<> parts{"y", "theta"};
    const Vector y = parts.coordinate(0);
    const Vector theta = parts.coordinate(1);
    parts.add_mass(2, y).add_weight(2, 10, -y).add_spring(8, theta);
    const auto twice = routh::constrain(parts, {y - theta, y - theta});
    CHECK(!twice.has_unique_multipliers());
    CHECK(gap(routh::normal_modes(twice.system()).angular_frequencies(), column({2})) < 1e-15);
    CHECK(gap(twice.multipliers(single(1, 0)), column({-4, -4})) < 1e-14);

    const auto locked = routh::constrain(parts, unit_matrix(2), column({0, 0.5}));
    CHECK(locked.system().size() == 0);
    CHECK(gap(locked.multipliers(at_rest(0)), column({20, 4})) < 1e-14);

    CHECK_REFUSED("no mass moves with theta", routh::constrain(parts, y));
    CHECK_REFUSED("constraints 0, 1 together", routh::constrain(parts, {y, 2 * y}, column({1, 1})));
    CHECK_REFUSED("constraint 0 is 3 x 1", routh::constrain(parts, Matrix::Ones(1, 3)));
    CHECK_REFUSED("values is 2 x 1", routh::constrain(parts, y, column({1, 2})));
    CHECK_REFUSED("constraint 0[0] is nan", routh::constrain(parts, column({not_a_number, 1})));
}

TEST_CASE("a constraint across a stiff spring leaves a free system free") {
    routh::Assembly<> line{"a", "b", "c"};
    const std::vector<Vector> q = line.coordinates();
    line.add_mass(1, q[0]).add_mass(1, q[1]).add_mass(1, q[2]).add_spring(1.1, q[1] - q[2]);
    // The masses 2 and 1, or with b midway, the mass 1/2 for a − c on a quarter of the spring.
    const std::vector<std::pair<Vector, double>> cases{{q[0] - q[1], 1.1 * 1.5},
                                                       {q[0] + q[2] - 2 * q[1], 1.1 / 2}};
    for (const auto& [row, square] : cases) {
        routh::Assembly<> parts = line;
        parts.add_spring(1e6, row);
        const auto modes = routh::normal_modes(routh::constrain(parts, row).system());
        CHECK(modes.rigid_count() == 1);
        CHECK(gap(modes.squared_angular_frequencies()[1], square) < 1e-8);
        parts.add_spring(1e-6, q[2]);
        CHECK(routh::normal_modes(routh::constrain(parts, row).system()).rigid_count() == 0);
    }
}

} // namespace
} // namespace test
