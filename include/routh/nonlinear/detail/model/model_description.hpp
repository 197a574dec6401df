#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/description.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

struct Articulation;
struct AttitudeEngine;
struct ConstraintEngine;

/// A force, and the velocity along it of the point at which it acts.
struct Load {
    Expr force;
    Expr speed;
};

/// A mass, stiffness or the like, which no value of the parameters may make negative.
struct NonNegative {
    const char* name;
    Expr value;
};

enum class ConstraintKind {
    /// c(q, t) = 0.
    holonomic,
    /// c(q, v, t) = 0.
    nonholonomic,
    /// c(q, t) ≥ 0.
    one_sided,
    /// A component c(q, v, t) of a slip, which friction may hold at zero.
    slip,
};

constexpr bool binds_positions(ConstraintKind kind) {
    return kind == ConstraintKind::holonomic || kind == ConstraintKind::one_sided;
}

/// One equation, with one multiplier.
struct Constraint {
    ConstraintKind kind;
    Expr value;
    Expr restitution;
};

/// Friction on `count` components of slip, which are the constraints from `first` on.
struct FrictionLaw {
    Index first;
    Index count;
    Expr normal;
    Friction coefficients;
};

using Triple = std::array<Expr, 3>;

/// The entries of a `Frame`. One in the plane lies in z = 0, and its axes and spin follow from its
/// angle.
struct Pose {
    int dimension = 3;
    Triple origin = {};
    /// The rotation matrix, column after column.
    std::array<Expr, 9> axes = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    /// The angular velocity in its own axes.
    Triple spin = {};
    Expr angle = 0;
};

/// Four coordinates that are a quaternion q. Nothing physical depends on |q|, which moves freely
/// with an inertia of its own, so that M is regular without a constraint.
struct Attitude {
    bool has(Index coordinate) const { return coordinate >= first && coordinate < first + 4; }

    /// The joint's name.
    std::string name;
    /// The index of w, which x, y and z follow.
    Index first;
    /// The number of coordinates before it that are the joint's travel along its parent's axes.
    Index travel_count;
    /// The moving frame relative to the parent.
    Pose turn;
    /// q/|q|.
    std::array<Expr, 4> unit;
    /// |q|'/|q|, the speed on which the inertia of |q| acts.
    Expr swelling;
};

/// A part of a `Mechanism`. The constraints and limits from its first ones up to those of the next
/// part are its own.
struct Part {
    /// Such as "rod". It is null for the last entry, which only ends the one before.
    const char* kind;
    /// The user's name for it, if any.
    std::string name;
    /// Its positions, whose coordinates tell it from others of its kind.
    std::vector<Expr> places;
    std::size_t first_constraint;
    std::size_t first_limit;
    /// Why its constraints can cease to be finite, if there is a usual cause.
    const char* remark = nullptr;
    /// Whether it is a joint of the `JointTree`. Its `places` are then the coordinates that it
    /// adds.
    bool is_joint = false;
    /// Whether it is a body from a file, whose reader has warned of any doubt about its inertia.
    bool is_from_file = false;
    /// A particle's position; the ends of a spring, damper or rod; the route of a string or tether;
    /// the point of a force, of a rolling contact, or the second one of a pin.
    std::vector<Triple> points = {};
    /// A body's frame. Of a joint, or a part with constraints, first the frame or point on which it
    /// acts, made of its `markers`, and then the parent, guide or surface.
    std::vector<Pose> poses = {};
    /// A mass and its inertia, in space as a whole tensor; a joint's axes, and then any single
    /// angle or travel; radii, and then a disc's axle; a force; what a drive moves.
    std::vector<Expr> numbers = {};
    /// The terms that `marked` has made for it.
    std::vector<Expr> markers = {};
};

/// A system as the user gave it: the expressions of L, the loads and the constraints.
struct Description {
    ROUTH_ENGINE
    void constrain(ConstraintKind kind, const std::vector<Expr>& values,
                   const Expr& restitution = 0);

    ROUTH_ENGINE
    void add_friction(const std::vector<Expr>& slip, const Expr& normal, const Friction& law);

    std::size_t size = 0;
    Expr lagrangian;
    std::vector<Load> loads = {};
    std::vector<NonNegative> limits = {};
    std::vector<Constraint> constraints = {};
    std::vector<FrictionLaw> frictions = {};
    /// The index and value of each parameter that must not change, since a removed symmetry needs
    /// it.
    std::vector<std::pair<std::size_t, double>> pinned = {};
    /// Set with the first constraint.
    const ConstraintEngine* engine = nullptr;
    std::vector<Part> parts = {};
    /// That of a `Mechanism`, whose weights are in L already. Pictures take "up" from it.
    Triple gravity = {};
    std::vector<Attitude> attitudes = {};
    /// Set with the first attitude.
    const AttitudeEngine* attitude_engine = nullptr;
    /// Set if a `Mechanism` has joints.
    std::shared_ptr<const Articulation> articulation = nullptr;
};

} // namespace routh::detail
