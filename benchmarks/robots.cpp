// A robot's accelerations, their derivatives, and its linear model about a pose in which it is
// held.

#include "recorded_robots.hpp"

#include <routh/analysis/linearize.hpp>
#include <routh/analysis/state_space.hpp>
#include <routh/nonlinear/acceleration_derivatives.hpp>
#include <routh/nonlinear/inverse_dynamics.hpp>

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace robot_rows {
namespace {

/// The same system by Lagrange's equations and their mass matrix.
routh::Lagrangian<> without_recursion(const routh::Lagrangian<>& system) {
    const routh::detail::Dynamics& dynamics = routh::detail::dynamics_of(system);
    routh::detail::Description description = dynamics.description();
    description.articulation = nullptr;
    return routh::detail::NonlinearAccess::make(
        routh::detail::record_dynamics(description, system.names(), dynamics.unconstrained));
}

/// The derivatives of the joints' accelerations by their states.
robots::Results named_slopes(const std::string& robot, const routh::Lagrangian<>& system) {
    const auto slopes =
        routh::acceleration_derivatives(system, robots::timed_state(robot, system.names()));
    robots::Results results;
    for (Eigen::Index i = robots::floats(robot) ? 7 : 0; i < system.size(); ++i) {
        for (Eigen::Index j = robots::floats(robot) ? 7 : 0; j < system.size(); ++j) {
            const std::string name = system.names()[static_cast<std::size_t>(i)] + " by " +
                                     system.names()[static_cast<std::size_t>(j)];
            results[name] = slopes.by_position(i, j);
            results[name + "'"] = slopes.by_velocity(i, j);
        }
    }
    return results;
}

void time_accelerations(benchmark::State& timer, std::string robot) {
    const routh::Lagrangian<> system = robots::recorded(robot);
    const routh::State<double> state = robots::timed_state(robot, system.names());
    const auto work = [&] { return routh::accelerations(system, state); };
    robots::require_agreement(robot, robots::named(robot, system.names(), work().data()));
    robots::measure(timer, work);
}

void time_derivatives(benchmark::State& timer, std::string robot) {
    const routh::Lagrangian<> system = robots::recorded(robot);
    const routh::State<double> state = robots::timed_state(robot, system.names());
    robots::require_agreement(robot, named_slopes(robot, system));
    robots::measure(timer, [&] { return routh::acceleration_derivatives(system, state); });
}

/// A robot that is held still by an input on each joint, and by a force and a torque on a floating
/// base, with its plant by the general route.
struct Held {
    explicit Held(const std::string& robot) : system(robots::recorded(robot)) {
        q = robots::timed_state(robot, system.names()).q;
        const Eigen::VectorXd zero = Eigen::VectorXd::Zero(q.size());
        const Eigen::VectorXd forces = routh::inverse_dynamics(system, routh::State{q, zero}, zero);
        const auto input = [this](double value) {
            ports.inputs.push_back(routh::detail::text("u", ports.inputs.size()));
            return routh::parameter(ports.inputs.back(), value);
        };
        routh::Robot read = robots::read_robot(robot);
        if (robots::floats(robot)) {
            const Eigen::Quaterniond twice =
                robots::quaternion_at(&forces[3]) * robots::quaternion_at(&q[3]).conjugate();
            const routh::Frame<3>& base = read.links[0].frame;
            read.mechanism
                .add_force({input(forces[0]), input(forces[1]), input(forces[2])}, base.origin())
                .add_torque({input(twice.x() / 2), input(twice.y() / 2), input(twice.z() / 2)},
                            base);
        }
        for (Eigen::Index i = robots::floats(robot) ? 7 : 0; i < q.size(); ++i) {
            read.mechanism.add_torque(input(forces[i]), read.mechanism.coordinate(i));
        }
        system = read.mechanism.build();
        plant = routh::state_space(without_recursion(system), q, ports);
    }

    routh::Lagrangian<> system;
    Eigen::VectorXd q;
    routh::Ports ports;
    routh::Plant plant;
};

const Held& held(const std::string& robot) {
    static std::map<std::string, Held> all;
    return all.try_emplace(robot, robot).first->second;
}

void require_same(const std::string& robot, const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
    if (!a.isApprox(b, 1e-10)) {
        std::cerr << robot << ": the linear models of the two routes differ.\n";
        std::exit(EXIT_FAILURE);
    }
}

void time_linearize(benchmark::State& timer, std::string robot) {
    const Held& at = held(robot);
    const auto work = [&] { return routh::linearize(at.system, at.q); };
    const Eigen::Index n = work().size();
    require_same(robot, routh::detail::terms_of(work()).by_position,
                 at.plant.a.bottomLeftCorner(n, n));
    robots::measure(timer, work);
}

void time_state_space(benchmark::State& timer, std::string robot) {
    const Held& at = held(robot);
    const auto work = [&] { return routh::state_space(at.system, at.q, at.ports); };
    require_same(robot, work().a, at.plant.a);
    require_same(robot, work().b, at.plant.b);
    robots::measure(timer, work);
}

const bool is_registered = robots::add_rows("robot_recorded", time_accelerations) &&
                           robots::add_rows("slopes_recorded", time_derivatives) &&
                           robots::add_rows("robot_linearize", time_linearize) &&
                           robots::add_rows("robot_state_space", time_state_space);

} // namespace

extern "C" [[gnu::visibility("default")]] const robots::Results*
expected_of_robot(const std::string& robot) {
    static std::map<std::string, robots::Results> all;
    if (!all.contains(robot)) {
        const routh::Lagrangian<> system = without_recursion(robots::recorded(robot));
        const Eigen::VectorXd a =
            routh::accelerations(system, robots::timed_state(robot, system.names()));
        all[robot] = named_slopes(robot, system);
        all[robot].merge(robots::named(robot, system.names(), a.data()));
    }
    return &all[robot];
}

} // namespace robot_rows
