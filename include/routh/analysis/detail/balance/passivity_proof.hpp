#pragma once

#include <routh/analysis/detail/balance/generic_numbers.hpp>
#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/analysis/detail/balance/quadratic_power.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities.hpp>
#include <routh/expression/detail/local_copy.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/expression/detail/local_signs.hpp>
#include <routh/expression/detail/series.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/lexicographic.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <vector>

namespace routh::detail {

/// Proofs, from the expressions, that the applied forces Q add no energy in a neighbourhood of a
/// balance with the steady rates v₀. A proof that fails refutes nothing.
template <Real Scalar>
class PassivityProof {
public:
    explicit PassivityProof(const Linearisation<Scalar>& balance)
        : balance_(&balance), size_(static_cast<std::size_t>(balance.forces.size())),
          no_change_(size_) {}

    /// Whether the curl of Q(q, v₀) cancels.
    bool has_potential() {
        const Evaluator applied(model().recording.graph, model().applied);
        const std::vector<Id> steady = local_(applied, point(), [this](const Node& leaf) {
            return local_.graph.constant(point().value_of(leaf));
        });
        TestBench bench(local_.graph, steady, size_, 0, {});
        ForwardSweeps sweeps(bench.graph, bench.outputs);
        std::vector<std::vector<Id>> slopes;
        std::vector<Id> curl;
        for (std::size_t i = 0; i < size_; ++i) {
            slopes.push_back(sweeps.by(Op::position, i));
            for (std::size_t j = 0; j < i; ++j) {
                curl.push_back(bench.graph.subtract(slopes[i][j], slopes[j][i]));
            }
        }
        return bench.provably_vanish(curl);
    }

    /// Whether the power (Q(q, v₀ + δv) − Q(q, v₀)) · δv of one group of coupled coordinates is
    /// nowhere positive. The terms that have that sign by their form are set aside, and the rest
    /// must be held down by its quadratic part, if need be with the help of the linear dampers.
    bool dissipates(Index group) {
        const Power whole = power_of_loads(group);
        // Forces that are given coordinate by coordinate show their dampers only when the terms
        // that they share are collected.
        Power rest = without_dissipating(whole);
        for (const std::size_t shared : {force, speed}) {
            rest = without_dissipating(collected(rest, shared));
        }
        return rest.empty() || is_held_down(rest) ||
               is_held_down(without_dissipating(collected(whole, force), true));
    }

private:
    /// A sum of products of a force and a speed, in `local_`, whose velocities stand for δv.
    using Power = std::vector<std::array<Id, 2>>;
    static constexpr std::size_t force = 0;
    static constexpr std::size_t speed = 1;

    const Model& model() const { return *balance_->equations.dynamics().model; }
    Point point() const { return balance_->equations.point_of(balance_->forces); }
    Point local_point() const { return {point().q, no_change_.data()}; }

    /// A load f on a speed s has the power f D − f₀ D₀ = (f − f₀) D + f₀ (D − D₀), where D is
    /// ∂s/∂v · δv and the index marks the value at v₀. The second term is Rayleigh's.
    Power power_of_loads(Index group) {
        Graph g = model().recording.graph;
        const auto along_change = [&](const Node& leaf) {
            const bool moves =
                leaf.op == Op::velocity &&
                balance_->equations.group_of(static_cast<Index>(leaf.index())) == group;
            return moves ? g.leaf(Op::acceleration, leaf.index()) : Graph::zero;
        };
        Power power;
        for (std::size_t k = 0; k < model().load_speeds.size(); ++k) {
            const Id f = model().load_forces[k];
            const Id s = model().load_speeds[k];
            const std::vector<Id> slopes = ForwardSweeps(g, {f, s}).along(along_change);
            if (slopes[speed] == Graph::zero ||
                (g.inputs_of({f, s}) & input_bit(Op::multiplier)) != 0) {
                continue;
            }
            const Evaluator load(g, {f, slopes[speed], slopes[force]});
            const std::vector<Id> moving = copy_of(load, 1);
            const std::vector<Id> steady = copy_of(load, 0);
            // f − f₀ in the form that shows D as a factor, even if v₀ enters both.
            const bool is_linear =
                (g[slopes[force]].inputs & input_bit(Op::velocity)) == 0 && !jumps_with_rates(load);
            power.push_back({is_linear ? moving[2] : local_.add(moving[force], steady[force], -1),
                             moving[speed]});
            power.push_back({steady[force], local_.add(moving[speed], steady[speed], -1)});
        }
        return power;
    }

