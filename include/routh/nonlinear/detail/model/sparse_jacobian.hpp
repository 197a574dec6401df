#pragma once

#include <routh/core/detail/lazy.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/integrate/detail/slope_pattern.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace routh::detail {

/// The nonzero derivatives of a model's implicit equations, compiled.
struct SparseJacobian {
    /// Null if there are no constraints and the derivatives fill more than a quarter of their
    /// matrices, where a dense factorisation is faster.
    std::shared_ptr<const SlopePattern> pattern;
    Tape tape;
    /// The constraints' speeds s and gaps c: compiled, and with their rounding.
    Tape departure;
    Evaluator measured_departure;
    /// Made by `explicit_pattern_of`.
    Lazy<std::shared_ptr<const SlopePattern>> explicit_pattern;
};

template <class...>
std::shared_ptr<const SparseJacobian> derive_sparse_jacobian(const Model& model) {
    const auto pattern = std::make_shared<SlopePattern>();
    const std::size_t n = pattern->n = model.description.size;
    pattern->m = model.description.constraints.size();
    Graph g = model.recording.graph;
    std::vector<Id> values;
    const auto add_rows = [&](const std::vector<Id>& rows, std::size_t first_row) {
        ForwardSweeps sweeps(g, rows);
        std::size_t first_column = 0;
        for (const Op leaf :
             {Op::position, Op::velocity, Op::acceleration, Op::multiplier, Op::time}) {
            for (const auto& [row, column, value] : sweeps.nonzeros(leaf)) {
                pattern->places.push_back({first_row + static_cast<std::size_t>(row),
                                           first_column + static_cast<std::size_t>(column)});
                values.push_back(value);
            }
            first_column += leaf == Op::multiplier ? pattern->m : n;
        }
    };
    const std::vector<Id> departure =
        concatenated(model.constraints.speeds, model.constraints.gaps);
    add_rows(departure, pattern->first_speed());
    pattern->manifold_count = values.size();
    add_rows(model.residuals(g), 0);
    add_rows(model.constraints.accelerations(g), n);
    const auto jacobian = std::make_shared<SparseJacobian>();
    if (pattern->m > 0 || 4 * values.size() <= 3 * n * n) {
        jacobian->pattern = pattern;
        jacobian->tape = compile(g, values, n);
        jacobian->departure = compile(g, departure, n);
        jacobian->measured_departure = Evaluator(g, departure);
    }
    return jacobian;
}

/// The pattern with the rows q''(q, v, t) − a in place of those of the forces and of s'. After the
/// places of s and c it has the columns by q, v and t in full, and then the diagonal by a.
template <class...>
const std::shared_ptr<const SlopePattern>& explicit_pattern_of(const SparseJacobian& jacobian) {
    return jacobian.explicit_pattern.get([&jacobian] {
        const auto pattern = std::make_shared<SlopePattern>(*jacobian.pattern);
        const std::size_t n = pattern->n;
        pattern->places.resize(pattern->manifold_count);
        for (std::size_t j = 0; j <= 2 * n; ++j) {
            for (std::size_t i = 0; i < n; ++i) {
                pattern->places.push_back({i, j < 2 * n ? j : pattern->time_column()});
            }
        }
        for (std::size_t i = 0; i < n; ++i) {
            pattern->places.push_back({i, 2 * n + i});
        }
        return std::shared_ptr<const SlopePattern>(pattern);
    });
}

} // namespace routh::detail
