#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>

namespace routh::detail {

/// Throws unless a ratio that a user gives is from 0 to 1. One above that is nearly always a
/// percentage.
template <class...>
void require_damping_ratio(const char* name, double ratio) {
    require_non_negative(name, ratio);
    if (ratio > 1) {
        fail(name, " is ", ratio, ", which is above critical damping; give a fraction, such as ",
             "0.05 for 5 %");
    }
}

} // namespace routh::detail
