// A user's program, which touches each part of routh that leans on Eigen's or Boost's version.

#include <routh/routh.hpp>

#include <boost/version.hpp>

#include <array>
#include <cmath>
#include <exception>
#include <iostream>

#ifdef EXPECT_RECENT
static_assert(EIGEN_VERSION_AT_LEAST(5, 0, 0) && BOOST_VERSION > 108000);
#endif

int main() try {
    const auto pulley = routh::stepped_pulley();
    const routh::State rest{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
    const routh::TimeGrid grid{0.0, 1.0, 0.1};
    const auto reduced = routh::reduce(pulley, rest);
    const auto lifted = reduced.lift(routh::simulate(reduced.system(), reduced.start(), grid));
    const auto stepped = routh::simulate(pulley, rest, grid, routh::Adaptive{});
    const Eigen::MatrixXd mass = pulley.mass();
    const auto recorded =
        routh::lagrangian(3, [&](const auto& q, const auto& v, const auto& /*t*/) {
            const routh::Expr kinetic = 0.5 * v.transpose() * mass * v;
            return kinetic - q.dot(pulley.stiffness() * q) / 2 + pulley.force().dot(q);
        });
    const auto stiffly = routh::simulate(recorded, rest, grid, routh::Stiff{1e-11});
    // A block at 1 m/s stops after 0.5 m, under a friction of 1 N.
    routh::Mechanism parts{"x", "y", "angle"};
    const auto [x, y, angle] = parts.coordinates();
    parts.add_body(1, 1, {{x, y}, angle}).set_gravity({0, -10});
    const auto block =
        parts.add_contact({x, y}, routh::Frame<2>{}, {0, routh::Friction{0.1}}).build();
    const routh::State pushed{Eigen::Vector3d::Zero(), Eigen::Vector3d(1, 0, 0)};
    const auto slid = routh::simulate(block, pushed, grid).back();
    const auto swept = routh::sweep_motions(
        std::array{rest},
        [&](const auto& start) {
            return routh::Trial{pulley, start};
        },
        grid, routh::Fold{0.0, [](double /*last*/, const auto& state, double /*t*/) {
                              return state.q[2];
                          }});
    // From tests/models/pulley_reference.hpp.
    const double phi = -0.0832267518886086;
    const double fastest = 2 * std::acos(-1.0) * 0.7886873735814828;
    const double error = std::abs(routh::equilibrium(block, slid.q)[0] - 0.5) +
                         std::abs(stiffly.back().q[2] - phi) + std::abs(lifted.back().q[2] - phi) +
                         std::abs(stepped.back().q[2] - phi) + std::abs(swept[0] - phi) +
                         std::abs(routh::poles(pulley).back().imag() - fastest);
    std::cout << "Boost " << BOOST_LIB_VERSION << ", error " << error << '\n';
    return error < 1e-8 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
