// Fits across impacts and friction. "SciPy" marks values from its least_squares on the closed form.

#include "fit_checks.hpp"
#include "slope_checks.hpp"

namespace test::fitting {
namespace {

TEST_CASE("fit follows a ball through its impacts, as a contact and as an event") {
    const auto height = [](double t) {
        double last = std::sqrt(2 / 9.81);
        double speed = 9.81 * last;
        for (last = -last; t > last + 2 * speed / 9.81; speed *= 0.8) {
            last += 2 * speed / 9.81;
        }
        return speed * (t - last) - 9.81 * (t - last) * (t - last) / 2;
    };
    const Measurements data{
        .times = every(0.05, 40),
        .values = table(40, [&](int i) { return height(0.05 * (i + 1)) + 0.005 * noise(i); }),
        .coordinates = {0}};
    routh::Mechanism<> parts{"y"};
    const Expr y = parts.coordinate("y");
    const Expr e = parameter("e", 0.7);
    const Nonlinear falling =
        parts.add_inertia(1, y).add_force(0 * e - parameter("g", 9), y).build();
    routh::FitOptions bouncing;
    bouncing.events_of = [](const Nonlinear& system) {
        return std::vector<routh::Event>{
            {.when = [](const State& state, double /*time*/) { return state.q[0]; },
             .crossing = routh::Crossing::falling,
             .reset = [share = system.parameter("e")](State& state,
                                                      double /*time*/) { state.v[0] *= -share; }}};
    };
    for (const auto& best :
         {routh::fit(parts.add_one_sided(y, e).build(), single(0.9, 0), data, {"g", "e", "y"}),
          routh::fit(falling, single(0.9, 0), data, {"g", "e", "y"}, bouncing)}) {
        // SciPy.
        CHECK(miss(best.values, {9.7894569717, 0.79978029163, 0.99889054337}) < 1e-8);
        CHECK(miss(best.standard_errors, {0.01366369643, 0.00043930717, 0.00137537117}) < 1e-7);
    }
}

/// The closed form of `on_belt` from x = 0, for 24 s: it sticks until k x = μ_s, swings about μ/k
/// until it has the belt's speed u again, and sticks again.
Measurements belt_record(double k, double mu, double mu_s) {
    const double u = 0.5;
    const double w = std::sqrt(k);
    const double a = (mu_s - mu) / k;
    const double slip = 2 * (pi - std::atan2(a * w, u)) / w;
    const auto place = [&](int i) {
        const double late = 0.2 * (i + 1) - mu_s / k / u;
        const double t = std::fmod(late, slip + 2 * a / u);
        if (late < 0) {
            return mu_s / k + u * late;
        }
        return mu / k +
               (t < slip ? a * std::cos(w * t) + u / w * std::sin(w * t) : u * (t - slip) - a);
    };
    return {.times = every(0.2, 120), .values = table(120, place), .coordinates = {0}};
}

TEST_CASE(
    "fit follows sticking and slipping from a guess that grazes, and says if its result does") {
    // With equal coefficients, each swing only touches the belt's speed.
    const Nonlinear even =
        slopes::on_belt().with_parameter("k", 1.5).with_parameter("mu", 0.8).with_parameter("mu_s",
                                                                                            0.8);
    const auto best =
        routh::fit(even, single(0, 0.5), belt_record(2, 0.6, 1.4), {"k", "mu", "mu_s"});
    CHECK(miss(best.values, {2, 0.6, 1.4}) < 1e-8);
    CHECK(best.warnings.empty());

    const auto grazing = routh::fit(even, single(0, 0.5), belt_record(2, 0.8, 0.8), {"k"});
    CHECK(miss(grazing.values, {2}) < 1e-8);
    CHECK(warns(grazing, "the fitted motion grazes"));
}

} // namespace
} // namespace test::fitting
