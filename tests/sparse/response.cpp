#include "support/lattices.hpp"

namespace test {
namespace {

TEST_CASE("generalized-alpha is of second order, and damps only what it is asked to") {
    const Large bare = lattices(3, 2);
    const Large damped =
        bare.with_damping(routh::rayleigh_damping(bare, 0.1, 0.05)).with_force(Vector::Unit(6, 1));
    const State start = Random(1).state(6);
    const routh::Harmonic shake{1.0, 1.3};
    const Grid grid{0.0, 2.5, 1.0};
    const Path exact =
        routh::simulate(dense_form(damped).with_forcing(Vector::Unit(6, 0), shake), start, grid);
    const Large forced = damped.with_forcing(Vector::Unit(6, 0), shake);
    for (const double radius : {0.0, 0.9, 1.0}) {
        const auto error = [&](double step) {
            return gap(routh::simulate(forced, start, grid, routh::GeneralizedAlpha{radius, step}),
                       exact);
        };
        CHECK(gap(std::log2(error(0.02) / error(0.01)), 2) < 0.05);
    }
    CHECK(gap(routh::simulate(forced, start, grid, routh::Adaptive{}), exact) < 1e-8);
    const Grid coarse{0.0, 1e4, 100.0};
    CHECK(gap(routh::energy(
                  bare, routh::simulate(bare, start, coarse, routh::GeneralizedAlpha{1}).back()),
              routh::energy(bare, start)) < 1e-8);
    const Large stiff(bare.mass(), 1e6 * bare.mass());
    CHECK(routh::simulate(stiff, start, coarse).back().q.norm() < 1e-2);
    const Large struck = lattices(1, 1).with_forcing(
        column({1}), routh::SampledSignal(column({5.2, 5.21}), column({100, 100})));
    CHECK(gap(routh::simulate(struck, single(0, 0), Grid{0, 400, 1}).back().v[0], 1) < 1e-10);
    CHECK_REFUSED("spectral_radius",
                  routh::simulate(bare, start, grid, routh::GeneralizedAlpha{2}));
}

TEST_CASE("a massless coordinate follows in a simulation") {
    const Large system(sparse_diagonal(column({1, 0})), Matrix{{2, -1}, {-1, 1}}.sparseView());
    const State end =
        routh::simulate(system, State{column({1, 1}), column({0, 0})}, Grid{0.0, 1.0, 1e-3}).back();
    CHECK(gap(end.q, std::cos(1.0) * column({1, 1})) < 1e-6);
    // Under a unit force on it, q1 = q0 + 1 and q0 = 1 − cos t; a start off balance is put right.
    const Path loaded =
        routh::simulate(system.with_force(column({0, 1})), State{column({0, 7}), column({0, 3})},
                        Grid{0.0, 1.0, 1e-3});
    for (const std::size_t i : {1U, 2U, 1000U}) {
        const double t = loaded.time(i);
        CHECK(gap(loaded.state(i), State{column({1 - std::cos(t), 2 - std::cos(t)}),
                                         column({std::sin(t), std::sin(t)})}) < 1e-6);
    }
    CHECK_REFUSED("mass is singular", routh::accelerations(system, end));
}

TEST_CASE("frequency response, equilibrium and projections agree with the dense ones") {
    const Large bare = lattices(is_slow_build ? 5 : 13, 8);
    const Eigen::Index last = bare.size() - 1;
    const Large damped = bare.with_damping(sparse_diagonal(Vector::Unit(bare.size(), 3)));
    // At √3 the pivots of the edges vanish.
    const Vector rates = column({1.01, std::sqrt(3.0), 5});
    for (const Large& system :
         {Large(bare.mass(), bare.stiffness() + 3 * damped.damping()), damped}) {
        CHECK((routh::frequency_response(system, 0, last, rates) -
               routh::frequency_response(dense_form(system), 0, last, rates))
                  .norm() < 1e-10);
    }
    CHECK_REFUSED("infinite", routh::frequency_response(damped, 0, 1, column({0})));
    const Vector pull = Vector::Unit(bare.size(), last) - Vector::Unit(bare.size(), 0);
    CHECK(gap(bare.stiffness() * routh::equilibrium(bare.with_force(pull)), pull) < 1e-12);
    CHECK_REFUSED("no equilibrium", routh::equilibrium(bare.with_force(pull.cwiseAbs())));
    CHECK_REFUSED("no equilibrium",
                  routh::equilibrium(bare.with_force(pull + 1e-6 * pull.cwiseAbs())));
    const auto squares = [](const routh::Projection<>& small) -> Vector {
        return routh::normal_modes(small.system()).squared_angular_frequencies();
    };
    const Large loaded = damped.with_force(pull);
    CHECK(gap(squares(routh::truncate_modes(loaded, 3)),
              squares(routh::truncate_modes(dense_form(loaded), 3))) < 1e-9);
    const Vector joined = squares(routh::craig_bampton(loaded, {0, last}, 4));
    CHECK(gap(joined, squares(routh::craig_bampton(dense_form(loaded), {0, last}, 4))) < 1e-9);
    CHECK(joined[0] == 0);
    CHECK(
        gap(routh::effective_masses(bare, routh::normal_modes(bare, 2), Vector::Ones(bare.size())),
            column({static_cast<double>(bare.size()), 0})) < 1e-10);
}

} // namespace
} // namespace test
