#include "sweeps/models_to_generate.hpp"

#include <iostream>

int main() {
    std::cout << routh::to_cpp(test::awkward_model(), "lab::deep::Awkward")
              << routh::to_cpp(test::fickle_model(), "Fickle");
}
