#include "support/lattices.hpp"

// The expected values are those of the dense system, whose algorithms are others.

namespace test::skew_terms {
namespace {

/// Two lattices as the two planes of a rotor, with every kind of term.
Large whirling(int width, int height) {
    const Large plane = lattices(width, height);
    const Large both = lattices(width, height, 2);
    const Sparse spin = twin_coupling(0.7 * plane.mass() + 0.1 * plane.stiffness());
    return Large(both.mass(), both.stiffness() + both.mass(), Vector::LinSpaced(both.size(), 1, 2))
        .with_damping(0.1 * both.stiffness())
        .with_gyroscopic(spin)
        .with_circulatory(twin_coupling(0.05 * plane.stiffness()));
}

double response_gap(const Large& system, const Vector& rates) {
    const Eigen::VectorXcd own = routh::frequency_response(system, 0, system.size() - 1, rates);
    const Eigen::VectorXcd dense =
        routh::frequency_response(dense_form(system), 0, system.size() - 1, rates);
    return (own - dense).cwiseQuotient(dense).cwiseAbs().maxCoeff();
}

TEST_CASE("gyroscopic and circulatory terms enter the time steps") {
    const Large system = whirling(3, 1);
    const State start = Random(2).state(6);
    const Grid grid{0.0, 2.0, 1.0};
    const State exact = expected_state(dense_form(system), start, 2);
    const auto error = [&](double step) {
        const routh::GeneralizedAlpha method{.max_step = step};
        return gap(routh::simulate(system, start, grid, method).back(), exact);
    };
    CHECK(gap(std::log2(error(0.02) / error(0.01)), 2) < 0.05);
    CHECK(gap(routh::simulate(system, start, grid, routh::Adaptive{}).back(), exact) < 1e-8);

    // Gyroscopic forces do no work, however long the step.
    const Large lossless = system.with_damping(Sparse(6, 6)).with_circulatory(Sparse(6, 6));
    const State end =
        routh::simulate(lossless, start, Grid{0.0, 100.0, 5.0}, routh::GeneralizedAlpha{1}).back();
    CHECK(gap(routh::energy(lossless, end), routh::energy(lossless, start)) < 1e-12);
}

TEST_CASE("a massless journal follows its cross-coupled bearing") {
    const Matrix springs{{1, -1, 0}, {-1, 2, 0}, {0, 0, 1}};
    const Matrix cross{{0, 0, 0}, {0, 0, 1}, {0, -1, 0}};
    const Large bare(diagonal({1, 0, 0}), springs);
    // The rows without mass give q1 = q2 = q0/3, and so q0'' + 2 q0/3 = 0.
    const State start{column({3, 0, 0}), Vector::Zero(3)};
    const Grid grid{0.0, 1.0, 1e-2};
    CHECK(gap(routh::simulate(bare.with_circulatory(cross), start, grid).back().q,
              std::cos(std::sqrt(2.0 / 3)) * column({3, 1, 1})) < 1e-4);
    CHECK_REFUSED("gyroscopic force acts on q1",
                  routh::simulate(bare.with_gyroscopic(cross), start, grid));
}

TEST_CASE("they enter the frequency response, the equilibrium and the smaller models") {
    // Its fronts are wide enough for the blocked elimination.
    CHECK(response_gap(whirling(7, 6), column({0, 1.7})) < 1e-10);
    const Large system = whirling(3, 2);
    const System dense = dense_form(system);
    CHECK(response_gap(system.with_damping(Sparse(12, 12)), column({-0.4, 1.7})) < 1e-10);
    CHECK(gap(routh::equilibrium(system), routh::equilibrium(dense)) < 1e-12);
    for (const auto& small :
         {routh::truncate_modes(system, 4), routh::craig_bampton(system, {0, 6}, 2)}) {
        const Matrix& basis = small.basis();
        CHECK(gap(small.system().gyroscopic(), basis.transpose() * dense.gyroscopic() * basis) <
              1e-13);
        CHECK(gap(small.system().circulatory(), basis.transpose() * dense.circulatory() * basis) <
              1e-13);
    }
    // Circulatory forces alone hold these rigid modes, far below the frequencies of K.
    const Large adrift = lattices(3, 1, 2);
    const Large held = adrift.with_circulatory(twin_coupling(1e-8 * lattices(3, 1).mass()));
    const Vector slow = column({1e-4});
    // Rigid motion z = x + i y obeys 3 (−ω² − 1e-8 i) z = f.
    CHECK(gap(routh::frequency_response(held, 0, 5, slow)[0].real() * 6e-8, 1) < 1e-6);
}

TEST_CASE("what cannot take them refuses them") {
    const Large system = whirling(2, 1);
    const Large spinning = system.with_circulatory(Sparse(4, 4));
    CHECK_REFUSED("use complex_modes", routh::normal_modes(spinning, 1));
    CHECK_REFUSED("circulatory forces", routh::stability(system));
    CHECK(routh::stability(spinning).verdict == routh::Verdict::stable);
    CHECK(routh::stability(spinning.with_damping(system.mass())).verdict ==
          routh::Verdict::asymptotically_stable);
    const Large top(system.mass(), -system.mass());
    CHECK_REFUSED("may or may not", routh::stability(top.with_gyroscopic(system.gyroscopic())));
    CHECK_REFUSED("gyroscopic is not skew-symmetric", system.with_gyroscopic(system.mass()));
    CHECK_REFUSED("circulatory is 2 x 2", system.with_circulatory(Matrix::Zero(2, 2)));

    const Large loose(system.mass(), Sparse(4, 4));
    CHECK(routh::cyclic_coordinates(loose.with_gyroscopic(system.gyroscopic())).size() == 4);
    CHECK(routh::cyclic_coordinates(loose.with_circulatory(system.circulatory())).empty());
    const Large declared = routh::with_rigid_modes(loose.with_gyroscopic(system.gyroscopic()), 4);
    CHECK(gap(Matrix(declared.gyroscopic()), Matrix(system.gyroscopic())) == 0);
}

} // namespace
} // namespace test::skew_terms
