#pragma once

#include <routh/analysis/detail/fitting/fit_problem.hpp>
#include <routh/analysis/fit_result.hpp>
#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/row_space.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// What the Jacobian at a fit's minimum says about its values. Every decision is made on columns of
/// unit length, and so is free of the unknowns' units.
template <class... None>
class FitStatistics {
public:
    using Vector = Deferred<Column<double>, None...>;
    using Matrix = Deferred<Dense<double>, None...>;

    FitStatistics(const FitProblem<None...>& problem, const FitPoint<None...>& at)
        : problem_(&problem), at_(&at), size_(at.values.size()), lengths_(problem.effects(at)),
          has_sigma_(problem.model.runs->front().data.sigma.size() > 0) {
        result.values = at.values;
        result.sum_of_squares = at.norm * at.norm;
        result.standard_errors = zeros<double>(size_);
        for (const auto& unknown : problem.model.unknowns) {
            result.names.push_back(unknown.name);
        }
        find_undetermined();
        find_bounds();
        find_errors();
        judge_match();
    }

    Deferred<Fit, None...> result;

private:
    /// The null space of the Jacobian, with a vector for each column that depends on the others.
    void find_undetermined() {
        Vector lengths = lengths_;
        for (Index j = 0; j < size_; ++j) {
            lengths[j] = is_fixed(j) ? 0 : lengths[j];
        }
        const Matrix unit = at_->unit_columns(lengths);
        const RowSpace<double> space(unit, problem_->rank_threshold());
        Matrix directions = zeros<double>(size_, size_);
        std::vector<Index> dependent;
        for (Index j = 0; j < size_; ++j) {
            Vector shares = space.combination(columns_as<Vector>(unit, j, 1));
            if (shares[j] > 0.5 || is_fixed(j)) {
                continue;
            }
            dependent.push_back(j);
            shares[j] = -1;
            double scale = 0;
            for (Index i = 0; i < size_; ++i) {
                if (std::abs(shares[i]) > 10 * problem_->rank_threshold()) {
                    const double entry = shares[i] / (lengths[i] > 0 ? lengths[i] : 1);
                    const double lead = at_->values[i] == 0 ? 1 : at_->values[i];
                    scale = scale == 0 ? lead / entry : scale;
                    directions(i, j) = scale * entry;
                    result.standard_errors[i] = std::numeric_limits<double>::infinity();
                }
            }
            result.warnings.push_back(in_words(column_of(directions, j)));
        }
        result.undetermined = selected_columns(directions, dependent);
    }

    bool is_fixed(Index j) const {
        return problem_->unknown(j).lower == problem_->unknown(j).upper;
    }

    std::string in_words(const double* direction) const {
        std::string names;
        std::string ratio;
        int count = 0;
        bool is_scale = true;
        for (Index i = 0; i < size_; ++i) {
            if (direction[i] != 0) {
                names += (count == 0 ? "" : ", ") + problem_->unknown(i).name;
                ratio += text(count++ == 0 ? "" : " : ", std::setprecision(4), direction[i]);
                is_scale = is_scale && std::abs(direction[i] / at_->values[i] - 1) < 1e-3;
            }
        }
        if (count == 1) {
            return "the data cannot determine " + names +
                   ", which has no effect on them here; measure what it changes, or leave it out";
        }
        return "the data cannot determine " +
               (is_scale ? "the common scale of (" + names + ")"
                         : "a change of (" + names + ") in the ratio " + ratio) +
               "; hold one of them at a known value";
    }

    void find_bounds() {
        for (Index j = 0; j < size_; ++j) {
            const auto& unknown = problem_->unknown(j);
            const int side = at_->values[j] <= unknown.lower
                                 ? -1
                                 : static_cast<int>(at_->values[j] >= unknown.upper);
            result.on_bound.push_back(side);
            if (side != 0) {
                lengths_[j] = 0;
                if (result.standard_errors[j] == 0) {
                    result.standard_errors[j] = std::numeric_limits<double>::quiet_NaN();
                }
                result.warnings.push_back(
                    text(unknown.name, " rests on its ", side < 0 ? "lower" : "upper", " bound, ",
                         at_->values[j],
                         "; it has no standard error, and the others' take it as known"));
            }
        }
    }

    /// The shortest x_j with Jᵀx_j = e_j is J (JᵀJ)⁻¹ e_j, so the entries of (JᵀJ)⁻¹ are x_i·x_j.
    void find_errors() {
        const RowSpace<double> space(at_->unit_columns(lengths_), problem_->rank_threshold());
        result.degrees_of_freedom = at_->count - space.rank();
        double scatter = 1;
        if (!has_sigma_ && result.degrees_of_freedom > 0) {
            scatter = at_->norm / std::sqrt(static_cast<double>(result.degrees_of_freedom));
        } else if (!has_sigma_) {
            scatter = std::numeric_limits<double>::infinity();
            result.warnings.emplace_back("no measurement is left over to tell the scatter, so the "
                                         "errors are unknown; give sigma");
        }
        Matrix duals = zeros<double>(at_->residuals.size(), size_);
        std::vector<Index> determined;
        for (Index j = 0; j < size_; ++j) {
            if (result.standard_errors[j] == 0) {
                const Vector x = space.shortest(columns_as<Vector>(identity<double>(size_), j, 1));
                const double length = std::sqrt(dot(x, x));
                add_scaled(1 / length, x.data(), x.size(), column_of(duals, j));
                result.standard_errors[j] = scatter * length / lengths_[j];
                determined.push_back(j);
            }
        }
        const Matrix products = product(transposed(duals), duals);
        result.correlations = products;
        std::fill_n(result.correlations.data(), size_ * size_,
                    std::numeric_limits<double>::quiet_NaN());
        for (const Index i : determined) {
            for (const Index j : determined) {
                result.correlations(i, j) = i == j ? 1 : std::clamp(products(i, j), -1.0, 1.0);
            }
        }
    }

    /// With σ, χ² is tested at 5 standard deviations, by Wilson and Hilferty's cube root.
    void judge_match() {
        const auto freedom = static_cast<double>(result.degrees_of_freedom);
        const char* const causes = "; this may be a local minimum, or the model may lack something";
        if (has_sigma_ && freedom > 0) {
            const double variance = 2 / (9 * freedom);
            const double ratio = result.sum_of_squares / freedom;
            if (std::cbrt(ratio) > 1 - variance + 5 * std::sqrt(variance)) {
                result.warnings.push_back(text("the residuals are ", std::setprecision(3),
                                               std::sqrt(ratio), " times as large as sigma says",
                                               causes));
            }
        } else if (problem_->spread > 0 && at_->norm > problem_->spread / 2) {
            result.warnings.push_back(text("the residuals are ",
                                           std::round(100 * at_->norm / problem_->spread),
                                           " % of the data's own variation", causes));
        }
    }

    const FitProblem<None...>* problem_;
    const FitPoint<None...>* at_;
    Index size_;
    Vector lengths_;
    bool has_sigma_;
};

} // namespace routh::detail
