// The robots in the code that CasADi writes for Pinocchio's articulated-body algorithm, compiled
// here with our own flags.

#include "robot_state.hpp"

#include <array>
#include <map>
#include <string>
#include <vector>

struct Generated {
    int (*function)(const double**, double**, long long*, double*, int);
    std::vector<std::string> joints;
};

#include "casadi_robots.inc"

namespace {

void accelerations(benchmark::State& timer, std::string robot) {
    if (!generated.contains(robot)) {
        timer.SkipWithError("its file was not in ROUTH_DATA_DIR when the code was generated");
        return;
    }
    const Generated& code = generated.at(robot);
    const robots::PinocchioState state(robot, code.joints);
    std::vector<double> result(state.v.size());
    std::array arguments{state.q.data(), state.v.data(), state.torques.data()};
    std::array results{result.data()};
    const auto work = [&] {
        return code.function(arguments.data(), results.data(), nullptr, nullptr, 0);
    };
    work();
    robots::require_agreement(robot, state.named(result.data()));
    robots::measure(timer, work);
}

const bool is_registered = robots::add_rows("robot_casadi", accelerations);

} // namespace
