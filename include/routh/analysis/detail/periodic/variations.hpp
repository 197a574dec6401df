#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/detail/step_hints.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/nonlinear/acceleration_derivatives.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

/// The tolerance of each step through a period, which keeps the whole within about `solved`.
inline constexpr double period_step_tolerance = tolerance::solved / 10;

/// A system together with its variational equations, δq'' = ∂a/∂q δq + ∂a/∂v δq'. Its coordinates
/// are q, and then a δq for each column of `basis`.
template <Real ScalarType>
class Variations {
public:
    using Scalar = ScalarType;
    using Vector = Column<Scalar>;
    static constexpr int size_at_compile_time = Eigen::Dynamic;

    /// A motion, and what the disturbances `basis` have become at its end.
    struct Outcome {
        Trajectory<Scalar> path;
        Vector end;
        Dense<Scalar> disturbances;
    };

    Variations(const Dynamics& dynamics, const State<Scalar>& start, Scalar time)
        : system_(NonlinearAccess::make(make_dynamics(dynamics))), start_(start), time_(time),
          n_(dynamics.size()), names_(dynamics.names) {
        if (dynamics.has_contacts()) {
            fail("the system has friction or one-sided constraints, across whose changes a "
                 "disturbance has no derivative; make a closed contact a holonomic constraint");
        }
        // This refuses a start that is off the constraints.
        simulate(system_, start, TimeGrid<Scalar>{time, time, Scalar(1)});
        normalise_attitudes(dynamics.description(), start_);
        const Column<Scalar> ones = Column<Scalar>::Ones(2 * n_);
        const Dense<Scalar> conditions = linear_constraints();
        const Elimination<Scalar> found(conditions, Column<Scalar>::Ones(conditions.rows()), ones);
        basis = found.null_space();
        free = found.free_columns();
        for (const Index k : free) {
            variables.push_back(name_of(dynamics.names, k % n_) + (k < n_ ? "" : "'"));
            for (const std::string& name : dynamics.names) {
                names_.push_back(text("d", name, "/d", variables.back()));
            }
        }
    }

    /// Integrates over a duration, sampled at 7 equal intervals. The steps are shorter by the
    /// factor `fineness` than those of `period_step_tolerance`.
    Outcome follow(Scalar duration, Scalar fineness) const {
        State<Scalar> all{Vector(size()), Vector(size())};
        all.q << start_.q, basis.topRows(n_).reshaped();
        all.v << start_.v, basis.bottomRows(n_).reshaped();
        Outcome outcome{
            simulate(*this, all, TimeGrid<Scalar>{time_, time_ + duration, duration / 7},
                     Adaptive{.tolerance = period_step_tolerance / std::pow(fineness, 5),
                              .max_step = duration / 100 / fineness}),
            Vector(2 * n_), basis};
        all = outcome.path.back();
        outcome.end << all.q.head(n_), all.v.head(n_);
        outcome.disturbances.topRows(n_) = all.q.tail(size() - n_).reshaped(n_, basis.cols());
        outcome.disturbances.bottomRows(n_) = all.v.tail(size() - n_).reshaped(n_, basis.cols());
        return outcome;
    }

    /// [a, ∂a/∂q, ∂a/∂v, ∂a/∂t].
    Dense<Scalar> slopes(const Scalar* q, const Scalar* v, Scalar time) const {
        Dense<Scalar> all(n_, 2 * n_ + 2);
        detail::accelerate(system_, q, v, time, all.data());
        differentiate(dynamics_of(system_), Outputs::by_state, {q, v, time, all.data()}, solver_,
                      columns_);
        set_columns(all, 1, columns_);
        return all;
    }

    const Lagrangian<>& motion() const { return system_; }
    const State<Scalar>& start() const { return start_; }

    // The next six members model the concept `MechanicalSystem`.

