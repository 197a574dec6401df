#include "small_models.hpp"
#include "support/beams.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <sstream>

namespace test::ports {
namespace {

TEST_CASE("an isolator has the textbook's transmissibility, receptance, mobility and accelerance") {
    const Model model = isolator();
    for (const double rate : {1e-7, 0.3, 5.0, -5.0, 40.0, 1e9}) {
        CAPTURE(rate);
        const Complex s(0, rate);
        const Complex mount = 50.0 + 3.0 * s;
        const Complex all = mount + 2.0 * s * s;
        CHECK(miss(gain(model, "x", "x", rate), 1.0 / all) < 1e-14);
        CHECK(miss(gain(model, "x", "x'", rate), s / all) < 1e-14);
        CHECK(miss(gain(model, "x", "x''", rate), s * s / all) < 1e-14);
        CHECK(miss(gain(model, "x", "mount", rate), mount / all) < 1e-14);
        CHECK(miss(gain(model, "x", "floor.reaction", rate), -mount / all) < 1e-14);
        CHECK(miss(gain(model, "floor", "x", rate), mount / all) < 1e-14);
        CHECK(miss(gain(model, "floor''", "x''", rate), mount / all) < 1e-14);
        CHECK(miss(gain(model, "floor'", "travel", rate), -2.0 * s / all) < 1e-14);
        CHECK(miss(gain(model, "floor''", "x.relative", rate), -2.0 / all) < 1e-14);
        CHECK(miss(gain(model, "floor''", "floor.reaction", rate), 2.0 * mount / all) < 1e-14);
        CHECK(gain(model, "floor", "floor'", rate) == s);
    }
    CHECK(miss(gain(model, "floor''", "travel", 0), -2.0 / 50) < 1e-14);
    CHECK(miss(gain(model, "floor''", "x''", 0), 1) < 1e-14);
    CHECK(gain(model, "floor'", "travel", 0) == 0.0);
    CHECK_REFUSED("moves without bound", gain(model, "floor''", "x", 0));
    CHECK_REFUSED("damp the mode", gain(isolator(0), "floor", "x", 5));

    const Model mixed =
        model.with_output("sum", {{"x''", 2}, {"mount"}}).with_load("f", column({3, 1}));
    CHECK(miss(gain(mixed, "f", "sum", 4), 3) < 1e-14);
    CHECK(miss(gain(mixed, "f", "floor.reaction", 0), -4) < 1e-14);
    CHECK(mixed.input_names() == Names{"floor", "f"});
    CHECK(mixed.output_names() == Names{"mount", "none", "travel", "sum"});
    CHECK(gap(routh::normal_modes(mixed.system()).angular_frequencies()[0], 5) < 1e-14);
}

TEST_CASE("a bar with consistent mass gets the whole of its load") {
    // Under a steady acceleration a bar shortens by ρ L²/2E = 3/8, and its root pushes all its
    // mass.
    CHECK(miss(gain(bar(), "root''", "tip.relative", 0), -3.0 / 8) < 1e-14);
    CHECK(miss(gain(bar(), "root''", "root.reaction", 0), 6) < 1e-14);
    const System tip(diagonal({2}), diagonal({8}));
    CHECK(miss(gain(Model(tip).with_base("root", column({1}), column({1})), "root''", "q0.relative",
                    0),
               -3.0 / 8) < 1e-14);
    CHECK(routh::base_excited(tip, column({1}), Wave{}, column({1})).force(0)[0] == -3);
    CHECK(routh::base_excited(tip, column({1}), Wave{}).force(0)[0] == -2);

    // 2 x'' + 8 x = 8 u − u'' with u = sin t, from rest.
    const Function tip_motion = [](double t) { return 1.5 * std::sin(t) - 0.75 * std::sin(2 * t); };
    const Function reaction = [&](double t) {
        return -3.5 * std::sin(t) + 3 * std::sin(2 * t) + 8 * (std::sin(t) - tip_motion(t));
    };
    const Function sine = [](double t) { return std::sin(t); };
    const Function cosine = [](double t) { return std::cos(t); };
    for (const routh::Excitation& given :
         {routh::Excitation("root", Wave{1, 1, -pi / 2}), {"root", sine}, {"root'", cosine}}) {
        const auto run =
            routh::simulate(bar(), {given}, {"tip", "root.reaction"}, {0.0, 4.0, 0.25});
        CHECK(run_gap(run, "tip", tip_motion) < 1e-11);
        CHECK(run_gap(run, "root.reaction", reaction) < 1e-8);
    }
    const Samples ramp(column({0, 1, 9}), column({0, 1, 1}));
    CHECK_REFUSED("second derivative",
                  routh::simulate(bar(), {{"root", ramp}}, {"tip''"}, {0.0, 2.0, 0.5}));
    // Where the root stops, its impulse of 1 throws the tip on at 1/2.
    CHECK(run_gap(routh::simulate(bar(), {{"root", ramp}}, {"tip"}, {0.0, 3.0, 0.4}), "tip",
                  [](double t) {
                      return t - std::sin(2 * t) / 2 -
                             (t > 1 ? t - 1 - 0.75 * std::sin(2 * (t - 1)) : 0);
                  }) < 1e-13);
}

TEST_CASE("a kerb strikes through a damper") {
    // 2 x'' + 20 x' + 50 x = 20 u' + 50 u is critically damped, and a unit step starts it at 10.
    const Function after = [](double t) {
        return t < 1 ? 0 : 1 + (5 * t - 6) * std::exp(5 - 5 * t);
    };
    const Function force = [](double t) {
        return t < 1 ? 0 : (400 - 250 * t) * std::exp(5 - 5 * t);
    };
    const Function step = [](double t) { return t < 1 ? 0 : 1; };
    for (const routh::Excitation& kerb :
         {routh::Excitation("floor", Samples(column({1, 5}), column({1, 1}))),
          {"floor", step, {1}},
          {"floor", step}}) {
        const auto run = routh::simulate(isolator(20), {kerb}, {}, {0.0, 2.0, 0.15});
        CHECK(run.names == Names{"x", "floor", "mount", "none", "travel"});
        CHECK(run_gap(run, "x", after) < 1e-12);
        CHECK(run_gap(run, "mount", force) < 1e-9);
    }
}

TEST_CASE("a record of the ground's acceleration gives absolute and relative results") {
    const Samples record(column({0, 0.13, 0.3, 0.45}), column({0, 3, -2, 0}));
    const Grid grid{0.0, 1.0, 0.1};
    const System frame = System(diagonal({2, 1}), Matrix{{400, -100}, {-100, 100}})
                             .with_damping(Matrix{{3, -1}, {-1, 1}});
    const Path path =
        routh::simulate(routh::base_excited(frame, column({1, 1}), record), at_rest(2), grid);
    const Matrix q = path.positions();
    const Matrix v = path.velocities();

    Parts parts(Names{"q0", "q1", "ground"});
    parts.add_mass(2, column({1, 0, 0})).add_mass(1, column({0, 1, 0}));
    parts.add_spring(300, column({1, 0, -1})).add_damper(2, column({1, 0, -1}));
    parts.add_spring(100, column({-1, 1, 0})).add_damper(1, column({-1, 1, 0}));
    const Model on_base = Model(frame).with_base("ground", column({1, 1}));
    for (const Model& model :
         {on_base, Model(parts).with_support("ground"), routh::truncate_modes(on_base, 2)}) {
        const auto run = routh::simulate(
            model, {{"ground''", record}},
            {"q1.relative", "q1", "q1''", "ground", "ground'", "ground.reaction"}, grid);
        CHECK(gap(run["q1.relative"], q.col(1)) < 1e-15);
        CHECK(gap(run["q1"] - run["ground"], q.col(1)) < 1e-15);
        CHECK(gap(run["q1''"], 100 * (q.col(0) - q.col(1)) + v.col(0) - v.col(1)) < 1e-12);
        CHECK(gap(run["ground.reaction"], -300 * q.col(0) - 2 * v.col(0)) < 1e-12);
        CHECK(gap(run["ground'"][10], 0.195 + 0.085 - 0.15) < 1e-14);
        CHECK(routh::state_space(model, {"ground''"}, {"q1.relative", "q0''"}).a.rows() == 4);
        CHECK(routh::state_space(model, {"ground''"}, {"q1"}).state_names.back() == "ground'");
    }
}

TEST_CASE("two supports move differently, and one may hold several coordinates") {
    // A beam of unit length and EI, clamped at both ends.
    const Beam beam(4, Beam::free);
    const Model model = Model(beam.mass, beam.stiffness)
                            .with_support("q0")
                            .with_support("q1")
                            .with_support("right", Vector::Unit(10, 8))
                            .with_support("q9")
                            .with_support("both", column({1, 0, 0, 0, 0, 0, 0, 0, 1, 0}));
    CHECK(miss(gain(model, "right", "right.reaction", 0), 12) < 1e-12);
    CHECK(miss(gain(model, "right", "q1.reaction", 0), -6) < 1e-12);
    CHECK(miss(gain(model, "right", "q4", 0), 0.5) < 1e-13);
    CHECK(miss(gain(model, "both''", "q4.relative", 0), -1.0 / 384) < 1e-12);
    CHECK(miss(gain(model, "both''", "both.reaction", 0), 1) < 1e-12);
    CHECK(miss(gain(model, "both''", "q1.reaction", 0), 1.0 / 12) < 1e-12);
    CHECK(miss(gain(model, "q0", "q2", 30) + gain(model, "right", "q2", 30),
               gain(model, "both", "q2", 30)) < 1e-12);
    // A rigid motion needs no integrator, and a settlement does.
    CHECK(routh::state_space(model, {"both''"}, {"q3", "q1.reaction"}).a.rows() == 12);
    CHECK(routh::state_space(model, {"right''"}, {"q1.reaction"}).a.rows() == 14);

    // A slow motion of each support is followed without a dynamic part.
    const Model damped = model.with_modal_damping(1.0);
    const auto run = routh::simulate(damped, {{"q0", Wave{2}}, {"right", Wave{-1}}},
                                     {"q4", "q4.relative", "right.reaction"}, {0.0, 4.0, 2.0});
    CHECK(gap(Matrix(run.values.row(2)), Matrix{{0.5, 0, -36}}) < 1e-10);
}

TEST_CASE("a stiff link costs a slow motion no digits") {
    // Two masses of 1/2 on a spring of 1 move as one, but for 1e-12.
    const double link = 0x1p40;
    const Model model(diagonal({0.5, 0.5}), Matrix{{1 + link, -link}, {-link, link}});
    const auto run = routh::simulate(model, {{"q1", Wave{}}}, {"q0"}, {0.0, 10.0, 0.7});
    CHECK(run_gap(run, "q0", [](double t) { return 1 - std::cos(t); }) < 1e-11);
}

TEST_CASE("every plant has the model's frequency response") {
    // A mass couples to the support, b has a damper and no mass, c has neither, and the damper on
    // d acts against the sky.
    Parts parts(Names{"a", "b", "c", "d", "u"});
    const auto x = parts.coordinates();
    parts.add_mass(2, x[0]).add_mass(3, x[3] + 0.5 * x[4]).add_mass(1, x[0] - x[3]);
    parts.add_spring("k", 9, x[0] - x[2]).add_spring(7, x[2] - x[4]).add_spring(5, x[0] - x[1]);
    parts.add_damper("c1", 2, x[1] - x[4]).add_spring(11, x[3] - x[0]).add_negative_spring(1, x[3]);
    parts.add_damper(0.7, x[3]).add_gyroscopic(0.4, x[0], x[3]).add_circulatory(0.3, x[0], x[2]);
    const Model model = Model(parts).with_support("u").with_rayleigh_damping(0.1, 0);
    const Names inputs{"a", "b", "c", "u''"};
    const Names outputs{"a''", "b", "c", "d'", "k", "c1", "u.reaction", "d.relative"};
    const routh::Plant plant = routh::state_space(model, inputs, outputs);
    for (Eigen::Index j = 0; const std::string& input : inputs) {
        const Eigen::MatrixXcd table =
            routh::frequency_response(model, input, outputs, column({1.3}));
        for (Eigen::Index o = 0; o < table.cols(); ++o) {
            CHECK(miss(plant_gain(plant, j, o, 1.3), table(0, o)) < 1e-12);
        }
        ++j;
    }
    for (const char* input : {"u", "u'"}) {
        CHECK(miss(plant_gain(routh::state_space(model, {input}, {"d"}), 0, 0, 1.3),
                   gain(model, input, "d", 1.3)) < 1e-12);
    }
    CHECK_REFUSED("make u'' the input", routh::state_space(model, {"u"}, {"a''"}));
    CHECK_REFUSED("fewer derivatives", routh::state_space(model, {"c"}, {"c'"}));
    // Newton's law for the whole: the sky holds only d, and N's forces do not balance.
    const Complex s(0, 1.3);
    const auto at = [&](const char* name) { return gain(model, "u", name, 1.3); };
    CHECK(miss(at("u.reaction"),
               7.0 * (1.0 - at("c")) - at("c1") + 1.5 * s * s * (at("d") + 0.5) -
                   0.1 * s *
                       (gain(model, "u", "a", 0) * (3.0 * at("a.relative") - at("d.relative")) +
                        gain(model, "u", "d", 0) * (4.0 * at("d.relative") - at("a.relative")))) <
          1e-12);
}

TEST_CASE("a linear system gives a plant by the names of its coordinates") {
    const routh::Plant plant = routh::state_space(oscillator(4, 0.5, 8), {"q0"}, {"q0", "q0''"});
    CHECK(gap(plant.a, Matrix{{0, 1}, {-4, -0.5}}) == 0);
    CHECK(gap(plant.b, column({0, 1})) == 0);
    CHECK(gap(plant.c, Matrix{{1, 0}, {-4, -0.5}}) == 0);
    CHECK(gap(plant.d, column({0, 1})) == 0);
    CHECK(gap(plant.deviation(single(3, 5), 0), column({1, 5})) == 0);
}

TEST_CASE("a force on a model brings the reactions that linearize has left in its system") {
    const System rolling = routh::detail::LinearAccess::edited(oscillator(4), [](auto& terms) {
        terms.inputs = routh::detail::InputMap<double>(diagonal({0.5}));
    });
    const Model model = Model(rolling).with_load("push", column({6}));
    CHECK(miss(gain(model, "push", "q0", 1), 1) < 1e-14);
    CHECK(routh::state_space(rolling, {"q0"}, {"q0"}).b(1, 0) == 0.5);
    CHECK_REFUSED("rolling", model.with_base("deck", column({1})));
}

TEST_CASE("a noisy signal is followed within a tolerance") {
    const Function noisy = [](double t) { return static_cast<float>(t); };
    const auto run = routh::simulate(Model(oscillator(1)), {{"q0", noisy}}, {}, {0.0, 3.0, 0.5},
                                     {.exact = {.max_steps = 10, .forcing_tolerance = 1e-4}});
    CHECK(run_gap(run, "q0", [](double t) { return t - std::sin(t); }) < 1e-6);
    CHECK_REFUSED("max_steps (10)", routh::simulate(isolator(), {{"x", Wave{1, 1e3}}}, {},
                                                    {0.0, 1.0, 1.0}, {.exact = {.max_steps = 10}}));
}

TEST_CASE("structural damping acts in frequency, and is refused in time") {
    Parts parts(Names{"x", "floor"});
    parts.add_mass(2, column({1, 0})).add_hysteretic_spring("pad", 50, 0.2, column({1, -1}));
    const Model pad = Model(parts).with_support("floor");
    const Model whole = isolator(0).with_structural_damping(0.2);
    const Model matrix = isolator(0).with_structural_damping(Matrix{{10, -10}, {-10, 10}});
    for (const Model& model : {pad, whole, matrix, routh::truncate_modes(pad, 1)}) {
        for (const double rate : {0.0, 5.0, -7.0}) {
            const Complex k(50, rate < 0 ? -10 : 10);
            CHECK(miss(gain(model, "x", "x", rate), 1.0 / (k - 2 * rate * rate)) < 1e-14);
            CHECK(miss(gain(model, "floor", "x", rate), k / (k - 2 * rate * rate)) < 1e-14);
            CHECK(miss(gain(model, "x", "floor.reaction", rate), -k / (k - 2 * rate * rate)) <
                  1e-14);
        }
        CHECK_REFUSED("structural damping", routh::simulate(model, {}, {}, {0.0, 1.0, 1.0}));
        CHECK_REFUSED("structural damping", routh::state_space(model, {"x"}, {"x"}));
        CHECK_REFUSED("structural damping", model.system());
        CHECK(model.with_structural_damping(0).system().size() == 1);
    }
    CHECK(miss(gain(pad, "x", "pad", 5), Complex(1, -5)) < 1e-14);
    CHECK(miss(gain(whole, "x", "mount", 5), Complex(1, -5)) < 1e-14);
    CHECK_REFUSED("structural damping", parts.add_mass(1, column({0, 1})).build());
    CHECK_REFUSED("structural damping", routh::condense(parts));
    CHECK_REFUSED("not symmetric", pad.with_structural_damping(Matrix{{10, 0}, {-10, 10}}));
}

TEST_CASE("an unbalance grows as the square of the speed, and whirls forward") {
    // A disc's tilts: I_d = 2 and I_p = 1. Forward synchronous whirl feels I_d − I_p.
    Parts parts(Names{"a", "b"});
    const auto x = parts.coordinates();
    for (const Vector& tilt : x) {
        parts.add_inertia(2, tilt).add_spring(50, tilt).add_damper(4, tilt);
    }
    const Model rotor = Model(parts.add_gyroscopic(1, x[0], x[1]))
                            .with_unbalance("spin", 0.1, x[0], x[1])
                            .with_unbalance("piston", 0.1, x[0])
                            .with_load("phased", Eigen::VectorXcd{{Complex(1, 0), Complex(0, -1)}});
    const Eigen::MatrixXcd whirl =
        routh::unbalance_response(rotor, "spin", {"a", "b"}, column({0, 6}));
    CHECK(whirl(0, 0) == 0.0);
    CHECK(miss(whirl(1, 0), 3.6 / Complex(50 - 36, 24)) < 1e-14);
    CHECK(miss(whirl(1, 1), Complex(0, -1) * whirl(1, 0)) < 1e-14);
    const Complex fixed = 3.6 / Complex(50 - 72 + 6, 24);
    CHECK(miss(gain(rotor, "spin", "a", 6), fixed) < 1e-14);
    CHECK(miss(gain(rotor, "phased", "a", 6), fixed / 3.6) < 1e-14);
    CHECK(miss(gain(rotor, "piston", "a", 6), 3.6 * gain(rotor, "a", "a", 6)) < 1e-14);
    const auto run =
        routh::simulate(rotor, {{"spin", Wave{1, 6, 0.3}}}, {"a", "spin"}, {0.0, 50.0, 25.0});
    CHECK(gap(run["a"][2], (fixed * std::exp(Complex(0, 300.3))).real()) < 1e-12);
    CHECK(gap(run["spin"][2], std::cos(300.3)) < 1e-12);
    CHECK_REFUSED("needs a frequency", routh::state_space(rotor, {"spin"}, {"a"}));
    CHECK_REFUSED("Harmonic",
                  routh::simulate(rotor, {{"spin", Samples(x[1], x[1])}}, {}, {0.0, 1.0, 1.0}));
}

TEST_CASE("a model keeps its weights, preloads, forcings and start") {
    Parts parts(Names{"x", "floor"});
    parts.add_mass(2, column({1, 0}))
        .add_weight(2, 10, column({-1, 0}))
        .add_weight(3, 10, column({0, -1}));
    const Model model =
        Model(parts.add_spring("k", 50, column({1, -1}), -0.1)).with_support("floor");
    const Vector rest = routh::equilibrium(model);
    CHECK(gap(rest, column({-0.3, 0})) < 1e-15);
    int samples = 0;
    const auto run =
        routh::simulate(model, {}, {"x", "k", "floor.reaction"}, {1.0, 0.0, 0.3},
                        {.start = {rest, column({5, 0})}, .progress = [&](double) { ++samples; }});
    CHECK(samples == 5);
    CHECK(run_gap(run, "x", [](double t) { return std::sin(5 * t - 5) - 0.3; }) < 1e-14);
    CHECK(run_gap(run, "k", [](double t) { return 50 * std::sin(5 * t - 5) - 20; }) < 1e-12);
    CHECK(gap(run["floor.reaction"][0], 50) < 1e-13);
    CHECK_REFUSED("as an excitation",
                  routh::simulate(model, {}, {}, {0.0, 1.0, 1.0}, {.start = {column({0, 1}), {}}}));

    const Model forced(oscillator(1).with_forcing(column({1}), Wave{1, 1}));
    const auto resonance = routh::simulate(forced, {}, {}, {0.0, 3.0, 1.0});
    CHECK(run_gap(resonance, "q0", [](double t) { return t * std::sin(t) / 2; }) < 1e-13);
    CHECK(forced.system().force(0)[0] == 1);
    CHECK(routh::time_history(resonance).y.name == "q0");
    std::ostringstream text;
    routh::write_csv(text, routh::Response{column({0, 0.5}), {"a,b"}, column({1, 2})});
    CHECK(text.str() == "t,\"a,b\"\n0,1\n0.5,2\n");
    CHECK_REFUSED("unstable",
                  routh::simulate(Model(oscillator(-1, 0, 1)), {}, {}, {0.0, 1e3, 1e2}));
}

TEST_CASE("a model's results do not depend on the units") {
    const auto run_in = [](double length, double time) {
        Parts parts(Names{"x", "joint", "floor", "stranger"});
        const Vector x = column({length, 0, 0, 0});
        const Vector joint = column({0, 1 / length, 0, 0});
        const Vector floor = column({0, 0, 1, 0});
        parts.add_mass(time * time, x).add_spring(4, x - floor).add_spring(6, x - joint);
        parts.add_damper("dashpot", 2 * time, joint - floor).add_mass(1e9, parts.coordinate(3));
        const Function road = [time](double t) { return 1 - std::cos(t / time); };
        return routh::simulate(Model(parts).with_support("floor"), {{"floor", road}}, {"dashpot"},
                               {0.0, 3 * time, time})["dashpot"];
    };
    CHECK(gap(run_in(1e6, 1e-7), run_in(1, 1)) < 1e-10);
    CHECK(gap(run_in(1e-6, 1e5), run_in(1, 1)) < 1e-10);
}

TEST_CASE("a model names what is wrong") {
    const Model model = isolator();
    CHECK_REFUSED("use one of: floor x", gain(model, "road", "x", 1));
    CHECK_REFUSED("floor.reaction", gain(model, "x", "y'", 1));
    CHECK_REFUSED("takes no prime", gain(model, "x''", "x", 1));
    CHECK_REFUSED("3 primes", gain(model, "floor'''", "x", 1));
    CHECK_REFUSED("is no support", gain(model, "x", "x.reaction", 1));
    CHECK_REFUSED("only a motion", gain(model, "x", "mount.relative", 1));
    CHECK_REFUSED("finite", gain(model, "x", "x", not_a_number));
    CHECK_REFUSED("taken", model.with_load("mount", column({1, 0})));
    CHECK_REFUSED("length 2", model.with_output("y", column({1})));
    CHECK_REFUSED("no output", model.with_output("y", {{"y"}}));
    CHECK_REFUSED("already", model.with_support("floor"));
    CHECK_REFUSED("leave one free", model.with_support("x").system());
    CHECK_REFUSED("moves no coordinate", model.with_base("deck", column({0, 0})));
    CHECK_REFUSED("too large", routh::simulate(model, {}, {}, {0.0, 1e9, 1.0}));
    CHECK_REFUSED("list it", routh::simulate(model, {}, {"x"}, {0.0, 0.0, 1.0})["y"]);
    CHECK_REFUSED("q1 has neither", gain(Model(diagonal({1, 0}), diagonal({1, 0})), "q0", "q0", 2));
    CHECK_REFUSED("mass", gain(Model(diagonal({1, -1}), diagonal({1, 1})), "q0", "q0", 2));
    const Model dragged =
        Model(diagonal({1, 0}), diagonal({0, 0}), {.damping = Matrix{{2, -2}, {-2, 2}}})
            .with_support("q1");
    CHECK(miss(gain(dragged, "q1", "q0", 3), 2.0 / Complex(2, 3)) < 1e-14);
    CHECK_REFUSED("no spring ties", gain(dragged, "q1", "q0.relative", 3));
}

TEST_CASE("an assembly has negative, gyroscopic and circulatory parts") {
    Parts parts(Names{"a", "b"});
    const auto x = parts.coordinates();
    parts.add_mass(1, x[0]).add_mass(1, x[1]).add_negative_spring(1, x[0]).add_negative_spring(
        "m", 1, x[1]);
    const System top = parts.add_gyroscopic(3, x[0], x[1]).build();
    CHECK(gap(top.stiffness(), diagonal({-1, -1})) == 0);
    CHECK(gap(top.gyroscopic(), Matrix{{0, 3}, {-3, 0}}) == 0);
    CHECK(gap(routh::accelerations(top, State{x[0], x[1]}), column({-2, 0})) == 0);
    parts.add_circulatory(-2, x[0] + x[1], x[1]);
    CHECK(gap(parts.build().circulatory(), Matrix{{0, -2}, {2, 0}}) == 0);
    CHECK(gap(routh::condense(parts).system().circulatory(), Matrix{{0, -2}, {2, 0}}) == 0);
    CHECK(miss(gain(Model(parts), "b", "m", 0), 0.2) < 1e-14);
    CHECK_REFUSED("zero or a positive", parts.add_negative_spring(-1, x[0]));
    CHECK_REFUSED("another name", parts.add_damper("m", 1, x[0]));
    CHECK_REFUSED("no coordinate has", parts.add_spring("a", 1, x[0]));
    CHECK_REFUSED("loss_factor", parts.add_hysteretic_spring(1, -1, x[0]));
    CHECK(gap(parts.build().stiffness(), diagonal({-1, -1})) == 0);
}

TEST_CASE("a model lists each name once, and takes no percentage for a ratio") {
    CHECK_THROWS_WITH(gain(isolator(), "y", "x", 1),
                      "there is no input \"y\"; use one of: floor x");
    CHECK_REFUSED("0.05 for 5 %", isolator().with_modal_damping(5));
}

} // namespace
} // namespace test::ports
