#include "support/checks.hpp"
#include "support/lattices.hpp"
#include "support/rotors.hpp"

#include <routh/vibration.hpp>

#include <string>
#include <type_traits>
#include <vector>

namespace test::sparse_joining {
namespace {

Large as_large(const System& system) {
    return Large(system.mass(), system.stiffness(), system.force())
        .with_damping(system.damping())
        .with_gyroscopic(system.gyroscopic())
        .with_circulatory(system.circulatory())
        .with_names(system.names());
}

TEST_CASE("a sparse system is joined, held and printed as a dense one is") {
    const System rotor = rigid_rotor().with_force(column({1, 2, 3, 4}));
    const System casing = System(diagonal({3, 4}), Matrix{{7, -2}, {-2, 6}})
                              .with_damping(diagonal({1, 2}))
                              .with_circulatory(Matrix{{0, 1}, {-1, 0}})
                              .with_forcing(
                                  [](double t) {
                                      return column({t, t * t});
                                  },
                                  {0.5})
                              .with_names({"c", "a"});
    const auto mixed = routh::join(casing, as_large(rotor));
    static_assert(std::is_same_v<decltype(mixed.system()), Large>);
    const auto dense = routh::join(casing, rotor);
    CHECK(routh::equations_text(mixed.system()) == routh::equations_text(dense.system()));
    CHECK(mixed.system().force(3) == column({3, 12, 1, 2, 4}));
    CHECK(mixed.system().breakpoints() == std::vector{0.5});
    const State state{column({1, 2, 3, 4, 5}), column({5, 4, 3, 2, 1})};
    CHECK(gap(mixed.constraint_forces(state, 3), dense.constraint_forces(state, 3)) < 1e-10);

    // A chain of n masses between walls has ω² = 4 sin²(j π/(2n + 2)).
    const Large held = routh::hold(lattices(201, 1), {"q0", "q200"}).system();
    CHECK(gap(routh::normal_modes(held, 1).angular_frequencies()[0], 2 * std::sin(pi / 400)) <
          1e-13);
}

TEST_CASE("a sparse system's energy balances under the midpoint rule") {
    // The steady motion q = sin t, on which the work is 2 sin² t.
    const Large driven = as_large(oscillator(5, 0.4)).with_forcing(column({1}), [](double t) {
        return 4 * std::sin(t) + 0.4 * std::cos(t);
    });
    const auto error_at = [&driven](double step) {
        const Path path = routh::simulate(driven, single(0, 1), Grid{0, 2, step},
                                          routh::GeneralizedAlpha{.spectral_radius = 1});
        const routh::EnergyBalance balance = routh::energy_balance(driven, path);
        CHECK(balance.error.cwiseAbs().maxCoeff() < 1e-12);
        return gap(balance.work, Vector(2 * path.times().array().sin().square()));
    };
    // It converges to that with the square of the step.
    CHECK(gap(error_at(0.04) / error_at(0.02), 4) < 0.05);
}

TEST_CASE("a sparse rotor's branch is followed up through modes that were not asked for") {
    // The forward tilt rises from 200 to 331 rad/s, past the modes of eight of twelve oscillators.
    Vector squares(12);
    for (Eigen::Index i = 0; i < 12; ++i) {
        squares[i] = std::pow(225 + 15 * static_cast<double>(i), 2);
    }
    const Large rotor =
        routh::join(as_large(rigid_rotor()), System(unit_matrix(12), Matrix(squares.asDiagonal())),
                    {.held = {"x", "y"}, .allow_unconnected = true})
            .system();
    const auto diagram = routh::campbell_diagram(rotor, {0, 350, 1}, {.count = 2});
    CHECK(gap(diagram.angular_frequencies,
              Matrix{{200, 200}, {tilting_frequency(350, -1), tilting_frequency(350, 1)}}) < 1e-9);
    REQUIRE(diagram.critical_speeds.size() == 2);
    CHECK(gap(diagram.critical_speeds[1].speed, tilting_critical(1, 1)) < 1e-9);
    CHECK(diagram.critical_speeds[1].whirl == routh::Whirl::forward);
    CHECK_REFUSED("give the option `count`", routh::campbell_diagram(rotor, {0, 1}));
}

TEST_CASE("a free sparse rotor's nutation is followed from rest, past its rigid modes") {
    const System rotor = rigid_rotor();
    const Large free = Large(rotor.mass(), Matrix(Matrix::Zero(4, 4)))
                           .with_gyroscopic(rotor.gyroscopic())
                           .with_names(rotor.names());
    // It is I_p Ω/I_d.
    const auto diagram = routh::campbell_diagram(free, {0, 100, 2}, {.count = 1});
    CHECK(gap(diagram.angular_frequencies, column({0, 30, 60})) < 1e-9);
    // The same beside enough other modes for a partial search.
    const Large larger =
        routh::join(free,
                    Large(unit_matrix(12), Matrix(Vector::LinSpaced(12, 1e4, 1e5).asDiagonal())),
                    {.allow_unconnected = true})
            .system();
    CHECK(gap(routh::campbell_diagram(larger, {0, 100, 2}, {.count = 1}).angular_frequencies,
              column({0, 30, 60})) < 1e-9);
}

} // namespace
} // namespace test::sparse_joining
