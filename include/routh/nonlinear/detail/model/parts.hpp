#pragma once

#include <routh/detail/config.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <cstddef>
#include <string>
#include <vector>

// What messages call the parts of a system.

namespace routh::detail {

/// What some expressions depend on.
struct Ingredients {
    ROUTH_ENGINE
    explicit Ingredients(const std::vector<Expr>& expressions);

    /// Ascending, through their positions or their rates.
    std::vector<std::size_t> coordinates;
    std::vector<std::string> parameters;
};

/// `the kind "name" on (…)`, with the first few coordinates of some expressions.
ROUTH_ENGINE
std::string describe_part(const char* kind, const std::string& name,
                          const std::vector<Expr>& places, const std::vector<std::string>& names);

/// The part that gave a constraint, or null if it came from no `Mechanism`.
ROUTH_ENGINE
const Part* part_with_constraint(const Description& description, std::size_t row);

/// A constraint in the user's terms, such as `the rod "left" on (x, y)`.
ROUTH_ENGINE
std::string describe_constraint(const Description& description, std::size_t row,
                                const std::vector<std::string>& names);

/// The same for one of the `limits`, such as `for the particle on (x, y) with m, mass`.
ROUTH_ENGINE
std::string describe_limit(const Description& description, std::size_t limit,
                           const std::vector<std::string>& names);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/model/parts.ipp>
#endif
