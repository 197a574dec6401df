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

/// q'' = by_position q + by_velocity v + loads u(t), for x = (q, v). Its `fastest_rate` is a bound
/// in any units, and a close one if all coordinates have the same.
template <Real Scalar>
FirstOrder<Scalar> first_order_form(const Dense<Scalar>& by_position,
                                    const Dense<Scalar>& by_velocity, const Dense<Scalar>& loads) {
    const Index size = loads.rows();
    FirstOrder<Scalar> system{zeros<Scalar>(2 * size, 2 * size),
                              zeros<Scalar>(2 * size, loads.cols()),
                              sqrt(one_norm(by_position)) + one_norm(by_velocity)};
    for (Index i = 0; i < size; ++i) {
        system.dynamics(i, size + i) = 1;
        for (Index j = 0; j < size; ++j) {
            system.dynamics(size + i, j) = by_position(i, j);
            system.dynamics(size + i, size + j) = by_velocity(i, j);
        }
        for (Index j = 0; j < loads.cols(); ++j) {
            system.inputs(size + i, j) = loads(i, j);
        }
    }
    return system;
}

/// The exact step x(h) = e^(A h) x(0) + Σ_k G_k c_k under the input u(τ) = Σ_k c_k (τ/h)^k.
///
/// It uses scaling and squaring of a Taylor series. Eigen's exponential squares e^(A h) itself,
/// where a slow mode beside a fast one is lost in the rounding of the 1 on the diagonal. Here that
/// 1 is stored separately, as in expm1, until the diagonal entry has decayed below 1/2.
template <Real Scalar>
class Transition {
public:
    Transition(const FirstOrder<Scalar>& system, Scalar step, int degree) {
        int doublings = 0;
        for (; 2 * system.fastest_rate * abs(step) > 1; ++doublings) {
            step /= 2;
        }
        // The smallest entries first appear in the second or third power, so the bound on the terms
        // starts to fall that much later.
        int order = 2;
        for (Scalar bound = 1; bound > epsilon<Scalar>(); ++order) {
            bound *= system.fastest_rate * abs(step) / Scalar(order - 1);
        }
        sum_series(system, step, degree, order);
        for (; doublings > 0; --doublings) {
            double_step();
        }
    }

    /// The series up to h^order in place of the exact step, under a constant input.
    static Transition truncated(const FirstOrder<Scalar>& system, const Scalar& step, int order) {
        Transition series;
        series.sum_series(system, step, 0, order);
        return series;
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

    /// Takes `count` steps from x, under a constant input of 1.
    void repeat(Index count, Column<Scalar>& x) const {
        Column<Scalar> next = x;
        for (; count > 0; --count) {
            std::copy_n(responses_[0].data(), x.size(), next.data());
            add_advanced(x.data(), next.data());
            x.swap(next);
        }
    }

    /// One such step for a block of states, one in each row.
    void apply_to_block(const Dense<Scalar>& x, Dense<Scalar>& next) const {
        for (Index i = 0; i < x.cols(); ++i) {
            SampleBlock<Scalar> sum(responses_[0](i, 0));
            sum.add_row_times(change_, i, x.data());
            sum.add(ones_[i], column_of(x, i));
            sum.write(column_of(next, i));
        }
    }

    /// From a block of affine functions of the state after such a step, the same as functions of
    /// the state before it. Each is a row of coefficients of (x, 1).
    void precede_block(const Scalar* after, Scalar* before) const {
        const Index size = ones_.size();
        for (Index j = 0; j <= size; ++j) {
            SampleBlock<Scalar> sum(0);
            sum.add_products(j < size ? column_of(change_, j) : responses_[0].data(), 1, size,
                             after);
            sum.add(j < size ? ones_[j] : Scalar(1), after + j * sample_block);
            sum.write(before + j * sample_block);
        }
    }

    /// Becomes the step over 2h, with G_k(2h) = (e^(A h) G_k + Σ_j binomial(k, j) G_j) / 2^k.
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
        multiply_by(*this);
    }

