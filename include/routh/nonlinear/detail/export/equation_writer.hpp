#pragma once

#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <string>

namespace routh::detail {

/// The text of `equations_text`, or of `equations_latex`.
ROUTH_ENGINE
std::string written_equations(const Dynamics& dynamics, bool is_latex);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/export/equation_writer.ipp>
#endif
