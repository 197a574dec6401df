#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
void GivenState::check(const std::vector<std::string>& names, const std::string& state) const {
    const auto require = [&names](const std::string& name, const std::vector<double>& values) {
        if (values.size() != names.size()) {
            fail(name, " has ", values.size(), " entries; give one for each of the ", names.size(),
                 " coordinates");
        }
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!is_finite(values[i])) {
                fail(name, "[", i, "] is ", values[i], "; give a finite number for ", names[i]);
            }
        }
    };
    require(state + ".q", q);
    require(state + ".v", v);
    require_finite("time", time);
    if (has_accelerations) {
        require("accelerations", a);
    }
}

} // namespace routh::detail
