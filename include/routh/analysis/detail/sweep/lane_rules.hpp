#pragma once

#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/rules.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// Copies x = (q, v) of one lane into a state of the right size.
template <class Lanes, int N>
void read_lane(const Lanes* x, Index lane, State<double, N>& state) {
    const Index size = state.q.size();
    for (Index i = 0; i < size; ++i) {
        state.q[i] = x[i][lane];
        state.v[i] = x[size + i][lane];
    }
}

template <class Lanes, int N>
void write_lane(const State<double, N>& state, Index lane, Lanes* x) {
    const Index size = state.q.size();
    for (Index i = 0; i < size; ++i) {
        x[i][lane] = state.q[i];
        x[size + i][lane] = state.v[i];
    }
}

/// What the `Supervisor` does for one case with two-sided constraints or attitudes. The members
/// throw as its rules do.
template <class System>
class LaneRules {
public:
    /// Checks a start, and puts it into a lane of x, projected.
    template <int M, class Lanes>
    void begin(const System& system, const State<double, M>& start, const TimeGrid<double>& grid,
               Index lane, Lanes* x) {
        write_lane(start, lane, x);
        using Simulated = typename SimulatedAs<System>::Type;
        if constexpr (requires { &RulesOf<Simulated>::supervisor; }) {
            Simulated simulated = SimulatedAs<System>::of(system);
            rules_ = {};
            if (RulesOf<Simulated>::supervisor(simulated) != nullptr) {
                rules_ = RulesOf<Simulated>::adopt(simulated, grid);
                copy_state(start, state_);
                rules_.admit(state_, grid.first(), "start");
                rules_.resolve(state_, grid.first());
                write_lane(state_, lane, x);
            }
        }
    }

    bool projects() const { return static_cast<bool>(rules_.project); }

    template <class Lanes>
    void project(Lanes* x, Index lane, double time) {
        read_lane(x, lane, state_);
        rules_.project(state_, time);
        write_lane(state_, lane, x);
    }

    template <int N>
    void project(State<double, N>& state, double time) {
        copy_state(state, state_);
        rules_.project(state_, time);
        copy_state(state_, state);
    }

private:
    Rules<double> rules_;
    State<double> state_;
};

} // namespace routh::detail
