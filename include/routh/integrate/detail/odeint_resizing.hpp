#pragma once

#include <Eigen/Dense>
#include <boost/type_traits/integral_constant.hpp>

#include <type_traits>

// Lets Odeint size its temporaries for Eigen states, through its three customisation points.
// Odeint's own eigen_resize.hpp reads Boost.Fusion, which adds a fifth to the compile time of a
// linear model. It can still be included, before this or after.

namespace routh::detail {

template <class State>
concept EigenState = std::is_base_of_v<Eigen::DenseBase<State>, State>;

/// Odeint dispatches on Boost's `true_type` in its older versions, and on the standard one since.
struct OdeintTrue : std::true_type, boost::true_type { // NOLINT(misc-multiple-inheritance)
    using type = OdeintTrue;
    static constexpr bool value = true;
};

} // namespace routh::detail

// NOLINTBEGIN(readability-identifier-naming): the names are Odeint's
namespace boost::numeric::odeint {

template <class State>
struct is_resizeable;
template <class Left, class Right>
struct same_size_impl;
template <class Out, class In>
struct resize_impl;

template <routh::detail::EigenState State>
struct is_resizeable<State> : routh::detail::OdeintTrue {};

template <routh::detail::EigenState State>
struct same_size_impl<State, State> {
    static bool same_size(const State& left, const State& right) {
        return left.rows() == right.rows() && left.cols() == right.cols();
    }
};

template <routh::detail::EigenState State>
struct resize_impl<State, State> {
    static void resize(State& out, const State& in) { out.resizeLike(in); }
};

} // namespace boost::numeric::odeint
// NOLINTEND(readability-identifier-naming)
