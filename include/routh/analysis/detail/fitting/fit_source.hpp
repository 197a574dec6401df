#pragma once

#include <routh/core/state.hpp>
#include <routh/integrate/event.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/output.hpp>

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// What one run of a fit is simulated from.
struct FitModel {
    Lagrangian<> system;
    State<double> start;
    std::vector<Output> outputs;
    std::vector<Event> events;
};

/// For a model that must be made anew when a parameter changes, as a file's whose start is computed
/// from one. The derivatives by those parameters are central differences.
struct FitSource {
    using Values = std::vector<std::pair<std::string, double>>;

    /// The parameters, with their guesses.
    Values parameters = {};
    std::function<FitModel(const Values&)> make = {};
};

} // namespace routh::detail
