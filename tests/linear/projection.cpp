#include "support/random_systems.hpp"

namespace test {
namespace {

Vector squares(const System& system) {
    return routh::normal_modes(system).squared_angular_frequencies();
}

TEST_CASE("massless motions are condensed exactly, and recovered") {
    const Matrix springs{{2, -1}, {-1, 1}};
    CHECK(gap(squares(routh::condense(diagonal({1, 0}), springs).system()), column({1})) < 1e-15);
    const auto joint = routh::condense(Matrix{{1, 1}, {1, 1}}, springs);
    CHECK(gap(squares(joint.system()), column({0.2})) < 1e-15);
    CHECK(joint.system().names()[0] == "q0 + q1");
    const auto pulled = routh::condense(diagonal({1, 0}), springs, {.force = column({0, 3})});
    const Path path = pulled.lift(
        routh::simulate(pulled.system(), pulled.project(at_rest(2)), Grid{0.0, 2.0, 1.0}));
    CHECK(gap(path.back().q, column({3, 6}) - 3 * std::cos(2.0) * column({1, 1})) < 1e-14);
    CHECK(gap(routh::condense(diagonal({1, 0}), springs, {0.1 * springs}).system().damping(),
              diagonal({0.1})) < 1e-16);
    CHECK_REFUSED("a damper acts on a motion of q1",
                  routh::condense(diagonal({1, 0}), springs, {diagonal({0, 1})}));
    CHECK_REFUSED("q1 has neither", routh::condense(diagonal({1, 0}), diagonal({1, 0})));
    CHECK_REFUSED("not positive", routh::condense(diagonal({1, -1}), springs));
}

TEST_CASE("a free structure stays exactly free in every smaller model") {
    Random random(6);
    for (int trial = 0; trial < (is_slow_build ? 2 : 40); ++trial) {
        CAPTURE(trial);
        const System bare =
            free_chain(random.matrix(9, 1).array() + 2, (3 * random.matrix(8, 1)).array().exp());
        const System chain = bare.with_damping(routh::rayleigh_damping(bare, 0, 0.01));
        const Matrix holes = chain.mass() * diagonal({1, 0, 1, 0, 0, 1, 1, 0, 1});
        for (const auto& small :
             {routh::condense(holes, chain.stiffness(), {chain.damping()}),
              routh::truncate_modes(chain, 3, unit_matrix(9).col(0)),
              routh::craig_bampton(chain, {8, 0}, 2), routh::craig_bampton(chain, {4}, 0)}) {
            CHECK(routh::normal_modes(small.system()).rigid_count() == 1);
            CHECK(routh::stability(small.system()).verdict == routh::Verdict::neutral);
            CHECK(routh::symmetries(small.system()).cols() == 1);
        }
    }
}

TEST_CASE("property: the rigid modes of a Craig-Bampton model are exact, and in no doubt") {
    Random random(11);
    for (int trial = 0; trial < (is_slow_build ? 8 : 200); ++trial) {
        CAPTURE(trial);
        const int free = 1 + trial % 3;
        const auto small = routh::craig_bampton(random.system(5 + trial % 9, free), {0, 1, 2}, 1);
        CHECK(routh::normal_modes(small.system()).rigid_count() == free);
        CHECK(routh::normal_modes(small.system()).doubtful_count() == 0);
    }
}

TEST_CASE("truncation keeps the lowest modes and the static response; Craig-Bampton its boundary") {
    const System system = Random(7).system(8, 0);
    const Vector rest = system.stiffness().partialPivLu().solve(system.force());
    const auto settled = [](const routh::Projection<>& small) -> Vector {
        return small.basis() * routh::equilibrium(small.system());
    };
    const auto corrected = routh::truncate_modes(system, 2);
    CHECK(corrected.system().names().back() == "static1");
    CHECK(gap(squares(corrected.system()).head(2), squares(system).head(2)) < 1e-13);
    CHECK(gap(settled(corrected), rest) < 1e-12);
    CHECK(gap(settled(routh::truncate_modes(system, 2, Matrix(8, 0))), rest) > 1e-2);
    CHECK(gap(squares(routh::craig_bampton(system, {5, 1}, 6).system()), squares(system)) < 1e-12);
    const Matrix flexibility = system.stiffness().inverse();
    const std::vector<Eigen::Index> edge{5, 1};
    CHECK(gap(routh::craig_bampton(system, edge, 1).system().stiffness().topLeftCorner(2, 2),
              Matrix(flexibility(edge, edge)).inverse()) < 1e-12);
    const System shaken = system.with_forcing(Vector::Ones(8), routh::Harmonic{1.0, 2.0});
    const auto whole = routh::truncate_modes(shaken, 6);
    const State start = Random(8).state(8);
    const Grid grid{0.0, 3.0, 1.0};
    CHECK(gap(whole.lift(routh::simulate(whole.system(), whole.project(start), grid)),
              routh::simulate(shaken, start, grid)) < 1e-10);
    CHECK_REFUSED("ask for 1 to 8", routh::truncate_modes(system, 9));
    CHECK_REFUSED("can move freely", routh::craig_bampton(Random(7).system(4, 2), {0}, 1));
    CHECK_REFUSED("more than 1 rigid", routh::truncate_modes(Random(7).system(4, 2), 1));
    CHECK_REFUSED("boundary has q1 twice", routh::craig_bampton(system, {1, 1}, 1));
    CHECK_REFUSED("motion of again carries no mass; leave that shape out",
                  routh::project(system, Matrix::Ones(8, 2), {"all", "again"}));
}

} // namespace
} // namespace test
