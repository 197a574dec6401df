// "SciPy" marks values from its least_squares on the closed form of the motion, with complex-step
// derivatives.

#include "fit_checks.hpp"
#include "support/disguises.hpp"

namespace test::fitting {
namespace {

/// Of θ'' + c θ' + (9.81/l) sin θ = 0 from rest. The results are those of Gauss-Newton with
/// complex steps through DOP853.
Measurements swing_record() {
    return {.times = every(0.25, 20),
            .values = {0.863, 0.026,  -0.781, -1.063, -0.668, 0.107, 0.761, 0.911,  0.481,  -0.235,
                       -0.75, -0.747, -0.28,  0.359,  0.709,  0.59,  0.078, -0.454, -0.653, -0.407},
            .coordinates = {0}};
}
constexpr double swing_l = 0.8000344179;
constexpr double swing_c = 0.2497828892;
constexpr double swing_start = 1.202228971;

Nonlinear pendulum() {
    routh::Mechanism<> parts{"theta"};
    const Expr theta = parts.coordinate("theta");
    const Expr l = parameter("l", 0.9);
    const Expr m = parameter("m", 1.3);
    parts.set_gravity({0, -9.81}).add_particle(m, {l * sin(theta), -l * cos(theta)});
    return parts.add_damper(parameter("c", 0.1) * m * l * l, theta).build();
}

/// From rest, its speed is b₁ (1 − exp(−b₂ t)).
Nonlinear towed(double b1, double b2) {
    routh::Mechanism<> parts{"x"};
    const Expr x = parts.coordinate("x");
    const Expr damping = parameter("b2", b2);
    parts.add_inertia(1, x).add_damper(damping, x);
    return parts.add_force(parameter("b1", b1) * damping, x).build();
}

TEST_CASE("fit keeps off the plateau on which a decay is too fast to be seen") {
    const auto best = routh::fit(
        towed(1, 1), single(0, 0),
        {.times = {1, 2, 3, 5, 7, 10}, .values = {109, 149, 149, 191, 213, 224}, .rates = {0}},
        {"b1", "b2"});
    // SciPy.
    CHECK(miss(best.values, {213.80940889, 0.54723748542}) < 1e-8);
}

TEST_CASE("fit gives NIST's certified values of Misra1a, from both its starts") {
    const Measurements data{.times = {77.6, 114.9, 141.1, 190.8, 239.9, 289, 332.8, 378.4, 434.8,
                                      477.3, 536.8, 593.1, 689.1, 760},
                            .values = {10.07, 14.73, 17.94, 23.93, 29.61, 35.18, 40.02, 44.82,
                                       50.76, 55.05, 61.01, 66.4, 75.47, 81.78},
                            .rates = {0}};
    for (const auto& [first, second] : {std::pair{500.0, 1e-4}, {250.0, 5e-4}}) {
        const auto best = routh::fit(towed(first, second), single(0, 0), data, {"b1", "b2"},
                                     {.tolerance = 1e-13});
        // Half of the last certified digit is up to 4e-11.
        CHECK(miss(best.values, {238.94212918, 5.5015643181e-4}) < 5e-11);
        CHECK(miss(best.standard_errors, {2.7070075241, 7.2668688436e-6}) < 1e-10);
        CHECK(miss(column({best.sum_of_squares}), {0.12455138894}) < 1e-10);
        CHECK(best.degrees_of_freedom == 12);
        CHECK(best.warnings.empty());
    }
}

TEST_CASE("fit finds a pendulum's length, damping and start") {
    const auto best = routh::fit(pendulum(), single(1, 0), swing_record(), {"l", "c", "theta"});
    CHECK(miss(best.values, {swing_l, swing_c, swing_start}) < 1e-8);
    CHECK(miss(best.standard_errors, {0.000656575918, 0.00247387329, 0.00413063535}) < 1e-8);
    CHECK(miss(column({best.sum_of_squares}), {0.0006032738672}) < 1e-8);
    CHECK(best.warnings.empty());
    CHECK(best.undetermined.cols() == 0);

    const routh::FittedRun& run = best.runs.at(0);
    const double last = finely(run.system, run.start, 5).q[0];
    CHECK(gap(best.residuals[19], -0.407 - last) < 1e-8);
    CHECK(gap(run.curve(run.curve.rows() - 1, 0), last) < 1e-8);

    const routh::Plot plot = routh::fit_plot(best, {0}, "rad");
    CHECK(plot.y.name == "theta");
    CHECK(plot.curves.at(0).stroke == routh::Stroke::points);
    CHECK(plot.curves.at(0).y[3] == -1.063);
    CHECK(plot.curves.at(1).y[0] == best.values[2]);
    CHECK(gap(routh::residual_plot(best).curves.at(0).y, best.residuals) == 0);
    CHECK_REFUSED("no column 1", routh::fit_plot(best, {1}));
}

TEST_CASE("fit names a parameter that cancels, and fits the others") {
    const auto best =
        routh::fit(pendulum(), single(1, 0), swing_record(), {"m", "l", "c", "theta"});
    CHECK(miss(best.values, {1.3, swing_l, swing_c, swing_start}) < 1e-8);
    CHECK(std::isinf(best.standard_errors[0]));
    CHECK(gap(best.standard_errors[1], 0.000656575918) < 1e-10);
    CHECK(warns(best, "cannot determine m, which has no effect"));
}

TEST_CASE("fit names the common scale of m, c and k in any units") {
    for (const auto& [mass, time] : {std::pair{1.0, 1.0}, {1e-12, 1e-6}, {1e9, 1e4}}) {
        Measurements data = decay_record(0);
        data.times = every(0.1 * time, 50);
        data.sigma = 0.01;
        const double c = mass / time;
        const double k = c / time;
        const Nonlinear guess = sprung_mass(2 * mass, 0.5 * c, 45 * k);
        const auto all = routh::fit(guess, single(1, 0), data, {"m", "c", "k"});
        CHECK(warns(all, "the common scale of (m, c, k)"));
        REQUIRE(all.undetermined.cols() == 1);
        CHECK(miss(all.undetermined.col(0), {all.values[0], all.values[1], all.values[2]}) < 1e-7);
        CHECK(miss(all.values / all.values[0], {1, 0.4 / time, 25 / time / time}) < 1e-8);
        CHECK(all.standard_errors.minCoeff() == infinity);
        CHECK(all.degrees_of_freedom == 48);

        // σ √diag (JᵀJ)⁻¹ of the closed form.
        const auto two = routh::fit(guess, single(1, 0), data, {"c", "k"});
        CHECK(miss(two.values, {0.8 * c, 50 * k}) < 1e-8);
        CHECK(miss(two.standard_errors, {0.0055835 * c, 0.0281354 * k}) < 1e-5);
        CHECK(two.warnings.empty());
    }
}

TEST_CASE("fit gives the same values in each disguise" * doctest::skip(is_slow_build)) {
    for (const Disguise& disguise : disguises(Bystander::coasts)) {
        CAPTURE(disguise.name);
        Measurements data = decay_record(0.01);
        data.times = every(0.1 * disguise.time, 50);
        data.values = table(50, [&](int i) { return disguise(single(data.values(i, 0), 0)).q[0]; });
        const auto best =
            routh::fit(disguise(sprung_mass(2, 0.5, 45)), disguise(single(1, 0)), data, {"c", "k"});
        // SciPy.
        CHECK(miss(best.values, {0.80453382418, 50.02703028066}) < 1e-6);
        CHECK(miss(best.standard_errors, {0.00404309293, 0.02038666531}) < 1e-6);
        CHECK(gap(best.correlations(0, 1), 0.14615415313) < 1e-6);
    }
}

TEST_CASE("fit takes weights, gaps and a sigma for each column") {
    Measurements data{
        .times = every(0.1, 50), .coordinates = {0}, .rates = {0}, .sigma = {0.01, 0.2}};
    data.values.resize(50, 2);
    data.weights.resize(50, 2);
    for (int i = 0; i < 50; ++i) {
        data.weights(i, 0) = i >= 30 ? 4 : static_cast<double>(i < 10 || i >= 20);
        data.weights(i, 1) = i % 3 == 0 ? 0 : 1;
        data.values(i, 0) = decay(data.times[i])[0] + 0.01 * noise(i);
        data.values(i, 1) =
            i % 3 == 0 ? not_a_number : decay(data.times[i])[1] + 0.2 * noise(50 + i);
    }
    const auto best = routh::fit(sprung_mass(2, 0, 40), single(0, 0), data, {"c", "k", "x", "x'"});
    // SciPy.
    CHECK(miss(best.values, {0.81290800962, 50.0004063479, 1.00650776125, -0.018227655039}) < 1e-7);
    CHECK(miss(best.standard_errors, {0.00691408201, 0.03301589198, 0.00561862629, 0.02605714278}) <
          1e-8);
    CHECK(gap(best.correlations(2, 0), 0.87485721256) < 1e-8);
    CHECK(gap(best.sum_of_squares, 61.128764533) < 1e-6);
    CHECK(best.residuals.size() == 73);
    CHECK(std::isnan(best.runs[0].measured(10, 0)));
}

TEST_CASE("fit says when a value rests on a bound, and leaves one that it need not") {
    const Nonlinear guess = sprung_mass(2, 0.5, 45);
    const auto held = routh::fit(guess, single(1, 0), decay_record(0.01), {"c", "k"},
                                 {.bounds = {{"c", 0, 0.6}}});
    // SciPy, with c = 0.6.
    CHECK(held.values[0] == 0.6);
    CHECK(gap(held.values[1], 49.8733634844) < 1e-6);
    CHECK(std::isnan(held.standard_errors[0]));
    CHECK(gap(held.standard_errors[1], 0.13476630489) < 1e-7);
    CHECK(held.on_bound == std::vector{1, 0});
    CHECK(warns(held, "c rests on its upper bound, 0.6"));

    const auto inside = routh::fit(guess, single(1, 0), decay_record(0.01), {"c", "k"},
                                   {.bounds = {{"c", 0.5, 0.81}, {"k", 45}}});
    CHECK(miss(inside.values, {0.80453382418, 50.02703028066}) < 1e-8);
    CHECK(inside.on_bound == std::vector{0, 0});

    // This motion grows, and a damper refuses to be negative.
    const auto growing = routh::fit(guess, single(1, 0), decay_record(0, -0.05), {"c", "k"});
    CHECK(warns(growing, "c rests on its lower bound, 0"));
}

TEST_CASE("fit shares parameters among runs, each with its own start and settings") {
    const Measurements later{
        .times = table(50, [](int i) { return 7 + 0.1 * (i + 1); }),
        .values = table(
            50, [](int i) { return decay(0.1 * (i + 1), 0.8, -0.5, 2)[0] + 0.01 * noise(50 + i); }),
        .coordinates = {0},
        .start_time = 7};
    const std::vector<routh::MeasuredRun> runs{{single(0.9, 0), decay_record(0.01), {{"m", 2}}},
                                               {single(-0.5, 1), later, {{"m", 2}}}};
    const Nonlinear guess = sprung_mass(5, 0.5, 45);
    const auto best = routh::fit(guess, runs, {"c", "k", "x@0", "x_rate@1"});
    // SciPy.
    CHECK(miss(best.values, {0.80209136175, 50.01182786967, 1.00106533659, 2.00888288593}) < 1e-8);
    CHECK(miss(best.standard_errors, {0.00482655526, 0.01791108792, 0.00308197473, 0.012335582}) <
          1e-8);
    CHECK(best.runs.at(1).start.v[0] == best.values[3]);
    CHECK(routh::fit_plot(best).curves.at(3).name == "x, run 1, fitted");
    CHECK_REFUSED("fit x@0 and x@1", routh::fit(guess, runs, {"x"}));
    CHECK_REFUSED("from @0 to @1", routh::fit(guess, runs, {"x@2"}));
    CHECK_REFUSED("c and c@1 name the same", routh::fit(guess, runs, {"c", "c@1"}));
}

TEST_CASE("growing windows lead out of a long record's local minima" *
          doctest::skip(is_slow_build)) {
    const Measurements data{
        .times = every(0.25, 240),
        .values =
            table(240, [](int i) { return decay(0.25 * (i + 1), 0.04)[0] + 0.05 * noise(i); }),
        .coordinates = {0}};
    for (const double k : {20.0, 40.0, 90.0}) {
        const auto best = routh::fit(sprung_mass(2, 0.01, k), single(1, 0), data, {"c", "k"});
        // SciPy, from the true values.
        CHECK(miss(best.values, {0.0400150717443, 49.9995350447}) < 1e-7);
    }
    const auto stuck =
        routh::fit(sprung_mass(2, 0.04, 40), single(1, 0), data, {"k"}, {.grows_windows = false});
    CHECK(gap(stuck.values[0], 50) > 5);
    CHECK(warns(stuck, "local minimum"));
}

TEST_CASE("fit takes an output, and a start that a constraint ties to another") {
    routh::Mechanism<> parts{"x", "y"};
    const Expr x = parts.coordinate("x");
    const Expr y = parts.coordinate("y");
    const Expr c = parameter("c", 0.1);
    parts.set_gravity({0, -9.81}).add_particle(1, {x, y}).add_damper(c, x).add_damper(c, y);
    const Nonlinear tied = parts.add_rod({0, 0}, {x, y}, parameter("l", 0.9)).build();
    Measurements data = swing_record();
    data.coordinates = {};
    data.outputs = {routh::output(tied, atan2(x, -y), "angle")};

    const auto best = routh::fit(tied, planar(0.7, -0.5), data, {"l", "c", "y"});
    CHECK(miss(best.values, {swing_l, swing_c, -swing_l * std::cos(swing_start)}) < 1e-7);
    CHECK(gap(best.standard_errors[0], 0.000656575918) < 1e-10);
    CHECK(gap(best.standard_errors[1], 0.00247387329) < 1e-9);
    CHECK(gap(best.runs[0].start.q[0], swing_l * std::sin(swing_start)) < 1e-7);
    CHECK(best.runs[0].names == Names{"angle"});
    CHECK_REFUSED("start of y is not free", routh::fit(tied, planar(0.7, -0.5), data, {"x", "y"}));
}

TEST_CASE("fit finds the gain and the offset of an accelerometer, which only its output has") {
    const Nonlinear guess = sprung_mass(2, 0.5, 45);
    const auto reading = [](const auto& /*q*/, const auto& v, const auto& /*t*/) {
        return parameter("gain", 1) * rate(v[0]) + parameter("offset", 0);
    };
    const auto acceleration = [](double t) { return -0.4 * decay(t)[1] - 25 * decay(t)[0]; };
    const Measurements data{
        .times = every(0.1, 50),
        .values = table(50, [&](int i) { return 1.1 * acceleration(0.1 * (i + 1)) - 0.3; }),
        .outputs = {routh::output(guess, reading)}};
    const auto best = routh::fit(guess, single(1, 0), data, {"c", "k", "gain", "offset"});
    CHECK(miss(best.values, {0.8, 50, 1.1, -0.3}) < 1e-8);
}

TEST_CASE("fit ends a search for a damping that would be infinite" * doctest::skip(is_slow_build)) {
    Measurements still = decay_record(0);
    still.values.setOnes();
    CHECK_REFUSED("give bounds, since the next values cannot be simulated",
                  routh::fit(sprung_mass(2, 0.5, 45), single(1, 0), still, {"c"}));
}

TEST_CASE("fit takes a record of zeros for rest, which tells no parameter" *
          doctest::skip(is_slow_build)) {
    const Nonlinear system =
        particle([](const Expr& x, const Expr& v, const Expr& /*t*/) {
            return (v * v - routh::parameter("k", 4) * x * x) / 2;
        })
            .with_dissipation([](const Exprs& /*q*/, const Exprs& v, const Expr& /*t*/) {
                return routh::parameter("c", 0.3) * v[0] * v[0] / 2;
            })
            .with_names({"x"});
    const Eigen::VectorXd times = Eigen::VectorXd::LinSpaced(30, 0.1, 5.03);
    const auto best = routh::fit(
        system, single(1, 0),
        {.times = times, .values = std::vector<double>(30), .coordinates = {0}}, {"c", "k", "x"});
    CHECK(std::abs(best.values[2]) < 1e-9);
    CHECK(best.undetermined.cols() == 2);
}

TEST_CASE("fit refuses bad input, and a search that has not converged") {
    const Nonlinear guess = sprung_mass(2, 0.5, 45);
    const auto with = [&](const std::function<void(Measurements&)>& change) {
        Measurements data = decay_record(0.01);
        change(data);
        return routh::fit(guess, single(1, 0), data, {"c", "k"});
    };
    CHECK_REFUSED("out of order: times[4]", with([](Measurements& data) { data.times[3] = 9; }));
    CHECK_REFUSED("times[3] is", with([](Measurements& data) { data.times[3] = not_a_number; }));
    CHECK_REFUSED("(row 2) is NaN",
                  with([](Measurements& data) { data.values(2, 0) = not_a_number; }));
    CHECK_REFUSED("before the start", with([](Measurements& data) { data.start_time = 1; }));
    CHECK_REFUSED("give 50 x 2", with([](Measurements& data) { data.rates = {0}; }));
    CHECK_REFUSED("no coordinate 1", with([](Measurements& data) { data.coordinates = {1}; }));
    CHECK_REFUSED("what was measured", with([](Measurements& data) { data.coordinates = {}; }));
    CHECK_REFUSED("weights is 3 x 1", with([](Measurements& data) { data.weights = {1, 2, 3}; }));
    CHECK_REFUSED("the weight of x", with([](Measurements& data) { data.weights = -1; }));
    CHECK_REFUSED("sigma of x", with([](Measurements& data) { data.sigma = 0; }));
    CHECK_REFUSED("fewer measured values (0)", with([](Measurements& data) { data.weights = 0; }));

    const auto by = [&](const Names& names, const routh::FitOptions& options = {}) {
        return routh::fit(guess, single(1, 0), decay_record(0.01), names, options);
    };
    CHECK_REFUSED("\"K\" to fit; use one of", by({"K"}));
    CHECK_REFUSED("nothing to fit", by({}));
    CHECK_REFUSED("not within its bounds", by({"c"}, {.bounds = {{"c", 1, 2}}}));
    CHECK_REFUSED("none of the unknowns", by({"c"}, {.bounds = {{"k", 1, 2}}}));
    CHECK_REFUSED("did not converge", by({"c", "k"}, {.max_iterations = 2}));
    const routh::Event stop{.when = [](const State& state, double /*time*/) { return state.q[0]; },
                            .stop = true};
    CHECK_REFUSED("an event ends the motion", by({"c"}, {.events = {stop}}));
    CHECK(warns(with([](Measurements& data) { data.sigma = 0.001; }), "as large as sigma says"));
}

} // namespace
} // namespace test::fitting
