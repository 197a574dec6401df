#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/geometry/tree_joints.hpp>
#include <routh/nonlinear/detail/model/part_list.hpp>
#include <routh/nonlinear/frame.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

namespace routh {

/// The coordinates of a `Mechanism`, and the joints that add to them.
///
/// A joint sits at the origin of a `parent` frame, in whose axes its own are given, and returns the
/// frame that it moves. In the `neutral_state` the two coincide. Angles are in rad, and lengths in
/// m. Only a `Mechanism<>` takes joints. Each throws `Error` if its name is empty or taken, an axis
/// is zero or not finite, or the parent is another mechanism's; the mechanism is then as it was.
template <int N>
class JointTree {
public:
    using Coordinates = detail::PerCoordinate<Expr, N>;

    /// The number of coordinates.
    Eigen::Index size() const { return std::ssize(parts_.names); }
    /// Their names.
    const std::vector<std::string>& names() const { return parts_.names; }
    /// The time t, in s.
    Expr time() const { return detail::variable(detail::Op::time); }

    /// One coordinate. Throws `Error` unless 0 ≤ index < size().
    Expr coordinate(Eigen::Index index) const {
        detail::require_coordinate(index, size());
        return parts_.coordinates[static_cast<std::size_t>(index)];
    }

    /// The same by its name. Throws `Error`, with the names, if there is no such coordinate.
    Expr coordinate(const std::string& name) const {
        return coordinate(detail::index_of_coordinate(parts_.names, name));
    }

    /// All coordinates: an array, which a structured binding can unpack, if the size is fixed.
    Coordinates coordinates() const { return detail::all_coordinates<Coordinates>(*this); }

    /// A turn about an axis, by the coordinate `name`. If the `angle` is given, as a function of
    /// the time or of other coordinates, the joint is driven or geared and adds no coordinate.
    Frame<3> revolute_joint(const std::string& name, const Frame<3>& parent,
                            const Eigen::Vector3d& axis, const std::optional<Expr>& angle = {}) {
        return detail::add_revolute(growing(), name, parent, axis, angle);
    }

    /// The same in the plane.
    Frame<2> revolute_joint(const std::string& name, const Frame<2>& parent,
                            const std::optional<Expr>& angle = {}) {
        return detail::add_revolute(growing(), name, parent, {0, 0, 1}, angle);
    }

    /// A slide along an axis, by the coordinate `name`, or by a given `travel`.
    Frame<3> prismatic_joint(const std::string& name, const Frame<3>& parent,
                             const Eigen::Vector3d& axis, const std::optional<Expr>& travel = {}) {
        return detail::add_prismatic(growing(), name, parent, axis, travel);
    }

    /// The same in the plane.
    Frame<2> prismatic_joint(const std::string& name, const Frame<2>& parent,
                             const Eigen::Vector2d& axis, const std::optional<Expr>& travel = {}) {
        return detail::add_prismatic(growing(), name, parent, {axis[0], axis[1], 0}, travel);
    }

    /// A turn about the `first` axis by name_1, and then about the `second`, which that turn has
    /// carried along, by name_2. Throws `Error` also if the axes are parallel.
    Frame<3> universal_joint(const std::string& name, const Frame<3>& parent,
                             const Eigen::Vector3d& first = {1, 0, 0},
                             const Eigen::Vector3d& second = {0, 1, 0}) {
        return detail::add_universal(growing(), name, parent, first, second);
    }

    /// Any turn, by the unit quaternion (name_qw, name_qx, name_qy, name_qz) that takes the moving
    /// axes to the parent's. Its rates are those of the four numbers, not an angular velocity.
    Frame<3> ball_joint(const std::string& name, const Frame<3>& parent) {
        return detail::add_ball(growing(), name, parent);
    }

    /// Any motion: name_x, name_y and name_z along the parent's axes, and then a ball joint's four
    /// coordinates. In the plane they are name_x, name_y and name_angle.
    template <int Dimension>
    Frame<Dimension> free_joint(const std::string& name, const Frame<Dimension>& parent) {
        return detail::add_free(growing(), name, parent);
    }

    /// A disc that rolls without slip on the xy plane of a frame. It touches at (name_x, name_y),
    /// and is turned about z by name_heading, about x by name_lean, and about its axle y by
    /// name_spin. The result is at its centre, and the multipliers are the friction along x and y.
    /// In the plane it rolls on top of the x axis, and its one coordinate `name` is its angle.
    template <int Dimension>
    Frame<Dimension> rolling_disc(const std::string& name, const Frame<Dimension>& plane,
                                  const Expr& radius) {
        return detail::add_rolling_disc(growing(), name, plane, radius);
    }

    /// The same for a sphere, with name_x, name_y and a ball joint's four coordinates.
    Frame<3> rolling_sphere(const std::string& name, const Frame<3>& plane, const Expr& radius) {
        return detail::add_rolling_sphere(growing(), name, plane, radius);
    }

protected:
    explicit JointTree(const std::vector<std::string>& names) : parts_(names) {}

    detail::PartList& parts() { return parts_; }
    const detail::PartList& parts() const { return parts_; }

private:
    friend struct detail::MechanismAccess;

    detail::PartList& growing() {
        static_assert(N == Eigen::Dynamic, "routh: a joint adds coordinates, and this mechanism's "
                                           "number is fixed; declare it as Mechanism<>");
        return parts_;
    }

    detail::PartList parts_;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
