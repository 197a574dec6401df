#pragma once

#include <routh/core/detail/lazy.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/model/outputs.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

namespace routh::detail {

class ConstraintModel;
class Dynamics;
class Model;
struct BoundRestTapes;
struct ContactState;
struct Directions;
struct Rotations;
struct Tape;

/// A force that is computed in plain numbers.
struct Callback {
    /// Adds Q to an array.
    std::function<void(const Point&, double*)> add_force;
    /// Adds the columns ∂Q/∂q, then ∂Q/∂v, then ∂Q/∂t. It may be empty.
    std::function<void(const Point&, double*)> add_derivatives;
};

/// Writes q'' from q, v and t, in the order of the arguments.
using Accelerate = void (*)(const Dynamics&, const double*, const double*, double, double*);

/// The `Accelerate` of a system without constraints, with its solve unrolled for N coordinates.
template <int N>
void accelerate_unconstrained(const Dynamics& dynamics, const double* q, const double* v,
                              double time, double* result);

/// Solves for q'' with pivoting after the unpivoted LDLᵀ has failed, or throws an error that names
/// the cause. On entry `result` holds the callbacks' force.
ROUTH_ENGINE
void accelerate_with_pivoting(const Dynamics& dynamics, const Point& point, double* result);

template <int N>
inline constexpr int unrolled_size = N <= most_unrolled_coordinates ? N : Eigen::Dynamic;

/// A model with values for its parameters.
struct BoundModel {
    std::shared_ptr<const Model> model;
    std::vector<double> parameters;
    std::vector<std::string> names;
    std::vector<Callback> callbacks;
    std::vector<double> breakpoints;
    /// The instance of `accelerate_unconstrained` for the system's compile-time size.
    Accelerate unconstrained;
    /// In a simulation's own copy, which contacts are closed and which stick. If null, the contact
    /// state is found anew from each state.
    std::shared_ptr<const ContactState> contacts = nullptr;
};

using SharedDynamics = std::shared_ptr<const Dynamics>;

/// What the copies of one `Lagrangian` share: a bound model that can be evaluated. It is all that
/// the public templates see of the engine.
class Dynamics : public BoundModel {
public:
    /// Throws `Error` if the parameters make a mass or the like negative.
    ROUTH_ENGINE
    explicit Dynamics(BoundModel bound);

    Index size() const { return size_; }
    Route route() const { return route_; }
    Index constraint_count() const { return std::ssize(restitutions_); }
    bool is_constrained() const { return !restitutions_.empty(); }
    /// Whether there is friction or a one-sided constraint.
    bool has_contacts() const { return has_contacts_; }
    /// Whether the equations contain a kind of leaf. A callback may read any.
    bool depends_on(Op leaf) const {
        return (inputs_ & input_bit(leaf)) != 0 || !callbacks.empty();
    }
    const ConstraintModel& constraints() const { return *constraints_; }
    double restitution(Index row) const { return restitutions_[static_cast<std::size_t>(row)]; }
    ROUTH_ENGINE
    const Description& description() const;
    ROUTH_ENGINE
    const std::vector<std::string>& parameter_names() const;
    ROUTH_ENGINE
    std::size_t parameter_index(const std::string& name) const;
    /// See `ConstraintModel::real_entries`.
    ROUTH_ENGINE
    const std::vector<char>& real_entries() const;

    /// Writes q''.
    void accelerate(const double* q, const double* v, double time, double* result) const {
        accelerate_(*this, q, v, time, result);
    }

    /// Evaluates a set of outputs. They are valid until this thread evaluates anything else, a
    /// callback included.
    ROUTH_ENGINE
    double* run(Outputs kind, const Point& point) const;

    /// Evaluates F without the callbacks, then the lower triangle of M. Valid as long as for `run`.
    ROUTH_ENGINE
    double* forces_and_mass(const Point& point) const;

    /// The tape of `forces_and_mass`, and its constants at these parameter values.
    const Tape& tape() const {
        return route_ == Route::dense ? *tape_ : *bound_tape(Outputs::dense_terms).tape;
    }
    const std::vector<double>& numbers() const {
        return route_ == Route::dense ? numbers_ : bound_tape(Outputs::dense_terms).numbers;
    }

    /// The same for the tape of the model's `Route`.
    const Tape& own_tape() const { return *tape_; }
    const std::vector<double>& own_numbers() const { return numbers_; }

    void add_callbacks(const Point& point, double* sum) const {
        for (const Callback& callback : callbacks) {
            callback.add_force(point, sum);
        }
    }

    /// Adds each callback's [∂Q/∂q, ∂Q/∂v, ∂Q/∂t]. Throws `Error` if one has none.
    ROUTH_ENGINE
    void add_callback_derivatives(const Point& point, double* columns) const;

    // Changed copies, for the members of `Lagrangian` that have like names.
    ROUTH_ENGINE
    SharedDynamics with_loads(const std::vector<Load>& loads) const;
    ROUTH_ENGINE
    SharedDynamics with_force(const std::vector<Expr>& force) const;
    ROUTH_ENGINE
    SharedDynamics with_constraints(ConstraintKind kind, const std::vector<Expr>& values,
                                    const Expr& restitution) const;
    ROUTH_ENGINE
    SharedDynamics with_friction(const std::vector<Expr>& slip, const Expr& normal,
                                 const Friction& friction) const;
    ROUTH_ENGINE
    SharedDynamics with_callback(Callback callback) const;
    ROUTH_ENGINE
    SharedDynamics with_breakpoints(const std::vector<double>& times) const;
    ROUTH_ENGINE
    SharedDynamics with_parameter(const std::string& name, double value) const;
    ROUTH_ENGINE
    SharedDynamics with_names(const std::vector<std::string>& given) const;

    /// Made by `cyclic_directions_of` and `rotations_of`.
    Lazy<std::shared_ptr<const Directions>> cyclic_directions;
    Lazy<std::shared_ptr<const Rotations>> rotations;
    /// Made by `linearize_tree`.
    Lazy<std::shared_ptr<const BoundRestTapes>> rest_tapes;

private:
    template <class...>
    friend class InputSetter;
    template <class>
    friend class GeneratedDynamics;

    struct BoundTape {
        const Tape* tape;
        std::vector<double> numbers;
    };

    ROUTH_ENGINE
    const BoundTape& bound_tape(Outputs kind) const;

    ROUTH_ENGINE
    SharedDynamics described_by(Description description) const;

    const Tape* tape_;
    const ConstraintModel* constraints_;
    Index size_;
    unsigned inputs_;
    Route route_;
    bool has_contacts_;
    std::vector<double> numbers_;
    std::vector<double> restitutions_;
    Accelerate accelerate_;
    /// The tape for each kind of `Outputs`, bound to the parameters on first use.
    std::array<Lazy<BoundTape>, output_kinds> others_;
    Lazy<std::vector<char>> real_entries_;
};

ROUTH_ENGINE
SharedDynamics make_dynamics(BoundModel bound);

/// Records a description, at the values that its parameters were made with.
ROUTH_ENGINE
SharedDynamics record_dynamics(Description description, std::vector<std::string> names,
                               Accelerate unconstrained);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/model/dynamics.ipp>
#endif
