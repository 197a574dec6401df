#pragma once

#include <routh/analysis/detail/orbits/shooting.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/dense.hpp>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// The energy p·v − L at x = (q, v).
template <Real Scalar>
Scalar energy_at(const Shooting<Scalar>& shooting, const Column<Scalar>& x) {
    const Index n = x.size() / 2;
    const Scalar* const terms =
        shooting.dynamics().run(Outputs::energies, {x.data(), x.data() + n, shooting.start_time});
    Scalar sum = -terms[0];
    for (Index i = 0; i < n; ++i) {
        sum += terms[2 + i] * x[n + i];
    }
    return sum;
}

/// The energy of some coordinates that are coupled to no others. Up to a constant, it is the whole
/// energy with those others held still.
template <Real Scalar>
struct EnergyPart {
    /// For each entry of x, 1 if it belongs to the part and otherwise 0. Empty for the whole.
    Column<Scalar> members = {};
    /// x for the others, and 0 for the members.
    Column<Scalar> others = {};
    /// The value at which it is held.
    Scalar datum = 0;
};

/// The part that has one of the coordinates' `groups`, with the others at their positions in x.
template <Real Scalar>
EnergyPart<Scalar> part_of(const std::vector<std::size_t>& groups, std::size_t group,
                           const Column<Scalar>& x) {
    const Index n = x.size() / 2;
    EnergyPart<Scalar> part{zeros<Scalar>(2 * n), zeros<Scalar>(2 * n)};
    for (Index i = 0; i < n; ++i) {
        const bool is_member = groups[static_cast<std::size_t>(i)] == group;
        part.members[i] = part.members[n + i] = is_member ? 1 : 0;
        part.others[i] = is_member ? 0 : x[i];
    }
    return part;
}

/// The energy with its derivatives, which are derived on first use.
template <Real Scalar>
class EnergyGradient {
public:
    struct Terms {
        /// With the estimate of its rounding.
        Measured energy;
        Column<Scalar> by_state;
        Scalar by_parameter;
    };

    Terms operator()(const Shooting<Scalar>& shooting, const Scalar* state,
                     const EnergyPart<Scalar>& part) {
        if (evaluator_.outputs().empty()) {
            derive(shooting);
        }
        const Index m = shooting.width();
        const auto is_member = [&](Index i) {
            return part.members.size() == 0 || part.members[i] > 0;
        };
        Column<Scalar> x(m);
        for (Index i = 0; i < m; ++i) {
            x[i] = is_member(i) ? state[i] : part.others[i];
        }
        const std::vector<Measured> all =
            evaluator_({x.data(), x.data() + m / 2, shooting.options.time, nullptr,
                        shooting.dynamics().parameters.data()});
        Terms terms{all.front(), Column<Scalar>(m), all.back().value};
        for (Index i = 0; i < m; ++i) {
            terms.by_state[i] = is_member(i) ? all[static_cast<std::size_t>(i) + 1].value : 0;
        }
        return terms;
    }

private:
    void derive(const Shooting<Scalar>& shooting) {
        const auto n = static_cast<std::size_t>(shooting.width() / 2);
        const Model& model = *shooting.dynamics().model;
        Graph g = model.recording.graph;
        Id total = g.subtract(Graph::zero, model.lagrangian);
        for (std::size_t i = 0; i < n; ++i) {
            total = g.add(total, g.multiply(model.momenta[i], g.leaf(Op::velocity, i)));
        }
        std::vector<Id> terms{total};
        for (const Op leaf : {Op::position, Op::velocity}) {
            terms = concatenated(terms, gradient(g, {total}, {Graph::one}, leaf, n));
        }
        const std::vector<std::size_t>& followed = shooting.followed();
        terms.push_back(followed.empty()
                            ? Graph::zero
                            : ForwardSweeps(g, {total}).by(Op::parameter, followed[0])[0]);
        evaluator_ = Evaluator(g, terms);
    }

    Evaluator evaluator_;
};

} // namespace routh::detail
