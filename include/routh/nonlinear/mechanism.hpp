#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/missing_build.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/description.hpp>
#include <routh/nonlinear/detail/geometry/joint_equations.hpp>
#include <routh/nonlinear/detail/geometry/poses.hpp>
#include <routh/nonlinear/detail/geometry/rolling.hpp>
#include <routh/nonlinear/detail/geometry/strings.hpp>
#include <routh/nonlinear/detail/geometry/vectors.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/model/part_list.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/nonlinear/joint_tree.hpp>
#include <routh/nonlinear/joints.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/string_route.hpp>
#include <routh/nonlinear/variables.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh {

/// Builds a `Lagrangian` from geometry.
///
/// Each part is given with its position, as a function of the `coordinates()` and the `time()`.
/// Velocities, kinetic energies and weights are derived from that one expression, so they cannot
/// disagree about a sign. A force may also depend on `rate(…)` of a position. Units are SI.
/// `build` throws `Error` if a mass, inertia, stiffness, length or damping is negative or not
/// finite. So does one number for a force or gravity where the position has several, or the
/// reverse.
template <int N = Eigen::Dynamic>
class Mechanism : public JointTree<N> {
public:
    /// No coordinates yet: each joint adds its own.
    Mechanism() requires(N == Eigen::Dynamic) : JointTree<N>({}) {}

    /// One coordinate for each name. Throws `Error` if a name is empty or repeated, or their number
    /// is not N.
    explicit Mechanism(const std::vector<std::string>& names) : JointTree<N>(names) {
        detail::require_size<N>(this->size());
        detail::require_names(names, this->size());
    }

    /// `Mechanism parts{"x", "theta"}` deduces `Mechanism<2>`.
    template <std::convertible_to<std::string>... Names>
    requires(sizeof...(Names) > 0) explicit Mechanism(const Names&... names)
        : Mechanism(std::vector<std::string>{names...}) {}

    /// `size` coordinates named q0, q1, …. Throws `Error` if that is not positive or not N.
    template <std::integral Size>
    explicit Mechanism(Size size)
        : Mechanism(detail::numbered_names<N>(static_cast<Eigen::Index>(size))) {}

    /// Gives the part that was added last a name, by which errors then call it. Throws `Error` if
    /// there is none yet, or the name is empty.
    Mechanism& named(const std::string& name) {
        parts().name_last(name);
        return *this;
    }

    /// The acceleration of free fall, such as `{0, -9.81}`, for all masses. At first it is zero. It
    /// may change with the time, but `build` throws `Error` if it depends on a coordinate.
    Mechanism& set_gravity(const Components& gravity) {
        parts().gravity = gravity;
        return *this;
    }

    /// T += ½ mass |r'|² and U −= mass g·r.
    Mechanism& add_particle(const Expr& mass, const Components& position) {
        parts().begin("particle", position);
        parts().add_mass(mass, position);
        parts().note({mass});
        parts().note_point(position);
        return *this;
    }

    /// T += ½ inertia angle'², for a wheel or a pulley.
    Mechanism& add_inertia(const Expr& inertia, const Expr& angle) {
        parts().begin("inertia");
        parts().add_spin("inertia", inertia, rate(angle));
        return *this;
    }

    /// A planar body with its centre of mass at the frame's origin, and its inertia about that.
    Mechanism& add_body(const Expr& mass, const Expr& inertia, const Frame<2>& frame) {
        parts().begin("body", frame.origin());
        parts().add_mass(mass, frame.origin());
        parts().add_spin("inertia", inertia, rate(frame.angle()));
        parts().note({mass, inertia});
        return at(frame);
    }

    /// A spatial body with its centre of mass at the frame's origin, and its three principal
    /// moments about that and the frame's axes, or one for all three.
    template <std::same_as<Frame<3>> Spatial>
    Mechanism& add_body(const Expr& mass, const Components& moments, const Spatial& frame) {
        parts().begin("body", frame.origin());
        parts().add_moments(moments, frame.angular_velocity());
        parts().add_mass(mass, frame.origin());
        const auto& [x, y, z] = moments.entries();
        parts().note(
            {mass, x, 0, 0, 0, moments.is_number() ? x : y, 0, 0, 0, moments.is_number() ? x : z});
        return at(frame);
    }

