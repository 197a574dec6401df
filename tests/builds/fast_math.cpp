// refused: -ffast-math and -Ofast remove the checks for NaN

#include <routh/core/error.hpp>

int main() {}
