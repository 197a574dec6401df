#pragma once

#include <routh/expression/detail/node.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <optional>
#include <vector>

namespace routh::detail {

class Dynamics;
class Graph;
class Model;
struct Point;
struct RestTerms;

/// q'' as nodes of a graph. It holds if it is finite, and each pivot exceeds `rounding` times its
/// entry of `diagonal`, which is the size of the terms behind it. Each coordinate has a pivot, but
/// for a quaternion's w.
struct TreeSolution {
    std::vector<Id> solution;
    std::vector<Id> pivots;
    std::vector<Id> diagonal;
};

/// The way to the recursion over a tree of joints. Only a mechanism with a joint has one, so other
/// programs do not compile that code.
struct Articulation {
    /// The L that the description's parts add up to. With any other, they say nothing of it.
    Expr lagrangian;
    /// Its terms that are not those of particles, of bodies or of a quaternion's length.
    Expr remainder;
    /// See `solve_tree`.
    std::optional<TreeSolution> (*solve)(const Model&, Graph&);
    /// Gives a model `Route::recursion` and its tape, or returns false. The tape takes a further
    /// force in the place of the accelerations. It gives q'', and then numbers that must all be
    /// positive.
    bool (*take_route)(Model&);
    /// The `Accelerate` of that route.
    void (*accelerate)(const Dynamics&, const double*, const double*, double, double*);
    /// For each coordinate, the root of its inertia while the joints beyond it are free. Unlike M's
    /// diagonal, that says how far a force's rounding moves a long chain's joint.
    std::vector<double> (*weights)(const Dynamics&, const Point&);
    /// Fills in the terms about rest at q, or returns false; see `RestLinearisation`.
    bool (*linearize)(const Dynamics&, const double*, RestTerms&);
    /// Derives `Outputs::tree_slopes`.
    std::vector<Id> (*slopes)(const Model&, Graph&);
    /// Writes the derivatives of q'' by the state from those, or returns false if M is in doubt.
    bool (*differentiate)(const Dynamics&, const Point&, double*);
};

/// q'' by the recursion, in a copy of the model's graph. Nothing if the model has no joints, has
/// constraints, or has a mass that no one joint carries.
inline std::optional<TreeSolution> solve_tree(const Description& description, const Model& model,
                                              Graph& g) {
    return description.articulation ? description.articulation->solve(model, g) : std::nullopt;
}

} // namespace routh::detail
