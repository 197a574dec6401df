#include "support/beams.hpp"
#include "support/random_systems.hpp"

namespace test {
namespace {

System dense_beam(const Beam& beam) {
    return {Matrix(beam.mass), Matrix(beam.stiffness)};
}

TEST_CASE("a clamped beam with one very short element is not free, and says that it is in doubt") {
    const System beam = dense_beam(Beam(6, Beam::clamped, 1.5e-5));
    const auto modes = routh::normal_modes(beam);
    // The last digit of the short element's stiffness is worth 3 % of ω.
    CHECK(gap(modes.angular_frequencies()[0] / first_clamped, 1) < 0.03);
    CHECK(modes.doubtful_count() == 1);
    CHECK(routh::free_directions(beam).cols() + routh::symmetries(beam).cols() == 0);
    const auto report = routh::stability(beam);
    CHECK(report.verdict == routh::Verdict::stable);
    CHECK(report.reason.find("in doubt") != std::string::npos);
    const std::complex<double> pole = routh::poles(beam.with_damping(1e-3 * beam.stiffness()))[0];
    CHECK(gap(-pole.real() / (0.5e-3 * first_clamped * first_clamped), 1) < 0.1);
    for (const auto& small :
         {routh::truncate_modes(beam, 1), routh::craig_bampton(beam, {12}, 2)}) {
        CHECK(gap(routh::normal_modes(small.system()).angular_frequencies()[0] / first_clamped, 1) <
              0.03);
    }
    CHECK(routh::normal_modes(routh::with_rigid_modes(beam, 0)).doubtful_count() == 0);

    const auto loose = routh::normal_modes(dense_beam(Beam(6, Beam::free, 1.5e-5)));
    CHECK(loose.rigid_count() == 2);
    CHECK(loose.doubtful_count() > 0);
    CHECK(gap(loose.angular_frequencies()[2] / first_free, 1) < 0.01);
    CHECK(routh::normal_modes(dense_beam(Beam(6, Beam::clamped))).doubtful_count() == 0);
    CHECK(routh::normal_modes(dense_beam(Beam(6, Beam::free))).doubtful_count() == 0);
}

TEST_CASE("a declared count of rigid modes holds in every analysis") {
    const Beam beam(7, Beam::free);
    const Matrix stiffness = with_digits(Matrix(beam.stiffness) / 3, 7);
    const System rounded = System(Matrix(beam.mass), stiffness).with_damping(1e-4 * stiffness);
    REQUIRE(routh::normal_modes(rounded).rigid_count() < 2);
    const System declared = routh::with_rigid_modes(rounded, 2);
    const Vector squares = routh::normal_modes(declared).squared_angular_frequencies();
    CHECK(squares.head(2).isZero(0));
    CHECK(gap(squares[2] / oracle_eigenvalues(rounded.mass(), stiffness)[2], 1) < 1e-10);
    CHECK(routh::stability(declared).verdict == routh::Verdict::neutral);
    CHECK(routh::symmetries(declared).cols() == 2);
    CHECK(routh::normal_modes(routh::truncate_modes(declared, 3).system()).rigid_count() == 2);
    CHECK_REFUSED("give 0 to 16", routh::with_rigid_modes(rounded, 17));
    CHECK_REFUSED("declare fewer", routh::with_rigid_modes(oscillator(4), 1));
    CHECK_REFUSED("declare more", routh::with_rigid_modes(oscillator(0), 0));

    // A spring of 1 to the ground, in the last digit of a link of 2⁵²: ω² = 1/2.
    const double link = std::ldexp(1.0, 52);
    const Matrix hidden{{link + 1, -link}, {-link, link}};
    for (const System& held :
         {routh::with_rigid_modes(System(unit_matrix(2), hidden), 0),
          routh::condense(unit_matrix(2), hidden, {.rigid_count = 0}).system()}) {
        CHECK(gap(routh::normal_modes(held).squared_angular_frequencies()[0], 0.5) < 1e-12);
        CHECK(routh::stability(held).verdict == routh::Verdict::stable);
    }
}

TEST_CASE("condensation keeps the digits of a fine mesh") {
    // Under a tip mass of 1 a massless cantilever has ω² = 3; the rounding of K moves that by 1e-9.
    const Eigen::Index count = is_slow_build ? 32 : 256;
    const Beam beam(count, Beam::clamped);
    const Matrix tip = Vector::Unit(2 * count, 2 * count - 2).asDiagonal();
    CHECK(gap(routh::condense(tip, beam.stiffness).system().stiffness()(0, 0), 3) < 1e-13);
    // With mass at every node, the condensed stiffness has entries of all sizes that all matter.
    const Matrix lumps = Vector(Eigen::Vector2d(1, 0).replicate(count, 1)).asDiagonal();
    const System small = routh::condense(lumps, beam.stiffness).system();
    const Vector bent = Vector::LinSpaced(count, 1.0 / count, 1).unaryExpr([](double x) {
        return x * x * (3 - x) / 6;
    });
    CHECK(gap(bent.dot(small.stiffness() * bent), 1.0 / 3) < 20 * std::pow(count, 4) * 1e-17);
}

TEST_CASE("a free system's response keeps its digits far below a stiff resonance") {
    const double rate = 1e-3;
    const auto error = [rate](const System& system) {
        // So far below resonance it moves as one mass, to 1e-13.
        const std::complex<double> found =
            routh::frequency_response(system, 0, 1, column({rate}))[0];
        const std::complex<double> inertia(-rate * rate * system.mass().sum(),
                                           rate * system.damping().sum());
        return std::abs(found * inertia - 1.0);
    };
    const System pair = free_chain(column({1, 2}), column({1e8}));
    CHECK(error(pair) < 1e-12);
    CHECK(error(pair.with_damping(diagonal({1e-3, 0}))) < 1e-12);
    // Here the diagonal of K is rounded, as if a spring led to the ground.
    CHECK(error(free_chain(column({1, 2, 3}), column({1e8 / 3, 1e8 / 7}))) < 1e-12);
}

} // namespace
} // namespace test