    /// The same with the whole symmetric inertia tensor, in the frame's axes. Throws `Error` unless
    /// it is 3 × 3 and symmetric, and `build` does if a principal moment is negative.
    template <class Derived, std::same_as<Frame<3>> Spatial>
    requires(Derived::IsVectorAtCompileTime ==
             0) Mechanism& add_body(const Expr& mass, const Eigen::EigenBase<Derived>& tensor,
                                    const Spatial& frame) {
        if (tensor.rows() != 3 || tensor.cols() != 3) {
            detail::fail("the inertia tensor is ", tensor.rows(), " x ", tensor.cols(),
                         "; give a 3 x 3 matrix");
        }
        const Eigen::Matrix3<typename Derived::Scalar>& inertia = tensor.derived();
        parts().begin("body", frame.origin());
        const Eigen::Matrix3<Expr>& entries = inertia.template cast<Expr>();
        parts().add_tensor(entries, frame.angular_velocity());
        parts().add_mass(mass, frame.origin());
        parts().note({mass});
        parts().note(detail::as_expressions(entries));
        return at(frame);
    }

    /// U += ½ stiffness stretch², for a stretch in m or a twist in rad.
    Mechanism& add_spring(const Expr& stiffness, const Expr& stretch) {
        parts().begin("spring", stretch);
        description().lagrangian -=
            parts().limited("stiffness", stiffness) * (stretch * stretch) / 2;
        return *this;
    }

    /// A spring between two points, with its natural length.
    Mechanism& add_spring(const Expr& stiffness, const Components& from, const Components& to,
                          const Expr& length) {
        add_spring(stiffness, detail::distance(from, to) - length);
        parts().limited("length", length);
        return between(from, to);
    }

    /// U += ½ stiffness θ², for the angle θ ≤ π of the turn from one frame in space to another.
    template <std::same_as<Frame<3>> Spatial>
    Mechanism& add_spring(const Expr& stiffness, const Spatial& body, const Spatial& other) {
        const Components turn = rotation_vector(body, other);
        parts().begin("spring", turn);
        description().lagrangian -=
            parts().limited("stiffness", stiffness) * detail::dot(turn, turn) / 2;
        return *this;
    }

    /// A torque −damping ω on a body in space, for its angular velocity ω relative to another.
    template <std::same_as<Frame<3>> Spatial>
    Mechanism& add_damper(const Expr& damping, const Spatial& body, const Spatial& other) {
        const std::vector<Expr> spin = detail::difference(
            body.direction(body.angular_velocity()), other.direction(other.angular_velocity()));
        parts().begin("damper", {spin[0], spin[1], spin[2]});
        parts().limited("damping", damping);
        for (const Expr& about : spin) {
            description().loads.push_back({-damping * about, about});
        }
        return *this;
    }

    /// A force −damping stretch' along a stretch or a twist.
    Mechanism& add_damper(const Expr& damping, const Expr& stretch) {
        parts().begin("damper", stretch);
        description().loads.push_back(
            {-parts().limited("damping", damping) * rate(stretch), rate(stretch)});
        return *this;
    }

    /// A damper between two points. In the plane or in space it has no direction, and no force,
    /// while they coincide.
    Mechanism& add_damper(const Expr& damping, const Components& from, const Components& to) {
        return add_damper(damping, detail::separation(from, to)).between(from, to);
    }

    /// A force at a point, both in the fixed frame: Q_i += force · ∂point/∂q_i.
    Mechanism& add_force(const Components& force, const Components& point) {
        detail::require_direction("the force", force, point);
        parts().begin("force");
        parts().note_point(point);
        parts().note({force.entries().begin(), force.entries().end()});
        for (std::size_t axis = 0; axis < 3; ++axis) {
            description().loads.push_back({force.entries()[axis], rate(point.entries()[axis])});
        }
        return *this;
    }

    /// A torque on an angle.
    Mechanism& add_torque(const Expr& torque, const Expr& angle) {
        return add_force(torque, angle);
    }

    /// A torque on a planar body.
    Mechanism& add_torque(const Expr& torque, const Frame<2>& frame) {
        return add_torque(torque, frame.angle());
    }

