#include "support/checks.hpp"

#include <routh/vibration.hpp>

#include <complex>
#include <string>
#include <vector>

namespace test::joining {
namespace {

using Names = std::vector<std::string>;

/// A free bar of equal elements with lumped masses, whose ends have half a node's mass.
System bar(Eigen::Index elements, const std::string& first, const std::string& last) {
    Matrix mass = Matrix::Zero(elements + 1, elements + 1);
    Matrix stiffness = mass;
    Names names{first};
    for (Eigen::Index i = 0; i < elements; ++i) {
        mass(i, i) += 0.15;
        mass(i + 1, i + 1) += 0.15;
        stiffness.block(i, i, 2, 2) += Matrix{{70.1, -70.1}, {-70.1, 70.1}};
        names.push_back(i + 1 < elements ? first + std::to_string(i + 1) : last);
    }
    return System(mass, stiffness).with_names(names);
}

/// Its frequencies in closed form: ω_j = 2 √(k/m) sin(j π/2n).
Vector bar_frequencies(int elements) {
    Vector all(elements + 1);
    for (int j = 0; j <= elements; ++j) {
        all[j] = 2 * std::sqrt(70.1 / 0.3) * std::sin(j * pi / (2 * elements));
    }
    return all;
}

TEST_CASE("joining adds every term of two systems at their common names") {
    const Matrix turn{{0, 1}, {-1, 0}};
    const System first = System(diagonal({1, 2}), Matrix{{5, -1}, {-1, 4}}, column({1, 2}))
                             .with_damping(diagonal({0.1, 0.2}))
                             .with_gyroscopic(Matrix(3 * turn))
                             .with_forcing(column({0, 1}), [](double t) { return t; }, {0.5})
                             .with_names({"a", "b"});
    const System second = System(diagonal({3, 4}), Matrix{{7, -2}, {-2, 6}}, column({10, 20}))
                              .with_circulatory(Matrix(0.5 * turn))
                              .with_forcing(
                                  [](double t) {
                                      return column({t * t, 1});
                                  },
                                  {0.25})
                              .with_names({"c", "b"});
    const auto joined = routh::join(first, second);
    const System whole = joined.system();
    CHECK(whole.names() == Names{"a", "b", "c"});
    CHECK(joined.index_of("c") == 2);
    CHECK(whole.mass() == diagonal({1, 6, 3}));
    CHECK(whole.stiffness() == Matrix{{5, -1, 0}, {-1, 10, -2}, {0, -2, 7}});
    CHECK(whole.damping() == diagonal({0.1, 0.2, 0}));
    CHECK(whole.gyroscopic() == Matrix{{0, 3, 0}, {-3, 0, 0}, {0, 0, 0}});
    CHECK(whole.circulatory() == Matrix{{0, 0, 0}, {0, 0, -0.5}, {0, 0.5, 0}});
    CHECK(whole.force(3) == column({1, 26, 19}));
    CHECK(whole.breakpoints() == std::vector{0.25, 0.5});

    const State state{column({1, 2, 3}), column({4, 5, 6})};
    CHECK(joined.lift(state, 1).q == column({3, 2}));
    CHECK(gap(joined.project(joined.lift(state)), state) == 0);
    const Eigen::VectorXcd shape = std::complex<double>(0, 1) * state.q;
    CHECK(joined.lift(shape, 1)(0, 0) == std::complex<double>(0, 3));
    // Action and reaction. By hand, 6 b'' = 26 − 1 + 12 + 1 − 20 + 6 + 1.5, and the force on the
    // first is 2 b'' + 1 − 12 − 1 + 8 − 5.
    CHECK(gap(joined.constraint_forces(state, 3), column({0, -0.5, 0, 0.5})) < 1e-13);
    CHECK(gap(joined.constraint_forces(state, 3, 1), column({0, 0.5})) < 1e-13);
    CHECK_REFUSED("there is no component 2", joined.lift(state, 2));
    CHECK_REFUSED("shapes has 2 rows", joined.lift(turn));
    CHECK_REFUSED("has 9 for b", joined.project(State{column({1, 2, 3, 9}), Vector::Zero(4)}));
}

TEST_CASE("Craig-Bampton components keep their own modes, and give their interiors back") {
    const auto left = routh::craig_bampton(bar(4, "a", "b"), {"b"}, 4);
    const auto right = routh::craig_bampton(bar(3, "b", "c"), Names{"b"}, 3);
    const auto joined = routh::join(left.system(), right.system());
    CHECK(joined.system().names() == Names{"b", "part0.inner_mode1", "part0.inner_mode2",
                                           "part0.inner_mode3", "inner_mode4", "part1.inner_mode1",
                                           "part1.inner_mode2", "part1.inner_mode3"});
    const auto modes = routh::normal_modes(joined.system());
    CHECK(modes.rigid_count() == 1);
    CHECK(gap(modes.angular_frequencies(), bar_frequencies(7)) < 1e-12);

    // The second mode of the whole bar is cos(i π/7) at node i.
    const Vector inner = right.basis() * joined.lift(modes.shapes(), 1).col(1);
    CHECK(gap(inner[2] / inner[3], -std::cos(6 * pi / 7)) < 1e-13);
    const State start{modes.shapes().col(1), Vector::Zero(8)};
    const Path path = routh::simulate(joined.system(), start, Grid{0, 1, 0.5});
    CHECK(gap(right.lift(joined.lift(path, 1)).back().q, inner * std::cos(bar_frequencies(7)[1])) <
          1e-12);

    // Nor are the modes of two earlier results joined.
    CHECK(routh::join(joined.system(), joined.system()).system().size() == 15);
    CHECK_REFUSED("no coordinate \"z\"", routh::craig_bampton(bar(2, "a", "b"), {"a", "z"}, 0));
    CHECK(routh::craig_bampton(bar(2, "a", "b"), {0}, 0).system().names() == Names{"a"});
}

TEST_CASE("copies of one component are joined end to end by ties") {
    const System piece = routh::craig_bampton(bar(3, "in", "out"), {"in", "out"}, 2).system();
    const auto line =
        routh::join(std::vector{piece, piece, piece},
                    {.ties = {{"b.in", "a.out"}, {"c.in", "b.out"}}, .labels = {"a", "b", "c"}});
    const auto modes = routh::normal_modes(line.system());
    CHECK(modes.rigid_count() == 1);
    CHECK(gap(modes.angular_frequencies(), bar_frequencies(9)) < 1e-12);
    CHECK(line.index_of("b.out") == 4);
    CHECK_REFUSED("as in \"part0.in\"", routh::join(piece, piece, {.ties = {{"in", "out"}}}));
}

TEST_CASE("a join that may be a mistake is refused") {
    const System plain(diagonal({1, 2}), diagonal({3, 4}));
    const System ab = plain.with_names({"a", "b"});
    const System cd = plain.with_names({"c", "d"});
    CHECK_REFUSED("may be only a default name", routh::join(plain, plain));
    CHECK(routh::join(plain, plain, {.at = {"q1"}}).system().names() ==
          Names{"part0.q0", "q1", "part1.q0"});
    CHECK_REFUSED("nothing connects part1 to part0", routh::join(ab, cd));
    CHECK_REFUSED("nothing connects part2", routh::join(ab, ab, cd));
    CHECK(routh::join(ab, cd, {.allow_unconnected = true}).system().size() == 4);
    CHECK_REFUSED("only one component has", routh::join(ab, cd, {.at = {"a"}}));
    CHECK_REFUSED("no coordinate \"e\"", routh::join(ab, cd, {.ties = {{"e", "a"}}}));
    CHECK_REFUSED("labels has 1", routh::join(ab, ab, {.labels = {"x"}}));
    CHECK_REFUSED("its own", routh::join(ab, ab, {.labels = {"x", "x"}}));
    CHECK_REFUSED("give other labels",
                  routh::join(ab, ab, plain.with_names({"b", "part0.a"}), {.at = {"b"}}));
    CHECK_REFUSED("nothing to join", routh::join(std::vector<System>{}));
}

TEST_CASE("a coupling without mass joins two systems") {
    routh::Assembly<> mount{"a", "b", "floor"};
    mount.add_spring(6, mount.coordinate(0) - mount.coordinate(1));
    mount.add_spring(5, mount.coordinate(1) - mount.coordinate(2));
    const System a = oscillator(1).with_names({"a"});
    const System b = oscillator(2).with_names({"b"});
    CHECK(routh::join(a, mount, b, {.held = {"floor"}}).system().stiffness() ==
          Matrix{{7, -6}, {-6, 13}});
    CHECK_REFUSED("floor carries no mass", routh::join(a, mount, b));
}

TEST_CASE("gears refer their inertias and torques to the leader") {
    const System gears = System(diagonal({8, 1, 32}), Matrix::Zero(3, 3), column({0, 5, 0}))
                             .with_names({"wheel", "pinion", "drum"});
    const auto train = routh::tie(gears, {{"drum", "wheel", -0.5}, {"wheel", "pinion", -0.25}});
    CHECK(train.system().names() == Names{"pinion"});
    CHECK(train.system().mass()(0, 0) == 1 + 8.0 / 16 + 32.0 / 64);
    CHECK(train.lift(single(8, 0)).q == column({-2, 8, 1}));
    // The pinion gains 2.5 rad/s², and the teeth give each gear I α, less the torque applied to it.
    CHECK(gap(train.constraint_forces(at_rest(1)), column({-5, -2.5, 10})) < 1e-14);

    std::vector<routh::Tie> loop{
        {"wheel", "pinion", -0.25}, {"drum", "wheel", -0.5}, {"pinion", "drum", 8}};
    CHECK(routh::tie(gears, loop).system().size() == 1);
    loop.back().ratio = -8;
    CHECK_REFUSED("would lock both", routh::tie(gears, loop));
    CHECK_REFUSED("other than zero", routh::tie(gears, {{"drum", "wheel", 0}}));
    CHECK_REFUSED("other than zero", routh::tie(gears, {{"drum", "wheel", not_a_number}}));
    CHECK_REFUSED("overflows", routh::tie(gears, {{"drum", "wheel", 1e200}}));
}

TEST_CASE("a tie across a stiff spring leaves a free system free") {
    routh::Assembly<> line{"a", "b", "c"};
    const std::vector<Vector> q = line.coordinates();
    line.add_mass(1, q[0]).add_mass(1, q[1]).add_mass(1, q[2]);
    line.add_spring(1e6, q[0] - q[1]).add_spring(1.1, q[1] - q[2]);
    const auto modes = routh::normal_modes(routh::tie(line, {{"b", "a"}}).system());
    CHECK(modes.rigid_count() == 1);
    CHECK(gap(modes.squared_angular_frequencies()[1], 1.1 * 1.5) < 1e-9);
    line.add_spring(1e-6, q[2]);
    CHECK(routh::normal_modes(routh::tie(line, {{"b", "a"}}).system()).rigid_count() == 0);
}

TEST_CASE("no connection ignores the reactions that linearize has left in a system") {
    // x' = 2 phi' couples the first two, and z is on its own. With the masses 1 and 3, the rolling
    // passes on P = [4, 2; 6, 3]/7 of a force.
    routh::Mechanism<> parts{"x", "phi", "z"};
    const auto q = parts.coordinates();
    parts.add_particle(1, q[0]).add_inertia(3, q[1]).add_spring(7, q[0] - 2 * parts.time());
    parts.add_inertia(1, q[2]).add_spring(5, q[2]).add_nonholonomic(rate(q[0]) - 2 * rate(q[1]));
    const System rolling =
        routh::linearize(parts.build(), State{column({0, 0, 0}), column({2, 1, 0})});
    CHECK_REFUSED("rolling or friction", routh::join(rolling, bar(1, "x", "b")));
    CHECK_REFUSED("rolling or friction", routh::hold(rolling, {"x"}));
    CHECK_REFUSED("rolling or friction", routh::tie(rolling, {{"z", "x"}}));
    // Tied to x, z gives ω² = 12/(7/4 + 1), which no projection of these matrices has.
    CHECK_REFUSED("rolling or friction", routh::constrain(rolling, column({1, 0, -1})));

    // The force that holds z changes no reaction.
    const auto held = routh::constrain(rolling, column({0, 0, 1}), column({2}));
    CHECK(gap(routh::accelerations(held.system(), State{column({1, 0}), column({0, 0})}),
              column({-4, -2})) < 1e-14);
    CHECK(gap(held.multipliers(at_rest(2)), column({10})) < 1e-14);
    // With all held the motion is known, but not how the rolling shares the force.
    const auto locked = routh::constrain(rolling, unit_matrix(3));
    CHECK(locked.system().size() == 0);
    CHECK_REFUSED("forces are not known", locked.multipliers(at_rest(0)));
}

TEST_CASE("holding and tying agree with the general constraints") {
    const System full = bar(4, "a", "b").with_force(column({1, 2, 3, 4, 5}));
    const auto held = routh::hold(full, {"a", "b"});
    CHECK(gap(routh::normal_modes(held.system()).angular_frequencies(),
              bar_frequencies(4).segment(1, 3)) < 1e-12);
    // The lever rule.
    const State settled{routh::equilibrium(held.system()), Vector::Zero(3)};
    CHECK(gap(held.constraint_forces(settled), column({-5, 0, 0, 0, -10})) < 1e-13);

    const System tied = routh::tie(full, {{"b", "a1", 0.3}}).system();
    const System general = routh::constrain(full, Matrix{{0, 0.3, 0, 0, -1}}).system();
    CHECK(gap(tied.stiffness(), general.stiffness()) < 1e-13);
    CHECK(gap(tied.force(), general.force()) < 1e-15);
    // A spring whose ends move together is gone.
    CHECK(routh::tie(bar(1, "a", "b"), {{"b", "a"}}).system().stiffness()(0, 0) == 0);
    CHECK_REFUSED("every coordinate is held", routh::hold(bar(1, "a", "b"), {"a", "b"}));
    CHECK_REFUSED("no coordinate \"c\"", routh::hold(full, {"c"}));
}

} // namespace
} // namespace test::joining
