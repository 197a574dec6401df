#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/integrate/detail/slope_pattern.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/sparse_jacobian.hpp>
#include <routh/nonlinear/detail/model/stiff_terms.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <vector>

namespace routh::detail {

template <class... None>
const SparseJacobian& sparse_jacobian_of(const Model& model) {
    return *model.sparse_jacobian.get([&model] { return derive_sparse_jacobian<None...>(model); });
}

ROUTH_ENGINE
bool sparse_slopes(const Dynamics& dynamics, const Point& point, SparseSlopes& slopes) {
    const Model& model = *dynamics.model;
    ActiveSet& constraints = slopes.constraints;
    const bool is_dense =
        model.route == Route::dense || dynamics.size() <= most_unrolled_coordinates;
    if (dynamics.is_constrained()
            ? !model.description.engine->active_set(dynamics, point, constraints)
            : is_dense || !dynamics.callbacks.empty()) {
        return false;
    }
    const SparseJacobian& jacobian = sparse_jacobian_of(model);
    if (!jacobian.pattern) {
        return false;
    }
    const std::size_t n = jacobian.pattern->n;
    const std::size_t m = jacobian.pattern->m;
    const bool is_implicit = m == 0 || (constraints.is_determinate && dynamics.callbacks.empty());
    const auto& pattern = is_implicit ? jacobian.pattern : explicit_pattern_of(jacobian);
    if (slopes.pattern != pattern || slopes.parameters != dynamics.parameters) {
        slopes.pattern = pattern;
        slopes.parameters = dynamics.parameters;
        slopes.numbers = jacobian.tape.bind(dynamics.parameters);
        slopes.departure_numbers = jacobian.departure.bind(dynamics.parameters);
    }
    slopes.is_active.assign(pattern->row_count(), 1);
    for (std::size_t i = 0; i < m; ++i) {
        const char holds = constraints.holds[i];
        slopes.is_active[n + i] = is_implicit ? holds : '\0';
        slopes.is_active[n + m + i] = holds;
        slopes.is_active[n + 2 * m + i] =
            binds_positions(model.constraints.kinds[i]) ? holds : '\0';
    }
    const double* const values = jacobian.tape.run(
        slopes.numbers,
        {point.q, point.v, point.time, point.a, nullptr, constraints.multipliers.data()}, n);
    slopes.values.assign(values,
                         values + (is_implicit ? pattern->places.size() : pattern->manifold_count));
    if (!is_implicit) {
        Eigen::MatrixXd columns(dynamics.size(), 2 * dynamics.size() + 1);
        model.description.engine->differentiate(dynamics, Outputs::by_state, point, columns);
        slopes.values.insert(slopes.values.end(), columns.data(), columns.data() + columns.size());
        slopes.values.resize(pattern->places.size(), -1);
    }
    return m > 0 || all_finite(slopes.values);
}

ROUTH_ENGINE
void departure_at(const Dynamics& dynamics, const Point& point, const SparseSlopes& slopes,
                  const std::vector<double>& level, bool is_measured, std::vector<double>& result) {
    const SparseJacobian& jacobian = sparse_jacobian_of(*dynamics.model);
    const double* const values =
        jacobian.departure.run(slopes.departure_numbers, point, jacobian.pattern->n);
    result.assign(values, values + 2 * jacobian.pattern->m);
    for (std::size_t i = 0; i < level.size(); ++i) {
        result[i] -= level[i];
    }
    if (is_measured) {
        const std::vector<Measured> sizes = jacobian.measured_departure(
            {point.q, point.v, point.time, nullptr, slopes.parameters.data()});
        for (std::size_t i = 0; i < result.size(); ++i) {
            result[i] = unless_rounding(result[i], sizes[i].magnitude);
        }
    }
}

} // namespace routh::detail
