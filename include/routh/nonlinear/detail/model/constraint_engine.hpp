#pragma once

#include <routh/core/detail/polymorphic.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/nonlinear/detail/model/outputs.hpp>

#include <Eigen/Core>

#include <memory>
#include <vector>

namespace routh::detail {

class BalanceConstraints;
class ConstraintModel;
class Dynamics;
class Graph;
class Importer;
class Model;
struct ActiveSet;
struct Description;
struct Recording;

/// The entry points of the constraint solver, as function pointers that a `Description` receives
/// with its first constraint. A program without constraints therefore does not compile the solver.
struct ConstraintEngine {
    /// `ConstraintModel::record`.
    void (*record)(const Description&, Recording&, Importer&, ConstraintModel&);
    /// `Model::derive`, for the outputs that only the constraint solver reads.
    std::vector<Id> (*derive)(const Model&, Graph&, Outputs);
    /// An `Accelerate` function.
    void (*accelerate)(const Dynamics&, const double*, const double*, double, double*);
    /// `differentiate`, in the contact state that holds at the point.
    void (*differentiate)(const Dynamics&, Outputs, const Point&, Eigen::MatrixXd&);
    /// `active_set_at`.
    bool (*active_set)(const Dynamics&, const Point&, ActiveSet&);
    /// The `Rules` of a simulation between two times. If there are contacts, the system is replaced
    /// by a copy that shares the rules' contact state.
    Rules<double> (*rules)(std::shared_ptr<const Dynamics>&, double, double);
    Supervise<double> supervise;
    /// The constraints' part in a balance near a point, with some coordinates held.
    Polymorphic<BalanceConstraints> (*balance)(const Dynamics&, const Point&,
                                               const std::vector<Index>&);
};

} // namespace routh::detail
