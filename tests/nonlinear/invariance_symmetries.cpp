#include "support/disguises.hpp"

namespace test {
namespace {

struct KnownSymmetries {
    std::string name;
    Nonlinear system;
    std::vector<Eigen::Index> angles;
    /// By inspection of the mechanism.
    Matrix directions;
};

Nonlinear two_atoms(double wall) {
    return routh::lagrangian(2, [wall](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
        return v.squaredNorm() / 2 - 30 * pow(1 - exp(1.1 + q[0] - q[1]), 2) -
               wall * (pow(q[0], -12) - pow(q[0], -6));
    });
}

/// A bead in a hemispherical bowl, by its distance from the axis and its azimuth.
Nonlinear bead_in_bowl() {
    routh::Mechanism<> parts(2);
    const Expr r = parts.coordinate(0);
    const routh::Frame<3> turned = routh::Frame<3>().rotated_z(parts.coordinate(1));
    parts.add_particle(0.3, turned.point({r, 0, -sqrt(0.25 - r * r)}));
    return parts.set_gravity({0, 0, -9.81}).build();
}

std::vector<KnownSymmetries> known_symmetries() {
    const Nonlinear ball =
        falling_particle().build().with_one_sided([](auto q, auto) { return q[1] - 0.3 * q[0]; });
    return {{"pulley", pulley_from_geometry(), {2}, column({0, 0, 1})},
            {"body on a string",
             routh::body_on_string(),
             {0, 1, 2, 3, 4},
             Matrix{{0, 0}, {1, 0}, {0, 0}, {1, 0}, {0, 1}}},
            {"double pendulum", pendulum_chain(2), {0, 1}, Matrix(2, 0)},
            {"Cartesian pendulum", cartesian_pendulum(), {}, Matrix(2, 0)},
            {"rolling disc", rolling_disc(), {2, 3, 4}, Matrix(5, 0)},
            {"falling particle", falling_particle().build(), {}, column({1, 0})},
            {"ball over a slope", ball, {}, Matrix(2, 0)},
            {"bead in a bowl", bead_in_bowl(), {1}, column({0, 1})},
            {"molecule", two_atoms(0), {}, column({1, 1})},
            {"molecule at a wall", two_atoms(1e-3), {}, Matrix(2, 0)}};
}

TEST_CASE("symmetries and their proofs depend on no unit, origin or bystander") {
    for (const KnownSymmetries& known : known_symmetries()) {
        for (const Disguise& disguise : disguises(Bystander::rests, known.angles)) {
            INFO(known.name, " with ", disguise.name);
            const auto found = routh::detail::cyclic_directions_of(
                routh::detail::dynamics_of(disguise(known.system)));
            // No direction mixes lengths with angles, so none changes with the units.
            CHECK(gap(found.columns.topRows(known.system.size()), known.directions) < 1e-14);
            CHECK(found.are_proved());
        }
    }
}

TEST_CASE("a reduction depends on no unit, origin or bystander") {
    const State start = planar(0.3, 0.2, 0.1, 2);
    // From L = m (r'²/(1 − 4 r²) + r² θ'²)/2 + m g √(1/4 − r²), at r = 0.3.
    const double momentum = 0.3 * 0.09 * 2;
    const double acceleration = 0.64 * (0.3 * 4 - 9.81 * 0.3 / 0.4) - 4 * 0.3 * 0.01 / 0.64;
    for (const Disguise& disguise : disguises(Bystander::coasts, {1})) {
        INFO(disguise.name);
        const auto reduced = routh::reduce(disguise(bead_in_bowl()), disguise(start));
        REQUIRE(reduced.kept() == std::vector<Eigen::Index>{0});
        CHECK(reduced.is_proved());
        // The far origin leaves r with ten digits.
        const double action = disguise.mass * disguise.length * disguise.length / disguise.time;
        CHECK(gap(reduced.momenta()[0] / action, momentum) < 1e-9);
        CHECK(gap(routh::accelerations(reduced.system(), reduced.start())[0] * disguise.time *
                      disguise.time / disguise.length,
                  acceleration) < 1e-8);
    }
}

} // namespace
} // namespace test
