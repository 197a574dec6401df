#pragma once

#include <routh/core/state.hpp>
#include <routh/expression/detail/tape.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/numerics/lanes.hpp>
#include <routh/numerics/packed_ldlt.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// Classical Runge-Kutta steps for several cases of one model, which differ in their parameters and
/// states. The model has no constraint, callback or breakpoint.
template <int N>
class LaneSteps {
public:
    using Lanes = LanesFor<N>;

    explicit LaneSteps(const Dynamics& dynamics)
        : tape_(&dynamics.tape()), size_(dynamics.size()),
          slots_(tape_->slot_count + tape_->outputs.size(), Lanes::Zero()),
          states_(static_cast<std::size_t>(4 * size_), Lanes::Zero()) {}

    template <int M>
    void load(Index lane, const Dynamics& dynamics, const State<double, M>& start) {
        Lanes* fixed = slots_.data() + 1 + 3 * size();
        for (const double number : dynamics.numbers()) {
            (*fixed++)[lane] = number;
        }
        Lanes* const x = states_.data();
        for (Index i = 0; i < size(); ++i) {
            x[i][lane] = start.q[i];
            x[size() + i][lane] = start.v[i];
        }
    }

    /// Returns false if that lane has ever met a mass that is not clearly definite, or a NaN.
    bool read(Index lane, State<double, N>& state) const {
        const Lanes* const x = states_.data();
        for (Index i = 0; i < size(); ++i) {
            state.q[i] = x[i][lane];
            state.v[i] = x[size() + i][lane];
        }
        return margin_[lane] > 0;
    }

    void step(double time, double length) {
        const Index n = size();
        Lanes* const x = states_.data();
        Lanes* const sum = x + 2 * n;
        Lanes* const trial = slots_.data() + 1;
        for (Index i = 0; i < 2 * n; ++i) {
            trial[i] = x[i];
            sum[i].setZero();
        }
        double reach = 0;
        for (int stage = 0; stage < 4; ++stage) {
            const Lanes* const a = accelerations(time + reach);
            const double weight = stage == 0 || stage == 3 ? length / 6 : length / 3;
            reach = stage < 2 ? length / 2 : length;
            for (Index i = 0; i < n; ++i) {
                sum[i] += weight * trial[n + i];
                sum[n + i] += weight * a[i];
                trial[i] = x[i] + reach * trial[n + i];
                trial[n + i] = x[n + i] + reach * a[i];
            }
        }
        for (Index i = 0; i < 2 * n; ++i) {
            x[i] += sum[i];
            margin_ += 0.0 * x[i];
        }
    }

private:
    Index size() const { return N == Eigen::Dynamic ? size_ : N; }

    const Lanes* accelerations(double time) {
        slots_[0].setConstant(time);
        Lanes* const outputs = tape_->execute(slots_.data());
        solve_by_factors<N>(outputs + size(), outputs, size(),
                            [this](const Lanes& pivot, const Lanes& diagonal) {
                                margin_ = margin_.min(pivot - rounding<double>() * diagonal.abs());
                            });
        return outputs;
    }

    Lanes margin_ = Lanes::Ones();
    const Tape* tape_;
    Index size_;
    std::vector<Lanes> slots_;
    /// q and v, then their changes in the present step.
    std::vector<Lanes> states_;
};

} // namespace routh::detail
