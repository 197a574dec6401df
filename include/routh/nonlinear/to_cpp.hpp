#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/generated.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <cstddef>
#include <string>

namespace routh {

/// The most operations in a generated function; a compiler takes minutes over so many.
inline constexpr std::size_t max_generated_operations = 50'000;

namespace detail {

ROUTH_ENGINE
std::string generated_header(const Dynamics& dynamics, const std::string& class_name);

} // namespace detail

/// A C++17 header with the system as a class of that name, which may have namespaces. It needs only
/// the standard library, and is a `GeneratedSystem` with the same names and parameters.
///
/// Throws `Error` if the name is not made of identifiers or one of them is taken, as a keyword, a
/// standard macro or a member of the class is; if the system has no coordinates, or has contacts,
/// friction, numeric forces or forces that depend on multipliers; or if its accelerations take more
/// than `max_generated_operations`.
template <int N>
std::string to_cpp(const Lagrangian<N>& system, const std::string& class_name) {
    return detail::generated_header(detail::dynamics_of(system), class_name);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/export/header_writer.ipp>
#endif

#include <routh/detail/epilogue.hpp>
