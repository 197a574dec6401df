#pragma once

#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>

#include <Eigen/Core>

#include <memory>
#include <string>
#include <vector>

namespace routh::detail {

template <class...>
class ReactionModel;

struct RecordedReaction {
    std::shared_ptr<const ReactionModel<>> model;
    std::vector<std::string> names;
    /// So many first entries are the force, and so many last ones the torque.
    Index force_count;
    Index torque_count;
};

/// See `reaction`. Without `axes` they are the fixed ones.
ROUTH_ENGINE
RecordedReaction record_reaction(const SharedDynamics& dynamics, const std::string& name,
                                 const Pose* axes);

/// With given accelerations, `actuated` is that of `needed_forces`.
ROUTH_ENGINE
Eigen::VectorXd reaction_values(const ReactionModel<>& model, const GivenState& at,
                                const std::vector<std::string>* actuated);

ROUTH_ENGINE
bool is_determinate(const ReactionModel<>& model, const GivenState& at);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/outputs/reaction_model.ipp>
#endif
