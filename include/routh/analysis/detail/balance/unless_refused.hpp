#pragma once

#include <routh/core/error.hpp>

#include <cstddef>
#include <exception>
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

/// Calls `attempt(0)`, `attempt(1)`, … until one throws no `Error`. If all `count` of them do, the
/// first error is thrown again.
template <class Attempt>
void try_in_turn(std::size_t count, const Attempt& attempt) {
    std::exception_ptr first;
    for (std::size_t k = 0; k < count; ++k) {
        try {
            attempt(k);
            return;
        } catch (const Error&) {
            first = first ? first : std::current_exception();
        }
    }
    if (first) {
        std::rethrow_exception(first);
    }
}

} // namespace routh::detail
