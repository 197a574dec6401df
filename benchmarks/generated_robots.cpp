// The robots' accelerations by their generated classes.

#include "generated_links.hpp"
#include "recorded_robots.hpp"

#include <benchmark/benchmark.h>

#include <string>

namespace {

template <class System>
void time_robot_class(benchmark::State& timer, const std::string& robot, const System& system) {
    const routh::State<double> state = robots::timed_state(robot, system.names());
    Eigen::VectorXd result = Eigen::VectorXd::Zero(system.size());
    const auto work = [&] {
        return system.accelerate(state.q.data(), state.v.data(), 0, result.data());
    };
    if (!work()) {
        timer.SkipWithError("the class does not vouch for its accelerations");
        return;
    }
    robots::require_agreement(robot, robots::named(robot, system.names(), result.data()));
    robots::measure(timer, work);
}

void time_generated_robot(benchmark::State& timer, std::string robot) {
    bool is_found = false;
    visit_generated_robots([&](const std::string& name, const auto& system) {
        if (name == robot) {
            is_found = true;
            time_robot_class(timer, robot, system);
        }
    });
    if (!is_found) {
        timer.SkipWithError("its file was not in ROUTH_DATA_DIR when the code was generated");
    }
}

const bool has_generated_rows = robots::add_rows("robot_generated", time_generated_robot);

} // namespace
