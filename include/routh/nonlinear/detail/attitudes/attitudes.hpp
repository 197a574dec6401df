#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/config.hpp>
#include <routh/nonlinear/detail/model/attitude_engine.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <string>

namespace routh::detail {

/// Makes the description's last four coordinates an attitude of its last part, and returns the
/// turn. So many coordinates before them are the joint's travel along the parent's axes.
ROUTH_ENGINE
Pose add_attitude(Description& description, Index travel_count);

/// The attitude on four coordinates from `first` on, without markers.
ROUTH_ENGINE
Attitude attitude_at(const std::string& name, Index first, Index travel_count);

ROUTH_ENGINE
const AttitudeEngine& attitude_engine();

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/attitudes/attitudes.ipp>
#endif
