#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/symbolic_ldlt.hpp>
#include <routh/nonlinear/detail/export/open_tree.hpp>
#include <routh/nonlinear/detail/export/symbolic_rows.hpp>
#include <routh/nonlinear/detail/model/articulation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/tolerances.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <optional>
#include <vector>

namespace routh::detail {

/// q'' as nodes of a graph, which holds where all the margins are positive.
struct SymbolicAccelerations {
    std::vector<Id> outputs() const { return concatenated(margins, accelerations); }

    std::vector<Id> accelerations;
    std::vector<Id> margins;
};

/// Solves M a = F + Gᵀλ, G a + b = 0 in a graph, in a fixed order.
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
          size_(model_->description.size), rows_(symbolic_rows(dynamics, g)),
          is_redundant_(rows_.size()) {}

    /// By an LDLᵀ of the saddle-point matrix.
    SymbolicAccelerations by_mass() {
        margins_.clear();
        const std::vector<Id> mass = model_->mass_triangle(*g_);
        judge_rank(mass);
        std::vector<Id> loads = model_->quick_forces;
        for (const SymbolicRow& row : rows_) {
            loads.push_back(g_->scale(-1, row.bias));
        }
        const SymbolicLdlt solve(*g_, bordered(mass), loads, most_nodes_,
                                 [this](std::size_t j, Id /*pivot*/) {
                                     return j >= size_ && is_redundant_[j - size_] != 0;
                                 });
        std::vector<Id> unheld;
        for (std::size_t j = 0; j < size_; ++j) {
            unheld.push_back(g_->divide(loads[j], solve.diagonal[j]));
            if (j < solve.pivots.size()) {
                require_pivot(solve.pivots[j], absolute(solve.diagonal[j]));
            }
        }
        return checked({solve.solution.begin(), solve.solution.begin() + dynamics_->size()},
                       unheld);
    }

    /// By the recursion over a tree of joints, if the model is one. Constraints add the range-space
    /// method: G M⁻¹Gᵀ λ = −(G a₀ + b), where each product with M⁻¹ is one more pass over the tree.
    std::optional<SymbolicAccelerations> by_tree() {
        margins_.clear();
        if (rows_.empty()) {
            const std::optional<TreeSolution> tree = solve_tree(model_->description, *model_, *g_);
            if (!tree) {
                return std::nullopt;
            }
            require_pivots(*tree);
            return SymbolicAccelerations{tree->solution, margins_};
        }
        const std::optional<OpenTree> tree = open_tree(*model_, *g_);
        if (!tree) {
            return std::nullopt;
        }
        require_pivots(tree->free);
        ForwardSweeps sweeps(*g_, tree->pushed);
        const std::vector<Id>& unheld = tree->free.solution;
        std::vector<Id> a = response(sweeps, constraint_force(sweeps, unheld));
        for (std::size_t j = 0; j < size_; ++j) {
            a[j] = g_->add(unheld[j], a[j]);
        }
        return checked(a, unheld);
    }

private:
    /// The least angle, in rad, between a row and the span of the earlier ones. It is twice the
    /// solver's `weak_pivot`, since a fixed order shows a loss of rank later than full pivoting
    /// does.
    static constexpr double least_angle = 0.04;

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

    void require_pivots(const TreeSolution& tree) {
        for (std::size_t k = 0; k < tree.pivots.size(); ++k) {
            require_pivot(tree.pivots[k], tree.diagonal[k]);
        }
    }

    /// Requires |value| ≤ bound, also where both are zero.
    void require_within(Id value, Id bound) {
        require_positive(g_->add(g_->subtract(bound, absolute(value)),
                                 g_->constant((std::numeric_limits<double>::min)())));
    }

    Id inner(const std::vector<Id>& a, const std::vector<Id>& b, Id sum = Graph::zero) {
        for (std::size_t j = 0; j < size_; ++j) {
            sum = g_->add(sum, g_->multiply(a[j], b[j]));
        }
        return sum;
    }

