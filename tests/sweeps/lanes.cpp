#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

#include <vector>

namespace test {
namespace {

using Matrices = routh::LinearMatrices<3>;
using Start = routh::State<double, 3>;
using LinearTrial = routh::Trial<Matrices>;

const auto itself = [](const auto& trial) { return trial; };

/// A row of t, q and v for each sample.
const routh::Fold samples{std::vector<double>{}, [](auto all, const auto& state, double t) {
                              all.push_back(t);
                              all.insert(all.end(), state.q.begin(), state.q.end());
                              all.insert(all.end(), state.v.begin(), state.v.end());
                              return all;
                          }};

State sample_at(const std::vector<double>& all, Eigen::Index size, std::size_t index) {
    const Eigen::Map<const Vector> row(&all.at(index * static_cast<std::size_t>(2 * size + 1)),
                                       2 * size + 1);
    return {row.segment(1, size), row.tail(size)};
}

TEST_CASE("sine and cosine, alone and in lanes, agree with long double") {
    Random random(1);
    double worst = 0;
    for (int trial = 0; trial < (is_slow_build ? 100 : 20'000); ++trial) {
        routh::detail::LanesFor<1> angles =
            random.matrix(8, 1).array() * std::pow(10.0, trial % 16 - 7);
        angles[0] = trial * std::numbers::pi / 2;
        const auto lanes = routh::detail::sine_and_cosine(angles);
        for (Eigen::Index i = 1 - trial % 2; i < 8; ++i) {
            const auto alone = routh::detail::sine_and_cosine(angles[i]);
            const auto angle = static_cast<long double>(angles[i]);
            for (const long double ratio :
                 {lanes.sine[i] / std::sin(angle), lanes.cosine[i] / std::cos(angle),
                  alone.sine / std::sin(angle), alone.cosine / std::cos(angle)}) {
                worst = std::max(worst, static_cast<double>(std::abs(ratio - 1)));
            }
        }
    }
    CHECK(worst < 4e-16);
    CHECK(std::isnan(routh::detail::sine_and_cosine(infinity).sine));
}

/// Held, free along no coordinate, free along one, repeated, unstable, and far too stiff for lanes.
std::vector<LinearTrial> linear_trials(int count) {
    Random random(2);
    std::vector<LinearTrial> trials;
    for (int i = 0; i < count; ++i) {
        const System system = random.system(3, i % 7 == 1 ? 1 : 0);
        const State start = random.state(3);
        const std::vector<Matrix> stiffnesses{system.stiffness(),      system.stiffness(),
                                              diagonal({2, 0, 5}),     4 * system.mass(),
                                              diagonal({1, -0.01, 2}), diagonal({1e-4, 1, 1e4}),
                                              Matrix::Zero(3, 3)};
        trials.push_back(
            {{system.mass(), stiffnesses[static_cast<std::size_t>(i % 7)], system.force()},
             {start.q, start.v}});
    }
    return trials;
}

TEST_CASE("linear motions and frequencies in lanes agree with the oracle") {
    const std::vector<LinearTrial> trials = linear_trials(is_slow_build ? 7 : 70);
    const auto matrices = [](const LinearTrial& trial) { return trial.system; };
    const auto frequencies = routh::sweep_frequencies(trials, matrices);
    for (const Grid& grid : {Grid{1, 3.05, 0.1}, Grid{2, 2, 1}, Grid{0, -1, 1},
                             Grid{0, 7, is_slow_build ? 0.1 : 0.002}}) {
        const auto found = routh::sweep_motions(trials, itself, grid, samples);
        for (std::size_t i = 0; i < trials.size(); ++i) {
            CAPTURE(i);
            const auto& [own, start] = trials[i];
            const System system(Matrix(own.mass), own.stiffness, own.force);
            REQUIRE(found[i].size() == 7 * grid.size());
            for (const std::size_t k : {std::size_t{0}, grid.size() * 6 / 7, grid.size() - 1}) {
                CHECK(found[i][7 * k] == doctest::Approx(grid.time(k)).epsilon(1e-15));
                CHECK(gap(sample_at(found[i], 3, k),
                          expected_state(system, {start.q, start.v}, grid.time(k) - grid.first())) <
                      (i % 7 == 5 ? 1e-8 : 1e-11));
            }
        }
    }
    for (std::size_t i = 0; i < trials.size(); ++i) {
        if (i % 7 == 4) {
            CHECK_REFUSED("unstable", frequencies[i]);
            continue;
        }
        const Vector squares =
            oracle_eigenvalues(trials[i].system.mass, trials[i].system.stiffness);
        CHECK(gap(frequencies[i].cwiseAbs2(), squares) <= 1e-13 * squares[2]);
        CHECK((frequencies[i][0] == 0) == (i % 7 == 1 || i % 7 == 2 || i % 7 == 6));
    }
}

TEST_CASE("no digit depends on the neighbours, the threads or a failure") {
    std::vector<LinearTrial> trials = linear_trials(21);
    const Grid grid{0, 3, 0.1};
    const auto all = routh::sweep_motions(trials, itself, grid, samples, {.threads = 1});
    trials[9].system.mass(0, 0) = -1;
    trials[10].system.stiffness(0, 1) += 1;
    trials[14].start.q[0] = not_a_number;
    trials[15].system.force[0] = infinity;
    trials[16].start.q[0] = 77;
    const routh::Fold touchy{samples.initial, [](auto so_far, const Start& state, double t) {
                                 if (state.q[0] == 77) {
                                     throw routh::Error("too far");
                                 }
                                 return samples.step(std::move(so_far), state, t);
                             }};
    const auto some =
        routh::sweep_motions(trials, itself, grid, touchy, {.first = 3, .threads = 2});
    CHECK_REFUSED("mass is not positive definite", some[9]);
    CHECK_REFUSED("stiffness is not symmetric", some[10]);
    CHECK_REFUSED("start.q", some[14]);
    CHECK_REFUSED("force", some[15]);
    CHECK_REFUSED("too far", some[16]);
    CHECK(some.failures().size() == 5);
    for (std::size_t i = 3; i < trials.size(); ++i) {
        CHECK((!some.has(i) || some[i] == all[i]));
    }
}

TEST_CASE("frequencies at extreme scales are right") {
    const std::vector<double> scales{1e-170, 1, 1e160};
    const auto found = routh::sweep_frequencies(scales, [](auto& scale) {
        return Matrices{Eigen::Matrix3d::Identity(),
                        scale * Matrix{{2, -1, 0}, {-1, 2, 0}, {0, 0, 4}}};
    });
    for (const std::size_t i : {0U, 1U, 2U}) {
        CHECK(gap(found[i].cwiseAbs2() / scales[i], column({1, 3, 4})) < 1e-14);
    }
}

using Damped = routh::Trial<routh::LinearLagrangian<double, 3>>;

Damped fixed_trial(const System& system, const State& start) {
    return {routh::LinearLagrangian<double, 3>(system.mass(), system.stiffness(), system.force())
                .with_damping(system.damping())
                .with_gyroscopic(system.gyroscopic())
                .with_circulatory(system.circulatory()),
            {start.q, start.v}};
}

/// Light, heavy, singular, critical, negative and no damping, and gyroscopic terms, with and
/// without rigid modes. The last three of each ten are not for the lanes.
System damped_system(int seed) {
    Random random(seed);
    const System free = random.system(3, seed % 3).with_force(random.matrix(3, 1));
    const Matrix damping = random.definite(3);
    const Matrix damper = random.matrix(3, 1);
    switch (seed % 10) {
    case 0: return free.with_damping(damping / 20);
    case 1: return free.with_damping(40 * damping);
    case 2: return free.with_damping(damper * damper.transpose()).with_gyroscopic(random.skew(3));
    case 3: return System(free.mass(), 4 * free.mass()).with_damping(4 * free.mass());
    case 4: return free.with_damping(-damping / 50);
    case 5: return free.with_damping(free.stiffness() / 10);
    case 6: return free;
    case 7: return free.with_damping(damping).with_circulatory(random.skew(3) / 10);
    case 8: return System(free.mass(), diagonal({1, -0.01, 2})).with_damping(damping);
    default: return System(unit_matrix(3), diagonal({1e-5, 1, 1e2})).with_damping(damping);
    }
}

TEST_CASE("damped motions in lanes agree with the oracle, whatever their neighbours and units") {
    const int count = is_slow_build ? 10 : 90;
    const State start = Random(4).state(3);
    const Vector units = Random(5).units(3);
    std::vector<Damped> trials;
    std::vector<Damped> scaled;
    for (int seed = 0; seed < count; ++seed) {
        trials.push_back(fixed_trial(damped_system(seed), start));
        scaled.push_back(
            fixed_trial(in_units(damped_system(seed), units, 1e7),
                        {start.q.cwiseQuotient(units), start.v.cwiseQuotient(units) * 1e7}));
    }
    for (const Grid& grid :
         {Grid{1, 4.35, 0.1}, Grid{0, 1.7, 0.1}, Grid{0, -0.02, 1}, Grid{2, 2, 1}}) {
        const auto found = routh::sweep_motions(trials, itself, grid, samples);
        for (int seed = 0; seed < count; ++seed) {
            CAPTURE(seed);
            const auto& own = found[static_cast<std::size_t>(seed)];
            REQUIRE(own.size() == 7 * grid.size());
            for (const std::size_t k : {grid.size() * 6 / 7, grid.size() - 1}) {
                const State expected =
                    expected_state(damped_system(seed), start, grid.time(k) - grid.first());
                CHECK(gap(sample_at(own, 3, k), expected) < 1e-12 * (1 + expected.v.norm()));
            }
        }
    }
    const auto all = routh::sweep_motions(trials, itself, {0, 2, 0.1}, samples);
    const auto some = routh::sweep_motions(trials, itself, {0, 2, 0.1}, samples, {.first = 2});
    const auto others = routh::sweep_motions(scaled, itself, {0, 2e-7, 1e-8}, samples);
    for (std::size_t i = 0; i < trials.size(); ++i) {
        CHECK((i < 2 || some[i] == all[i]));
        CHECK(gap(sample_at(others[i], 3, 19).q.cwiseProduct(units), sample_at(all[i], 3, 19).q) <
              1e-11);
    }
}

TEST_CASE("in lanes, a decayed motion keeps its digits and an overflow fails alone") {
    const State start{Vector::Ones(3), Vector::Zero(3)};
    const System springs(unit_matrix(3), unit_matrix(3));
    const std::vector<Damped> trials{fixed_trial(springs.with_damping(2 * unit_matrix(3)), start),
                                     fixed_trial(springs.with_damping(-9 * unit_matrix(3)), start)};
    const auto found = routh::sweep_motions(trials, itself, {0, 100, 2}, samples);
    for (const std::size_t k : {3U, 40U, 50U}) {
        const double t = 2 * static_cast<double>(k);
        CHECK(gap(sample_at(found[0], 3, k).q[1] / ((1 + t) * std::exp(-t)), 1) < 1e-11);
    }
    CHECK_REFUSED("no longer finite", found[1]);
}

TEST_CASE("recorded systems in lanes take Odeint's steps") {
    const Nonlinear driven = pendulum_chain(3).with_force([](const auto& q, const auto& v,
                                                             const Expr& t) {
        const Expr push = routh::parameter("push", 1);
        return Eigen::Vector3<Expr>(push * push * cos(3 * t), -abs(v[1]) * v[1] / (2 + q[0] * q[0]),
                                    routh::select(q[2] > 0, -q[2], sqrt(push)));
    });
    const routh::Cases cases =
        routh::random_cases({{"push", -0.5, 2}, {"q1", -2, 2}, {"q2'", -1, 1}}, 19, 3);
    const auto trial_of = [&](const routh::Case& values) {
        return routh::varied(
            values.index() == 5
                ? driven.with_dissipation([](const auto& /*q*/, const auto& v, const auto& /*t*/) {
                      return v[0] * v[0];
                  })
                : driven,
            at_rest(3), values);
    };
    const Grid grid{0.5, 1, 0.2};
    const routh::RungeKutta4 method{.max_step = 0.05};
    const auto found = routh::sweep_motions(cases, trial_of, grid, samples, method);
    const auto shifted =
        routh::sweep_motions(cases, trial_of, grid, samples, method, {.first = 3, .threads = 2});
    CHECK(!found.failures().empty());
    for (std::size_t i = 0; i < cases.size(); ++i) {
        if (cases[i]["push"] < 0) {
            CHECK_REFUSED("NaN or infinity has entered the equation of q2", found[i]);
            continue;
        }
        const auto [system, start] = trial_of(cases[i]);
        CHECK(start.v[2] == cases[i]["q2'"]);
        CHECK(gap(sample_at(found[i], 3, 3), simulate(system, start, grid, method).back()) < 1e-13);
        CHECK((i < 3 || shifted[i] == found[i]));
    }
    const routh::Cases wrong = routh::grid_cases({{"pull", {1}}});
    CHECK_REFUSED("\"pull\" is no parameter", trial_of(wrong[0]));
    CHECK_REFUSED("max_step", routh::sweep_motions(cases, trial_of, grid, samples,
                                                   routh::RungeKutta4{1e-12})[0]);
}

} // namespace
} // namespace test
