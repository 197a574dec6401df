#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/joining/junctions.hpp>
#include <routh/vibration/detail/listed_system.hpp>
#include <routh/vibration/join_options.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace routh {

/// A `LinearLagrangian` or an `Assembly` of `double`, or a `SparseLagrangian`.
template <class Component>
concept Joinable = requires(const Component& component) {
    detail::listed_system(component);
};

namespace detail {

struct JoinedAccess;

/// The first of some components that is sparse, or else a dense system of dynamic size.
template <class... Components>
struct WholeOf {
    using type = LinearLagrangian<double>;
};

template <class First, class... Rest>
struct WholeOf<First, Rest...> {
    using type = std::conditional_t<SparseLinear<First>, First, typename WholeOf<Rest...>::type>;
};

} // namespace detail

/// A linear system whose coordinates determine those of its components. Made by `join`, and by
/// `hold` and `tie`, for which there is one component.
///
/// A `component` is counted from 0, in the order in which they were given. Without one, a result
/// has the coordinates of all components, one after another. Functions throw `Error` if there is no
/// such component, or a state has the wrong size or is not finite.
template <class System>
class Joined {
public:
    /// The whole. It has the coordinates that remain, in their order in the components.
    System system() const { return system_; }

    /// The index of a coordinate of `system()`. Throws `Error` if none has that name.
    Eigen::Index index_of(const std::string& name) const {
        return detail::index_of_coordinate(system_.names(), name);
    }

    /// The state of `system()` for one of all the components' coordinates. Throws `Error` if that
    /// breaks a connection.
    template <int M = Eigen::Dynamic>
    State<double> project(const State<double, M>& state) const {
        const auto leading = [this](const char* name, const auto& x) {
            return detail::leading_values(*junctions_, name,
                                          detail::checked_vector<double, Eigen::Dynamic>(
                                              name, x, std::ssize(junctions_->followers)));
        };
        return {leading("state.q", state.q), leading("state.v", state.v)};
    }

    /// A component's own coordinates, for a state of `system()`.
    template <int M = Eigen::Dynamic>
    State<double> lift(const State<double, M>& state,
                       std::optional<std::size_t> component = {}) const {
        const State<double> y = detail::checked_state(system_, state);
        const detail::IndexSpan places = detail::places_of(*junctions_, component);
        return {detail::followed(*junctions_, places, y.q),
                detail::followed(*junctions_, places, y.v)};
    }

    /// The same for a motion, with its events.
    template <int M>
    Trajectory<double> lift(const Trajectory<double, M>& path,
                            std::optional<std::size_t> component = {}) const {
        const detail::IndexSpan places = detail::places_of(*junctions_, component);
        return detail::converted(path, places.end - places.first,
                                 [&](const auto& state) { return this->lift(state, component); });
    }

    /// The same for real or complex shapes, one in each column.
    template <class Derived>
    Eigen::MatrixX<typename Derived::Scalar> lift(const Eigen::MatrixBase<Derived>& shapes,
                                                  std::optional<std::size_t> component = {}) const {
        if (shapes.rows() != system_.size()) {
            detail::fail("shapes has ", shapes.rows(), " rows; give one for each of the ",
                         system_.size(), " coordinates of system()");
        }
        return detail::followed<Eigen::MatrixX<typename Derived::Scalar>>(
            *junctions_, detail::places_of(*junctions_, component), shapes);
    }

    /// The forces that the connections and supports exert on a component's coordinates, in N or
    /// N m, at a state of `system()` and a time (s). Throws as `accelerations` does.
    template <int M = Eigen::Dynamic>
    Eigen::VectorXd constraint_forces(const State<double, M>& state, double time = 0,
                                      std::optional<std::size_t> component = {}) const {
        const State<double> y = detail::checked_state(system_, state);
        return detail::junction_forces(*junctions_, detail::places_of(*junctions_, component), y,
                                       accelerations(system_, y, time), time);
    }

private:
    friend struct detail::JoinedAccess;

    Joined(const System& system, std::shared_ptr<const detail::Junctions> junctions)
        : system_(system), junctions_(std::move(junctions)) {}

    System system_;
    std::shared_ptr<const detail::Junctions> junctions_;
};

/// What joining these components gives: a `SparseLagrangian` if one of them is, and otherwise a
/// `LinearLagrangian<double>`.
template <class... Components>
using JoinedOf = Joined<typename detail::WholeOf<Components...>::type>;

namespace detail {

struct JoinedAccess {
    template <class System>
    static Joined<System> make(std::vector<ListedSystem> components, const JoinOptions& options) {
        const auto junctions =
            std::make_shared<const Junctions>(junctions_of(std::move(components), options));
        if constexpr (SparseLinear<System>) {
            return {sparse_system<System>(assembled_system(*junctions)), junctions};
        } else {
            return {assembled_dense_system(*junctions), junctions};
        }
    }
};

template <class... Components>
JoinedOf<Components...> joined_components(const JoinOptions& options, const Components&... given) {
    std::vector<ListedSystem> components;
    (components.push_back(listed_system(given)), ...);
    return JoinedAccess::make<typename WholeOf<Components...>::type>(std::move(components),
                                                                     options);
}

} // namespace detail

/// Two systems as one. Coordinates of the same name become one coordinate, on which the masses,
/// stiffnesses, other terms and forces of both add. The modes of smaller models are never joined:
/// like any name that both have and that is not joined, they become part0.inner_mode1 and
/// part1.inner_mode1. In an `Assembly`, a coordinate that gets mass from elsewhere needs none.
///
/// Throws `Error` if nothing connects a component, default names such as q0 would be joined
/// unasked, a name in the options is unknown or ambiguous, ties contradict each other, or a dense
/// result has a motion without mass.
template <Joinable First, Joinable Second>
JoinedOf<First, Second> join(const First& first, const Second& second,
                             const JoinOptions& options = {}) {
    return detail::joined_components(options, first, second);
}

/// The same for three.
template <Joinable First, Joinable Second, Joinable Third>
JoinedOf<First, Second, Third> join(const First& first, const Second& second, const Third& third,
                                    const JoinOptions& options = {}) {
    return detail::joined_components(options, first, second, third);
}

/// The same for any number of one type.
template <Joinable Component>
JoinedOf<Component> join(const std::vector<Component>& components,
                         const JoinOptions& options = {}) {
    std::vector<detail::ListedSystem> all;
    all.reserve(components.size());
    for (const Component& component : components) {
        all.push_back(detail::listed_system(component));
    }
    return detail::JoinedAccess::make<typename detail::WholeOf<Component>::type>(std::move(all),
                                                                                 options);
}

/// The system with some coordinates held at zero. Throws `Error` if a name is unknown, or no
/// coordinate is left.
template <Joinable Component>
JoinedOf<Component> hold(const Component& system, const std::vector<std::string>& names) {
    return detail::joined_components({.held = names}, system);
}

/// The system in which each follower is its ratio times its leader, and is no coordinate any more.
/// Throws `Error` if a name is unknown, a ratio is zero or not finite, or a loop of ties does not
/// close.
template <Joinable Component>
JoinedOf<Component> tie(const Component& system, const std::vector<Tie>& ties) {
    return detail::joined_components({.ties = ties}, system);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