    /// The lower triangle of [M Gᵀ; G 0].
    std::vector<Id> bordered(const std::vector<Id>& mass) const {
        std::vector<Id> lower;
        auto entry = mass.begin();
        for (std::size_t j = 0; j < size_; ++j) {
            for (std::size_t i = j; i < size_; ++i) {
                lower.push_back(*entry++);
            }
            for (const SymbolicRow& row : rows_) {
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

    /// Decides whether a row is redundant, from the squares of its distance from the span of the
    /// earlier rows and of its size.
    bool judge_row(std::size_t i, Id distance, Id size) {
        is_redundant_[i] = vanishes(distance) ? 1 : 0;
        if (is_redundant_[i] != 0) {
            require_within(distance, g_->scale(tolerance::solved, size));
        } else {
            require_positive(g_->subtract(distance, g_->scale(least_angle * least_angle, size)));
        }
        return is_redundant_[i] != 0;
    }

    /// With the diagonal of M for its metric, a row's pivot is minus the square of that distance.
    void judge_rank(const std::vector<Id>& mass) {
        if (rows_.empty()) {
            return;
        }
        std::vector<Id> diagonal(mass.size());
        std::vector<Id> inverses;
        for (std::size_t j = 0; j < size_; ++j) {
            diagonal[diagonal_place(j)] = mass[diagonal_place(j)];
            inverses.push_back(g_->reciprocal(mass[diagonal_place(j)]));
        }
        const auto judge = [&](std::size_t j, Id pivot) {
            return j >= size_ && judge_row(j - size_, g_->scale(-1, pivot),
                                           inner(rows_[j - size_].sizes, inverses));
        };
        const SymbolicLdlt rank(*g_, bordered(diagonal), std::vector<Id>(size_ + rows_.size()),
                                most_nodes_, judge);
    }

    /// M⁻¹ f, from the sweeps of `OpenTree::pushed`.
    static std::vector<Id> response(ForwardSweeps& sweeps, const std::vector<Id>& force) {
        return sweeps.along([&force](const Node& leaf) {
            return leaf.op == Op::acceleration ? force[leaf.index()] : Graph::zero;
        });
    }

    /// Gᵀλ. The metric of the rows is here the whole of M, whose diagonal alone would cost more.
    std::vector<Id> constraint_force(ForwardSweeps& sweeps, const std::vector<Id>& unheld) {
        std::vector<Id> lower;
        std::vector<Id> sizes;
        std::vector<Id> loads;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            // Past the limit the result is useless, and so the sweeps are saved.
            const std::vector<Id> column =
                g_->size() > most_nodes_ ? unheld : response(sweeps, rows_[i].slopes);
            sizes.push_back(inner(rows_[i].slopes, column));
            for (std::size_t k = i; k < rows_.size(); ++k) {
                lower.push_back(inner(rows_[k].slopes, column));
            }
            loads.push_back(g_->scale(-1, inner(rows_[i].slopes, unheld, rows_[i].bias)));
        }
        const SymbolicLdlt solve(*g_, lower, loads, most_nodes_, [&](std::size_t i, Id pivot) {
            return judge_row(i, pivot, sizes[i]);
        });
        const std::vector<Id> turns = squared_turns(*model_, *g_);
        const Id least = g_->constant(least_angle * least_angle);
        std::vector<Id> force(size_);
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            if (is_redundant_[i] == 0) {
                require_positive(g_->subtract(slope_share(rows_[i], turns, *g_), least));
            }
            for (std::size_t j = 0; j < size_; ++j) {
                force[j] = g_->add(force[j], g_->multiply(rows_[i].slopes[j], solve.solution[i]));
            }
        }
        return force;
    }

    /// Requires G a + b = 0 in each row that was left out, beside the sizes of its terms. `unheld`
    /// has the size of q'' without constraints.
    SymbolicAccelerations checked(const std::vector<Id>& a, const std::vector<Id>& unheld) {
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            if (is_redundant_[i] == 0) {
                continue;
            }
            const SymbolicRow& row = rows_[i];
            Id scale = absolute(row.bias);
            for (std::size_t j = 0; j < size_; ++j) {
                scale = g_->add(scale, g_->add(absolute(g_->multiply(row.slopes[j], a[j])),
                                               absolute(g_->multiply(row.slopes[j], unheld[j]))));
            }
            require_within(inner(row.slopes, a, row.bias), g_->scale(tolerance::distinct, scale));
        }
        return {a, margins_};
    }

    const Dynamics* dynamics_;
    const Model* model_;
    Graph* g_;
    std::size_t most_nodes_;
    std::size_t size_;
    std::vector<SymbolicRow> rows_;
    std::vector<char> is_redundant_;
    std::vector<Id> margins_;
};

} // namespace routh::detail
