// The part of routh::compiled that reads a mechanism from a text file.

#include <routh/formats/detail/mechanism_file.ipp>
