#include "support/random_systems.hpp"

#include <thread>
#include <type_traits>

namespace test {
namespace {

/// Every term present, in numbers small enough to check by hand.
System every_term() {
    return System(Matrix{{2, 1}, {1, 1}}, Matrix{{4, -1}, {-1, 3}}, column({1, 2}))
        .with_damping(diagonal({1, 2}))
        .with_gyroscopic(Matrix{{0, 3}, {-3, 0}})
        .with_circulatory(Matrix{{0, 1}, {-1, 0}});
}

} // namespace

TEST_CASE("a system deduces its scalar and size from the mass") {
    using Fixed = routh::LinearLagrangian<double, 3>;
    const Eigen::Matrix3d fixed = Eigen::Matrix3d::Identity();
    const Eigen::Vector3d ones = Eigen::Vector3d::Ones();
    static_assert(std::is_same_v<decltype(routh::LinearLagrangian{fixed, fixed, ones}), Fixed>);
    static_assert(std::is_same_v<decltype(routh::from_second_order(fixed, fixed, fixed)), Fixed>);
    static_assert(std::is_same_v<decltype(routh::LinearLagrangian{Matrix(), Matrix()}), System>);
    const routh::LinearLagrangian from_expressions{ones.asDiagonal(), 2 * fixed, ones.transpose()};
    CHECK(routh::LinearLagrangian{fixed, fixed, {0, 9.81, 0}}.force()[1] == 9.81);
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): its deduction is tested
    const routh::LinearLagrangian copy{from_expressions};
    static_assert(std::is_same_v<decltype(copy), const Fixed>);
    CHECK(gap(routh::accelerations(copy, routh::State{ones, ones}), -ones) == 0);
}

TEST_CASE("energies, momenta and accelerations, by hand") {
    const System system = every_term();
    const State state{column({1, 2}), column({3, -1})};
    CHECK(routh::kinetic_energy(system, state) == 6.5);
    CHECK(routh::potential_energy(system, state) == 1);
    CHECK(routh::energy(system, state) == 7.5);
    CHECK(routh::lagrangian_value(system, state) == 6.5 + 10.5 - 1);
    CHECK(gap(routh::momenta(system, state), column({8, 0.5})) == 0);
    // The net force is (−3, 9), and M⁻¹ = [1 −1; −1 2].
    CHECK(gap(routh::accelerations(system, state), column({-12, 21})) < 1e-13);
}

TEST_CASE("the state-space matrices, by hand") {
    const auto [a, b] = routh::state_space(every_term());
    CHECK(gap(a, Matrix{{0, 0, 1, 0}, {0, 0, 0, 1}, {-6, 3, -4, -1}, {8, -6, 7, -1}}) < 1e-14);
    CHECK(gap(b, Matrix{{0, 0}, {0, 0}, {1, -1}, {-1, 2}}) < 1e-15);
}

TEST_CASE("with_… leaves the original as it was, and forcings add up") {
    const System plain(diagonal({2, 4}), unit_matrix(2), column({1, 0}));
    const System forced = plain.with_forcing(column({1, 1}), [](double t) { return t; }, {2, 1})
                              .with_forcing([](double t) {
                                  return column({0, t * t});
                              })
                              .with_names({"x", "y"});
    CHECK(gap(forced.force(3), column({4, 12})) == 0);
    CHECK(gap(routh::accelerations(forced, at_rest(2), 3), column({2, 3})) < 1e-15);
    CHECK(forced.breakpoints() == std::vector<double>{1, 2});
    CHECK(forced.names()[1] == "y");
    CHECK_FALSE(plain.depends_on_time());
    CHECK(plain.names()[1] == "q1");
}

TEST_CASE("from_second_order splits any matrices") {
    const System system =
        routh::from_second_order(unit_matrix(2), Matrix{{1, 5}, {1, 2}}, Matrix{{3, 0}, {4, 1}});
    CHECK(gap(system.damping(), Matrix{{1, 3}, {3, 2}}) == 0);
    CHECK(gap(system.gyroscopic(), Matrix{{0, 2}, {-2, 0}}) == 0);
    CHECK(gap(system.stiffness(), Matrix{{3, 2}, {2, 1}}) == 0);
    CHECK(gap(system.circulatory(), Matrix{{0, -2}, {2, 0}}) == 0);
    const Matrix rounded{{2, 0.1 + 0.2}, {0.3, 1}};
    CHECK(routh::from_second_order(unit_matrix(2), rounded, rounded).circulatory().isZero(0));
}

TEST_CASE("asymmetry at rounding level is accepted and removed") {
    Random random(1);
    const Matrix turn = random.matrix(6, 6);
    const Matrix product = turn.transpose() * random.definite(6) * turn;
    REQUIRE(gap(product, product.transpose()) > 0);
    const System system =
        System(product, product).with_gyroscopic(turn.transpose() * random.skew(6) * turn);
    CHECK(gap(system.mass(), system.mass().transpose()) == 0);
    CHECK(gap(system.stiffness(), product) < 1e-14);
    CHECK(gap(system.gyroscopic(), -system.gyroscopic().transpose()) == 0);
}

