// The pendulums in RBDL, by both of its methods.

#include "../links.hpp"

#include <rbdl/rbdl.h>

namespace {

namespace rbdl = RigidBodyDynamics;
using rbdl::Math::Vector3d;
using rbdl::Math::VectorNd;

template <int N, class Dynamics>
void measure(benchmark::State& timer, const Dynamics& dynamics) {
    rbdl::Model model;
    model.gravity = Vector3d(0, -links::gravity, 0);
    for (int i = 0; i < N; ++i) {
        model.AppendBody(
            rbdl::Math::Xtrans(Vector3d(0, i == 0 ? 0 : -links::length_of(i - 1), 0)),
            rbdl::Joint(rbdl::JointTypeRevoluteZ),
            rbdl::Body(links::mass_of(i), Vector3d(0, -links::length_of(i), 0), Vector3d(0, 0, 0)));
    }
    const VectorNd torques = VectorNd::Zero(N);
    VectorNd angles = torques;
    VectorNd rates = torques;
    VectorNd result = torques;
    const auto accelerate = [&](const auto& q, const auto& v) -> const VectorNd& {
        dynamics(model, angles = q, rates = v, torques, result);
        return result;
    };
    links::measure<N>(timer, accelerate, true);
}

template <int N>
void links_rbdl(benchmark::State& timer) {
    measure<N>(timer, [](auto&... arguments) { rbdl::ForwardDynamics(arguments...); });
}

template <int N>
void links_rbdl_by_mass(benchmark::State& timer) {
    rbdl::Math::MatrixNd mass = rbdl::Math::MatrixNd::Zero(N, N);
    VectorNd bias = VectorNd::Zero(N);
    measure<N>(timer, [&](auto&... arguments) {
        rbdl::ForwardDynamicsLagrangian(arguments..., rbdl::Math::LinearSolverLLT, nullptr, &mass,
                                        &bias);
    });
}

BENCHMARK_LINKS(links_rbdl);
BENCHMARK_LINKS(links_rbdl_by_mass);

} // namespace
