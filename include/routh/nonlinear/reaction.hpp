#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/nonlinear/detail/constraints/constraint_queries.hpp>
#include <routh/nonlinear/detail/geometry/poses.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>
#include <routh/nonlinear/detail/outputs/reaction_model.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh {

/// The force (N) and the torque (N m) that a joint or another part carries. Made by `reaction`.
///
/// Its entries are the force and then the torque: six in space, and three in the plane. A drive or
/// a bare constraint has its multipliers instead. Like an `Output` it is an immutable value, takes
/// times in s, goes into CSV files and plots, and throws as `accelerations` does.
class Reaction {
public:
    explicit Reaction(detail::RecordedReaction recorded) : recorded_(std::move(recorded)) {}

    // There is no move, so that no reaction is ever left empty.
    Reaction(const Reaction&) = default;
    Reaction& operator=(const Reaction&) = default;
    ~Reaction() = default;

    /// The number of entries.
    Eigen::Index size() const { return std::ssize(recorded_.names); }
    /// A name for each, such as elbow_force_x and elbow_torque_z.
    const std::vector<std::string>& names() const { return recorded_.names; }

    /// All entries, as the system moves under its own forces.
    template <int M = Eigen::Dynamic>
    Eigen::VectorXd operator()(const State<double, M>& state, double time = 0) const {
        return detail::reaction_values(*recorded_.model, detail::given_state(state, time), nullptr);
    }

    /// The same under the force that `inverse_dynamics` gives for some accelerations. Throws as
    /// that does.
    template <int M = Eigen::Dynamic, class Vector>
    Eigen::VectorXd operator()(const State<double, M>& state,
                               const Eigen::MatrixBase<Vector>& accelerations,
                               double time = 0) const {
        return detail::reaction_values(*recorded_.model,
                                       detail::given_state(state, accelerations, time), nullptr);
    }

    /// The same with that force on the `actuated` coordinates.
    template <int M = Eigen::Dynamic, class Vector>
    Eigen::VectorXd operator()(const State<double, M>& state,
                               const Eigen::MatrixBase<Vector>& accelerations,
                               const std::vector<std::string>& actuated, double time = 0) const {
        return detail::reaction_values(*recorded_.model,
                                       detail::given_state(state, accelerations, time), &actuated);
    }

    /// All entries at one sample of a path, under the inputs that a `Controller` applied there.
    template <int M>
    Eigen::VectorXd at_sample(const Trajectory<double, M>& path, std::size_t index) const {
        return detail::reaction_values(*recorded_.model, detail::given_sample(path, index),
                                       nullptr);
    }

    /// The same along a path, with a row for each sample.
    template <int M>
    Eigen::MatrixXd operator()(const Trajectory<double, M>& path) const {
        return detail::by_sample(path, size(),
                                 [&](std::size_t index) { return at_sample(path, index); });
    }

    /// The force alone, or a part's multipliers.
    template <int M = Eigen::Dynamic>
    Eigen::VectorXd force(const State<double, M>& state, double time = 0) const {
        return (*this)(state, time).head(recorded_.force_count);
    }

    /// The torque alone, or a part's multipliers.
    template <int M = Eigen::Dynamic>
    Eigen::VectorXd torque(const State<double, M>& state, double time = 0) const {
        return (*this)(state, time).tail(recorded_.torque_count);
    }

    /// Whether the motion determines all entries. Where redundant constraints leave some open, they
    /// are those of the `multipliers` that the system reports.
    template <int M = Eigen::Dynamic>
    bool is_unique(const State<double, M>& state, double time = 0) const {
        return detail::is_determinate(*recorded_.model, detail::given_state(state, time));
    }

private:
    detail::RecordedReaction recorded_;
};

/// What a joint's parent exerts on its child, along the fixed axes, with the torque about the
/// origin of the joint's moving frame. It includes what acts on the joint's own coordinates: a
/// motor, a spring, a drive, or any force that is given as a generalized one.
///
/// For a `named` pin, hinge, universal, weld, rod, slider, wheel, rolling part or contact it is
/// what that exerts on its first body, with the torque about the origin of that body's frame as it
/// was given. Throws `Error`, with the names, unless exactly one such part has this name; and if a
/// part is placed by the joint's coordinates and on no joint's frame, so that its side is unknown.
template <int N>
Reaction reaction(const Lagrangian<N>& system, const std::string& name) {
    return Reaction(
        detail::record_reaction(detail::NonlinearAccess::shared(system), name, nullptr));
}

/// The same along the axes of a frame, whose origin plays no part. Throws `Error` also if the frame
/// has another dimension than the part, or the part has only multipliers.
template <int N, int Dimension>
Reaction reaction(const Lagrangian<N>& system, const std::string& name,
                  const Frame<Dimension>& axes) {
    const detail::Pose pose = detail::pose_of(axes);
    return Reaction(detail::record_reaction(detail::NonlinearAccess::shared(system), name, &pose));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
