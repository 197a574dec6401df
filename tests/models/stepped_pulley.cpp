#include "pulley_reference.hpp"
#include "support/checks.hpp"

#include <boost/numeric/odeint/integrate/integrate_n_steps.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include <array>
#include <vector>

namespace test {
namespace {

using Pulley = routh::LinearLagrangian<double, 3>;
using Variant = routh::PulleyVariant;

template <std::size_t Size>
Vector listed(const std::array<double, Size>& values) {
    return Eigen::Map<const Vector>(values.data(), Size);
}

template <class Check>
void for_each_reference(const Check& check) {
    for (const PulleyReference& reference : pulley_references) {
        INFO("case ", reference.number, ", ", std::string(reference.variant));
        check(reference, routh::stepped_pulley(routh::pulley_case(reference.number),
                                               routh::pulley_variant(reference.variant)));
    }
}

} // namespace

TEST_CASE("the pulley's matrices and frequencies") {
    for_each_reference([](const PulleyReference& reference, const Pulley& pulley) {
        CHECK(gap(pulley.mass().reshaped(), listed(reference.mass)) == 0);
        CHECK(gap(pulley.force(), listed(reference.force)) < 1e-13);
        const Vector hertz = routh::normal_modes(pulley).frequencies_hz();
        CHECK(hertz[0] == 0);
        CHECK(gap(hertz, listed(reference.hertz)) < 1e-13);
    });
}

TEST_CASE("the pulley's exact motion") {
    for_each_reference([](const PulleyReference& reference, const Pulley& pulley) {
        // The grids run on, so that the samples compared are ordinary ones.
        const auto fine = routh::simulate(pulley, at_rest(3), Grid{0.0, 20.002, 0.002});
        const auto coarse = routh::simulate(pulley, at_rest(3), Grid{0.0, 1000.1, 0.1});
        const auto leap = routh::simulate(pulley, at_rest(3), Grid{0.0, 1000.0, 1000.0});
        CHECK(gap(routh::to_phase_vector(fine.state(500)), listed(reference.at_1)) < 1e-12);
        CHECK(gap(routh::to_phase_vector(fine.state(10'000)), listed(reference.at_20)) < 1e-12);
        CHECK(gap(routh::to_phase_vector(coarse.state(10'000)), listed(reference.at_1000)) < 1e-10);
        CHECK(gap(routh::to_phase_vector(leap.back()), listed(reference.at_1000)) < 1e-10);
        const Matrix q = fine.positions().topRows(10'001).transpose();
        CHECK(gap(q.rowwise().minCoeff(), listed(reference.minimum)) < 1e-9);
        CHECK(gap(q.rowwise().maxCoeff(), listed(reference.maximum)) < 1e-9);
    });
}

TEST_CASE("the pulley by Odeint's RK4 at 2 ms") {
    namespace odeint = boost::numeric::odeint;
    using X = routh::PhaseVector<double, 3>;
    for_each_reference([](const PulleyReference& reference, const Pulley& pulley) {
        X x = X::Zero();
        odeint::runge_kutta4<X> stepper;
        odeint::integrate_n_steps(std::ref(stepper), routh::ode(pulley), x, 0.0, 0.002, 10'000);
        CHECK(gap(x, listed(reference.at_20)) < 1e-7);
    });
}

TEST_CASE("the reduced pulley lifts to the reference") {
    for_each_reference([](const PulleyReference& reference, const Pulley& pulley) {
        CHECK(routh::cyclic_coordinates(pulley) == std::vector<Eigen::Index>{2});
        const auto reduced = routh::reduce(pulley, at_rest(3));
        const Path path = routh::simulate(reduced.system(), reduced.start(), Grid{0.0, 20.0, 1.0});
        CHECK(gap(routh::to_phase_vector(reduced.lift(path).back()), listed(reference.at_20)) <
              1e-12);
    });
}

TEST_CASE("phi stays cyclic and follows the stretches, for parameters that round badly") {
    for (int i = 1; i <= 50; ++i) {
        const double cylinder = 0.37 * i;
        const double m = 1.0 / (i + 2);
        const double a = 0.1 * std::sqrt(i);
        const routh::PulleyParameters<> parameters{cylinder, m, a, 20.1, 15.3, 9.80665};
        const double ratio = -m / (a * (cylinder + 3 * m));
        const auto coupling = [&](Variant variant) {
            return routh::reduce(routh::stepped_pulley(parameters, variant), at_rest(3))
                .relation()
                .coupling;
        };
        CHECK(gap(coupling(Variant::corrected), Matrix{{0, ratio}}) < 1e-14);
        CHECK(gap(coupling(Variant::paper), Matrix{{2 * ratio, ratio}}) < 1e-14);
    }
}

TEST_CASE("the pulley's static stretches") {
    CHECK(gap(routh::equilibrium(routh::stepped_pulley()), column({3.924, 0.654, 0})) < 1e-14);
}

TEST_CASE("the block diagram's gains are the paper's formulas") {
    const double cylinder = 7;
    const double m = 3;
    const double a = 0.5;
    const auto gains = routh::pulley_gains<double>({cylinder, m, a, 20, 15, 9.81});
    const double total = cylinder + 3 * m;
    const double inertia = 6 * a * a * m + 2 * a * a * cylinder;
    const Matrix loop{{0, m / total, 4 * a * m / total},
                      {1, 0, 2 * a},
                      {4 * a * m / inertia, 2 * a * m / inertia, 0}};
    CHECK(gap(gains.acceleration, loop) < 1e-15);
    CHECK(gap(gains.position, diagonal({20 / total, 15 / m, 0})) < 1e-15);
    CHECK(gap(gains.constant, column({-9.81, -9.81, 0})) < 1e-14);
}

TEST_CASE("the two sign choices are independent") {
    CHECK(routh::pulley_variant(false, false) == Variant::paper);
    CHECK(routh::pulley_variant(true, false) == Variant::velocity_fixed);
    CHECK(routh::pulley_variant(false, true) == Variant::gravity_fixed);
    CHECK(routh::pulley_variant(true, true) == Variant::corrected);
}

TEST_CASE("a bad pulley is refused") {
    CHECK_REFUSED("cylinder mass M is 0", routh::stepped_pulley<double>({.cylinder_mass = 0}));
    CHECK_REFUSED("hanging mass m is -1", routh::stepped_pulley<double>({.hanging_mass = -1}));
    CHECK_REFUSED("radius a is nan", routh::stepped_pulley<double>({.drum_radius = not_a_number}));
    CHECK_REFUSED("k2 is -1", routh::stepped_pulley<double>({.rope_stiffness = -1}));
    CHECK_REFUSED("from 1 to 6", routh::pulley_case(7));
    CHECK_REFUSED("give paper, velocity_fixed", routh::pulley_variant("right"));
}

} // namespace test
