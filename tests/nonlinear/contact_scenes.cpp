#include "support/scenes.hpp"

#include <cstdlib>

namespace test {
namespace {

/// The worst of a motion's samples and events: its gain of energy, as a share of the first, and its
/// depth below a surface in m.
struct Lapses {
    void operator()(const State& state, double /*time*/) {
        const double energy = routh::energy(scene->system, state);
        gain = std::max(gain, (energy - least) / first);
        least = std::min(least, energy);
        const Vector gaps = routh::constraint_residuals(scene->system, state);
        for (const Eigen::Index row : scene->gaps) {
            depth = std::max(depth, -gaps[row]);
        }
    }

    void on_event(const routh::Occurrence<double>& event) { (*this)(event.after, event.time); }

    const Scene* scene;
    double first = routh::energy(scene->system, scene->start);
    double least = first;
    double gain = 0;
    double depth = 0;
};

/// ROUTH_SCENES sets how many of each family are run.
void check_family(Scene (*family)(unsigned), unsigned usual) {
    const char* const asked = std::getenv("ROUTH_SCENES");
    const unsigned sample = is_slow_build ? 1 : usual;
    const unsigned long count = asked != nullptr ? std::stoul(asked) : sample;
    double gain = 0;
    double depth = 0;
    for (unsigned seed = 0; seed < count; ++seed) {
        CAPTURE(seed);
        const Scene scene = family(seed);
        Lapses lapses{&scene};
        CHECK_NOTHROW(routh::simulate(scene.system, scene.start, Grid{0.0, 3.0, 0.01}, lapses));
        CHECK(lapses.gain < 1e-8);
        CHECK(lapses.depth < 1e-9);
        gain = std::max(gain, lapses.gain);
        depth = std::max(depth, lapses.depth);
    }
    MESSAGE(count << " scenes gain at most " << gain << ", and sink at most " << depth << " m");
}

TEST_CASE("scenes: chains that fall on a rough floor") {
    check_family(falling_chain, 24);
}

TEST_CASE("scenes: balls in a box" * doctest::skip(is_slow_build)) {
    check_family(balls_in_a_box, 11);
}

TEST_CASE("scenes: plates on rough feet") {
    check_family(sliding_plate, 27);
}

TEST_CASE("scenes: blocks that are thrown onto a rough floor") {
    check_family(thrown_block, 6);
}

TEST_CASE("a ball that settles does not drive its neighbour into a contact" *
          doctest::skip(is_slow_build)) {
    const Scene scene = balls_in_a_box(88);
    Lapses lapses{&scene};
    routh::simulate(scene.system, scene.start, Grid{0.0, 1.2, 0.01}, lapses);
    CHECK(lapses.depth < 1e-12);
}

TEST_CASE("the feet of a plate that does not spin stop together, after v²/(2 μ g)") {
    for (const int feet : {3, 4, 7}) {
        routh::Mechanism<> parts(3);
        const routh::Frame<2> plate({parts.coordinate(0), parts.coordinate(1)},
                                    parts.coordinate(2));
        parts.add_body(1, 0.01, plate);
        for (int i = 0; i < feet; ++i) {
            const auto foot = plate.rotated(2 * pi * i / feet).point({0.15, 0});
            parts.add_friction({rate(foot[0]), rate(foot[1])}, 9.81 / feet, {0.5});
        }
        const State end =
            routh::simulate(parts.build(), State{Vector::Zero(3), column({0.6, 0.8, 0})},
                            Grid{0.0, 1.0, 0.1})
                .back();
        CHECK(gap(end, State{column({0.6, 0.8, 0}) / 9.81, Vector::Zero(3)}) < 1e-10);
    }
}

TEST_CASE("an eccentric impact whose slip reverses gains no energy") {
    // Kane's example in kind: with Newton's law alone, this rod would leave with more than it had.
    routh::Mechanism<> parts{"x", "y", "angle"};
    const routh::Frame<2> rod({parts.coordinate(0), parts.coordinate(1)}, parts.coordinate(2));
    parts.add_body(1, 1.0 / 3, rod);
    parts.add_contact(rod.point({-1, 0}), routh::Frame<2>{}, {1, routh::Friction{1}});
    const Nonlinear system = parts.build();
    for (int k = -6; k <= 6; ++k) {
        const State start{column({0, std::sqrt(0.5), pi / 4}), column({k / 3.0, -1, 0})};
        const State after =
            routh::simulate(system, start, Grid{0.0, 0.01, 0.01}).events().at(0).after;
        CHECK(routh::energy(system, after) <= routh::energy(system, start) * (1 + 1e-12));
        CHECK(after.v[1] - std::sqrt(0.5) * after.v[2] > 0.1);
    }
}

TEST_CASE("Painlevé's rod is refused at once, with the time and the contact's name") {
    // With the tip sliding toward −x, its normal acceleration is (1 + 3 cos θ (cos θ − μ sin θ)) N
    // − g.
    routh::Mechanism<> parts{"x", "y", "angle"};
    const routh::Frame<2> rod({parts.coordinate(0), parts.coordinate(1)}, parts.coordinate(2));
    parts.set_gravity({0, -10}).add_body(1, 1.0 / 3, rod);
    parts.add_contact(rod.point({-1, 0}), routh::Frame<2>{}, {.friction = routh::Friction{2}});
    const State start{column({0, std::sqrt(0.5), pi / 4}), column({-1, 0, 0})};
    const auto run = [&] {
        routh::simulate(parts.named("chalk").build(), start, Grid{2.0, 3.0, 0.1});
    };
    CHECK_REFUSED("at t = 2,", run());
    CHECK_REFUSED("the contact \"chalk\" on (y, angle)", run());
}

} // namespace
} // namespace test
