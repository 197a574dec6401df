#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/symbolic_ldlt.hpp>
#include <routh/nonlinear/detail/model/articulation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/term_sizes.hpp>
#include <routh/numerics/tolerances.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <vector>

namespace routh::detail {

/// q'' as nodes of a graph, which holds where all the margins are positive.
struct SymbolicAccelerations {
    std::vector<Id> accelerations;
    std::vector<Id> margins;
};

/// Solves the saddle-point system M a = F + Gᵀλ, G a + b = 0 in a graph, by an LDLᵀ in a fixed
/// order, or takes the recursion over a tree of joints.
///
/// A row of G that depends on the earlier ones at every state is left out, and its margins check
/// that it still does and is met. Any other row's margin fails near a loss of rank, before the
/// recorded system would begin to project the state or to take limits.
template <class...>
class SymbolicSolve {
public:
    /// `g` is a copy of the model's graph. The result is useless once it exceeds `most_nodes`.
    SymbolicSolve(const Dynamics& dynamics, Graph& g, std::size_t most_nodes)
        : dynamics_(&dynamics), model_(dynamics.model.get()), g_(&g), most_nodes_(most_nodes),
          size_(model_->description.size), rows_(model_->constraints.kinds.size()) {}

    SymbolicAccelerations run() {
        if (model_->route == Route::recursion) {
            if (const auto tree = solve_tree(model_->description, *model_, *g_)) {
                for (std::size_t k = 0; k < tree->pivots.size(); ++k) {
                    require_pivot(tree->pivots[k], tree->diagonal[k]);
                }
                return {tree->solution, margins_};
            }
        }
        std::vector<Id> loads = model_->quick_forces;
        const std::vector<Id> mass = model_->mass_triangle(*g_);
        if (!rows_.empty()) {
            read_rows(mass);
            judge_rank(mass);
        }
        for (const Row& row : rows_) {
            loads.push_back(g_->scale(-1, row.bias));
        }
        const SymbolicLdlt solve(*g_, bordered(mass), loads, most_nodes_,
                                 [this](std::size_t j, Id /*pivot*/) {
                                     return j >= size_ && rows_[j - size_].is_redundant;
                                 });
        for (std::size_t j = 0; j < size_ && j < solve.pivots.size(); ++j) {
            require_pivot(solve.pivots[j], absolute(solve.diagonal[j]));
        }
        for (const Row& row : rows_) {
            if (row.is_redundant) {
                require_met(row, solve.solution, loads, solve.diagonal);
            }
        }
        return {{solve.solution.begin(), solve.solution.begin() + dynamics_->size()}, margins_};
    }

private:
    /// The least angle, in rad, between a row and the span of the earlier ones. It is twice the
    /// solver's `weak_pivot`, since a fixed order shows a loss of rank later than full pivoting
    /// does.
    static constexpr double least_angle = 0.04;

    struct Row {
        /// The row of G, and b.
        std::vector<Id> slopes;
        Id bias = Graph::zero;
        /// The square of `ConstraintTerms::row_sizes`.
        Id size = Graph::zero;
        bool is_redundant = false;
    };

    Id absolute(Id id) { return g_->function(Op::abs, id); }

    /// The place of M_jj in the lower triangle.
    std::size_t diagonal_place(std::size_t j) const { return j * size_ - j * (j - 1) / 2; }

    void require_positive(Id margin) {
        if ((*g_)[margin].op != Op::constant || !((*g_)[margin].number > 0)) {
            margins_.push_back(margin);
        }
    }

    void require_pivot(Id pivot, Id magnitude) {
        require_positive(g_->subtract(pivot, g_->scale(rounding<double>(), magnitude)));
    }

    /// Requires |value| ≤ bound, also where both are zero.
    void require_within(Id value, Id bound) {
        require_positive(g_->add(g_->subtract(bound, absolute(value)),
                                 g_->constant((std::numeric_limits<double>::min)())));
    }

    /// The `real_entries` at these or at unrelated values of the parameters.
    std::vector<char> real_entries() const {
        std::vector<double> others = dynamics_->parameters;
        double phase = 0;
        for (double& value : others) {
            phase += std::numbers::phi;
            value = (value == 0 ? 1 : value) * (1 + std::sin(phase * phase) / 4);
        }
        std::vector<char> real =
            model_->constraints.real_entries(model_->recording.graph, size_, others);
        for (std::size_t k = 0; k < real.size(); ++k) {
            real[k] = real[k] != 0 ? real[k] : dynamics_->real_entries()[k];
        }
        return real;
    }

