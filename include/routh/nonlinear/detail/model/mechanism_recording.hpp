#pragma once

#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Adds the weights of the masses at their positions to a `Mechanism`'s description, records it,
/// and checks that each coordinate moves a mass or is constrained.
ROUTH_ENGINE
SharedDynamics record_mechanism(Description description,
                                const std::vector<std::pair<Expr, Components>>& masses,
                                const Components& gravity, const std::vector<std::string>& names,
                                Accelerate unconstrained);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/model/mechanism_recording.ipp>
#endif
