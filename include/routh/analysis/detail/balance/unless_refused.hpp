#pragma once

#include <routh/core/error.hpp>

#include <optional>

namespace routh::detail {

/// The function's result, or nothing if it throws `Error`, as the corrector does close to a
/// bifurcation, or a family at a value that makes a mass negative.
template <class Function>
auto unless_refused(const Function& function) -> std::optional<decltype(function())> {
    try {
        return function();
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace routh::detail
