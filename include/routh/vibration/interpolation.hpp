#pragma once

#include <routh/detail/prologue.hpp>

namespace routh {

/// How the rows of a spectrum's table are joined.
enum class Interpolation {
    /// By lines that are straight on linear axes.
    linear,
    /// By power laws, which are straight on logarithmic axes. All numbers must be positive.
    log_log
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
