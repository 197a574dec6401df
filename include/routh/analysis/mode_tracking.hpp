#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/detail/balance/mode_matching.hpp>
#include <routh/analysis/parameter_range.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/poles.hpp>

#include <concepts>
#include <vector>

namespace routh {

/// A system's modes at one value of a parameter.
struct ModesAt {
    double value;
    std::vector<ComplexMode<double>> modes;
};

/// A function of a parameter that gives a `LinearLagrangian` of `double`.
template <class Function>
concept LinearFamily = requires(const Function& function, double value) {
    { complex_modes(function(value)) } -> std::same_as<std::vector<ComplexMode<double>>>;
};

/// The `complex_modes` of `family(value)` for each value of a range. Each mode keeps its place,
/// also where its pole crosses another's. Throws as `family` and `poles` do.
template <LinearFamily Family>
std::vector<ModesAt> follow_modes(const Family& family, const ParameterRange& range) {
    detail::require_range(range);
    std::vector<ModesAt> table{{range.from, complex_modes(family(range.from))}};
    for (int step = 1; step <= range.steps; ++step) {
        table.push_back(
            {range.at(step), detail::modes_after(table.back().modes, family(range.at(step)))});
    }
    return table;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
