#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>

#include <Eigen/Core>

namespace routh {

/// Coordinates q (m or rad) and their rates v = q' (m/s or rad/s) at one instant.
/// `State{q, v}` deduces the scalar and the size from Eigen vectors or expressions.
template <Real Scalar, int N = Eigen::Dynamic>
struct State {
    Eigen::Vector<Scalar, N> q;
    Eigen::Vector<Scalar, N> v;
};

template <class Q, class V>
State(const Q&, const V&)
    -> State<typename Q::Scalar, int{Q::SizeAtCompileTime} == int{V::SizeAtCompileTime}
                                     ? int{Q::SizeAtCompileTime}
                                     : Eigen::Dynamic>;

/// The first-order state x = (q, v) as one vector of length 2N, as Odeint's steppers hold it.
template <Real Scalar, int N = Eigen::Dynamic>
using PhaseVector = Eigen::Vector<Scalar, detail::twice(N)>;

namespace detail {

/// Between states of any compile-time sizes, without allocating if the target has its length.
template <Real Scalar, int From, int To>
void copy_state(const State<Scalar, From>& from, State<Scalar, To>& to) {
    to.q.resize(from.q.size());
    to.v.resize(from.q.size());
    for (Index i = 0; i < to.q.size(); ++i) {
        to.q[i] = from.q[i];
        to.v[i] = from.v[i];
    }
}

/// Reads a row of samples, which has q and then v, into a state of that length.
template <Real Scalar, int N>
EIGEN_ALWAYS_INLINE void read_row(const Eigen::MatrixX<Scalar>& samples, Index row,
                                  State<Scalar, N>& state) {
    for (Index i = 0; i < state.q.size(); ++i) {
        state.q[i] = samples(row, i);
        state.v[i] = samples(row, state.q.size() + i);
    }
}

} // namespace detail

/// x = (q, v). Throws `Error` if q and v differ in length or are not finite.
template <Real Scalar, int N>
PhaseVector<Scalar, N> to_phase_vector(const State<Scalar, N>& state) {
    const Eigen::Index size = state.q.size();
    PhaseVector<Scalar, N> x;
    x.resize(2 * size);
    const auto q = detail::checked_vector<Scalar, N>("state.q", state.q, size);
    const auto v = detail::checked_vector<Scalar, N>("state.v", state.v, size);
    for (Eigen::Index i = 0; i < q.size(); ++i) {
        x[i] = q[i];
        x[q.size() + i] = v[i];
    }
    return x;
}

/// Splits x = (q, v) into its halves. Throws `Error` if it is no vector, or its length is odd.
template <class Derived, int Length = Derived::SizeAtCompileTime>
State<typename Derived::Scalar, Length == Eigen::Dynamic ? Eigen::Dynamic : Length / 2>
to_state(const Eigen::MatrixBase<Derived>& x) {
    if (x.rows() > 1 && x.cols() > 1) {
        detail::fail("x is ", x.rows(), " x ", x.cols(), "; give a vector");
    }
    if (x.size() % 2 != 0) {
        detail::fail("x has ", x.size(), " entries; give the coordinates, then as many rates");
    }
    using Scalar = typename Derived::Scalar;
    const auto& values = x.eval();
    const Eigen::Map<const Eigen::Vector<Scalar, Length>> whole(values.data(), x.size());
    return {whole.head(x.size() / 2), whole.tail(x.size() / 2)};
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
