#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <string>
#include <vector>

namespace routh::detail {

/// A combination of coordinates for a message, as in "x1 - 0.5 x2".
template <Real Scalar>
std::string combination_text(const Column<Scalar>& factors, const std::vector<std::string>& names) {
    std::string sum;
    for (Index i = 0; i < factors.size(); ++i) {
        append_term(sum, static_cast<double>(factors[i]), name_of(names, i));
    }
    return sum.empty() ? "0" : sum;
}

} // namespace routh::detail
