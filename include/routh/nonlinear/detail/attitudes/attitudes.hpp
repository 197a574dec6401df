#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/config.hpp>
#include <routh/nonlinear/detail/model/attitude_engine.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

namespace routh::detail {

/// Makes the description's last four coordinates an attitude of its last part, and returns the
/// turn. So many coordinates before them are the joint's travel along the parent's axes.
ROUTH_ENGINE
Pose add_attitude(Description& description, Index travel_count);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/attitudes/attitudes.ipp>
#endif
