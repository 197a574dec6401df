// The part of routh::compiled for a VibrationModel.

#include <routh/vibration/detail/model/hooks.ipp>
#include <routh/vibration/detail/model/response.ipp>
#include <routh/vibration/detail/model/transfer.ipp>
#include <routh/vibration/detail/model/vibration_model.ipp>
