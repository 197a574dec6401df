#include "support/checks.hpp"

namespace test {

TEST_CASE("parts assemble into the matrices derived by hand") {
    routh::Assembly<> parts(2);
    const Vector x = parts.coordinate(0);
    const Vector angle = parts.coordinates()[1];
    parts.add_mass(3, x + 2 * angle)
        .add_inertia(5, angle)
        .add_spring(7, x - angle, 0.5)
        .add_damper(2, x)
        .add_weight(3, 10, x + 2 * angle)
        .add_force(-4, angle);
    const System system = parts.build();
    CHECK(gap(system.mass(), Matrix{{3, 6}, {6, 17}}) == 0);
    CHECK(gap(system.stiffness(), Matrix{{7, -7}, {-7, 7}}) == 0);
    CHECK(gap(system.damping(), diagonal({2, 0})) == 0);
    CHECK(gap(system.force(), column({26.5, 59.5})) == 0);
}

TEST_CASE("Atwood's machine with a massive pulley") {
    routh::Assembly<> parts{"x"};
    const Vector x = parts.coordinate(0);
    parts.add_mass(3, x).add_mass(2, -x).add_inertia(0.04, x / 0.2);
    parts.add_weight(3, 9.81, x).add_weight(2, 9.81, -x);
    CHECK(gap(routh::accelerations(parts.build(), at_rest(1))[0], 9.81 / 6) < 1e-15);
    CHECK(parts.build().names()[0] == "x");
}

TEST_CASE("weights that balance cancel exactly, and a slight excess stays") {
    routh::Assembly<> parts(1);
    const Vector x = parts.coordinate(0);
    parts.add_mass(1, x).add_weight(0.1, 1, x).add_weight(0.2, 1, x).add_weight(0.3, 1, -x);
    CHECK(parts.build().force()[0] == 0);
    CHECK(gap(parts.add_weight(1e-10, 1, x).build().force()[0], 1e-10) < 1e-16);
}

TEST_CASE("the rounding of a direction cosine is no spring") {
    routh::Assembly<> parts(2);
    const Vector x = parts.coordinate(0);
    const Vector y = parts.coordinate(1);
    parts.add_mass(1, x).add_mass(1, y).add_spring(100, std::cos(pi) * x + std::sin(pi) * y);
    CHECK(gap(routh::equilibrium(parts.add_force(1, x).build()), column({0.01, 0})) < 1e-17);
}

TEST_CASE("parts whose sum overflows are refused") {
    routh::Assembly parts{"x", "y"};
    const auto [x, y] = parts.coordinates();
    parts.add_mass(1, x).add_mass(1, y);
    const auto copy = [&parts] { return parts; };
    CHECK_REFUSED("the sum of the masses is inf", copy().add_mass(1e308, 2 * y).build());
    CHECK_REFUSED("overflow", copy().add_spring(1e308, 2 * x).build());
    CHECK_REFUSED("overflow", copy().add_damper(1e308, 2 * x).build());
    CHECK_REFUSED("overflow", copy().add_force(1e308, 2 * x).build());
    CHECK_REFUSED("stretch[1] is nan", parts.add_spring(1, column({1, not_a_number})));
}

TEST_CASE("a bad part is refused and changes nothing") {
    routh::Assembly<> parts{"x", "y"};
    const Vector x = parts.coordinate(0);
    parts.add_mass(1, x);
    CHECK_REFUSED("mass is -1 for the part along x", parts.add_mass(-1, x));
    CHECK_REFUSED("stiffness is -2", parts.add_spring(-2, x, 1));
    CHECK_REFUSED("initial_stretch is nan", parts.add_spring(2, x, not_a_number));
    CHECK_REFUSED("damping is inf", parts.add_damper(infinity, x));
    CHECK_REFUSED("gravity is -9.81", parts.add_weight(1, -9.81, x));
    CHECK_REFUSED("displacement is 1 x 1", parts.add_mass(1, column({1})));
    CHECK_REFUSED("force is nan for the part along 2 x - y",
                  parts.add_force(not_a_number, column({2, -1})));
    CHECK_REFUSED("this Assembly's own", parts.add_mass(1, routh::Assembly<>(3).coordinate(0)));
    CHECK_REFUSED("some motion of y carries no mass",
                  routh::Assembly<>{"x", "y"}.add_mass(1, column({1, 1})).build());
    CHECK_REFUSED("no coordinate 2", parts.coordinate(2));
    CHECK_REFUSED("no mass moves with y", parts.build());
    CHECK_REFUSED("size is -1", routh::Assembly<>(-1));
    const System system = parts.add_mass(1, parts.coordinate(1)).build();
    CHECK(gap(system.mass(), unit_matrix(2)) == 0);
    CHECK(system.stiffness().isZero(0));
    CHECK(system.force().isZero(0));
}

} // namespace test
