#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/model/articulation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/rest_terms.hpp>
#include <routh/numerics/dense.hpp>

namespace routh::detail {

/// Fills in the terms of a tree of joints that rests in a plain equilibrium, from tapes that are
/// recorded once. Returns false for any other balance, and wherever that is in doubt.
template <class...>
bool linearize_resting_tree(const Dynamics& dynamics, const Balance& balance,
                            const Column<double>& q, const Column<double>& v, RestTerms& terms) {
    const Articulation* const tree = dynamics.description().articulation.get();
    return tree != nullptr && all_zero(v) && balance.held.empty() && balance.accelerating.empty() &&
           is_finite(balance.time.value_or(0)) && tree->linearize(dynamics, q.data(), terms);
}

} // namespace routh::detail
