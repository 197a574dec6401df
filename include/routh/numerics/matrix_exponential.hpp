#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/sample_block.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

/// x' = dynamics x + inputs u(t).
template <Real Scalar>
struct FirstOrder {
    Dense<Scalar> dynamics;
    Dense<Scalar> inputs;
    /// A bound on the norm that `dynamics` has once it is balanced, in 1/s.
    Scalar fastest_rate = 0;
};

/// The exact step x(h) = e^(A h) x(0) + Σ_k G_k c_k under the input u(τ) = Σ_k c_k (τ/h)^k.
///
/// It uses scaling and squaring of a Taylor series. Eigen's exponential squares e^(A h) itself,
/// where a slow mode beside a fast one is lost in the rounding of the 1 on the diagonal. Here that
/// 1 is stored separately, as in expm1, until the diagonal entry has decayed below 1/2.
template <Real Scalar>
class Transition {
public:
    Transition(const FirstOrder<Scalar>& system, Scalar step, int degree)
        : ones_(filled<Column<Scalar>>(system.dynamics.rows(), 1, 1)) {
        int doublings = 0;
        for (; 2 * system.fastest_rate * abs(step) > 1; ++doublings) {
            step /= 2;
        }
        sum_series(system, step, degree);
        for (; doublings > 0; --doublings) {
            double_step();
        }
    }

    /// next = the state a step after x. Column k of `coefficients` is c_k.
    void apply(const Column<Scalar>& x, const Dense<Scalar>& coefficients,
               Column<Scalar>& next) const {
        std::fill_n(next.data(), next.size(), Scalar(0));
        Index k = 0;
        for (const Dense<Scalar>& response : responses_) {
            add_product(response, column_of(coefficients, k++), next.data());
        }
        add_advanced(x.data(), next.data());
    }

    /// `apply` for a block of states, one in each row, under a constant input of 1.
    void apply_to_block(const Dense<Scalar>& x, Dense<Scalar>& next) const {
        for (Index i = 0; i < x.cols(); ++i) {
            SampleBlock<Scalar> sum(responses_[0](i, 0));
            sum.add_row_times(change_, i, x.data());
            sum.add(ones_[i], column_of(x, i));
            sum.write(column_of(next, i));
        }
    }

private:
    /// e^(A h) − I = Σ (A h)^j / j!  and  G_k = h Σ (A h)^j B k!/(j + k + 1)!.
    void sum_series(const FirstOrder<Scalar>& system, const Scalar& step, int degree) {
        const Dense<Scalar> exponent = scaled(step, system.dynamics);
        Dense<Scalar> term = exponent;
        Dense<Scalar> input_term = scaled(step, system.inputs);
        change_ = zeros<Scalar>(term.rows(), term.cols());
        for (int k = 0; k <= degree; ++k) {
            responses_.push_back(zeros<Scalar>(input_term.rows(), input_term.cols()));
        }
        // The smallest entries first appear in the second or third power, so the bound on the terms
        // starts to fall that much later.
        Scalar bound = 1;
        for (int j = 0; bound > epsilon<Scalar>(); ++j) {
            add_scaled(Scalar(1), term, change_);
            Scalar weight = 1;
            int k = 0;
            for (Dense<Scalar>& response : responses_) {
                weight *= Scalar(k == 0 ? 1 : k) / Scalar(j + k + 1);
                add_scaled(weight, input_term, response);
                ++k;
            }
            term = scaled<Scalar>(Scalar(1) / Scalar(j + 2), product(exponent, term));
            input_term = scaled<Scalar>(Scalar(1) / Scalar(j + 1), product(exponent, input_term));
            if (j >= 2) {
                bound *= system.fastest_rate * abs(step) / Scalar(j - 1);
            }
        }
    }

    /// G_k(2h) = (e^(A h) G_k + Σ_j binomial(k, j) G_j) / 2^k.
    void double_step() {
        for (std::size_t k = responses_.size(); k-- > 0;) {
            Dense<Scalar> sum = advanced(responses_[k]);
            Scalar binomial = 1;
            Scalar scale = 2;
            for (std::size_t j = 0; j <= k; ++j) {
                add_scaled(binomial, responses_[j], sum);
                binomial = binomial * static_cast<Scalar>(k - j) / static_cast<Scalar>(j + 1);
                scale /= 2;
            }
            responses_[k] = scaled(scale, sum);
        }
        Dense<Scalar> doubled = advanced(change_);
        for (Index j = 0; j < ones_.size(); ++j) {
            add_scaled(ones_[j], column_of(change_, j), ones_.size(), column_of(doubled, j));
            if (ones_[j] != 0 && 2 * doubled(j, j) < -1) {
                doubled(j, j) += 1;
                ones_[j] = 0;
            }
        }
        change_ = std::move(doubled);
    }

    /// sum += e^(A h) x.
    void add_advanced(const Scalar* x, Scalar* sum) const {
        add_product(change_, x, sum);
        for (Index i = 0; i < ones_.size(); ++i) {
            sum[i] += ones_[i] * x[i];
        }
    }

    /// e^(A h) · matrix.
    Dense<Scalar> advanced(const Dense<Scalar>& matrix) const {
        Dense<Scalar> result = zeros<Scalar>(matrix.rows(), matrix.cols());
        for (Index j = 0; j < matrix.cols(); ++j) {
            add_advanced(column_of(matrix, j), column_of(result, j));
        }
        return result;
    }

    // e^(A h) = diag(ones_) + change_
    Column<Scalar> ones_;
    Dense<Scalar> change_;
    std::vector<Dense<Scalar>> responses_;
};

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template class Transition<double>;
} // namespace routh::detail
#endif
