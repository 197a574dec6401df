#pragma once

#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/detail/config.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/output.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh::detail {

/// An output at the samples of a run: its `values`, with a row for each sample, and for each sample
/// its `slopes`, with a row for each entry and the columns of the request. The parameters have the
/// values that they have in this system, whichever the output was made from.
ROUTH_ENGINE
void output_slopes(const Lagrangian<>& system, const Output& output, const FlowRequest& request,
                   const FlowResult& run, Eigen::MatrixXd& values,
                   std::vector<Eigen::MatrixXd>& slopes);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/periodic/output_slopes.ipp>
#endif
