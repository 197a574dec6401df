#pragma once

#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/detail/config.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/output.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace routh::detail {

/// The runs behind a `Sensitivities`, or an output along them.
template <class...>
class SlopeRecord;

using SharedSlopes = std::shared_ptr<const SlopeRecord<>>;

/// What can be asked of a sample, or of an occurrence's time.
enum class Slope { value, by_parameter, by_start, time_by_parameter, time_by_start };

/// The request has only the events.
ROUTH_ENGINE
SharedSlopes record_slopes(const Lagrangian<>& system, const State<double>& start,
                           const TimeGrid<double>& grid, const std::vector<std::string>& parameters,
                           FlowRequest request, const Adaptive& method);

ROUTH_ENGINE
SharedSlopes record_slopes(const SharedSlopes& motion, const Output& output);

ROUTH_ENGINE
const Trajectory<double>& path_of(const SlopeRecord<>& record);

ROUTH_ENGINE
Eigen::MatrixXd read_slopes(const SlopeRecord<>& record, Slope what, std::size_t index);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/periodic/sensitivities.ipp>
#endif
