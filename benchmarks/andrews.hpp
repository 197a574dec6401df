#pragma once

#include <routh/nonlinear.hpp>

#include <Eigen/Core>

#include <vector>

/// Andrews' squeezing mechanism: seven bodies, three closed loops and one degree of freedom. The
/// numbers are those of the Test Set for IVP Solvers (University of Bari).
namespace andrews {

inline routh::Lagrangian<> mechanism() {
    using routh::Expr;
    using Frame = routh::Frame<2>;
    routh::Mechanism<> parts{"beta", "Theta", "gamma", "Phi", "delta", "Omega", "epsilon"};
    const std::vector<Expr> q = parts.coordinates();
    const Frame::Vector a(-0.06934, -0.00227);
    const Frame crank({0, 0}, q[0]);
    const Frame rod = crank.translated({0.007, 0}).rotated(q[1]);
    const Frame lever({-0.03635, 0.03273}, q[2]);
    const Frame upper(a, q[4]);
    const Frame upper_link = upper.translated({0.04, 0}).rotated(q[3]);
    const Frame lower(a, q[6]);
    const Frame lower_link = lower.translated({0, -0.04}).rotated(q[5]);
    parts.add_body(0.04325, 2.194e-6, crank.translated({0.00092, 0}));
    parts.add_body(0.00365, 4.410e-7, rod.translated({-0.0115, 0}));
    parts.add_body(0.02373, 5.255e-6, lever.translated({0.01043, -0.01874}));
    parts.add_body(0.00706, 5.667e-7, upper_link.translated({0, 0.01421 - 0.02}));
    parts.add_body(0.07050, 1.169e-5, upper.translated({0.02308, 0.00916}));
    parts.add_body(0.00706, 5.667e-7, lower_link.translated({0.02 - 0.01421, 0}));
    parts.add_body(0.05498, 1.912e-5, lower.translated({-0.00449, -0.01228}));
    parts.add_spring(4530, lever.point({0.02, -0.018}), {0.014, 0.072}, 0.07785);
    parts.add_torque(0.033, crank);
    const Frame::Vector joint = rod.point({-0.028, 0});
    parts.add_pin(joint, lever.point({0, -0.035}));
    parts.add_pin(joint, upper_link.point({0, -0.02}));
    parts.add_pin(joint, lower_link.point({0.02, 0}));
    return parts.build();
}

inline routh::State<double> start() {
    return {Eigen::VectorXd{{-0.0617138900142764496, 0, 0.455279819163070380, 0.222668390165885885,
                             0.487364979543842550, -0.222668390165885885, 1.23054744454982119}},
            Eigen::VectorXd::Zero(7)};
}

inline constexpr double duration = 0.03;

/// The positions at the end, integrated apart from routh and rounded to 1e-11. The published ones
/// are 1.4e-9 away.
inline Eigen::VectorXd final_positions() {
    return Eigen::VectorXd{{15.81077119515, -15.75637105841, 0.04082224012, -0.53473011634,
                            0.52440996588, 0.53473011634, 1.04808074104}};
}

} // namespace andrews
