// Compiled with another alignment than routh::compiled, as another -march would give it.
// refused: routh_compiled_needs_the_same_version_eigen_and_march_as_this_file

#include <routh/core/scalar.hpp>

int main() {}
