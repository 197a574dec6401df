#include "support/disguises.hpp"

#include <algorithm>
#include <complex>

namespace test {
namespace {

using routh::Verdict;

/// A system of the catalogue, a guess at one of its balances, and the textbook's verdict on that.
struct Specimen {
    std::string name;
    Nonlinear system;
    State guess;
    Verdict verdict;
    std::vector<Eigen::Index> angles = {};
};

State resting_at(std::initializer_list<double> q) {
    return {column(q), Vector::Zero(std::ssize(q))};
}

std::vector<Specimen> specimens() {
    const Nonlinear orbit = routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr&) {
        return (v[0] * v[0] + pow(q[0] * v[1], 2)) / 2 + 8 / q[0];
    });
    routh::Mechanism<> tethered = falling_particle(10);
    const routh::Components bob(tethered.coordinate(0), tethered.coordinate(1));
    tethered.add_tether({{0, 0}, bob}, 2).add_contact(bob, routh::Frame<2>({0, -3}, 0));
    routh::Mechanism<> rough = falling_particle(10);
    rough.add_spring(1, rough.coordinate(0))
        .add_contact(bob, routh::Frame<2>(), {.friction = routh::Friction{0.2}});
    const Nonlinear slack = in_potential([](auto x) { return pow(max(x - 1, 0), 2) - x; });
    const Nonlinear damped = in_potential([](auto x) {
                                 return pow(1 - exp(1 - x), 2);
                             }).with_force([](auto, auto v, auto) { return -v[0]; });
    return {{"chain", pendulum_chain(2), resting_at({1.4, -0.4}), Verdict::stable},
            {"upright chain", pendulum_chain(2), resting_at({0.5, 2.5}), Verdict::unstable, {0, 1}},
            {"pulley", pulley_from_geometry(), resting_at({0, 0, 0.7}), Verdict::neutral, {2}},
            {"slack spring", slack, resting_at({-5}), Verdict::stable},
            {"damped Morse well", damped, resting_at({2}), Verdict::asymptotically_stable},
            {"orbit", orbit, planar(1.5, 0.3, 0, 1), Verdict::stable, {1}},
            {"body on a string",
             routh::body_on_string(),
             {column({0.57, 0, 0.56, 0, 0}), column({0, 4, 0, 4, 0})},
             Verdict::stable,
             {0, 1, 2, 3, 4}},
            {"rod", cartesian_pendulum(), resting_at({3, -4}), Verdict::stable},
            {"upright rod", cartesian_pendulum(), resting_at({0.3, 1}), Verdict::unstable},
            {"tether", tethered.build(), resting_at({0.3, -1}), Verdict::stable},
            {"rough floor", rough.build(), resting_at({1.5, 0}), Verdict::stable},
            {"slow disc",
             rolling_disc(),
             {Vector::Zero(5), column({0.5, 0, 0, 0, 0.5})},
             Verdict::unstable,
             {2, 3, 4}}};
}

/// The digits that a disguise leaves: a far origin takes six.
double accuracy_in(const Disguise& disguise) {
    return disguise.shift == 0 ? 1e-10 : 1e-7;
}

TEST_CASE("balances, poles and verdicts are the same in any units, origin and company") {
    for (const Specimen& one : specimens()) {
        CAPTURE(one.name);
        const State balance = routh::steady_motion(one.system, one.guess);
        const routh::Stability<> report = routh::stability(one.system, balance);
        CHECK(report.verdict == one.verdict);
        for (const Disguise& disguise : disguises(Bystander::rests, one.angles)) {
            // Without optimisation, the large systems get only the disguises that change every
            // unit.
            if (is_slow_build && one.system.size() > 3 &&
                (disguise.length == 1 || disguise.time == 1)) {
                continue;
            }
            CAPTURE(disguise.name);
            const Nonlinear system = disguise(one.system);
            State guess = disguise(one.guess);
            const bool has_bystander = disguise.bystander_mass > 0;
            guess.q.tail(has_bystander ? 1 : 0).setOnes();
            const State found = routh::steady_motion(system, guess);
            CHECK(gap(disguise.plain(found), balance) < accuracy_in(disguise));
            const routh::Stability<> seen = routh::stability(system, found);
            CAPTURE(seen.reason);
            // An undamped bystander never comes to rest.
            const bool swings = has_bystander && one.verdict == Verdict::asymptotically_stable;
            CHECK(seen.verdict == (swings ? Verdict::stable : one.verdict));
            CHECK(seen.is_conclusive);
            CHECK(seen.drifting == report.drifting);
            for (const std::complex<double>& pole : report.poles) {
                CHECK(std::any_of(seen.poles.begin(), seen.poles.end(), [&](auto other) {
                    return std::abs(other * disguise.time - pole) <=
                           accuracy_in(disguise) * std::abs(pole);
                }));
            }
        }
    }
}

TEST_CASE("what is no balance is refused in any units, origin and company") {
    const Nonlinear shaken =
        particle([](auto x, auto v, auto t) { return (v * v - x * x) / 2 + x * sin(t) / 1000; });
    const Nonlinear pumped =
        particle([](auto x, auto v, auto t) { return v * v / 2 + (100 + cos(t)) * cos(x); });
    for (const Disguise& disguise : disguises(Bystander::rests)) {
        CAPTURE(disguise.name);
        const Vector rest = disguise(single(0, 0)).q;
        CHECK_REFUSED("does not last", routh::equilibrium(disguise(shaken), rest));
        CHECK_REFUSED("changes with time", routh::linearize(disguise(pumped), rest));
        CHECK_REFUSED("not an equilibrium",
                      routh::linearize(disguise(pendulum_chain(1)), disguise(single(0.05, 0)).q));
    }
}

