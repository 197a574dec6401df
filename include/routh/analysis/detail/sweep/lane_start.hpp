#pragma once

#include <routh/analysis/detail/sweep/lane_modes.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/numerics/lanes.hpp>

#include <array>
#include <utility>

namespace routh::detail {

/// A `State` in each lane.
template <int N>
struct LaneStates {
    LaneTable<N> q;
    LaneTable<N> v;
};

/// value = step(value, state, time) for each lane.
template <int N, class Value, class Step>
void fold_one(const LaneStates<N>& states, double time, const Step& step,
              std::array<Value, lane_count>& values) {
    Index lane = 0;
    for (Value& value : values) {
        State<double, N> state;
        for (Index i = 0; i < N; ++i) {
            state.q[i] = states.q(i)[lane];
            state.v[i] = states.v(i)[lane];
        }
        value = step(std::move(value), std::as_const(state), time);
        ++lane;
    }
}

/// `unless_rounding` in each lane.
template <class Lanes>
Lanes lanes_unless_rounding(Lanes sum, const Lanes& magnitude) {
    for (Index lane = 0; lane < lane_count; ++lane) {
        sum[lane] = unless_rounding(sum[lane], magnitude[lane]);
    }
    return sum;
}

/// Several small linear systems in their normal coordinates η, q = W η, and where each starts.
template <int N>
class LaneStart {
public:
    using Lanes = LanesFor<N>;

    /// `matrices` has a mass, a stiffness and a force.
    template <class Matrices, int M>
    void load(Index lane, const Matrices& matrices, const State<double, M>& start) {
        modes.load(lane, matrices.mass, matrices.stiffness);
        for (Index i = 0; i < N; ++i) {
            const Index own = modes.order(i, lane);
            force_(i)[lane] = matrices.force[own];
            ordered_.q(i)[lane] = state.q(own)[lane] = start.q[own];
            ordered_.v(i)[lane] = state.v(own)[lane] = start.v[own];
        }
    }

    /// Every lane must have been loaded.
    void solve() {
        modes.solve();
        for (Index j = 0; j < N; ++j) {
            const LaneTable<N> momenta = modes.times_shape(modes.masses, j);
            Lanes load = Lanes::Zero();
            Lanes magnitude = Lanes::Zero();
            positions(j).setZero();
            rates(j).setZero();
            for (Index i = 0; i < N; ++i) {
                positions(j) += momenta(i) * ordered_.q(i);
                rates(j) += momenta(i) * ordered_.v(i);
                load += modes.shapes(i, j) * force_(i);
                magnitude += (modes.shapes(i, j) * force_(i)).abs();
            }
            loads(j) = lanes_unless_rounding(load, magnitude);
        }
        for (Index lane = 0; lane < lane_count; ++lane) {
            for (Index i = 0; i < N; ++i) {
                const Index own = modes.order(i, lane);
                for (Index j = 0; j < N; ++j) {
                    shapes(own, j)[lane] = modes.shapes(i, j)[lane];
                }
            }
        }
    }

    LaneModes<N> modes;
    /// W and the start, with the coordinates in the user's order.
    LaneTable<N, N> shapes;
    LaneStates<N> state;
    /// η and η' at the start, and Wᵀf.
    LaneTable<N> positions;
    LaneTable<N> rates;
    LaneTable<N> loads;

private:
    /// The force and the start, with the coordinates in the order of `modes`.
    LaneTable<N> force_;
    LaneStates<N> ordered_;
};

} // namespace routh::detail
