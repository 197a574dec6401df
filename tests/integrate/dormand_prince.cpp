#include "support/mechanisms.hpp"

#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

namespace test {
namespace {

TEST_CASE("Adaptive's step is Odeint's Dormand-Prince, and it interpolates to order 4") {
    const auto equations = [](const Vector& x, Vector& rate, double time) {
        rate = column({x[1], std::cos(time) - std::sin(x[0])});
    };
    const Nonlinear system = particle([](const Expr& x, const Expr& v, const Expr& t) {
        return v * v / 2 + x * cos(t) + cos(x);
    });
    const Vector start = column({1, 0.5});
    const auto by_odeint = [&](double end, int steps) {
        boost::numeric::odeint::runge_kutta_dopri5<Vector, double, Vector, double,
                                                   boost::numeric::odeint::range_algebra>
            stepper;
        Vector x = start;
        for (int k = 0; k < steps; ++k) {
            stepper.do_step(equations, x, k * end / steps, end / steps);
        }
        return x;
    };
    const auto error_within = [&](double step) {
        routh::detail::DormandPrince<double, Eigen::Dynamic> stepper({.tolerance = 1},
                                                                     single(1, 0.5));
        stepper.initialize(start, 0, step);
        stepper.do_step(routh::ode(system));
        CHECK(stepper.current_time() == step);
        CHECK(gap(stepper.current_state(), by_odeint(step, 1)) < 1e-15);
        Vector within = start;
        stepper.calc_state(0.4 * step, within);
        return gap(within, by_odeint(0.4 * step, 20));
    };
    // A local error of order 4 falls as h⁵.
    CHECK(std::abs(std::log2(error_within(0.04) / error_within(0.02)) - 5) < 0.2);
}

} // namespace
} // namespace test
