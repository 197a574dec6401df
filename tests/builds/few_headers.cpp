// What a method does must not depend on which other headers a file has included.

#include <routh/integrate/gauss_legendre.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <doctest/doctest.h>

#include <cmath>

TEST_CASE("GaussLegendre steps the canonical variables with no further header") {
    // An orbit in polar coordinates. In (q, p) the cyclic angle's momentum r² φ' is kept exactly,
    // and in (q, v), where it is cubic, only to the method's order.
    const auto orbit = routh::lagrangian(2, [](const auto& q, const auto& v, const auto& /*t*/) {
        return (v[0] * v[0] + q[0] * q[0] * v[1] * v[1]) / 2 + 1 / q[0];
    });
    Eigen::VectorXd x = Eigen::Vector4d(1, 0, 0.3, 0.9);
    routh::GaussLegendre<2> stepper;
    for (int step = 0; step < 10; ++step) {
        stepper.do_step(orbit, x, 0.1 * step, 0.1);
    }
    CHECK(std::abs(x[0] * x[0] * x[3] - 0.9) < 1e-14);
}
