#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/export/equation_writer.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <string>

namespace routh {

/// The equations of motion as text, a line for each coordinate, in the user's names:
///
///     m*l^2*theta'' + m*l*g*sin(theta) = 0
///
/// What depends on neither q nor v is on the right, where a numeric force stands as `Q_<name>`.
/// So are the multipliers lambda0, lambda1, …, and the constraints follow. Numbers have 15 digits.
/// If the equations are too long to multiply out, lines before them define subexpressions w1, w2,
/// …. A name that could be misread, such as x' beside x, stands in backquotes. Throws `Error` if
/// the coordinates, the parameters, the multipliers and the time t do not all have different names.
template <int N>
std::string equations_text(const Lagrangian<N>& system) {
    return detail::written_equations(detail::dynamics_of(system), false);
}

/// The same as an `aligned` environment of LaTeX's amsmath. The names of Greek letters become those
/// letters, and what follows an underscore or begins with a digit becomes a subscript. Where two
/// names would look alike, as x1 and x_1 would, the longer is spelled out in a typewriter's face.
template <int N>
std::string equations_latex(const Lagrangian<N>& system) {
    return detail::written_equations(detail::dynamics_of(system), true);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
