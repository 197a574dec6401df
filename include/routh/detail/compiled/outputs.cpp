// The part of routh::compiled for outputs, starts, reactions, plants and controllers.

#include <routh/analysis/detail/control/state_space.ipp>
#include <routh/nonlinear/detail/control/controller.ipp>
#include <routh/nonlinear/detail/outputs/conditions.ipp>
#include <routh/nonlinear/detail/outputs/given_state.ipp>
#include <routh/nonlinear/detail/outputs/needed_forces.ipp>
#include <routh/nonlinear/detail/outputs/output_model.ipp>
#include <routh/nonlinear/detail/outputs/reaction_model.ipp>
