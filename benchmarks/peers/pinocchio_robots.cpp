// The robots in Pinocchio, by its articulated-body algorithm and that algorithm's derivatives, both
// compiled here with our own flags.

#include "pinocchio_model.hpp"
#include "robot_state.hpp"

#include <pinocchio/algorithm/aba-derivatives.hpp>
#include <pinocchio/algorithm/aba.hpp>

#include <string>

namespace {

struct Timed {
    explicit Timed(const std::string& robot)
        : model(robots::pinocchio_model(robot)), data(model),
          state(robot, robots::joints_of(robot, model)),
          q(Eigen::VectorXd::Map(state.q.data(), model.nq)),
          v(Eigen::VectorXd::Map(state.v.data(), model.nv)),
          torques(Eigen::VectorXd::Zero(model.nv)) {}

    pinocchio::Model model;
    pinocchio::Data data;
    robots::PinocchioState state;
    Eigen::VectorXd q;
    Eigen::VectorXd v;
    Eigen::VectorXd torques;
};

template <pinocchio::Convention Axes>
void accelerations(benchmark::State& timer, std::string robot) {
    Timed at(robot);
    const auto work = [&] {
        return pinocchio::aba(at.model, at.data, at.q, at.v, at.torques, Axes).data();
    };
    robots::require_agreement(robot, at.state.named(work()));
    robots::measure(timer, work);
}

void derivatives(benchmark::State& timer, std::string robot) {
    Timed at(robot);
    const auto work = [&] {
        pinocchio::computeABADerivatives(at.model, at.data, at.q, at.v, at.torques);
        return at.data.ddq_dq.data();
    };
    work();
    robots::Results results;
    const auto& joints = at.state.joints;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        for (std::size_t j = 0; j < joints.size(); ++j) {
            const std::string name = joints[i] + " by " + joints[j];
            results[name] = at.data.ddq_dq(at.state.first + i, at.state.first + j);
            results[name + "'"] = at.data.ddq_dv(at.state.first + i, at.state.first + j);
        }
    }
    robots::require_agreement(robot, results);
    robots::measure(timer, work);
}

const bool is_registered =
    robots::add_rows("robot_pinocchio", accelerations<pinocchio::Convention::LOCAL>) &&
    robots::add_rows("robot_pinocchio_world", accelerations<pinocchio::Convention::WORLD>) &&
    robots::add_rows("slopes_pinocchio", derivatives);

} // namespace
