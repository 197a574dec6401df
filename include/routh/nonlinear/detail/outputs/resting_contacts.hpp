#pragma once

#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/contact_margins.hpp>

#include <cmath>
#include <vector>

namespace routh::detail {

/// For each constraint, whether it is a contact that touches and has no speed.
template <class...>
std::vector<char> resting_contacts(const ConstraintTerms<>& terms, const Margins<>& margins) {
    std::vector<char> resting;
    for (Index i = 0; i < terms.count(); ++i) {
        const bool rests =
            margins.touches(terms, i) && std::abs(terms.speeds[i]) <= margins.slow[i];
        resting.push_back(rests ? 1 : 0);
    }
    return resting;
}

} // namespace routh::detail
