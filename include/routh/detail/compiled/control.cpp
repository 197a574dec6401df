// The part of routh::compiled that makes and writes plants, and simulates under a controller.

#include <routh/analysis/detail/control/state_space.ipp>
#include <routh/io/detail/binary/write_state_space.ipp>
#include <routh/nonlinear/detail/control/controller.ipp>
