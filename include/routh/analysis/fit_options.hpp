#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/integrate/event.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace routh {

/// The range that one unknown of a `fit` must stay in, ends included.
struct FitBound {
    std::string name;
    double lower = -std::numeric_limits<double>::infinity();
    double upper = std::numeric_limits<double>::infinity();
};

struct FitOptions {
    std::vector<FitBound> bounds = {};
    /// As for `simulate`. Contacts and friction are the system's own, and need none.
    std::vector<Event> events = {};
    /// In place of those, if they depend on parameters: the events of a system with trial values.
    std::function<std::vector<Event>(const Lagrangian<>&)> events_of = {};
    /// Whether to fit the beginning of the record first, and then ever more of it.
    bool grows_windows = true;
    /// The error in a step of the integration, as `Adaptive`'s.
    double tolerance = 1e-11;
    /// The most steps of the search, over all windows.
    int max_iterations = 500;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
