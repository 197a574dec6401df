#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/integrate/detail/driver.hpp>

namespace routh {

/// What `simulate` takes as its method: `Exact`, `Adaptive`, an Odeint stepper or a `Stepping`.
template <class Method>
concept SimulationMethod = detail::Driver<Method>::is_method;

} // namespace routh

#include <routh/detail/epilogue.hpp>