TEST_CASE("wrong sizes and NaN are refused by name") {
    const Matrix two = unit_matrix(2);
    const System system(two, two);
    CHECK_REFUSED("mass is 2 x 3", System(Matrix::Ones(2, 3), two));
    CHECK_REFUSED("stiffness is 3 x 3; give a 2 x 2", System(two, unit_matrix(3)));
    CHECK_REFUSED("force is 1 x 1", System(two, two, column({1})));
    CHECK_REFUSED("mass is 2 x 2; give a 3 x 3", routh::LinearLagrangian<double, 3>(two, two));
    CHECK_REFUSED("mass(1, 1) is nan", System(diagonal({1, not_a_number}), two));
    CHECK_REFUSED("force[0] is inf", system.with_force({infinity, 0}));
    CHECK_REFUSED("damping is 1 x 1", system.with_damping(unit_matrix(1)));
    CHECK_REFUSED("state.q is 3 x 1", routh::energy(system, at_rest(3)));
    CHECK_REFUSED("potential energy is inf", routh::energy(oscillator(1), single(1e200, 0)));
    CHECK_REFUSED("names has 1 entries", system.with_names({"x"}));
    CHECK_REFUSED("\"x\" twice", system.with_names({"x", "x"}));
    CHECK_REFUSED("overflow", System(diagonal({1e-200}), diagonal({1e200})));
    CHECK_REFUSED("forcing has 1 entries",
                  system.with_forcing([](double t) { return column({t}); }).force(0));
}

TEST_CASE("a mass that is not symmetric positive definite is refused") {
    const Matrix stiffness{{2, -1}, {-1, 1}};
    CHECK_REFUSED("condensation", System(diagonal({1, 0}), stiffness));
    CHECK_REFUSED("condensation", System(Matrix::Ones(2, 2), stiffness));
    CHECK_REFUSED("mass is not positive definite", System(diagonal({1, -1}), stiffness));
    CHECK_REFUSED("mass is not positive definite", System(Matrix{{1, 2}, {2, 1}}, stiffness));
    CHECK_REFUSED("mass is not symmetric", System(Matrix{{2, 1}, {0, 2}}, stiffness));
    for (int seed = 0; seed < 100; ++seed) {
        const Matrix root = Random(seed).matrix(6, 5);
        CHECK_REFUSED("positive definite", System(Matrix(root * root.transpose()), unit_matrix(6)));
    }
}

TEST_CASE(
    "property: a small system of fixed size solves with its mass, or refuses it, in any units") {
    using Fixed = routh::LinearLagrangian<double, 3>;
    for (int seed = 0; seed < 30; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const Vector units = random.units(3);
        const System system = random.system(3, seed % 2).with_damping(random.definite(3));
        const System scaled = in_units(system, units, 1);
        const State state = random.state(3);
        const Vector found = routh::accelerations(
            Fixed(scaled.mass(), scaled.stiffness(), scaled.force()).with_damping(scaled.damping()),
            State{state.q.cwiseQuotient(units), state.v.cwiseQuotient(units)});
        CHECK(gap(system.mass() * found.cwiseProduct(units),
                  system.force() - system.stiffness() * state.q - system.damping() * state.v) <
              1e-13);
        const Matrix root = units.asDiagonal() * random.matrix(3, 2);
        CHECK_REFUSED("some motion of coordinate 2",
                      Fixed(Matrix(root * root.transpose()), unit_matrix(3)));
    }
}

TEST_CASE("a name that is repeated is found among many") {
    const System system(unit_matrix(40), unit_matrix(40));
    std::vector<std::string> names = system.names();
    CHECK(system.with_names(names).names()[39] == "q39");
    for (std::size_t i = 0; i < 39; ++i) {
        names[39] = names[i];
        CHECK_REFUSED(("\"" + names[i] + "\" twice").c_str(), system.with_names(names));
    }
}

TEST_CASE("a matrix without its symmetry is refused, however small it is beside others") {
    const System system(unit_matrix(2), unit_matrix(2));
    const Matrix lopsided{{2, -1}, {1, 2}};
    CHECK_REFUSED("from_second_order", System(unit_matrix(2), lopsided));
    CHECK_REFUSED("stiffness is not symmetric", System(unit_matrix(2), Matrix(1e-30 * lopsided)));
    CHECK_REFUSED("entry (1, 2)",
                  System(unit_matrix(3), Matrix{{1e20, 0, 0}, {0, 2, -1}, {0, 1, 2}}));
    CHECK_REFUSED("with_gyroscopic", system.with_damping(lopsided));
    CHECK_REFUSED("gyroscopic is not skew", system.with_gyroscopic(lopsided));
    CHECK_REFUSED("circulatory is not skew", system.with_circulatory(Matrix{{0, 1}, {1, 0}}));
}

TEST_CASE("threads can share a system") {
    const System system = every_term().with_forcing([](double t) {
        return column({std::sin(t), t});
    });
    const auto finish = [&system] {
        return routh::simulate(system, at_rest(2), Grid{0.0, 1.0, 0.01}).back();
    };
    State other;
    std::thread thread([&] { other = finish(); });
    const State own = finish();
    thread.join();
    CHECK(gap(own, other) == 0);
}

} // namespace test
