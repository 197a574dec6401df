// The arm of arm.urdf draws a circle. Its motors' torques come from inverse dynamics, with feedback
// on the tool's position: the method of computed torque.

#include "description.hpp"
#include "plain_program.hpp"

#include <routh/routh.hpp>

#include <Eigen/LU>

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <numbers>

namespace {

using State = routh::State<double>;

/// The wanted place of the tool, its velocity and its acceleration: a turn in 2 s.
struct Circle {
    explicit Circle(double time) {
        const double rate = std::numbers::pi;
        const Eigen::Vector3d spoke(0, 0.15 * std::cos(rate * time), 0.15 * std::sin(rate * time));
        position = Eigen::Vector3d(0.45, 0, 0.45) + spoke;
        velocity = Eigen::Vector3d(0, -rate * spoke.z(), rate * spoke.y());
        acceleration = -rate * rate * spoke;
    }

    Eigen::Vector3d position;
    Eigen::Vector3d velocity;
    Eigen::Vector3d acceleration;
};

description::Description about() {
    return {
        .model = "An arm with a waist, a shoulder and an elbow moves its tool round an upright "
                 "circle. The motors' torques come from inverse dynamics, with feedback on the "
                 "tool's position. One run has the model that the controller assumes; in the other "
                 "the tool carries a payload of which it does not know.",
        .values =
            "The column is 0.3 m high and has 3 kg, the upper arm 0.4 m and 2 kg, the forearm 0.35 "
            "m and 1 kg, and the tool 0.5 kg. The payload is 0.1 kg, and g = 9.81 m/s². The circle "
            "has a radius of 0.15 m and takes 2 s. The feedback is critically damped, at 30 rad/s.",
        .start = "The tool is on the circle and has its velocity, with the elbow up.",
        .method = "Adaptive Dormand-Prince steps with a tolerance of 1e-10, for 2 s, sampled every "
                  "0.01 s."};
}

routh::Page study() {
    routh::Robot robot = routh::read_urdf(
        std::filesystem::path(__FILE__).replace_filename("arm.urdf"), {.damping = true});
    const auto point = robot.frame("tool0").origin();
    const auto model = robot.mechanism.add_particle(routh::parameter("payload", 0), point).build();
    const auto tool = routh::output(model, point);

    // With an exact model, the tool's error obeys e'' + 2 ω e' + ω² e = 0.
    const auto torques = [&](const Eigen::VectorXd& q, const Eigen::VectorXd& v, double t) {
        constexpr double omega = 30;
        const State state{q, v};
        const Circle goal(t);
        const Eigen::Vector3d wanted = goal.acceleration +
                                       2 * omega * (goal.velocity - tool.rate(state)) +
                                       omega * omega * (goal.position - tool(state));
        // The tool's acceleration is J q'', plus what it has for q'' = 0.
        const Eigen::Matrix3d jacobian = tool.jacobian(state);
        const Eigen::Vector3d lack = wanted - tool.acceleration(state, Eigen::Vector3d::Zero());
        return routh::inverse_dynamics(model, state, jacobian.inverse() * lack);
    };

    const State elbow_up{Eigen::Vector3d(0, 1, -1.5), Eigen::Vector3d::Zero()};
    const State start = routh::state_where(
        model, {{point, Circle(0).position}, {rate(point), Circle(0).velocity}}, elbow_up);

    routh::Page page = about().page("An arm follows a circle", {});
    routh::Plot errors{"The tool's distance from its goal", {"time", "s"}, {"error", "mm"}};
    routh::Plot motors{
        "The motors' torques, without the payload", {"time", "s"}, {"torque", "N m"}};
    std::printf("payload   largest error   peak torques at waist, shoulder and elbow\n");
    // The controller does not know of the payload.
    for (const double payload : {0.0, 0.1}) {
        const auto arm = model.with_parameter("payload", payload).with_numeric_force(torques);
        const auto path = routh::simulate(arm, start, routh::TimeGrid{0, 2, 0.01});
        const Eigen::VectorXd times = path.times();
        Eigen::VectorXd error(times.size());
        Eigen::MatrixXd torque(times.size(), 3);
        for (Eigen::Index i = 0; i < times.size(); ++i) {
            const State state = path.state(static_cast<std::size_t>(i));
            error[i] = 1000 * (tool(state) - Circle(times[i]).position).norm();
            torque.row(i) = torques(state.q, state.v, times[i]);
        }
        const Eigen::Vector3d peaks = torque.cwiseAbs().colwise().maxCoeff();
        std::printf("%4.1f kg %12.4f mm %9.4f %9.4f %9.4f N m\n", payload, error.maxCoeff(),
                    peaks[0], peaks[1], peaks[2]);
        errors.curves.push_back({payload == 0 ? "exact model" : "unknown payload", times, error});
        if (payload == 0) {
            page.figures.emplace_back(
                routh::animation(arm, path, {.traces = {point}, .shows_names = false}));
            for (const std::string& joint : model.names()) {
                motors.curves.push_back({joint, times, torque.col(model.coordinate_index(joint))});
            }
        }
    }
    page.figures.insert(page.figures.end(), {motors, errors});
    return page;
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run_plain(
        "arm", "Moves a robot's tool round a circle by inverse dynamics.", argc, argv, study);
}