    /// The step over count · h, for count ≥ 1 and a constant input, by binary powering.
    Transition power(std::size_t count) const {
        Transition result = *this;
        std::size_t bit = 1;
        while (bit <= count / 2) {
            bit *= 2;
        }
        while ((bit /= 2) > 0) {
            result.double_step();
            if ((count & bit) != 0) {
                result.responses_[0] = plus(advanced(result.responses_[0]), responses_[0]);
                result.multiply_by(*this);
            }
        }
        return result;
    }

private:
    Transition() = default;

    /// e^(A h) − I = Σ (A h)^j / j!  and  G_k = h Σ (A h)^j B k!/(j + k + 1)!, up to h^order.
    void sum_series(const FirstOrder<Scalar>& system, const Scalar& step, int degree, int order) {
        const Dense<Scalar> exponent = scaled(step, system.dynamics);
        Dense<Scalar> term = exponent;
        Dense<Scalar> input_term = scaled(step, system.inputs);
        ones_ = filled<Column<Scalar>>(term.rows(), 1, 1);
        Column<Scalar> spare = ones_;
        change_ = zeros<Scalar>(term.rows(), term.cols());
        responses_ = std::vector(static_cast<std::size_t>(degree) + 1,
                                 zeros<Scalar>(input_term.rows(), input_term.cols()));
        for (int j = 0; j < order; ++j) {
            add_scaled(Scalar(1), term, change_);
            Scalar weight = 1;
            int k = 0;
            for (Dense<Scalar>& response : responses_) {
                weight *= Scalar(k == 0 ? 1 : k) / Scalar(j + k + 1);
                add_scaled(weight, input_term, response);
                ++k;
            }
            next_term(exponent, j + 2, term, spare);
            next_term(exponent, j + 1, input_term, spare);
        }
    }

    /// term = exponent · term / divisor, in place. `spare` has the length of a column.
    static void next_term(const Dense<Scalar>& exponent, int divisor, Dense<Scalar>& term,
                          Column<Scalar>& spare) {
        const Scalar factor = Scalar(1) / Scalar(divisor);
        for (Index j = 0; j < term.cols(); ++j) {
            for (Index i = 0; i < term.rows(); ++i) {
                spare[i] = factor * term(i, j);
                term(i, j) = 0;
            }
            add_paired_product(exponent, spare.data(), column_of(term, j));
        }
    }

    /// `add_product` for a square matrix. A small one of even size is taken in 2 × 2 pieces.
    static void add_paired_product(const Dense<Scalar>& matrix, const Scalar* x, Scalar* sum) {
        const Index rows = matrix.rows();
        if (rows > 12 || rows % 2 != 0) {
            add_product(matrix, x, sum);
            return;
        }
        for (Index i = 0; i < rows; i += 2) {
            Scalar first = sum[i];
            Scalar second = sum[i + 1];
            for (Index j = 0; j < rows; j += 2) {
                first += matrix(i, j) * x[j] + matrix(i, j + 1) * x[j + 1];
                second += matrix(i + 1, j) * x[j] + matrix(i + 1, j + 1) * x[j + 1];
            }
            sum[i] = first;
            sum[i + 1] = second;
        }
    }

    /// Multiplies e^(A h) by that of a later step, which may be this one.
    void multiply_by(const Transition& later) {
        Dense<Scalar> change = later.advanced(change_);
        for (Index j = 0; j < ones_.size(); ++j) {
            add_scaled(ones_[j], column_of(later.change_, j), ones_.size(), column_of(change, j));
            ones_[j] *= later.ones_[j];
            if (ones_[j] != 0 && 2 * change(j, j) < -1) {
                change(j, j) += 1;
                ones_[j] = 0;
            }
        }
        change_ = std::move(change);
    }

    /// sum += e^(A h) x.
    void add_advanced(const Scalar* x, Scalar* sum) const {
        add_paired_product(change_, x, sum);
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