    void read_rows(const std::vector<Id>& mass) {
        const ConstraintModel& constraints = model_->constraints;
        const std::vector<char> real = real_entries();
        const std::size_t entry_count = constraints.entries.size();
        std::vector<Id> lengths;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            rows_[i].slopes.resize(size_);
            rows_[i].bias = real[entry_count + i] != 0 ? constraints.biases[i] : Graph::zero;
            lengths.push_back(sizes_of_terms(*g_, constraints.gaps[i])[1]);
        }
        for (std::size_t k = 0; k < entry_count && g_->size() <= most_nodes_; ++k) {
            const auto i = static_cast<std::size_t>(constraints.entries[k].row);
            const auto j = static_cast<std::size_t>(constraints.entries[k].column);
            if (real[entry_count + i] == 0) {
                continue;
            }
            const Id entry = constraints.entries[k].value;
            const Id slope = real[k] != 0 ? entry : Graph::zero;
            const Id bend = ForwardSweeps(*g_, {entry}).by(Op::position, j)[0];
            const Id square =
                g_->add(g_->multiply(slope, slope), g_->multiply(absolute(bend), lengths[i]));
            rows_[i].slopes[j] = slope;
            rows_[i].size = g_->add(rows_[i].size, g_->divide(square, mass[diagonal_place(j)]));
        }
    }

    /// The lower triangle of [M Gᵀ; G 0].
    std::vector<Id> bordered(const std::vector<Id>& mass) const {
        std::vector<Id> lower;
        auto entry = mass.begin();
        for (std::size_t j = 0; j < size_; ++j) {
            for (std::size_t i = j; i < size_; ++i) {
                lower.push_back(*entry++);
            }
            for (const Row& row : rows_) {
                lower.push_back(row.slopes[j]);
            }
        }
        lower.resize(lower.size() + rows_.size() * (rows_.size() + 1) / 2, Graph::zero);
        return lower;
    }

    /// Whether a node is only rounding at test points of all sizes.
    bool vanishes(Id id) const {
        const Evaluator evaluate(*g_, {id});
        std::vector<double> values(2 * size_);
        double phase = 0;
        bool is_seen = false;
        for (const double scale : {0.3, -1.7, 2.9, 1e-12, -1e-6, 1e6, -1e12}) {
            for (double& value : values) {
                phase += std::numbers::phi;
                value = scale * std::sin(phase * phase);
            }
            const auto [value, magnitude] = evaluate({values.data(), values.data() + size_, scale,
                                                      nullptr, dynamics_->parameters.data()})[0];
            if (is_finite(value + magnitude)) {
                if (!is_rounding(value, magnitude)) {
                    return false;
                }
                is_seen = true;
            }
        }
        return is_seen;
    }

    /// With the diagonal of M for its metric, a row's pivot is minus the square of its distance
    /// from the span of the earlier rows.
    void judge_rank(const std::vector<Id>& mass) {
        std::vector<Id> diagonal(mass.size());
        for (std::size_t j = 0; j < size_; ++j) {
            diagonal[diagonal_place(j)] = mass[diagonal_place(j)];
        }
        const auto judge = [this](std::size_t j, Id pivot) {
            if (j < size_) {
                return false;
            }
            Row& row = rows_[j - size_];
            row.is_redundant = vanishes(pivot);
            if (row.is_redundant) {
                require_within(pivot, g_->scale(tolerance::solved, row.size));
            } else {
                require_positive(
                    g_->subtract(g_->scale(-least_angle * least_angle, row.size), pivot));
            }
            return row.is_redundant;
        };
        const SymbolicLdlt rank(*g_, bordered(diagonal), std::vector<Id>(size_ + rows_.size()),
                                most_nodes_, judge);
    }

    /// Requires G a + b = 0 in a row that was left out, beside the sizes of its terms.
    void require_met(const Row& row, const std::vector<Id>& a, const std::vector<Id>& forces,
                     const std::vector<Id>& masses) {
        Id response = row.bias;
        Id scale = absolute(row.bias);
        for (std::size_t j = 0; j < size_; ++j) {
            if (row.slopes[j] != Graph::zero) {
                const Id term = g_->multiply(row.slopes[j], a[j]);
                const Id free = g_->multiply(row.slopes[j], g_->divide(forces[j], masses[j]));
                response = g_->add(response, term);
                scale = g_->add(scale, g_->add(absolute(term), absolute(free)));
            }
        }
        require_within(response, g_->scale(tolerance::distinct, scale));
    }

    const Dynamics* dynamics_;
    const Model* model_;
    Graph* g_;
    std::size_t most_nodes_;
    std::size_t size_;
    std::vector<Row> rows_;
    std::vector<Id> margins_;
};

} // namespace routh::detail
