#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/nonlinear/detail/constraints/constraint_layout.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/numerics/pattern.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <vector>

namespace routh::detail {

/// The forces and the limits of friction that depend on multipliers, with their derivatives: the
/// values of `ConstraintModel::laws_and_slopes`, for a whole system or for a part of one.
template <class... None>
class LawValues {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;

    /// A part needs a vector of all the system's multipliers, in which to write its own. Those of
    /// the rows that are in no part must be zero.
    void borrow(Vector& all_multipliers) { all_multipliers_ = &all_multipliers; }

    void evaluate(const ConstraintTerms<>& terms, const Vector& multipliers) {
        const ConstraintLayout<>& layout = *terms.layout;
        const Dynamics& dynamics = *terms.dynamics;
        values_.setZero(layout.law_count() + layout.law_slopes.entries());
        if (dynamics.constraints().used.empty() && layout.frictions.empty()) {
            return;
        }
        const ConstraintTerms<>& all = terms.whole == nullptr ? terms : *terms.whole;
        Point point{all.q.data(), all.v.data(), all.time};
        if (terms.whole == nullptr) {
            point.multipliers = multipliers.data();
            std::copy_n(dynamics.run(Outputs::laws, point), values_.size(), values_.data());
            return;
        }
        scatter(multipliers, layout.rows, *all_multipliers_);
        point.parameters = dynamics.parameters.data();
        point.multipliers = all_multipliers_->data();
        interpret(layout.laws, point);
    }

    /// For an impact, subtracts the laws at λ = 0, since a finite force has no impulse.
    /// `is_unloaded` says that the present values are those.
    void drop_steady_part(const ConstraintLayout<>& layout, bool is_unloaded) {
        if (is_unloaded) {
            steady_ = values_.head(layout.law_count());
        }
        values_.head(layout.law_count()) -= steady_;
    }

    const double* data() const { return values_.data(); }

    /// Adds a multiple of the laws' derivatives by one multiplier.
    void add_slopes(const ConstraintLayout<>& layout, Index row, double factor, Vector& sum) const {
        const Pattern& pattern = layout.law_slopes;
        for (Index k = pattern.begin(row); k < pattern.end(row); ++k) {
            sum[pattern[k]] += factor * values_[layout.law_count() + k];
        }
    }

private:
    /// A part has no tape, and needs none of an `Evaluator`'s estimates of rounding.
    void interpret(const Evaluator& laws, const Point& point) {
        nodes_.clear();
        for (const Node& node : laws.nodes()) {
            const auto [a, b, c] = node.operands;
            if (operand_count(node.op) == 0) {
                nodes_.push_back(point.value_of(node));
            } else {
                nodes_.push_back(node.op == Op::scale
                                     ? node.number * nodes_[a]
                                     : apply(node.op, nodes_[a], nodes_[b], nodes_[c]));
            }
        }
        double* next = values_.data();
        for (const Id output : laws.outputs()) {
            *next++ = nodes_[output];
        }
    }

    Vector values_;
    Vector steady_;
    Vector* all_multipliers_ = nullptr;
    std::vector<double> nodes_;
};

} // namespace routh::detail
