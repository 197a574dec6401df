#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// q0, q1, …: the names of coordinates that the user has not named.
ROUTH_ENGINE
std::vector<std::string> default_names(Index size);

ROUTH_ENGINE
void require_names(const std::vector<std::string>& names, Index size);

/// Throws, with some of the names, if there is no such coordinate.
ROUTH_ENGINE
Index index_of_coordinate(const std::vector<std::string>& names, const std::string& name);

inline const std::string& name_of(const std::vector<std::string>& names, Index coordinate) {
    return names[static_cast<std::size_t>(coordinate)];
}

/// Appends a term to a sum as a book would write it: "x1", then "x1 - 0.5 x2".
ROUTH_ENGINE
void append_term(std::string& sum, double factor, const std::string& name);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/core/detail/names.ipp>
#endif
