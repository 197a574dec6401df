#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/cases.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/linear/linear_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <string>

namespace routh {

/// M q'' + K q = f as bare matrices, which a sweep takes in place of a `LinearLagrangian` and
/// checks itself. Building the system would take about as long as the lanes take to solve it.
template <int N>
requires(N > 0) struct LinearMatrices {
    using Scalar = double;
    static constexpr int size_at_compile_time = N;

    Eigen::Matrix<double, N, N> mass;
    Eigen::Matrix<double, N, N> stiffness;
    Eigen::Vector<double, N> force = Eigen::Vector<double, N>::Zero();
};

template <class Mass, class... Rest>
LinearMatrices(const Mass&, const Rest&...) -> LinearMatrices<Mass::RowsAtCompileTime>;

namespace detail {

template <MechanicalSystem System>
const System& as_system(const System& system) {
    return system; // NOLINT(bugprone-return-const-ref-from-parameter): used at once
}

template <int N>
LinearLagrangian<double, N> as_system(const LinearMatrices<N>& matrices) {
    return {matrices.mass, matrices.stiffness, matrices.force};
}

} // namespace detail

/// Any system, or `LinearMatrices`.
template <class System>
concept SweptSystem = requires(const System& system) {
    detail::as_system(system);
};

/// A system and the state from which it starts: one case of `sweep_motions`.
template <SweptSystem System, int M = System::size_at_compile_time>
struct Trial {
    System system;
    State<typename System::Scalar, M> start;
};

template <SweptSystem System, class Scalar, int M>
Trial(System, State<Scalar, M>) -> Trial<System, M>;

/// A trial with a case's values. A name sets the parameter of that name; or else "x" sets the start
/// of the coordinate x, and "x'" its rate. Throws `Error` for any other name, or if the start has
/// the wrong size, and as `with_parameter` does.
template <MechanicalSystem System, int M>
Trial<System> varied(const System& system, const State<typename System::Scalar, M>& start,
                     const Case& values) {
    Trial<System> trial{system, detail::checked_state(system, start, "start.q", "start.v")};
    const auto& coordinates = system.names();
    for (std::size_t place = 0; place < values.names().size(); ++place) {
        const std::string& name = values.names()[place];
        if constexpr (requires { system.parameter_names(); }) {
            const auto& parameters = system.parameter_names();
            if (std::find(parameters.begin(), parameters.end(), name) != parameters.end()) {
                trial.system = trial.system.with_parameter(name, values[place]);
                continue;
            }
        }
        const auto found = std::find_if(coordinates.begin(), coordinates.end(), [&](const auto& x) {
            return x == name || x + "'" == name;
        });
        if (found == coordinates.end()) {
            detail::fail("\"", name,
                         "\" is no parameter, coordinate or rate of the system; name a "
                         "coordinate as in names(), and its rate with a ' after that");
        }
        (*found == name ? trial.start.q : trial.start.v)[found - coordinates.begin()] =
            static_cast<typename System::Scalar>(values[place]);
    }
    return trial;
}

/// Boils a motion down to one value: from `initial`, value = step(value, state, time) at each
/// sample. The step should do nothing else, since a sweep may repeat it.
template <class Value, class Step>
struct Fold {
    Value initial;
    Step step;
};

template <class Value, class Step>
Fold(Value, Step) -> Fold<Value, Step>;

template <class Value, class Step>
requires requires {
    typename Value::PlainObject;
}
Fold(Value, Step)->Fold<typename Value::PlainObject, Step>;

} // namespace routh

#include <routh/detail/epilogue.hpp>
