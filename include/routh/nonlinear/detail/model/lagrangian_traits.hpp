#pragma once

#include <routh/core/error.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/integrate/detail/step_hints.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>
#include <routh/nonlinear/detail/model/attitude_engine.hpp>
#include <routh/nonlinear/detail/model/constraint_engine.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_derivatives.hpp>
#include <routh/nonlinear/detail/model/model_hints.hpp>
#include <routh/nonlinear/detail/model/stiff_terms.hpp>

#include <utility>
#include <vector>

// How the rest of the library sees a `Lagrangian`. These specialisations come with the class, so
// that what a method does cannot depend on which headers a file includes.

namespace routh {

template <int N>
class Lagrangian;

namespace detail {

/// Gives the library access to the private members of `Lagrangian`.
struct NonlinearAccess {
    template <class System>
    static auto& shared(System& system) {
        return system.dynamics_;
    }

    template <int N = Eigen::Dynamic>
    static Lagrangian<N> make(SharedDynamics dynamics) {
        return Lagrangian<N>(std::move(dynamics));
    }
};

template <int N>
const Dynamics& dynamics_of(const Lagrangian<N>& system) {
    return *NonlinearAccess::shared(system);
}

/// A system with its compile-time size erased. It shares the original's `Dynamics`.
template <int N, int Size = Eigen::Dynamic>
Lagrangian<Size> of_dynamic_size(const Lagrangian<N>& system) {
    return NonlinearAccess::make<Size>(NonlinearAccess::shared(system));
}

template <int N>
struct SimulatedAs<Lagrangian<N>> {
    using Type = Lagrangian<Eigen::Dynamic>;
    static auto of(const Lagrangian<N>& system) { return of_dynamic_size(system); }
};

template <int N>
struct RulesOf<Lagrangian<N>> {
    static Supervise<double> supervisor(const Lagrangian<N>& system) {
        const Description& description = dynamics_of(system).description();
        if (description.attitude_engine != nullptr) {
            return description.attitude_engine->supervise;
        }
        return description.engine == nullptr ? nullptr : description.engine->supervise;
    }

    static Rules<double> adopt(Lagrangian<N>& system, const TimeGrid<double>& grid) {
        SharedDynamics& dynamics = NonlinearAccess::shared(system);
        const Description& description = dynamics->description();
        Rules<double> rules = description.engine == nullptr
                                  ? Rules<double>{}
                                  : description.engine->rules(dynamics, grid.first(), grid.last());
        if (description.attitude_engine != nullptr) {
            description.attitude_engine->add_rules(dynamics, rules);
        }
        return rules;
    }

    static void require_smooth(const Lagrangian<N>& system) {
        if (dynamics_of(system).has_contacts() && !dynamics_of(system).contacts) {
            fail("the system has friction or one-sided constraints, whose sticking and impacts "
                 "Odeint alone would miss; hand the stepper to simulate");
        }
    }
};

template <int N>
struct StepperTerms<Lagrangian<N>> {
    static void canonical(const Lagrangian<N>& system, const double* q, const double* v,
                          double time, CanonicalTerms<double>& terms) {
        canonical_terms(dynamics_of(system), {q, v, time}, terms);
    }

    static void slopes(const Lagrangian<N>& system, const double* q, const double* v, double time,
                       const double* a, Slopes<double>& terms) {
        differentiate(dynamics_of(system), Outputs::by_state, {q, v, time, a}, terms.mass,
                      terms.columns);
    }

    static bool sparse(const Lagrangian<N>& system, const double* q, const double* v, double time,
                       const double* a, SparseSlopes& terms) {
        return sparse_slopes(dynamics_of(system), {q, v, time, a}, terms);
    }

    static void departure(const Lagrangian<N>& system, const double* x, double time,
                          const SparseSlopes& terms, const std::vector<double>& level,
                          bool is_measured, std::vector<double>& result) {
        departure_at(dynamics_of(system), {x, x + system.size(), time}, terms, level, is_measured,
                     result);
    }
};

template <int N>
struct HintsOf<Lagrangian<N>> {
    static Coupling<double> coupling(const Lagrangian<N>& system, const double* q, const double* v,
                                     double time) {
        return coupling_at(dynamics_of(system), {q, v, time});
    }

    static void add_rounding(const Lagrangian<N>& system, const double* q, const double* v,
                             double time, const double* a, double* sum) {
        add_rounding_at(dynamics_of(system), {q, v, time, a}, sum);
    }

    static FeatureCheck feature_check(const Lagrangian<N>& system) {
        return feature_check_of(dynamics_of(system));
    }
};

} // namespace detail
} // namespace routh
