// Restores the macros that prologue.hpp has set aside.

#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("near")
#pragma pop_macro("far")
#pragma pop_macro("small")
#pragma pop_macro("signals")
#pragma pop_macro("slots")
#pragma pop_macro("emit")
