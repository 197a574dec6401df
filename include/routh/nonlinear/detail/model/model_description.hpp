#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/description.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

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
};

} // namespace routh::detail
