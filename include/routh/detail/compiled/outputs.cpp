// The part of routh::compiled for outputs, starts, inverse dynamics and reactions.

#include <routh/nonlinear/detail/outputs/conditions.ipp>
#include <routh/nonlinear/detail/outputs/given_state.ipp>
#include <routh/nonlinear/detail/outputs/needed_forces.ipp>
#include <routh/nonlinear/detail/outputs/output_model.ipp>
#include <routh/nonlinear/detail/outputs/reaction_model.ipp>
