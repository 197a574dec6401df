#include "generated_models.hpp"
#include "models_to_generate.hpp"
#include "support/bodies.hpp"
#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <atomic>
#include <stdexcept>
#include <vector>

namespace test {
namespace {

/// A fold's step that keeps a motion's times and states, and notes the time of each call.
struct Log {
    std::vector<double> operator()(std::vector<double> all, const auto& state, double t) const {
        calls->push_back(t);
        all.push_back(t);
        all.insert(all.end(), state.q.data(), state.q.data() + state.q.size());
        all.insert(all.end(), state.v.data(), state.v.data() + state.v.size());
        return all;
    }

    std::vector<double>* calls;
};

/// Sweeps a system, and checks each case against `simulate` of the recorded one. Where it
/// `is_regular`, the cases must begin side by side, and none be run again.
template <class Swept, class Method>
void check_lanes(const Swept& system, const Nonlinear& recorded, const State& start,
                 const routh::Cases& cases, const Grid& grid, const Method& method, double bound,
                 bool is_regular = true) {
    std::vector<double> calls;
    const routh::Fold fold{std::vector<double>{}, Log{&calls}};
    const auto run = [&](const routh::SweepOptions& options) {
        return routh::sweep_motions(
            cases, [&](const routh::Case& values) { return routh::varied(system, start, values); },
            grid, fold, method, options);
    };
    const auto found = run({.threads = 1});
    if (is_regular) {
        CHECK(calls[1] == grid.first());
        CHECK(calls.size() == cases.size() * grid.size());
    }
    // The last case has other neighbours, and another lane.
    const std::size_t last = cases.size() - 1;
    CHECK(run({.first = last, .threads = 1}).values()[0] == found.values()[last]);
    for (std::size_t i = 0; i <= last; ++i) {
        const auto [own, first] = routh::varied(recorded, start, cases[i]);
        std::vector<double> expected;
        try {
            simulate(own, first, grid, method, [&](const State& state, double t) {
                expected = fold.step(expected, state, t);
            });
        } catch (const routh::Error& error) {
            CHECK_REFUSED(std::string(error.what()).substr(0, 40).c_str(), found[i]);
            continue;
        }
        CHECK(gap(Vector::Map(found[i].data(), std::ssize(found[i])),
                  Vector::Map(expected.data(), std::ssize(expected))) < bound);
    }
}

/// The bounds below are far less than its error, so they hold only if the same steps are taken.
const routh::Adaptive coarse{.tolerance = 1e-5, .max_step = 10};

TEST_CASE("adaptive steps in lanes are those of simulate") {
    const Nonlinear driven =
        pendulum_chain(2).with_force([](const auto& /*q*/, const auto& v, const Expr& t) {
            return Eigen::Vector2<Expr>(parameter("push", 1) * cos(3 * t), -v[1]);
        });
    const routh::Cases cases = routh::random_cases({{"push", 0, 30}, {"q1", -2, 2}}, 10, 4);
    check_lanes(driven, driven, at_rest(2), cases, {0.5, 1.2, 0.3}, coarse, 1e-10);
    check_lanes(driven, driven, at_rest(2), cases, {0.5, 0, -0.25}, coarse, 1e-10);
    // `simulate` gives up on these, and says why.
    check_lanes(driven, driven, at_rest(2), cases, {0, 9, 9}, routh::Adaptive{.max_steps = 3}, 0,
                false);
    check_lanes(driven, driven, at_rest(2), cases, {0, 1, 1}, routh::Adaptive{-1}, 0, false);
}

TEST_CASE("adaptive lanes see a narrow barrier, and excuse a coordinate that moves by rounding") {
    const Nonlinear barrier = in_potential([](const Expr& x) {
                                  return 2 * exp(-1e6 * (x - 1) * (x - 1));
                              }).with_names({"q0"});
    // The slower case is turned back, and the faster one passes.
    check_lanes(barrier, barrier, at_rest(1), routh::grid_cases({{"q0'", {1, 3}}}), {0, 2, 2},
                coarse, 1e-6);
    CHECK(gap(simulate(barrier, single(0, 1), Grid{0, 2, 2}, coarse).back().v[0], -1) < 1e-3);

    // A conical pendulum, whose height stays the same.
    const Nonlinear cone =
        routh::lagrangian(2, [](const auto& q, const auto& v, const Expr& /*t*/) {
            return (v[0] * v[0] + pow(sin(q[0]) * v[1], 2)) / 2 + cos(q[0]);
        });
    check_lanes(cone, cone, planar(1, 0, 0, 1 / std::sqrt(std::cos(1))),
                routh::grid_cases({{"q1", {0, 1}}}), {0, 5, 5},
                routh::Adaptive{.max_step = 10, .max_steps = 100}, 1e-10);
}

TEST_CASE("a case in doubt is run alone, and does not disturb the other lanes") {
    // The mass is negative in some cases, and singular in one.
    const routh::Cases cases = routh::grid_cases({{"q0", {2, -3, 0, 1}}});
    const Nonlinear fickle = fickle_model();
    check_lanes(fickle, fickle, at_rest(1), cases, {0, 0.4, 0.2}, coarse, 1e-12, false);

    const Nonlinear swing = pendulum_chain(1);
    std::atomic<bool> cancel = false;
    const auto step = [&](double /*last*/, const State& state, double t) {
        cancel = cancel || t == 1;
        return state.q[0] > 0 ? t : throw std::runtime_error("too far");
    };
    const auto found = routh::sweep_motions(
        routh::grid_cases({{"q0", routh::evenly_spaced(2.9, 3.1, 20)}}),
        [&](const routh::Case& values) {
            return routh::varied(swing, single(0, values.index() == 1 ? -9 : 0), values);
        },
        {0, 1, 0.5}, routh::Fold{0.0, step}, coarse, {.threads = 1, .cancel = &cancel});
    CHECK(found[0] == 1);
    CHECK_REFUSED("too far", found[1]);
    CHECK(!found.has(19));
}

TEST_CASE("generated classes, constraints and quaternions run in lanes") {
    const Grid grid{0, 0.4, 0.2};
    const routh::RungeKutta4 even{.max_step = 0.1};
    const routh::Cases pushes = routh::random_cases({{"length", 0.5, 1}, {"mass", 1, 2}}, 9, 5);
    const State moving = planar(0.5, 1, 1, 0);
    check_lanes(Smooth(), awkward_model(false), moving, pushes, grid, even, 1e-12);

    const routh::Cases masses = routh::random_cases({{"mass", 1, 2}}, 2, 6);
    const Nonlinear tied = spatial_model(true);
    const State start = consistent_state(tied, spinning({1, 2, 3}));
    check_lanes(TiedBody(), tied, start, masses, grid, even, 1e-11);
    check_lanes(TiedBody(), tied, start, masses, grid, coarse, 1e-9);
    check_lanes(TiedBody(), tied, spinning({1, 2, 3}), masses, grid, even, 0, false);

    const Nonlinear floating = spatial_model(false);
    State tumbling = neutral_state(floating);
    tumbling.v.tail(3) << 1, 2, 3;
    check_lanes(floating, floating, tumbling, masses, grid, even, 1e-12);
    check_lanes(floating, floating, tumbling, masses, grid, coarse, 1e-9);

    // The first of these meets a loss of rank.
    const routh::Cases cranks = routh::listed_cases({"q0", "q1"}, Matrix{{1.4, -1.4}, {0.1, -0.1}});
    check_lanes(SliderCrank(), slider_crank_model(), planar(0, 0, 1, -1), cranks, grid, coarse,
                1e-6, false);
}

} // namespace
} // namespace test
