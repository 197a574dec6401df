#pragma once

#include <routh/linear/projection.hpp>
#include <routh/linear/truncation.hpp>
#include <routh/sparse/generalized_alpha.hpp>
#include <routh/sparse/response.hpp>

#include <string>
#include <vector>

// What routh::compiled holds of the verbs that are written for any linear system.

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template struct Simulation<SparseLagrangian, GeneralizedAlpha>;
extern template Projection<double> projected(const SparseLagrangian&, const Dense<double>&,
                                             const std::vector<std::string>&, std::optional<Index>);
extern template Projection<double> truncated(const SparseLagrangian&, Index, const Dense<double>&);
} // namespace routh::detail
#endif
