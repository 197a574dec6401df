#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/mass_failure.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <concepts>
#include <string>
#include <vector>

namespace routh {

/// The state type of a system.
template <class System>
using StateOf = State<typename System::Scalar, System::size_at_compile_time>;

/// The type of a system's coordinates, rates and accelerations.
template <class System>
using VectorOf = Eigen::Vector<typename System::Scalar, System::size_at_compile_time>;

/// What `simulate`, `ode` and `accelerations` need of a model of q'' = a(q, v, t).
///
/// - `accelerate(q, v, t, a)` writes a. It gets Eigen maps of `size()` entries, unchecked.
/// - `depends_on_velocity()` and `depends_on_time()` say whether a does.
/// - `breakpoints()` lists the times at which a may jump.
/// - `mass(state, t)` is optional. It lets a coordinate at rest be judged by the motion of others.
template <class System>
concept MechanicalSystem = Real<typename System::Scalar> &&
    requires(const System& system, Eigen::Map<const VectorOf<System>> given,
             typename System::Scalar time, Eigen::Map<VectorOf<System>> result) {
    { system.size() } -> std::convertible_to<Eigen::Index>;
    { system.names() } -> std::convertible_to<std::vector<std::string>>;
    { system.depends_on_velocity() } -> std::convertible_to<bool>;
    { system.depends_on_time() } -> std::convertible_to<bool>;
    { system.breakpoints() } -> std::convertible_to<std::vector<typename System::Scalar>>;
    system.accelerate(given, given, time, result);
};

/// A system with `kinetic_energy(system, state, time)` and `potential_energy(system, state, time)`.
template <class System>
concept SystemWithEnergy = MechanicalSystem<System> &&
    requires(const System& system, const StateOf<System>& state, typename System::Scalar time) {
    { kinetic_energy(system, state, time) } -> std::convertible_to<typename System::Scalar>;
    { potential_energy(system, state, time) } -> std::convertible_to<typename System::Scalar>;
};

/// A class that `to_cpp` has written.
template <class System>
concept GeneratedSystem = MechanicalSystem<System> &&
    (System::routh_format == 1 || System::routh_format == 2);

namespace detail {

/// A generated class that holds its recording, as one with constraints or attitudes does.
template <class System>
concept CarriesRecording = GeneratedSystem<System> && System::routh_has_recording;

/// Specialised in nonlinear/generated.hpp, to solve by the recorded system.
template <class System>
struct RecordedSolve {
    static_assert(
        !CarriesRecording<System>,
        "routh: this generated class needs its recorded system, for constraints, a ball or "
        "free joint, or its size; include <routh/nonlinear/generated.hpp>");
    static void accelerate(const System&, const double*, const double*, double, double*);
};

/// For when a generated system's own solve has failed: it solves, or says why not.
template <GeneratedSystem System>
EIGEN_DONT_INLINE void accelerate_with_care(const System& system, const double* q, const double* v,
                                            double time, double* result) {
    if constexpr (CarriesRecording<System>) {
        RecordedSolve<System>::accelerate(system, q, v, time, result);
    } else {
        const auto terms = system.forces_and_mass(q, v, time);
        std::copy_n(terms.data(), system.size(), result);
        solve_mass_or_stop(terms.data() + system.size(), result, time, q, v, system.names());
    }
}

/// Throws if a vector of the system's length is not finite, and names the coordinate.
template <MechanicalSystem System, class Vector>
void require_finite_entries(const System& system, const char* name, const Vector& values) {
    for (Index i = 0; i < values.size() && values.size() == system.size(); ++i) {
        if (!is_finite(values[i])) {
            fail(name, "[", i, "] is ", values[i], "; give a finite number for ",
                 list_names(system.names(), {i}));
        }
    }
}

/// A state of any compile-time size as the system's own, checked for length and NaN.
template <MechanicalSystem System, int M>
StateOf<System> checked_state(const System& system, const State<typename System::Scalar, M>& state,
                              const char* q_name = "state.q", const char* v_name = "state.v") {
    using Scalar = typename System::Scalar;
    constexpr int size = System::size_at_compile_time;
    require_finite_entries(system, q_name, state.q);
    require_finite_entries(system, v_name, state.v);
    return {checked_vector<Scalar, size>(q_name, state.q, system.size()),
            checked_vector<Scalar, size>(v_name, state.v, system.size())};
}

/// The same at a dynamic size, as the engine takes it.
template <MechanicalSystem System, int M>
State<typename System::Scalar>
dynamic_state(const System& system, const State<typename System::Scalar, M>& state,
              const char* q_name = "state.q", const char* v_name = "state.v") {
    using Scalar = typename System::Scalar;
    require_finite_entries(system, q_name, state.q);
    require_finite_entries(system, v_name, state.v);
    return {checked_vector<Scalar, Eigen::Dynamic>(q_name, state.q, system.size()),
            checked_vector<Scalar, Eigen::Dynamic>(v_name, state.v, system.size())};
}

/// `accelerate` on three arrays of `system.size()` numbers.
template <MechanicalSystem System, Real Scalar>
EIGEN_ALWAYS_INLINE void accelerate(const System& system, const Scalar* q, const Scalar* v,
                                    const Scalar& time, Scalar* result) {
    using Given = Eigen::Map<const VectorOf<System>>;
    const Index size = system.size();
    if constexpr (GeneratedSystem<System>) {
        if (!system.accelerate(q, v, time, result)) {
            accelerate_with_care(system, q, v, time, result);
        }
    } else {
        system.accelerate(Given(q, size), Given(v, size), time,
                          Eigen::Map<VectorOf<System>>(result, size));
    }
}

} // namespace detail

/// q'' at a state and a time (s), in m/s² or rad/s². Throws `Error` if the state has the wrong
/// size, or it or the time is not finite.
template <MechanicalSystem System, int M = System::size_at_compile_time>
VectorOf<System> accelerations(const System& system, const State<typename System::Scalar, M>& state,
                               const typename System::Scalar& time = 0) {
    const StateOf<System> at = detail::checked_state(system, state);
    detail::require_finite("time", time);
    VectorOf<System> result = at.q;
    detail::accelerate(system, at.q.data(), at.v.data(), time, result.data());
    return result;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
