// The part of routh::compiled that draws mechanisms.

#include <routh/drawing/detail/draw.ipp>
