// The part of routh::compiled that fits a model to measurements.

#include <routh/analysis/detail/fitting/fit.ipp>