TEST_CASE(
    "equilibria, folds and changes of stability are the same in any units, origin and company") {
    const Nonlinear arch =
        in_potential([](auto x) { return pow(x, 4) / 4 - x * x / 2 - parameter("load", 0) * x; });
    const Nonlinear hoop = in_potential(
        [](auto x) { return -4 * cos(x) - pow(parameter("omega", 0) * sin(x), 2) / 2; });
    for (const Disguise& disguise :
         {Disguise{.name = "atoms", .length = 1e-10, .time = 1e-12, .mass = 1e-26},
          Disguise{.name = "far, beside a heavy body",
          .shift = 1e6,
          .bystander_mass = 1e9,
          .bystander_frequency = 1}}) {
        CAPTURE(disguise.name);
        const auto at = [&disguise](double x) { return disguise(single(x, 0)).q; };
        const std::vector<Vector> all = routh::equilibria(disguise(arch), at(-2), at(3));
        REQUIRE(all.size() == 3);
        CHECK(gap(all[2], at(1)) < accuracy_in(disguise) * disguise.length);

        const routh::Branch branch =
            routh::follow_equilibrium(disguise(arch), at(-1), "load", {-6, 6, 2});
        CHECK(branch.stopped == "");
        REQUIRE(branch.folds.size() == 2);
        REQUIRE(branch.changes.size() == 2);
        CHECK(gap(branch.folds[0].value, 2 / std::sqrt(27.0)) < accuracy_in(disguise));
        CHECK(gap(branch.changes[1].value, -2 / std::sqrt(27.0)) < accuracy_in(disguise));

        const auto changes = routh::stability_changes(
            [&, bead = disguise(hoop)](double omega) {
                return routh::stability(bead.with_parameter("omega", omega), at(0));
            },
            {1, 2.5, 1});
        REQUIRE(changes.size() == 1);
        CHECK(gap(changes[0].value, 2) < accuracy_in(disguise));
    }
}

TEST_CASE("a fold under a constraint is found in the units of atoms") {
    // A bead on a unit hoop is pulled along the tangent by the torque "load", against a weight that
    // holds sin θ = load, and so gives way at 1.
    routh::Mechanism<> parts = falling_particle(1);
    const Expr x = parts.coordinate(0);
    const Expr y = parts.coordinate(1);
    parts.add_rod({0, 0}, {x, y}, 1).add_potential(-parameter("load", 0) * atan2(x, -y));
    const Disguise atoms{.name = "atoms", .length = 1e-10, .time = 1e-12, .mass = 1e-26};
    const routh::Branch branch = routh::follow_equilibrium(
        atoms(parts.build()), atoms(planar(0, -1)).q, "load", {0, 1.2, 2});
    REQUIRE(!branch.folds.empty());
    CHECK(gap(branch.folds[0].value, 1) < accuracy_in(atoms));
}

TEST_CASE("what a balance will meet later leaves its verdict open in any unit of time") {
    const auto damped = [](const std::function<Expr(const Expr&)>& stiffness) {
        return particle([&](auto x, auto v, auto t) { return v * v - stiffness(t) * x * x; })
            .with_force([](auto, auto v, auto) { return -v[0]; });
    };
    // A particle runs along a ridge, which turns into a valley.
    const Nonlinear ridge = routh::lagrangian(2, [&](const Exprs& q, const Exprs& v, const Expr&) {
        return v.squaredNorm() + routh::select(q[0] > 5, -1, 1) * q[1] * q[1];
    });
    const std::vector<std::pair<Nonlinear, State>> cases{
        {damped([](auto t) { return routh::select(t > 5, -1, 1); }), single(0, 0)},
        {damped([](auto t) { return 1 - 9 * exp(-pow(t - 500, 2)); }), single(0, 0)},
        {ridge, planar(0, 0, 1, 0)}};
    for (const double time : {1e-3, 1.0, 1e3}) {
        CAPTURE(time);
        const Disguise disguise{.name = "time", .time = time};
        for (const auto& [system, state] : cases) {
            const routh::Stability<> report = routh::stability(disguise(system), disguise(state));
            CAPTURE(report.reason);
            CHECK(!report.is_conclusive);
            CHECK(report.reason.find("change with time") != std::string::npos);
        }
    }
}

TEST_CASE("a numeric force is balanced in any units and about any origin") {
    for (const double unit : {1e-10, 1.0, 1e9}) {
        for (const double origin : {0.0, 1e6}) {
            CAPTURE(unit);
            CAPTURE(origin);
            const Nonlinear table =
                in_potential([](auto) {
                    return Expr(0);
                }).with_numeric_force([=](const Vector& q, const Vector&, double) {
                    return 2 - std::pow(q[0] / unit - origin, 3);
                });
            CHECK(gap(routh::equilibrium(table, {(origin + 3) * unit})[0] / unit - origin,
                      std::cbrt(2.0)) < 1e-9);
        }
    }
}

} // namespace
} // namespace test
