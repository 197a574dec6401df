#include "steppers.hpp"

#include <array>
#include <functional>
#include <vector>

namespace test {

TEST_CASE("a system goes into Odeint's integrate functions as it is") {
    const System system = oscillator(1);
    const Vector expected = column({std::cos(2.0), -std::sin(2.0)});
    const auto check = [&](const auto& stepper) {
        Vector x = column({1, 0});
        odeint::integrate_adaptive(stepper, system, x, 0.0, 2.0, 1.0 / 128);
        CHECK(gap(x, expected) < 1e-9);
    };
    check(RungeKutta());
    check(controlled_dopri());
    check(dense_dopri());
    check(odeint::bulirsch_stoer<Vector>(1e-12, 1e-12));
    check(routh::ExactStepper(system));

    std::vector<double> x{1, 0};
    odeint::integrate(system, x, 0.0, 2.0, 0.1);
    CHECK(gap(x[0], expected[0]) < 1e-5);
    std::array<double, 2> array{1, 0};
    odeint::runge_kutta4<std::array<double, 2>> on_arrays;
    odeint::integrate_const(std::ref(on_arrays), routh::ode(system), array, 0.0, 2.0, 1.0 / 128);
    CHECK(gap(array[0], expected[0]) < 1e-9);
}

TEST_CASE("a system goes into Odeint's symplectic steppers as it is") {
    const System system(diagonal({4}), diagonal({4}));
    std::pair<Vector, Vector> x{column({1}), column({0})};
    odeint::integrate_n_steps(Nystrom(), system, x, 0.0, 0.01, 200);
    CHECK(gap(State{x.first, x.second}, single(std::cos(2.0), -std::sin(2.0))) < 1e-10);
    odeint::integrate_n_steps(Verlet(), system, x, 2.0, -0.001, 2000);
    CHECK(gap(State{x.first, x.second}, single(1, 0)) < 1e-6);
}

TEST_CASE("the adaptor keeps a temporary system alive, and checks lengths") {
    const auto equations = routh::ode(oscillator(4));
    Vector rate(2);
    equations(column({1, 3}), rate, 0.0);
    CHECK(gap(rate, column({3, -4})) == 0);
    CHECK_REFUSED("has 3 entries where this system needs 2",
                  equations(column({1, 2, 3}), rate, 0.0));

    RungeKutta stepper;
    stepper.do_step(equations, rate, 0.0, 0.1);
    Vector larger = Vector::Ones(100);
    CHECK_REFUSED("not been used at another",
                  stepper.do_step(System(unit_matrix(50), unit_matrix(50)), larger, 0.0, 0.1));
}

TEST_CASE("the exact stepper is a model of Odeint's Stepper concept") {
    routh::ExactStepper<double> stepper;
    static_assert(std::is_same_v<decltype(stepper)::stepper_category, odeint::stepper_tag>);
    CHECK(stepper.order() > 100);
    const System system = oscillator(1);
    Vector x = column({1, 0});
    Vector out;
    stepper.do_step(std::cref(system), x, 0.0, out, -100.0);
    CHECK(gap(out, column({std::cos(100.0), std::sin(100.0)})) < 1e-14);

    std::vector<double> seen;
    const std::array<double, 3> times{0, 0.3, 2};
    odeint::integrate_times(
        std::ref(stepper), oscillator(1, 2), x, times, 5.0,
        [&seen](const Vector& state, double /*time*/) { seen.push_back(state[0]); });
    REQUIRE(seen.size() == 3);
    CHECK(gap(seen[1], 1.3 * std::exp(-0.3)) < 1e-15);
    CHECK(gap(seen[2], 3 * std::exp(-2.0)) < 1e-15);

    Vector larger = Vector::Ones(100);
    stepper.do_step(System(unit_matrix(50), Matrix::Zero(50, 50)), larger, 0.0, 2.0);
    CHECK(larger[49] == 3);
}

TEST_CASE("the exact stepper does not drift over many steps, and a failed step changes nothing") {
    const System system(Matrix{{3, 1}, {1, 0.7}}, Matrix{{5, -1}, {-1, 2}}, column({1, 2}));
    routh::ExactStepper stepper(system);
    Vector x = Vector::Zero(4);
    odeint::integrate_n_steps(stepper, system, x, 0.0, 1.0 / 1024, 102'400);
    CHECK(gap(routh::to_state(x), expected_state(system, at_rest(2), 100)) < 1e-11);

    x = column({1, 0});
    CHECK_REFUSED("no longer finite", stepper.do_step(oscillator(-1), x, 0.0, 1000.0));
    CHECK_REFUSED("step is nan", stepper.do_step(oscillator(1), x, 0.0, not_a_number));
    CHECK(gap(x, column({1, 0})) == 0);
}

} // namespace test
