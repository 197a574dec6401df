#include "support/beams.hpp"
#include "support/lattices.hpp"

namespace test {
namespace {

Large sparse_beam(const Beam& beam) {
    return {beam.mass, beam.stiffness};
}

double first_rate(const routh::Projection<>& small) {
    return routh::normal_modes(small.system()).angular_frequencies()[0];
}

TEST_CASE("a finely meshed cantilever keeps its digits, also in smaller models") {
    // With a power of two the stiffness is exact, so that any error is the solver's.
    const Eigen::Index count = is_slow_build ? 256 : 2048;
    const Large beam = sparse_beam(Beam(count, Beam::clamped));
    CHECK(gap(routh::normal_modes(beam, 2).angular_frequencies()[0] / first_clamped, 1) < 1e-9);
    const auto joined = routh::craig_bampton(beam, {2 * count - 2, 2 * count - 1}, 2);
    CHECK(gap(joined.system().stiffness().topLeftCorner(2, 2), Matrix{{12, -6}, {-6, 4}}) < 1e-9);
    // Two inner modes leave it a little high.
    CHECK((first_rate(joined) > first_clamped && first_rate(joined) < 1.0001 * first_clamped));
    const Large loaded = beam.with_force(Vector::Unit(2 * count, 2 * count - 2));
    CHECK(gap(routh::equilibrium(loaded)[2 * count - 2], 1.0 / 3) < 1e-12);
    const auto few = routh::truncate_modes(loaded, 1);
    CHECK(gap((few.basis() * routh::equilibrium(few.system()))[2 * count - 2], 1.0 / 3) < 1e-8);
}

TEST_CASE("a cantilever of 2,000 elements has nine digits, with nothing wider than double") {
    // Summed plainly, its Rayleigh quotient would have five.
    const auto modes = routh::normal_modes(sparse_beam(Beam(2000, Beam::clamped)), 1);
    CHECK(gap(modes.angular_frequencies()[0] / first_clamped, 1) < 3e-9);
    CHECK(modes.doubtful_count() == 0);
}

TEST_CASE("a very short element does not set a sparse beam free, and the doubt is reported") {
    const Large beam = sparse_beam(Beam(6, Beam::clamped, 1.5e-5));
    const auto modes = routh::normal_modes(beam, 1);
    CHECK(gap(modes.angular_frequencies()[0] / first_clamped, 1) < 0.03);
    CHECK(modes.doubtful_count() == 1);
    CHECK(routh::stability(beam).verdict == routh::Verdict::stable);
    CHECK(gap(first_rate(routh::truncate_modes(beam, 1)) / first_clamped, 1) < 0.03);
    CHECK(gap(3 * routh::equilibrium(beam.with_force(Vector::Unit(14, 12)))[12], 1) < 0.06);
    CHECK(routh::normal_modes(routh::with_rigid_modes(beam, 0), 1).doubtful_count() == 0);
    CHECK(routh::normal_modes(sparse_beam(Beam(6, Beam::free, 1.5e-5)), 3).rigid_count() == 2);
    CHECK(routh::normal_modes(sparse_beam(Beam(6, Beam::free)), 1).doubtful_count() == 0);
}

TEST_CASE("an element that swamps its neighbour leaves doubt, also in smaller models") {
    const auto doubt = [](const routh::Projection<>& small) {
        return routh::normal_modes(small.system()).doubtful_count();
    };
    const auto check = [&doubt](const auto& beam, bool is_swamped) {
        const Eigen::Index last = beam.size() - 1;
        CHECK((routh::normal_modes(beam, 3).doubtful_count() > 0) == is_swamped);
        CHECK((doubt(routh::truncate_modes(beam, 3)) > 0) == is_swamped);
        CHECK((doubt(routh::craig_bampton(beam, {last - 1, last}, 6)) > 0) == is_swamped);
    };
    for (const Beam::Root root : {Beam::clamped, Beam::free}) {
        for (const double tip : {1e-3, 1e-6, 1e-7}) {
            CAPTURE(root);
            CAPTURE(tip);
            std::vector<double> lengths(10, 0.1);
            lengths.push_back(tip);
            const Beam beam(lengths, root);
            check(sparse_beam(beam), tip < 1e-3);
            check(System(Matrix(beam.mass), Matrix(beam.stiffness)), tip < 1e-3);
        }
    }
    CHECK_REFUSED("very stiff or very short element",
                  routh::craig_bampton(sparse_beam(Beam(10, Beam::clamped, 1e-6)), {20, 21}, 6));
}

TEST_CASE("the rigid modes of a rounded sparse stiffness can be declared") {
    const Beam beam(7, Beam::free);
    const Large rounded(beam.mass, with_digits(Matrix(beam.stiffness) / 3, 7));
    const Large declared = routh::with_rigid_modes(rounded, 2);
    const Vector rates = routh::normal_modes(declared, 3).angular_frequencies();
    CHECK(rates.head(2).isZero(0));
    CHECK(gap(std::sqrt(3.0) * rates[2] / first_free, 1) < 1e-3);
    CHECK(routh::stability(declared).verdict == routh::Verdict::neutral);
    CHECK(routh::normal_modes(routh::craig_bampton(declared, {0, 14}, 2).system()).rigid_count() ==
          2);
    CHECK_REFUSED("declare more", routh::with_rigid_modes(lattices(3, 1, 2), 1));
    CHECK_REFUSED("declare fewer", routh::with_rigid_modes(lattices(3, 1), 2));
}

TEST_CASE("a free sparse system's response keeps its digits far below a stiff resonance") {
    const System chain = free_chain(column({1, 2, 3}), column({1e8 / 3, 1e8 / 7}));
    const double rate = 1e-3;
    for (const double drag : {0.0, 1e-3}) {
        const Large system =
            Large(chain.mass(), chain.stiffness()).with_damping(diagonal({drag, 0, 0}));
        const std::complex<double> inertia(-6 * rate * rate, rate * drag);
        CHECK(std::abs(routh::frequency_response(system, 0, 1, column({rate}))[0] * inertia - 1.0) <
              1e-12);
    }
}

} // namespace
} // namespace test
