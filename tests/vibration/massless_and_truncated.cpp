#include "small_models.hpp"
#include "support/beams.hpp"

#include <doctest/doctest.h>

#include <cmath>

namespace test::ports {
namespace {

TEST_CASE("a truncated model keeps its names, and is statically exact") {
    // A cantilever of unit length, mass and EI, propped at its tip.
    const Beam beam(8, Beam::free);
    Vector root = Vector::Zero(18);
    root[0] = 1;
    const Model model = Model(beam.mass, beam.stiffness)
                            .with_support("root", root)
                            .with_support("q1")
                            .with_support("q16")
                            .with_rayleigh_damping(0.5, 1e-3);
    const Model few = routh::truncate_modes(model, 2);
    CHECK(few.system().size() == 8);
    CHECK(miss(gain(few, "q16", "q16.reaction", 0), 3) < 1e-10);
    CHECK(miss(gain(few, "q16", "q1.reaction", 0), -3) < 1e-10);
    CHECK(miss(gain(few, "root''", "q8.relative", 0) + gain(few, "q16''", "q8.relative", 0),
               -1.0 / 192) < 1e-10);
    for (const char* output : {"q8", "q8.relative", "root.reaction"}) {
        CHECK(miss(gain(few, "q16", output, 15), gain(model, "q16", output, 15)) < 1e-4);
    }
    const auto run = [](const Model& either, const char* input) {
        return routh::simulate(either, {{input, Wave{1, 3, -pi / 2}}}, {"q8"},
                               {0.0, 0.5, 0.25})["q8"];
    };
    CHECK(gap(run(few, "q16"), run(model, "q16")) < 1e-4);
    CHECK(gap(run(few, "q16''"), run(model, "q16''")) < 1e-7);
    CHECK_REFUSED("before truncate_modes", few.with_support("q2"));
}

TEST_CASE("a truncated model keeps the deflection of a loaded massless coordinate") {
    // floor, 3, joint, 6, x: the mass of 2 is held by 2, and gets 2/3 of a force on the joint,
    // which by itself yields 1/9.
    Parts parts(Names{"x", "joint", "floor"});
    parts.add_mass(2, column({1, 0, 0})).add_spring("link", 6, column({1, -1, 0}));
    parts.add_spring(3, column({0, 1, -1}));
    const Model model = Model(parts).with_support("floor").with_load("push", column({0, 1, 0}));
    const Model few = routh::truncate_modes(model, 1);
    const auto joint = [](Complex modulus) {
        return 1.0 / 9 / modulus + 4.0 / 9 / (2.0 * modulus - 8.0);
    };
    for (const char* input : {"push", "joint"}) {
        CHECK(miss(gain(few, input, "joint", 2), joint(1)) < 1e-14);
        CHECK(miss(gain(routh::truncate_modes(few, 1), input, "joint", 0), 1.0 / 3) < 1e-14);
        CHECK(miss(gain(few, input, "floor.reaction", 0), -1) < 1e-14);
        CHECK(std::abs(gain(few, input, "link", 0)) < 1e-14);
        CHECK(miss(gain(few.with_structural_damping(0.2), input, "joint", 2), joint({1, 0.2})) <
              1e-14);
        const Model damped = few.with_rayleigh_damping(0, 0.1);
        CHECK(miss(gain(damped, input, "joint", 2), joint({1, 0.2})) < 1e-14);
        CHECK(miss(plant_gain(routh::state_space(damped, {input}, {"joint"}), 0, 0, 2),
                   joint({1, 0.2})) < 1e-13);
        const auto run =
            routh::simulate(few, {{input, Wave{9}}, {"floor", Wave{1}}}, {}, {0.0, 3.0, 0.5});
        CHECK(run_gap(run, "joint", [](double t) { return 4 - 8 * std::cos(t) / 3; }) < 1e-13);
    }
    CHECK(few.system().size() == 1);
    const auto plant = routh::state_space(few, {"push", "joint", "floor"}, {"joint"});
    CHECK(gap(plant.d, Matrix{{1.0 / 9, 1.0 / 9, 1.0 / 3}}) < 1e-15);
    const auto variance = [](const Model& either) {
        return routh::covariance(either.with_rayleigh_damping(0, 0.1), {{"joint", 1.0}}, {"joint"});
    };
    CHECK(gap(variance(few), variance(model)) < 1e-12);

    // The system's own forces, and a start at their equilibrium.
    parts.add_force(9, column({0, 1, 0}));
    const Model loaded =
        routh::truncate_modes(Model(parts).with_support("floor"), 1).with_rayleigh_damping(0, 0.1);
    CHECK(gap(routh::equilibrium(loaded), column({3, 3, 0})) < 1e-14);
    const auto rest =
        routh::simulate(loaded, {}, {}, {0.0, 1.0, 0.1}, {.start = {column({3, 3, 0}), {}}});
    CHECK(run_gap(rest, "joint", [](double) { return 3.0; }) < 1e-13);

    // Two free masses of 1, each on a spring of 2 to the loaded joint, keep their rigid mode.
    const Model train = routh::truncate_modes(
        Model(diagonal({1, 0, 1}), Matrix{{2, -2, 0}, {-2, 4, -2}, {0, -2, 2}}), 2);
    CHECK(miss(gain(train, "q1", "q1", 1e-5), 0.25 - 0.5e10) < 1e-14);
    CHECK(miss(gain(train, "q1", "q1", 1), -0.25) < 1e-14);
}

TEST_CASE("a motion without mass may be of first order, or a combination of coordinates") {
    // Dampers of 3 and 6 in series make 2.
    const Model dragged(diagonal({1, 0}), diagonal({0, 0}), {.damping = Matrix{{3, -3}, {-3, 9}}});
    const auto slide = routh::simulate(dragged, {{"q0", Wave{2}}}, {"q1'"}, {0.0, 1.0, 0.25});
    CHECK(run_gap(slide, "q1'", [](double t) { return (1 - std::exp(-2 * t)) / 3; }) < 1e-14);

    // Kelvin's solid creeps.
    const Model kelvin(diagonal({0}), diagonal({4}), {.damping = diagonal({2})});
    const auto creep = routh::simulate(kelvin, {{"q0", Wave{4}}}, {}, {0.0, 1.0, 0.25},
                                       {.start = {column({3}), {}}});
    CHECK(run_gap(creep, "q0", [](double t) { return 1 + 2 * std::exp(-2 * t); }) < 1e-14);

    // A mass of 1 at the middle of a light bar, on springs of 1 and 3, is held by 3.
    Parts parts(Names{"left", "right"});
    parts.add_mass(1, column({0.5, 0.5}))
        .add_spring("a", 1, column({1, 0}))
        .add_spring(3, column({0, 1}));
    const auto swing =
        routh::simulate(Model(parts), {}, {"a"}, {0.0, 2.0, 0.25}, {.start = {column({1, 1}), {}}});
    CHECK(run_gap(swing, "a", [](double t) { return 1.5 * std::cos(std::sqrt(3.0) * t); }) < 1e-14);
    CHECK(routh::state_space(Model(parts), {}, {}).state_names ==
          Names{"left + right", "(left + right)'"});
}

TEST_CASE("a damper on a massless junction adds a state of first order") {
    const routh::Plant plant =
        routh::state_space(zener(), {"x", "floor'"}, {"x", "dashpot", "series"});
    CHECK(plant.state_names == Names{"x", "x'", "joint", "floor"});
    const Complex s(0, 1.7);
    const Complex maxwell = 12.0 * s / (6.0 + 2.0 * s);
    const Complex receptance = 1.0 / (s * s + 4.0 + maxwell);
    CHECK(miss(gain(zener(), "x", "dashpot", 1.7), maxwell * receptance) < 1e-14);
    CHECK(miss(plant_gain(plant, 0, 0, 1.7), receptance) < 1e-13);
    CHECK(miss(plant_gain(plant, 0, 1, 1.7), maxwell * receptance) < 1e-13);
    CHECK(miss(plant_gain(plant, 1, 2, 1.7), -s * maxwell * receptance) < 1e-13);
    const auto run =
        routh::simulate(zener(), {{"x", Wave{1, 1.7}}}, {"series"}, {0.0, 100.0, 50.0});
    CHECK(gap(run["series"][2], (maxwell * receptance * std::exp(100.0 * s)).real()) < 1e-12);
    CHECK_REFUSED("a damper acts", zener().system());
}

TEST_CASE("a force that varies in time deflects a massless junction at once") {
    // Springs of 3 and 6 in series make 2. A force on their junction reaches the mass by 2/3.
    Parts parts(Names{"joint", "x"});
    parts.add_mass(0.5, column({0, 1}))
        .add_spring(3, column({1, 0}))
        .add_spring(6, column({-1, 1}));
    const Function push = [](double t) { return 9 * std::sin(t); };
    const Function mass = [](double t) { return 4 * std::sin(t) - 2 * std::sin(2 * t); };
    const Function joint = [&](double t) { return std::sin(t) + 2 * mass(t) / 3; };
    const Function rate = [](double t) { return (11 * std::cos(t) - 8 * std::cos(2 * t)) / 3; };
    const auto small = routh::condense(parts).with_forcing(column({1, 0}), push);
    const Grid grid{0.0, 3.0, 0.5};
    const Path few = routh::simulate(small.system(), at_rest(1), grid);
    const Path all = small.lift(few);
    CHECK(gap_from(all, joint) < 1e-13);
    for (std::size_t i = 0; i < all.size(); ++i) {
        CHECK(gap(all.state(i).v[0], rate(all.time(i))) < 1e-11);
    }
    CHECK(gap(small.lift(few.back(), 3), all.back()) < 1e-10);
    CHECK_REFUSED("the time too", small.lift(few.back()));
    const auto run = routh::simulate(Model(parts), {{"joint", push}}, {"joint", "joint'"}, grid);
    CHECK(run_gap(run, "joint", joint) < 1e-13);
    CHECK(run_gap(run, "joint'", rate) < 1e-11);

    const Matrix stiffness{{9, -6}, {-6, 6}};
    CHECK_REFUSED("lags", routh::condense(diagonal({0, 1}), stiffness, {.damping = 0.1 * stiffness})
                              .with_forcing(column({1, 0}), push));
    CHECK_REFUSED("circulatory",
                  routh::condense(parts.add_circulatory(1, column({1, 0}), column({0, 1}))));
}

TEST_CASE("a model with a damper on a massless junction has its poles") {
    // (s² + 4)(s + 3) + 6 s = 0.
    const auto found = routh::poles(zener());
    REQUIRE(found.size() == 3);
    CHECK(found[0].imag() == 0);
    CHECK(found[1] == std::conj(found[2]));
    for (const Complex& s : found) {
        CHECK(std::abs((s * s + 4.0) * (s + 3.0) + 6.0 * s) < 1e-12);
    }

    // Two free masses of 1, joined by a spring of 1 in series with a damper of 1: s² + s + 2 = 0.
    Parts pair(Names{"a", "joint", "b"});
    pair.add_mass(1, column({1, 0, 0})).add_mass(1, column({0, 0, 1}));
    pair.add_spring(1, column({1, -1, 0})).add_damper(1, column({0, 1, -1}));
    const auto free = routh::poles(Model(pair));
    REQUIRE(free.size() == 5);
    CHECK(free[2] == 0.0);
    CHECK(miss(free[4], {-0.5, std::sqrt(7.0) / 2}) < 1e-13);

    CHECK(miss(routh::poles(isolator()).at(1), {-0.75, std::sqrt(25 - 0.5625)}) < 1e-14);
    CHECK_REFUSED("use the whole model in poles", zener().system());
    CHECK_REFUSED("use the whole model in poles", routh::truncate_modes(zener(), 1));
    CHECK_REFUSED("structural", routh::poles(zener().with_structural_damping(0.1)));
}

} // namespace
} // namespace test::ports
