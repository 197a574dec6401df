#pragma once

#include <routh/core/detail/lazy.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

// Equations on the vector x = (q, v, a) of 3n numbers. An index into x is called a slot.

namespace routh::detail {

/// value = 0, or value ≥ 0.
struct SlotEquation {
    Id value;
    /// The condition or the part that gave it. Negative for one that every state obeys.
    Index source;
    bool is_one_sided = false;
    /// The rounding that its target may have from being computed along with others.
    double slack = 0;
};

/// What all equations of one problem share.
struct SlotSetting {
    Op kind_of(Index slot) const {
        return static_cast<Op>(static_cast<Index>(Op::position) + slot / size);
    }

    Index slot_of(const Node& leaf) const {
        const auto level = static_cast<Index>(leaf.op) - static_cast<Index>(Op::position);
        return level * size + static_cast<Index>(leaf.index());
    }

    Point point(const double* x, const double* multipliers = nullptr) const {
        return {x, x + size, time, x + 2 * size, parameters.data(), multipliers};
    }

    /// The slots that some nodes read.
    std::vector<Index> slots_in(const std::vector<Id>& outputs) const {
        std::vector<Index> slots;
        for (const Id id : graph->needed_by(outputs)) {
            if ((*graph)[id].op >= Op::position && (*graph)[id].op <= Op::acceleration) {
                const Index slot = slot_of((*graph)[id]);
                slots.insert(std::upper_bound(slots.begin(), slots.end(), slot), slot);
            }
        }
        return slots;
    }

    Graph* graph;
    /// n.
    Index size;
    double time;
    std::vector<double> parameters;
    /// For each coordinate 1/√M_jj, or zero if it has no mass.
    std::vector<double> weights;
    const std::vector<Attitude>* attitudes;
};

/// Equations r(x) that are joined by their unknowns, with their derivatives.
template <class...>
class EquationBlock {
public:
    EquationBlock(const SlotSetting& setting, std::vector<SlotEquation> equations,
                  std::vector<Index> unknowns)
        : setting_(&setting), equations_(std::move(equations)), unknowns_(std::move(unknowns)) {
        Graph& g = *setting.graph;
        unsigned kinds = 0;
        for (const SlotEquation& equation : equations_) {
            values_.push_back(equation.value);
        }
        for (const Index slot : unknowns_) {
            kinds |= input_bit(setting.kind_of(slot));
        }
        const std::vector<Id> slopes = by_unknowns(values_);
        is_linear_ = (g.inputs_of(slopes) & kinds) == 0;
        residuals_ = Evaluator(g, values_);
        slopes_ = Evaluator(g, slopes);
    }

    const SlotSetting& setting() const { return *setting_; }
    Index rows() const { return std::ssize(equations_); }
    Index columns() const { return std::ssize(unknowns_); }
    const SlotEquation& equation(Index i) const { return equations_[static_cast<std::size_t>(i)]; }
    Index slot(Index column) const { return unknowns_[static_cast<std::size_t>(column)]; }
    bool is_linear() const { return is_linear_; }

    std::vector<Measured> residuals(const Column<double>& x,
                                    Positions positions = Positions::rounded) const {
        return residuals_(setting_->point(x.data()), positions);
    }

    /// (∂r/∂x)ᵀ, with zero for each entry that is only rounding or is not finite.
    Dense<double> gradients(const Column<double>& x) const {
        return transposed(cleaned(slopes_(setting_->point(x.data())), rows()));
    }

    /// Σ μ_i ∂²r_i/∂x².
    Dense<double> curvature(const Column<double>& x, const Column<double>& mu) const {
        if (is_linear_) {
            return zeros<double>(columns(), columns());
        }
        const Evaluator& evaluate = curvature_.get([this] { return derive_curvature(); });
        return cleaned(evaluate(setting_->point(x.data(), mu.data())), columns());
    }

    /// For each coordinate, the change that turns a sine or a quaternion of these equations by one
    /// radian at x. It is zero for a coordinate that turns nothing.
    Column<double> radians(const Column<double>& x) const {
        Graph& g = *setting_->graph;
        std::vector<Id> angles;
        for (const Id id : g.needed_by(values_)) {
            if (g[id].op == Op::sin || g[id].op == Op::cos || g[id].op == Op::tan) {
                angles.push_back(g[id].operands[0]);
            }
        }
        Column<double> steps = zeros<double>(setting_->size);
        ForwardSweeps sweeps(g, angles);
        for (const Index j : setting_->slots_in(angles)) {
            if (j < setting_->size) {
                const Evaluator slopes(g, sweeps.by(Op::position, static_cast<std::size_t>(j)));
                const double steepest = one_norm(
                    transposed(cleaned(slopes(setting_->point(x.data())), std::ssize(angles))));
                steps[j] = steepest > 0 ? 1 / steepest : 0;
            }
        }
        for (const Attitude& attitude : *setting_->attitudes) {
            std::fill_n(steps.data() + attitude.first, 4, 0.5);
        }
        return steps;
    }

private:
    static Dense<double> cleaned(const std::vector<Measured>& entries, Index height) {
        Dense<double> matrix =
            zeros<double>(height, height == 0 ? 0 : std::ssize(entries) / height);
        double* next = matrix.data();
        for (const auto& [value, magnitude] : entries) {
            *next++ = is_finite(value) ? unless_rounding(value, magnitude) : 0;
        }
        return matrix;
    }

    /// The derivatives of some nodes by one unknown after another.
    std::vector<Id> by_unknowns(const std::vector<Id>& outputs) const {
        ForwardSweeps sweeps(*setting_->graph, outputs);
        std::vector<Id> slopes;
        for (const Index slot : unknowns_) {
            slopes = concatenated(std::move(slopes),
                                  sweeps.by(setting_->kind_of(slot),
                                            static_cast<std::size_t>(slot % setting_->size)));
        }
        return slopes;
    }

    /// The multiplier leaves stand for μ.
    Evaluator derive_curvature() const {
        Graph& g = *setting_->graph;
        std::vector<Id> mu;
        while (mu.size() < values_.size()) {
            mu.push_back(g.leaf(Op::multiplier, mu.size()));
        }
        std::vector<Id> by_slot;
        for (const Op kind : {Op::position, Op::velocity, Op::acceleration}) {
            by_slot = concatenated(
                std::move(by_slot),
                gradient(g, values_, mu, kind, static_cast<std::size_t>(setting_->size)));
        }
        std::vector<Id> first;
        first.reserve(unknowns_.size());
        for (const Index slot : unknowns_) {
            first.push_back(by_slot[static_cast<std::size_t>(slot)]);
        }
        const std::vector<Id> second = by_unknowns(first);
        return {g, second};
    }

    const SlotSetting* setting_;
    std::vector<SlotEquation> equations_;
    std::vector<Index> unknowns_;
    std::vector<Id> values_;
    bool is_linear_;
    Evaluator residuals_;
    Evaluator slopes_;
    Lazy<Evaluator> curvature_;
};

} // namespace routh::detail
