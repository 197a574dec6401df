#pragma once

#include <routh/core/detail/polymorphic.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_layout.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/dense_factorisation.hpp>
#include <routh/nonlinear/detail/constraints/factorisation.hpp>
#include <routh/nonlinear/detail/constraints/layout_split.hpp>
#include <routh/nonlinear/detail/constraints/sparse_factorisation.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <iterator>
#include <vector>

namespace routh::detail {

/// Factorises each independent block of the saddle-point system apart: by sparse matrices if it is
/// large and G is mostly zero, and otherwise by dense ones.
template <class... None>
class SplitFactorisation final : public Factorisation {
public:
    void factor(const ConstraintTerms<>& terms, const Flags& holds, Metric metric) override {
        count_ = terms.count();
        for (Block& block : factored_.enter(terms, holds)) {
            block.factors->factor(block.terms, block.chosen, metric);
        }
        summarise();
    }

    void solve(const ConstraintTerms<>& terms, const Eigen::VectorXd& load, const double* bias,
               bool is_motion, Eigen::VectorXd& x, Eigen::VectorXd& multipliers) override {
        x.resize(terms.size());
        multipliers.setZero(terms.count());
        for (Block& block : factored_.blocks) {
            const auto& layout = *block.terms.layout;
            block.terms.whole = &terms;
            gather(load.data(), layout.coordinates, block.load);
            gather(bias, layout.rows, block.bias);
            block.factors->solve(block.terms, block.load, block.bias.data(), is_motion, block.x,
                                 block.multipliers);
            scatter(block.x, layout.coordinates, x);
            scatter(block.multipliers, layout.rows, multipliers);
        }
        // A block may have changed to its dense factorisation.
        summarise();
    }

    Rank rank() const override { return rank_; }
    const std::vector<Index>& redundant_rows() const override { return redundant_; }

    Eigen::MatrixXd self_stresses() const override {
        Eigen::MatrixXd all = Eigen::MatrixXd::Zero(count_, std::ssize(redundant_));
        Index column = 0;
        for (const Block& block : factored_.blocks) {
            const Eigen::MatrixXd own = block.factors->self_stresses();
            for (Index k = 0; k < own.cols(); ++k, ++column) {
                for (Index i = 0; i < own.rows(); ++i) {
                    all(block.terms.layout->rows[i], column) = own(i, k);
                }
            }
        }
        return all;
    }

    double pick_rows(const ConstraintTerms<>& terms, const Flags& chosen,
                     double threshold) override {
        double next = 0;
        picked_.clear();
        for (Block& block : projected_.enter(terms, chosen)) {
            if (block.terms.count() > 0) {
                next =
                    std::max(next, block.factors->pick_rows(block.terms, block.chosen, threshold));
                block.append(block.factors->picked_rows(), picked_);
            }
        }
        return next;
    }

    const std::vector<Index>& picked_rows() const override { return picked_; }

    void closing_step(const ConstraintTerms<>& terms, Eigen::VectorXd& step) override {
        step.setZero(terms.size());
        for (Block& block : projected_.blocks) {
            if (block.terms.count() > 0) {
                block.terms.whole = &terms;
                gather(terms.gaps.data(), block.terms.layout->rows, block.terms.gaps);
                block.factors->closing_step(block.terms, block.x);
                scatter(block.x, block.terms.layout->coordinates, step);
            }
        }
    }

private:
    struct Block {
        /// Appends some of its rows to a list, in the numbering of the whole.
        void append(const std::vector<Index>& own, std::vector<Index>& all) const {
            for (const Index i : own) {
                all.push_back(terms.layout->rows[i]);
            }
        }

        ConstraintTerms<None...> terms;
        Polymorphic<Factorisation> factors;
        Flags chosen;
        Eigen::VectorXd load;
        Eigen::VectorXd bias;
        Eigen::VectorXd x;
        Eigen::VectorXd multipliers;
    };

    /// The blocks for one choice of rows. They keep their symbolic analysis while that stays.
    struct Blocks {
        std::vector<Block>& enter(const ConstraintTerms<>& terms, const Flags& chosen) {
            // The rows of a group of contacts change at each pivot of its search, so all count.
            acts = chosen;
            if (terms.whole != nullptr) {
                acts.setConstant(true);
            }
            const bool is_new = split.set(terms.layout, acts);
            blocks.resize(split.parts().size());
            auto block = blocks.begin();
            for (const SharedLayout& part : split.parts()) {
                if (is_new) {
                    block->factors = factorisation_for(*part);
                }
                block->terms.extract(terms, part);
                gather(chosen.data(), part->rows, block->chosen);
                ++block;
            }
            return blocks;
        }

        LayoutSplit<None...> split;
        Flags acts;
        std::vector<Block> blocks;
    };

    static Polymorphic<Factorisation> factorisation_for(const ConstraintLayout<None...>& layout) {
        if (layout.is_small() || 2 * layout.slopes.entries() > layout.size() * layout.count()) {
            return DenseFactorisation<None...>();
        }
        return SparseFactorisation<None...>();
    }

    void summarise() {
        rank_ = Rank::regular;
        redundant_.clear();
        for (const Block& block : factored_.blocks) {
            rank_ = worse_of(rank_, block.factors->rank());
            block.append(block.factors->redundant_rows(), redundant_);
        }
    }

    /// Those of `factor` and of `pick_rows`, which alternate with different rows.
    Blocks factored_;
    Blocks projected_;
    Index count_ = 0;
    Rank rank_ = Rank::regular;
    std::vector<Index> redundant_;
    std::vector<Index> picked_;
};

} // namespace routh::detail
