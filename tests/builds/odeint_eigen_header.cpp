// Odeint's full Eigen header changes its default algebra and adds operators to Eigen. routh does
// not include it, and must work when a user does.

#include <boost/numeric/odeint/algebra/algebra_dispatcher.hpp>
#include <boost/numeric/odeint/external/eigen/eigen.hpp>

#include "support/checks.hpp"

namespace test {

TEST_CASE("routh works beside Odeint's eigen.hpp") {
    const routh::LinearLagrangian system{Eigen::Matrix2d::Identity(), Eigen::Matrix2d::Identity()};
    const routh::State start{Eigen::Vector2d(1, 0), Eigen::Vector2d(0, 1)};
    const Grid grid{0.0, 1.0, 0.1};
    const Vector expected = column({std::cos(1.0), std::sin(1.0)});
    CHECK(gap(routh::simulate(system, start, grid).back().q, expected) < 1e-15);
    CHECK(gap(routh::simulate(system, start, grid, routh::Adaptive{}).back().q, expected) < 1e-9);
    const boost::numeric::odeint::runge_kutta_dopri5<Eigen::Vector4d> users_own;
    CHECK(gap(routh::simulate(system, start, grid, users_own).back().q, expected) < 1e-8);
}

} // namespace test
