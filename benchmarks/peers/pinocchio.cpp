// The pendulums in Pinocchio, by its articulated-body algorithm, compiled here with our own flags.

#include "../links.hpp"

#include <pinocchio/algorithm/aba.hpp>

#include <string>

namespace {

template <int N>
void links_pinocchio(benchmark::State& timer) {
    pinocchio::Model model;
    model.gravity.linear(Eigen::Vector3d(0, -links::gravity, 0));
    pinocchio::JointIndex joint = 0;
    for (int i = 0; i < N; ++i) {
        const Eigen::Vector3d pivot(0, i == 0 ? 0 : -links::length_of(i - 1), 0);
        joint =
            model.addJoint(joint, pinocchio::JointModelRZ(),
                           pinocchio::SE3(Eigen::Matrix3d::Identity(), pivot), std::to_string(i));
        model.appendBodyToJoint(joint,
                                pinocchio::Inertia(links::mass_of(i),
                                                   Eigen::Vector3d(0, -links::length_of(i), 0),
                                                   Eigen::Matrix3d::Zero()));
    }
    pinocchio::Data data(model);
    const Eigen::Vector<double, N> torques = Eigen::Vector<double, N>::Zero();
    const auto accelerate = [&](const auto& q, const auto& v) -> const Eigen::VectorXd& {
        return pinocchio::aba(model, data, q, v, torques);
    };
    links::measure<N>(timer, accelerate, true);
}

BENCHMARK_LINKS(links_pinocchio);

} // namespace