    Index size() const { return std::ssize(names_); }
    const std::vector<std::string>& names() const { return names_; }
    const std::vector<Scalar>& breakpoints() const { return system_.breakpoints(); }
    static bool depends_on_velocity() { return true; }
    static bool depends_on_time() { return true; }

    void accelerate(const Eigen::Map<const Vector>& q, const Eigen::Map<const Vector>& v,
                    Scalar time, Eigen::Map<Vector> result) const {
        const Dense<Scalar> all = slopes(q.data(), v.data(), time);
        result.head(n_) = all.col(0);
        for (Index first = n_; first < size(); first += n_) {
            result.segment(first, n_) =
                all.middleCols(1, n_).lazyProduct(q.segment(first, n_)) +
                all.middleCols(1 + n_, n_).lazyProduct(v.segment(first, n_));
        }
    }

    /// The disturbances of (q, v) that keep the constraints, as columns.
    Dense<Scalar> basis;
    /// The free entries of (q, v). Each column of `basis` is 1 at one of them and 0 at the others.
    std::vector<Index> free;
    /// The names of the free entries.
    std::vector<std::string> variables;

private:
    /// The linearised constraints: the rows c with c·(δq, δv) = 0.
    Dense<Scalar> linear_constraints() const {
        const Dynamics& dynamics = dynamics_of(system_);
        const ConstraintModel& constraints = dynamics.constraints();
        Graph g = dynamics.model->recording.graph;
        ForwardSweeps sweeps(g, concatenated(constraints.gaps, constraints.speeds));
        const std::vector<Attitude>& attitudes = dynamics.description().attitudes;
        Dense<Scalar> rows =
            zeros<Scalar>(2 * (constraints.size() + std::ssize(attitudes)), 2 * n_);
        // A quaternion keeps q·q = 1 and q·v = 0.
        for (Index i = 2 * constraints.size(); const Attitude& attitude : attitudes) {
            for (Index j = attitude.first; attitude.has(j); ++j) {
                rows(i, j) = rows(i + 1, n_ + j) = start_.q[j];
                rows(i + 1, j) = start_.v[j];
            }
            i += 2;
        }
        for (Index j = 0; j < 2 * n_; ++j) {
            const std::vector<Id> column =
                sweeps.by(j < n_ ? Op::position : Op::velocity, static_cast<std::size_t>(j % n_));
            Index i = 0;
            for (const Measured& entry :
                 Evaluator(g, column)({start_.q.data(), start_.v.data(), time_, nullptr,
                                       dynamics.parameters.data()})) {
                rows(i++, j) = unless_rounding(entry.value, entry.magnitude);
            }
        }
        return rows;
    }

    Lagrangian<> system_;
    State<Scalar> start_;
    Scalar time_;
    Index n_;
    std::vector<std::string> names_;
    mutable MassSolver<Scalar> solver_;
    mutable Dense<Scalar> columns_{n_, 2 * n_ + 1};
};

template <Real Scalar>
struct HintsOf<Variations<Scalar>> {
    using Own = HintsOf<Lagrangian<>>;

    /// Each disturbance is coupled within itself as the motion is.
    static Coupling<Scalar> coupling(const Variations<Scalar>& system, const Scalar* q,
                                     const Scalar* v, Scalar time) {
        const Coupling<Scalar> own = Own::coupling(system.motion(), q, v, time);
        Coupling<Scalar> all;
        for (std::size_t i = 0; i < system.names().size(); ++i) {
            const std::size_t k = i % own.groups.size();
            all.groups.push_back(i - k + own.groups[k]);
            all.weights.push_back(own.weights[k]);
        }
        return all;
    }

    static void add_rounding(const Variations<Scalar>& system, const Scalar* q, const Scalar* v,
                             Scalar time, const Scalar* a, Scalar* sum) {
        Own::add_rounding(system.motion(), q, v, time, a, sum);
    }

    static FeatureCheck feature_check(const Variations<Scalar>& system) {
        return Own::feature_check(system.motion());
    }
};

} // namespace routh::detail