    static bool jumps_with_rates(const Evaluator& load) {
        return std::any_of(load.nodes().begin(), load.nodes().end(), [](const Node& node) {
            return is_stepwise(node.op) && (node.inputs & input_bit(Op::velocity)) != 0;
        });
    }

    /// A copy at v₀ + share · δv, in which the accelerations have stood for δv.
    std::vector<Id> copy_of(const Evaluator& load, double share) {
        return local_(load, point(), [&](const Node& leaf) {
            const Id change = local_.graph.leaf(Op::velocity, leaf.index());
            return leaf.op == Op::acceleration
                       ? change
                       : local_.add(local_.graph.constant(point().value_of(leaf)), change, share);
        });
    }

    std::vector<Id> products_of(const Power& power) {
        std::vector<Id> products(power.size());
        std::transform(power.begin(), power.end(), products.begin(), [this](const auto& factors) {
            return local_.graph.multiply(factors[force], factors[speed]);
        });
        return products;
    }

    /// The same sum, with one product for each term of the forces, or of the speeds.
    Power collected(const Power& power, std::size_t shared) {
        std::map<Id, Id> cofactors;
        for (const auto& factors : power) {
            for (const auto& [term, coefficient] : local_.terms_of(factors[shared])) {
                cofactors[term] = local_.add(cofactors[term], factors[1 - shared], coefficient);
            }
        }
        Power result;
        for (const auto& [term, cofactor] : cofactors) {
            result.push_back(shared == force ? std::array{term, cofactor}
                                             : std::array{cofactor, term});
        }
        return result;
    }

    /// Leaves out the products that are never positive, but for the linear dampers if they are
    /// kept.
    Power without_dissipating(const Power& power, bool keeps_linear = false) {
        const std::vector<Id> ids = products_of(power);
        const Evaluator products(local_.graph, ids);
        const LocalSigns<> signs(products, local_point());
        const std::vector<Series> series =
            keeps_linear ? series_along(products, local_point(), generic_line(), 1)
                         : std::vector<Series>(power.size());
        Power rest;
        for (std::size_t k = 0; k < power.size(); ++k) {
            if (!signs.is_never_positive(k) ||
                (signs.is_analytic(k) && series[k].coefficient_of(2).value != 0)) {
                rest.push_back(power[k]);
            }
        }
        return rest;
    }

    Departure generic_line() const {
        GenericNumbers number;
        Departure line{.v = std::vector<Series>(size_)};
        std::generate(line.v.begin(), line.v.end(), [&] { return Series::monomial(number(), 1); });
        return line;
    }

    /// Whether the products that share their factors |x| and √x are, without those, a power that
    /// `QuadraticPower` holds down. Drag is such a factor times a linear damping.
    bool is_held_down(const Power& power) {
        Graph& g = local_.graph;
        std::map<std::multiset<Id>, Id, Lexicographic> parts;
        for (const auto& factors : collected(power, force)) {
            std::multiset<Id> roots;
            const Id product = g.multiply(without_roots(factors[force], roots), factors[speed]);
            parts[roots] = g.add(parts[roots], product);
        }
        return std::all_of(parts.begin(), parts.end(), [&](const auto& part) {
            std::vector<Id> radicands;
            for (const Id root : part.first) {
                if (g[root].op == Op::sqrt) {
                    radicands.push_back(g[root].operands[0]);
                }
            }
            return QuadraticPower<Scalar>(local_, part.second, balance_->forces)
                .is_never_positive(radicands);
        });
    }

    /// A product without its factors |x| and √x that vanish at the balance, which go to `roots`.
    Id without_roots(Id product, std::multiset<Id>& roots) {
        Graph& g = local_.graph;
        Id rest = Graph::one;
        for (std::vector<Id> pending{product}; !pending.empty();) {
            const Id id = pending.back();
            const Node node = g[id];
            pending.pop_back();
            if (node.op == Op::multiply) {
                pending.insert(pending.end(), {node.operands[0], node.operands[1]});
            } else if ((node.op == Op::abs || node.op == Op::sqrt) &&
                       is_singular_at(Evaluator(g, {id}), local_point())) {
                roots.insert(id);
            } else {
                rest = g.multiply(rest, id);
            }
        }
        return rest;
    }

    const Linearisation<Scalar>* balance_;
    std::size_t size_;
    std::vector<double> no_change_;
    LocalCopy<> local_;
};

} // namespace routh::detail