    /// A torque, given in the fixed frame, on a spatial body.
    template <std::same_as<Frame<3>> Spatial>
    Mechanism& add_torque(const Components& torque, const Spatial& frame) {
        const Components spin = frame.direction(frame.angular_velocity());
        detail::require_direction("the torque", torque, spin);
        parts().begin("torque");
        for (std::size_t axis = 0; axis < 3; ++axis) {
            description().loads.push_back({torque.entries()[axis], spin.entries()[axis]});
        }
        return *this;
    }

    /// U += potential, in J.
    Mechanism& add_potential(const Expr& potential) { return add_lagrangian(-potential); }

    /// L += term, in J: a magnetic term, say.
    Mechanism& add_lagrangian(const Expr& term) {
        parts().begin("term");
        description().lagrangian += term;
        return *this;
    }

    /// The number of constraints so far, which is the index of the next one's multiplier.
    Eigen::Index constraint_count() const { return std::ssize(parts().description.constraints); }

    /// A constraint's λ, for use in a force. Throws `Error` unless 0 ≤ index < constraint_count().
    Expr multiplier(Eigen::Index index) const {
        if (index < 0 || index >= constraint_count()) {
            detail::fail("there is no multiplier ", index, " among ", constraint_count(),
                         " constraints; add its constraint first");
        }
        return detail::variable(detail::Op::multiplier, index);
    }

    /// c(q, t) = 0, with the force λ ∂c/∂q.
    Mechanism& add_holonomic(const Expr& constraint) {
        return part("constraint").hold({constraint});
    }

    /// c(q, v, t) = 0, with the force λ ∂c/∂v.
    Mechanism& add_nonholonomic(const Expr& constraint) {
        part("constraint")
            .description()
            .constrain(detail::ConstraintKind::nonholonomic, {constraint});
        return *this;
    }

    /// gap(q, t) ≥ 0. See `Lagrangian::with_one_sided`.
    Mechanism& add_one_sided(const Expr& gap, const Expr& restitution = 0) {
        part("contact").description().constrain(detail::ConstraintKind::one_sided, {gap},
                                                restitution);
        return *this;
    }

    /// Friction against a slip, such as `rate(x)`, under a normal force, such as `multiplier(0)`.
    /// See `Lagrangian::with_friction`.
    Mechanism& add_friction(const Components& slip, const Expr& normal, const Friction& friction) {
        part("friction").description().add_friction(detail::given_entries(slip), normal, friction);
        return *this;
    }

    /// Two points stay together. The multipliers are the components of the force on the first.
    Mechanism& add_pin(const Components& point, const Components& other) {
        part("pin").parts().note_point(other);
        return hold(detail::difference(site(point), other));
    }

    /// Two bodies in space share their origins and the direction of their z axes. The multipliers
    /// are the force on the first, and the torques on it about the other's x and y.
    Mechanism& add_hinge(const Frame<3>& body, const Frame<3>& other) {
        parts().begin("hinge", 0.0, detail::half_turn_remark);
        const std::vector<Expr> angles = detail::misalignment(joined(body, other), other);
        return hold({angles[0], angles[1]});
    }

    /// The same about another axis, which has these components in both. Throws `Error` if it is
    /// zero or not finite.
    Mechanism& add_hinge(const Frame<3>& body, const Frame<3>& other, const Eigen::Vector3d& axis) {
        return add_hinge(detail::with_z_along(body, axis), detail::with_z_along(other, axis));
    }

    /// Two bodies in space share their origins, and a cross joins the other's x axis to the first's
    /// y axis. The multipliers are the force on the first, and the torque on it normal to the
    /// cross.
    Mechanism& add_universal(const Frame<3>& body, const Frame<3>& other) {
        const Frame<3> own = part("universal").joined(body, other);
        return hold({-detail::dot(own.direction({0, 1, 0}), other.direction({1, 0, 0}))});
    }

    /// Two frames stay together. The multipliers are the force and the torque on the first.
    template <int Dimension>
    Mechanism& add_weld(const Frame<Dimension>& body, const Frame<Dimension>& other) {
        parts().begin("weld", 0.0, detail::half_turn_remark);
        return hold(detail::misalignment(joined(body, other), other));
    }

