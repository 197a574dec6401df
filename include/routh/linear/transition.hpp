#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/dense.hpp>

#include <cstddef>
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
/// A Taylor series gives a short step, which is then doubled. Eigen's exponential squares e^(A h)
/// itself, where a slow mode beside a fast one is lost in the 1 on the diagonal. Here that 1 is
/// kept apart, until the entry has decayed and is better without it.
template <Real Scalar>
class Transition {
public:
    Transition(const FirstOrder<Scalar>& system, Scalar step, int degree)
        : ones_(Column<Scalar>::Ones(system.dynamics.rows())) {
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
        next.setZero();
        Index k = 0;
        for (const Dense<Scalar>& response : responses_) {
            add_product(response, coefficients.col(k++).data(), next.data());
        }
        add_product(change_, x.data(), next.data());
        next += ones_.cwiseProduct(x);
    }

private:
    /// e^(A h) − I = Σ (A h)^j / j!  and  G_k = h Σ (A h)^j B k!/(j + k + 1)!.
    void sum_series(const FirstOrder<Scalar>& system, const Scalar& step, int degree) {
        const Dense<Scalar> scaled = system.dynamics * step;
        Dense<Scalar> term = scaled;
        Dense<Scalar> input_term = system.inputs * step;
        change_.setZero(scaled.rows(), scaled.cols());
        responses_.assign(static_cast<std::size_t>(degree) + 1,
                          Dense<Scalar>::Zero(input_term.rows(), input_term.cols()));
        // The smallest entries begin at the second or third power, so the bound lags by as much.
        Scalar bound = 1;
        for (int j = 0; bound > epsilon<Scalar>(); ++j) {
            change_ += term;
            Scalar weight = 1;
            int k = 0;
            for (Dense<Scalar>& response : responses_) {
                weight *= Scalar(k == 0 ? 1 : k) / (j + k + 1);
                response += input_term * weight;
                ++k;
            }
            term = product(scaled, term) / Scalar(j + 2);
            input_term = product(scaled, input_term) / Scalar(j + 1);
            if (j >= 2) {
                bound *= system.fastest_rate * abs(step) / (j - 1);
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
                sum += responses_[j] * binomial;
                binomial = binomial * static_cast<Scalar>(k - j) / static_cast<Scalar>(j + 1);
                scale /= 2;
            }
            responses_[k] = sum * scale;
        }
        Dense<Scalar> doubled = advanced(change_);
        for (Index j = 0; j < ones_.size(); ++j) {
            doubled.col(j) += change_.col(j) * ones_[j];
            if (ones_[j] != 0 && 2 * doubled(j, j) < -1) {
                doubled(j, j) += 1;
                ones_[j] = 0;
            }
        }
        change_.swap(doubled);
    }

    /// e^(A h) · matrix.
    Dense<Scalar> advanced(const Dense<Scalar>& matrix) const {
        Dense<Scalar> result = product(change_, matrix);
        for (Index j = 0; j < matrix.cols(); ++j) {
            result.col(j) += ones_.cwiseProduct(matrix.col(j));
        }
        return result;
    }

    // e^(A h) = diag(ones_) + change_
    Column<Scalar> ones_;
    Dense<Scalar> change_;
    std::vector<Dense<Scalar>> responses_;
};

} // namespace routh::detail
