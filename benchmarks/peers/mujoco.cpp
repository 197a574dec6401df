// The pendulums in MuJoCo, with contacts, constraints, actuators and sensors switched off.

#include "../links.hpp"

#include <mujoco/mujoco.h>

#include <memory>

namespace {

template <int N>
void links_mujoco(benchmark::State& timer) {
    const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(mj_makeSpec(), mj_deleteSpec);
    spec->option.gravity[1] = -links::gravity;
    spec->option.gravity[2] = 0;
    spec->option.disableflags =
        mjDSBL_CONSTRAINT | mjDSBL_CONTACT | mjDSBL_ACTUATION | mjDSBL_SENSOR;
    mjsBody* body = mjs_findBody(spec.get(), "world");
    for (int i = 0; i < N; ++i) {
        body = mjs_addBody(body, nullptr);
        body->pos[1] = i == 0 ? 0 : -links::length_of(i - 1);
        body->explicitinertial = 1;
        body->mass = links::mass_of(i);
        Eigen::Map<Eigen::Vector3d>(body->ipos) = Eigen::Vector3d(0, -links::length_of(i), 0);
        // It refuses a particle.
        Eigen::Map<Eigen::Vector3d>(body->inertia).setConstant(1e-14);
        mjs_addJoint(body, nullptr);
    }
    const std::unique_ptr<mjModel, void (*)(mjModel*)> model(mj_compile(spec.get(), nullptr),
                                                             mj_deleteModel);
    links::require_agreement(model != nullptr, "MuJoCo's models");
    const std::unique_ptr<mjData, void (*)(mjData*)> data(mj_makeData(model.get()), mj_deleteData);
    using View = Eigen::Map<Eigen::Vector<double, N>>;
    const auto accelerate = [&](const auto& q, const auto& v) {
        View(data->qpos) = q;
        View(data->qvel) = v;
        mj_forward(model.get(), data.get());
        return View(data->qacc);
    };
    links::measure<N>(timer, accelerate, true);
}

BENCHMARK_LINKS(links_mujoco);

} // namespace