    /// A coordinate, or any function of them, follows a `motion` that is a function of `time()`.
    /// The multiplier is the force or torque that this takes.
    Mechanism& add_drive(const Expr& driven, const Expr& motion) {
        part("drive").parts().note({driven});
        return hold({driven - motion});
    }

    /// Two points keep their distance. The multiplier is the tension.
    Mechanism& add_rod(const Components& from, const Components& to, const Expr& length) {
        parts().begin("rod", detail::distance(from, to));
        return between(from, to).hold(
            {parts().limited("length", length) - detail::distance(site(from), to)});
    }

    /// A point stays on the guide's x axis. The multipliers are the force on it along the guide's
    /// y, and z.
    template <int Dimension>
    Mechanism& add_slider(const Components& point, const Frame<Dimension>& guide) {
        detail::as_point<Dimension>(point);
        const std::vector<Expr> local = detail::local_point(guide, part("slider").site(point));
        return at(guide).hold({local.begin() + 1, local.end()});
    }

    /// The same for a body's origin. Its axes stay those of the guide, by further multipliers that
    /// are torques.
    template <int Dimension, std::same_as<Frame<Dimension>> Body>
    Mechanism& add_slider(const Body& body, const Frame<Dimension>& guide) {
        parts().begin("slider", 0.0, detail::half_turn_remark);
        const Body own = site(body);
        const std::vector<Expr> local = detail::local_point(guide, own.origin());
        return at(guide)
            .hold({local.begin() + 1, local.end()})
            .hold(detail::misalignment(own, guide));
    }

    /// A wheel rolls on top of the track's x axis, and is over its origin when their angles agree.
    /// The multipliers are the normal force, and the force of friction along the track.
    Mechanism& add_wheel(const Frame<2>& wheel, const Expr& radius, const Frame<2>& track = {}) {
        parts().begin("wheel", wheel.origin());
        parts().note({radius});
        const Frame<2> own = site(wheel);
        const std::vector<Expr> centre = detail::local_point(track, own.origin());
        return at(track).hold({centre[1] - parts().limited("radius", radius),
                               centre[0] + radius * (own.angle() - track.angle())});
    }

    /// Two bodies have the same velocity at the point where they touch: nonholonomic constraints,
    /// whose multipliers are the components of the force on the first.
    template <int Dimension>
    Mechanism& add_rolling(const Frame<Dimension>& body, const Components& point,
                           const Frame<Dimension>& other = {}) {
        const auto place = detail::as_point<Dimension>(point);
        part("rolling contact").parts().note_point(point);
        description().constrain(
            detail::ConstraintKind::nonholonomic,
            detail::as_expressions(site(body).velocity_at(place) - other.velocity_at(place)));
        return at(other);
    }

    /// A thin disc about a body's origin rolls without slip on top of the xy plane of a frame. The
    /// multipliers are the normal force, which may also pull, and the friction along x and y.
    /// Throws `Error` if the `axle`, in the body's axes, is zero or not finite.
    Mechanism& add_rolling_disc(const Frame<3>& body, const Expr& radius,
                                const Eigen::Vector3d& axle, const Frame<3>& plane = {}) {
        detail::add_rolling_disc(parts(), body, radius, axle, plane);
        return *this;
    }

    /// The same for a sphere.
    Mechanism& add_rolling_sphere(const Frame<3>& body, const Expr& radius,
                                  const Frame<3>& plane = {}) {
        detail::add_rolling_sphere(parts(), body, radius, plane);
        return *this;
    }

    /// The same for an ellipsoid with these semi-axes along the body's own.
    Mechanism& add_rolling_ellipsoid(const Frame<3>& body, const Eigen::Vector3<Expr>& semi_axes,
                                     const Frame<3>& plane = {}) {
        detail::add_rolling_ellipsoid(parts(), body, semi_axes, plane);
        return *this;
    }

