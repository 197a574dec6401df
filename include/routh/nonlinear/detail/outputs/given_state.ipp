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

ROUTH_ENGINE
std::vector<double> GivenState::with_inputs(const std::vector<std::string>& names,
                                            std::vector<double> values) const {
    for (const auto& [name, value] : inputs) {
        for (std::size_t k = 0; k < values.size(); ++k) {
            values[k] = names[k] == name ? value : values[k];
        }
    }
    return values;
}

ROUTH_ENGINE
SharedDynamics GivenState::with_inputs(SharedDynamics dynamics) const {
    for (const auto& [name, value] : inputs) {
        dynamics = dynamics ? dynamics->with_parameter(name, value) : nullptr;
    }
    return dynamics;
}

} // namespace routh::detail
