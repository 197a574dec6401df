#include "support/random_systems.hpp"

#include <string>
#include <vector>

namespace test {
namespace {

using Indices = std::vector<Eigen::Index>;

Path lifted(const routh::LinearReduction<double>& reduced, const Grid& grid) {
    return reduced.lift(routh::simulate(reduced.system(), reduced.start(), grid));
}

double round_trip_gap(const System& system, const State& start,
                      const Grid& grid = {1.0, 6.1, 0.25}) {
    return gap(lifted(routh::reduce(system, start), grid), routh::simulate(system, start, grid));
}

} // namespace

TEST_CASE("only a coordinate on which nothing acts is cyclic") {
    const System system(Random(1).definite(3), diagonal({0, 5, 0}));
    const auto pushed = [&](const Vector& pattern) {
        return system.with_forcing(pattern, [](double t) { return t; });
    };
    CHECK(routh::cyclic_coordinates(system) == Indices{0, 2});
    CHECK(routh::cyclic_coordinates(system.with_gyroscopic(Random(1).skew(3))) == Indices{0, 2});
    CHECK(routh::cyclic_coordinates(system.with_force(column({1e-30, 1, 0}))) == Indices{2});
    CHECK(routh::cyclic_coordinates(system.with_damping(diagonal({0, 0, 1e-30}))) == Indices{0});
    CHECK(routh::cyclic_coordinates(
              system.with_circulatory(Matrix{{0, 1, 0}, {-1, 0, 0}, {0, 0, 0}})) == Indices{2});
    CHECK(routh::cyclic_coordinates(pushed(column({0, 1, 1}))) == Indices{0});
    CHECK(routh::cyclic_coordinates(System(unit_matrix(2), diagonal({1e-30, 1e30}))).empty());
    CHECK(gap(routh::symmetries(system), Matrix{{1, 0}, {0, 0}, {0, 1}}) == 0);
}

TEST_CASE("a free chain's translation is a symmetry along no coordinate") {
    const System chain = free_chain(column({1, 2, 3}), column({10, 20}));
    CHECK(routh::cyclic_coordinates(chain).empty());
    CHECK(gap(routh::symmetries(chain), column({1, 1, 1})) < 1e-15);
    CHECK(gap(routh::conserved_momenta(chain, State{column({0, 0, 0}), column({1, -1, 2})}),
              column({5})) < 1e-14);
    CHECK(routh::symmetries(chain.with_force(column({0.1, 0.2, -0.3}))).cols() == 1);
    CHECK(routh::symmetries(chain.with_force(column({1, 0, -1 + 1e-10}))).cols() == 0);
    CHECK(routh::symmetries(chain.with_damping(chain.stiffness())).cols() == 1);
    CHECK(routh::symmetries(chain.with_damping(diagonal({1e-20, 0, 0}))).cols() == 0);
}

TEST_CASE("two free masses reduce to the reduced mass, and drift with their centre") {
    const System pair = free_chain(column({2, 6}), column({5})).with_names({"a", "b"});
    const auto reduced = routh::reduce(pair, State{column({1, 3}), column({4, 0})});
    CHECK(reduced.kept() == Indices{0});
    CHECK(reduced.removed() == Indices{1});
    CHECK(reduced.system().names() == std::vector<std::string>{"a - b"});
    CHECK(gap(reduced.system().mass()(0, 0), 1.5) < 1e-15);
    CHECK(gap(reduced.system().stiffness()(0, 0), 5) == 0);
    CHECK(gap(reduced.start(), single(-2, 4)) == 0);
    CHECK(gap(reduced.momenta(), column({8})) == 0);
    const routh::CyclicRelation<double> relation = reduced.relation();
    CHECK(gap(column({relation.offset[0], relation.drift[0], relation.coupling(0, 0)}),
              column({2.5, 1, -0.25})) < 1e-15);
}

TEST_CASE("a charge in a magnetic field reduces to an oscillator") {
    const System charge =
        System(unit_matrix(2), Matrix::Zero(2, 2)).with_gyroscopic(Matrix{{0, -2}, {2, 0}});
    const State start{column({0, 1}), column({2, 0})};
    CHECK(gap(routh::conserved_momenta(charge, start), column({0, 0})) == 0);
    const auto reduced = routh::reduce(charge, start);
    REQUIRE(reduced.system().size() == 1);
    CHECK(gap(routh::normal_modes(reduced.system()).angular_frequencies()[0], 2) < 1e-15);
    const Path circle = lifted(reduced, {0.0, 10.0, 0.7});
    CHECK(gap_from(circle, [](double t) { return std::sin(2 * t); }) < 1e-13);
    CHECK(gap(circle.back().q[1], std::cos(20.0)) < 1e-13);
}

TEST_CASE("every coordinate, or none, can be reduced away") {
    Random random(3);
    const System free(random.definite(3), Matrix::Zero(3, 3));
    const State start = random.state(3);
    const auto reduced = routh::reduce(free, start);
    CHECK(reduced.system().size() == 0);
    CHECK(routh::normal_modes(reduced.system()).angular_frequencies().size() == 0);
    CHECK(routh::energy(reduced.system(), reduced.start()) == 0);
    CHECK(routh::equilibrium(reduced.system()).size() == 0);
    CHECK(routh::reduce(reduced.system(), reduced.start()).removed().empty());
    CHECK(gap(lifted(reduced, {0.0, 4.0, 1.0}).back(), State{start.q + 4 * start.v, start.v}) <
          1e-14);
    CHECK(round_trip_gap(random.system(3, 0), start) < 1e-14);
}

TEST_CASE("a reduction takes other momenta") {
    Random random(4);
    const System system = random.system(4, 1).with_gyroscopic(random.skew(4));
    const State start = random.state(4);
    const auto other = routh::reduce(system, start).with_momenta(column({2.5}));
    const Path path = lifted(other, {0.0, 5.0, 1.0});
    CHECK(gap(path.state(0).q, start.q) < 1e-14);
    CHECK(gap(routh::conserved_momenta(system, path.back()), column({2.5})) < 1e-13);
    CHECK(gap(path.back(), expected_state(system, path.state(0), 5)) < 1e-12);
    CHECK_REFUSED("momenta is 2 x 1", other.with_momenta(column({1, 2})));
    CHECK_REFUSED("path has 4 coordinates", other.lift(path));
    CHECK_REFUSED("does not begin at start()",
                  other.lift(routh::simulate(other.system(), at_rest(3), Grid{0.0, 1.0, 1.0})));
    CHECK_REFUSED("start.q is 2 x 1", routh::reduce(system, at_rest(2)));
}

TEST_CASE("property: reduce, then lift, equals the full motion") {
    for (int seed = 0; seed < 140; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const int free = seed % 5;
        System system = random.system(5, free);
        const Matrix inner = system.stiffness();
        const bool spins = seed % 2 == 1;
        system = spins ? system.with_gyroscopic(random.skew(5)) : system;
        system = seed % 3 == 1 ? system.with_damping(0.1 * inner) : system;
        if (seed % 7 == 1) {
            system = system.with_forcing(inner.col(0),
                                         [](double t) { return t < 3 ? std::sin(t) : 0.0; }, {3});
        }
        const State start = random.state(5);
        CHECK(std::ssize(routh::reduce(system, start).removed()) ==
              (spins ? (free + 1) / 2 : free));
        CHECK(round_trip_gap(system, start) < 1e-11);
        CHECK(round_trip_gap(system, start, {0.0, -1.0, 0.3}) < 1e-11);

        const Vector units = random.units(5);
        const auto scaled = routh::reduce(in_units(system, units, 1e4), at_rest(5));
        CHECK(scaled.removed().size() == routh::reduce(system, start).removed().size());
    }
}

} // namespace test