    /// A string that stays taut, with the length that it has at the positions `taut_at` and t = 0.
    /// There is a constraint for each stretch between two gripping pulleys or ends, whose
    /// multiplier is its tension. A strand on a pulley may swing by 150° from where it is there.
    /// The string leaves an ideal pulley on which it ceases to press, and meets it again. Throws
    /// `Error` if neighbours on the route overlap there.
    template <class Derived>
    Mechanism& add_string(const std::vector<Waypoint>& route,
                          const Eigen::MatrixBase<Derived>& taut_at) {
        const std::vector<Expr> stretches = detail::string_constraints(
            route,
            detail::checked_vector<double, Eigen::Dynamic>("taut_at", taut_at, this->size()));
        parts().begin("string", 0.0,
                      "a strand may have swung too far round its pulley, run into it, or left one "
                      "that grips it");
        for (const Waypoint& waypoint : route) {
            at(waypoint.frame()).parts().note_point(waypoint.frame().origin());
            parts().note({waypoint.signed_radius()});
        }
        return hold(stretches);
    }

    /// The same from a list of numbers.
    Mechanism& add_string(const std::vector<Waypoint>& route, const std::vector<double>& taut_at) {
        return add_string(route, Eigen::VectorXd::Map(taut_at.data(), std::ssize(taut_at)));
    }

    /// A string that can go slack, from the first point through frictionless eyelets to the last.
    /// The multiplier is the tension.
    Mechanism& add_tether(const std::vector<Components>& points, const Expr& length,
                          const Expr& restitution = 0) {
        const Expr span = detail::length_through(points);
        parts().begin("tether", span);
        for (const Components& point : points) {
            parts().note_point(point);
        }
        description().constrain(detail::ConstraintKind::one_sided,
                                {parts().limited("length", length) - span}, restitution);
        return *this;
    }

    /// A ball or disc about a body's origin stays above a surface: the x axis of a planar frame, or
    /// the xy plane of a spatial one. The multipliers are the normal force, and then any friction
    /// along the surface's axes.
    template <int Dimension>
    Mechanism& add_contact(const Frame<Dimension>& ball, const Expr& radius,
                           const Frame<Dimension>& surface, const Contact& contact = {}) {
        parts().begin("contact", ball.origin());
        parts().note({radius});
        detail::add_contact(description(), site(ball), parts().limited("radius", radius), surface,
                            contact);
        return at(surface);
    }

    /// The same for a particle, or a corner of a body.
    template <int Dimension>
    Mechanism& add_contact(const Components& point, const Frame<Dimension>& surface,
                           const Contact& contact = {}) {
        return add_contact(Frame<Dimension>().translated(detail::as_point<Dimension>(point)), 0,
                           surface, contact);
    }

    /// The system of the parts so far. Throws `Error` if a part is bad or uses another mechanism's
    /// coordinate of another name, a coordinate moves no mass and is in no constraint, or gravity
    /// has a z component and all masses are planar. With joints it also throws if a body's moments
    /// break the triangle inequality.
    Lagrangian<N> build() const {
        return detail::NonlinearAccess::make<N>(
            parts().record(&detail::accelerate_unconstrained<detail::unrolled_size<N>>));
    }

private:
    using JointTree<N>::parts;

    detail::Description& description() { return parts().description; }

    Mechanism& part(const char* kind) {
        parts().begin(kind);
        return *this;
    }

    Mechanism& between(const Components& from, const Components& to) {
        parts().note_point(from);
        parts().note_point(to);
        return *this;
    }

    /// Adds to the last part's poses.
    template <int Dimension>
    Mechanism& at(const Frame<Dimension>& frame) {
        description().parts.back().poses.push_back(detail::pose_of(frame));
        return *this;
    }

    /// The frame or point on which the last part acts, as that part's own.
    template <class Place>
    Place site(const Place& place) {
        return detail::marked(description(), place);
    }

    /// Keeps two origins together, and returns the `site` of the first frame.
    template <int Dimension>
    Frame<Dimension> joined(const Frame<Dimension>& body, const Frame<Dimension>& other) {
        Frame<Dimension> own = site(body);
        at(other).hold(detail::difference(own.origin(), other.origin()));
        return own;
    }

    Mechanism& hold(const std::vector<Expr>& constraints) {
        description().constrain(detail::ConstraintKind::holonomic, constraints);
        return *this;
    }
};

template <std::convertible_to<std::string>... Names>
requires(sizeof...(Names) > 0) Mechanism(const Names&...)
->Mechanism<static_cast<int>(sizeof...(Names))>;

} // namespace routh

#include <routh/detail/epilogue.hpp>
