// The part of routh::compiled that reads robots.

#include <routh/formats/detail/robot.ipp>
#include <routh/formats/detail/urdf.ipp>
