#pragma once

#include <routh/numerics/dense.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// M δq'' + (C + G) δq' + (K + N) δq = E δu about rest, with exact zeros where terms cancel.
struct RestTerms {
    /// Set by the caller: whether G and N are split off, or left within C and K.
    bool is_split;
    /// Set by the caller: the parameters that are the inputs u.
    std::vector<std::size_t> inputs = {};

    /// The coordinates' names, which last as long as the system.
    const std::vector<std::string>* names = nullptr;
    Dense<double> mass = {};
    Dense<double> inverse_mass = {};
    Dense<double> stiffness = {};
    Dense<double> circulatory = {};
    Dense<double> damping = {};
    Dense<double> gyroscopic = {};
    Dense<double> by_input = {};
};

} // namespace routh::detail
