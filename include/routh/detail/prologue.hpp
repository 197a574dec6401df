// Every public header begins with this file and ends with epilogue.hpp, so it has no guard. It sets
// aside the macros by which windows.h and Qt take ordinary words, for routh and all it includes.

#include <routh/detail/config.hpp>

#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("near")
#pragma push_macro("far")
#pragma push_macro("small")
#pragma push_macro("signals")
#pragma push_macro("slots")
#pragma push_macro("emit")

#undef min
#undef max
#undef near
#undef far
#undef small
#undef signals
#undef slots
#undef emit
