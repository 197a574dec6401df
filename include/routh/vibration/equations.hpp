#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/vibration/detail/listed_system.hpp>

#include <string>

namespace routh {
namespace detail {

ROUTH_ENGINE
std::string linear_equations(const ListedSystem& system, bool is_latex);

} // namespace detail

/// The equations of a dense or sparse linear system as text, a line for each coordinate:
///
///     2*x'' + 0.5*x' + 400*x - 100*y = 9.81 + Q_x
///
/// The constant force is on the right, where the forcings on a coordinate stand as `Q_<name>`.
/// Numbers have 15 digits. A name that could be misread, such as x' beside x, stands in backquotes.
template <detail::DoubleLinear System>
std::string equations_text(const System& system) {
    return detail::linear_equations(detail::listed_system(system), false);
}

/// The same as an `aligned` environment of LaTeX's amsmath, with Greek letters and subscripts as
/// for a recorded system.
template <detail::DoubleLinear System>
std::string equations_latex(const System& system) {
    return detail::linear_equations(detail::listed_system(system), true);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/equations.ipp>
#endif

#include <routh/detail/epilogue.hpp>
