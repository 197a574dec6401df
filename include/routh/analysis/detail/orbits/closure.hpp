#pragma once

#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/symmetry/directions.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <numbers>
#include <vector>

namespace routh::detail {

/// For each coordinate, the length of a whole turn in its own unit: the longest period among the
/// sines and cosines that it enters. It is 0 if there are none.
template <Real Scalar>
Column<Scalar> turn_lengths(const Dynamics& dynamics, const Column<Scalar>& x, Scalar time) {
    const Index n = dynamics.size();
    const Model& model = *dynamics.model;
    Graph g = model.recording.graph;
    std::vector<Id> angles;
    for (const Id id : g.needed_by(
             concatenated(concatenated(model.forces, model.momenta), model.constraints.speeds))) {
        const bool is_circular = g[id].op == Op::sin || g[id].op == Op::cos || g[id].op == Op::tan;
        if (is_circular && (g[id].inputs & input_bit(Op::position)) != 0) {
            angles.push_back(g[id].operands[0]);
        }
    }
    Column<Scalar> lengths = zeros<Scalar>(n);
    ForwardSweeps sweeps(g, angles);
    for (Index i = 0; i < n && !angles.empty(); ++i) {
        std::vector<Id> slopes = sweeps.by(Op::position, static_cast<std::size_t>(i));
        std::erase_if(slopes, [&g](Id id) { return (g[id].inputs & moving_inputs) != 0; });
        for (const Measured& slope : Evaluator(g, slopes)(
                 {x.data(), x.data() + n, time, nullptr, dynamics.parameters.data()})) {
            if (slope.value != 0) {
                lengths[i] = std::max<Scalar>(lengths[i], 2 * std::numbers::pi / abs(slope.value));
            }
        }
    }
    return lengths;
}

/// How the end of a period is related to its start, for x = (q, v): x(T) = signs ∘ x(0) + turns,
/// plus any multiple of the `drifts`.
template <Real Scalar>
struct Closure {
    using Vector = Column<Scalar>;

    /// The identity.
    explicit Closure(Index n) : signs(filled<Vector>(2 * n, 1, 1)), turns(zeros<Scalar>(2 * n)) {}

    /// Takes the whole turns, and the quaternions' signs, that bring `first` nearest to `end`.
    void fit(const Dynamics& dynamics, const Vector& lengths, const Vector& first,
             const Vector& end) {
        const Index n = dynamics.size();
        const Vector change = without_drift(moved(end, -1, first));
        for (Index i = 0; i < n; ++i) {
            turns[i] = lengths[i] > 0 ? lengths[i] * round(change[i] / lengths[i]) : 0;
        }
        for (const Attitude& attitude : dynamics.description().attitudes) {
            Scalar overlap = 0;
            for (Index j = attitude.first; attitude.has(j); ++j) {
                overlap += first[j] * end[j];
            }
            for (Index j = attitude.first; attitude.has(j); ++j) {
                signs[j] = signs[n + j] = overlap < 0 ? -1 : 1;
            }
        }
    }

    /// signs ∘ x + turns.
    Vector image(Vector x) const {
        for (Index i = 0; i < x.size(); ++i) {
            x[i] = signs[i] * x[i] + turns[i];
        }
        return x;
    }

    /// Takes the `drifts` out of a change of x, so that it is zero at their own coordinates.
    void remove_drift(Scalar* change) const {
        for (Index k = 0; const Index own : drifts.own) {
            add_scaled<Scalar>(-change[own], column_of(drifts.columns, k++), drifts.columns.rows(),
                               change);
        }
    }

    Vector without_drift(Vector change) const {
        remove_drift(change.data());
        return change;
    }

    /// What x has gained from `first` to `end`: the turns and the drift.
    Vector advance(const Vector& first, const Vector& end) const {
        const Vector miss = moved(end, -1, image(first));
        return moved(turns, 1, moved(miss, -1, without_drift(miss)));
    }

    /// −1 for a quaternion that has changed its sign.
    Vector signs;
    Vector turns;
    /// The symmetries along which the positions may move on by any amount.
    Directions drifts;
};

} // namespace routh::detail
