#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/expr.hpp>

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace routh {

/// Coulomb's law, as in `Friction{0.3, 0.5}`: a force μ |N| against the slip, and while there is no
/// slip whatever force up to μ_s |N| keeps it so. Building a system throws `Error` unless
/// 0 ≤ μ ≤ μ_s.
struct Friction {
    /// μ.
    Expr kinetic_coefficient;
    /// μ_s, which is μ unless it is given.
    std::optional<Expr> static_coefficient = std::nullopt;
};

namespace detail {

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

/// What the user wrote.
struct Description {
    void constrain(ConstraintKind kind, const std::vector<Expr>& values,
                   const Expr& restitution = 0) {
        for (const Expr& value : values) {
            constraints.push_back({kind, value, restitution});
        }
    }

    void add_friction(const std::vector<Expr>& slip, const Expr& normal, const Friction& law) {
        if (slip.empty() || slip.size() > 3) {
            fail("the slip has ", slip.size(), " components; give one to three, for one contact");
        }
        frictions.push_back({std::ssize(constraints), std::ssize(slip), normal, law});
        constrain(ConstraintKind::slip, slip);
    }

    std::size_t size = 0;
    Expr lagrangian;
    std::vector<Load> loads = {};
    std::vector<NonNegative> limits = {};
    std::vector<Constraint> constraints = {};
    std::vector<FrictionLaw> frictions = {};
    /// Parameters that must keep a value, by their places.
    std::vector<std::pair<std::size_t, double>> pinned = {};
};

} // namespace detail
} // namespace routh
