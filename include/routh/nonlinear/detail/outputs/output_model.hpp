#pragma once

#include <routh/expression/detail/recording.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/part_list.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>
#include <routh/nonlinear/expr_list.hpp>

#include <Eigen/Core>

#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

namespace routh::detail {

template <class...>
class OutputModel;

/// What can be asked of an output y. The first three are y, y' and y''.
enum class OutputKind { value, rate, acceleration, by_position, by_velocity };

/// One name for a whole output, or one for each of its entries.
struct OutputNames {
    OutputNames(const char* name) : names(1, name) {}
    OutputNames(const std::string& name) : names(1, name) {}
    OutputNames(const std::vector<std::string>& list) : names(list) {}
    OutputNames(std::initializer_list<std::string> list) : names(list) {}

    std::vector<std::string> names;
};

/// A name for each entry; see `output`.
ROUTH_ENGINE
std::vector<std::string> entry_names(const ListShape& shape, const OutputNames& labels);

ROUTH_ENGINE
std::shared_ptr<const OutputModel<>> record_output(const SharedDynamics& dynamics,
                                                   const std::vector<Expr>& entries,
                                                   const std::vector<std::string>& names);

ROUTH_ENGINE
std::shared_ptr<const OutputModel<>> record_output(const PartList& parts,
                                                   const std::vector<Expr>& entries,
                                                   const std::vector<std::string>& names);

/// An output's entries as nodes of a recording, and the values of its parameters.
struct OutputNodes {
    const Recording* recording;
    const std::vector<Id>* entries;
    const std::vector<double>* parameters;
};

ROUTH_ENGINE
OutputNodes nodes_of(const OutputModel<>& model);

/// y, y' or y''.
ROUTH_ENGINE
Eigen::VectorXd output_values(const OutputModel<>& model, OutputKind what, const GivenState& at);

/// ∂y/∂q or ∂y/∂v.
ROUTH_ENGINE
Eigen::MatrixXd output_slopes(const OutputModel<>& model, OutputKind what, const GivenState& at);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/outputs/output_model.ipp>
#endif
