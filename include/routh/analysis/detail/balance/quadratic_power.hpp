#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities.hpp>
#include <routh/expression/detail/local_copy.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/linear/detail/modes/linear_findings.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

/// A power P(q, δv) with P(q, 0) = 0, judged by its quadratic part −δvᵀC δv/2 at a balance. If P is
/// analytic, has no linear part at any q, and does not depend on the rates that C leaves undamped,
/// then its remainder is of higher order in the others, and a definite C on those decides its sign.
/// Gyroscopic forces pass, because their power depends on no rate.
template <Real Scalar>
class QuadraticPower {
public:
    /// `power` is a node of `local`, whose velocities stand for δv.
    QuadraticPower(LocalCopy<>& local, Id power, const Forces<Scalar>& balance)
        : local_(&local), power_(power), balance_(&balance),
          size_(static_cast<std::size_t>(balance.size())), no_change_(size_) {}

    /// Whether that is proved in a neighbourhood of the balance. It also is if C is positive and P
    /// is c(q) times one of the `squares`, nodes that are never negative.
    bool is_never_positive(const std::vector<Id>& squares) {
        Graph& g = local_->graph;
        if (is_singular_at(Evaluator(g, {power_}), point())) {
            return false;
        }
        slopes_ = gradient(g, {power_}, {Graph::one}, Op::velocity, size_);
        ForwardSweeps sweeps(g, slopes_);
        std::vector<Id> hessian;
        for (std::size_t j = 0; j < size_; ++j) {
            hessian = concatenated(std::move(hessian), sweeps.by(Op::velocity, j));
        }
        const Dense<Scalar> damping = damping_of(hessian);
        Column<Scalar> weights(damping.rows());
        Dense<Scalar> mass = identity<Scalar>(damping.rows());
        for (Index i = 0; i < weights.size(); ++i) {
            weights[i] = balance_->weight(i);
            mass(i, i) /= weights[i] * weights[i];
        }
        const Elimination<Scalar> factors(damping, weights, weights);
        const std::vector<Index> damped = factors.pivot_columns();
        const auto part = [&damped](const Dense<Scalar>& matrix) {
            return selected_rows(selected_columns(matrix, damped), damped);
        };
        if (sign_of(part(damping), part(mass)) != Sign::definite ||
            !provably_vanish(at_steady_rates(slopes_))) {
            return false;
        }
        const auto is_multiple = [&](Id square) {
            return !damped.empty() && provably_vanish(slopes_of_ratio(square));
        };
        return provably_vanish(slopes_along(factors.null_space())) ||
               std::any_of(squares.begin(), squares.end(), is_multiple) ||
               provably_vanish(undamped_slopes(at_steady_rates(hessian), damped));
    }

private:
    Point point() const { return {balance_->q.data(), no_change_.data()}; }

    Dense<Scalar> damping_of(const std::vector<Id>& hessian) const {
        const std::vector<Measured> values = Evaluator(local_->graph, hessian)(point());
        Dense<Scalar> damping = identity<Scalar>(balance_->size());
        std::transform(values.begin(), values.end(), damping.data(),
                       [](const Measured& x) { return unless_rounding(-x.value, x.magnitude); });
        return damping;
    }

    std::vector<Id> at_steady_rates(const std::vector<Id>& ids) {
        return (*local_)(Evaluator(local_->graph, ids), point(),
                         [](const Node& /*leaf*/) { return Graph::zero; });
    }

    bool provably_vanish(const std::vector<Id>& ids) const {
        const TestBench bench(local_->graph, ids, size_, 0, {});
        return bench.provably_vanish(bench.outputs);
    }

    /// The slopes of P along some constant rates.
    std::vector<Id> slopes_along(const Dense<Scalar>& rates) {
        Graph& g = local_->graph;
        std::vector<Id> sums(static_cast<std::size_t>(rates.cols()));
        for (std::size_t k = 0; k < sums.size(); ++k) {
            for (std::size_t i = 0; i < size_; ++i) {
                const Scalar rate = rates(static_cast<Index>(i), static_cast<Index>(k));
                sums[k] = g.add(sums[k], g.scale(rate, slopes_[i]));
            }
        }
        return sums;
    }

    /// The numerators of ∂(P/other)/∂δv.
    std::vector<Id> slopes_of_ratio(Id other) {
        Graph& g = local_->graph;
        std::vector<Id> slopes = gradient(g, {other}, {power_}, Op::velocity, size_);
        for (std::size_t i = 0; i < size_; ++i) {
            slopes[i] = g.subtract(g.multiply(slopes_[i], other), slopes[i]);
        }
        return slopes;
    }

    /// The slopes of P along undamped rates that turn with q. They are what is left of its gradient
    /// when Gaussian elimination, on the expressions, takes the `damped` rates out of its Hessian.
    std::vector<Id> undamped_slopes(std::vector<Id> hessian, const std::vector<Index>& damped) {
        Graph& g = local_->graph;
        std::vector<Id> left = slopes_;
        for (const Index pivot : damped) {
            const auto p = static_cast<std::size_t>(pivot);
            const Id slope = std::exchange(left[p], Graph::zero);
            for (std::size_t i = 0; i < size_; ++i) {
                if (i == p || hessian[size_ * i + p] == Graph::zero) {
                    continue;
                }
                const Id share = g.divide(std::exchange(hessian[size_ * i + p], Graph::zero),
                                          hessian[size_ * p + p]);
                left[i] = g.subtract(left[i], g.multiply(share, slope));
                for (std::size_t j = 0; j < size_; ++j) {
                    if (Id& entry = hessian[size_ * i + j]; j != p) {
                        entry = g.subtract(entry, g.multiply(share, hessian[size_ * p + j]));
                    }
                }
            }
            std::fill_n(hessian.begin() + pivot * balance_->size(), size_, Graph::zero);
        }
        return left;
    }

    LocalCopy<>* local_;
    Id power_;
    const Forces<Scalar>* balance_;
    std::size_t size_;
    std::vector<double> no_change_;
    /// ∂P/∂δv.
    std::vector<Id> slopes_;
};

} // namespace routh::detail
