#include "sweeps/models_to_generate.hpp"

#include <iostream>

int main() {
    std::cout << routh::to_cpp(test::awkward_model(), "lab::deep::Awkward")
              << routh::to_cpp(test::awkward_model(false), "Smooth")
              << routh::to_cpp(test::fickle_model(), "Fickle")
              << routh::to_cpp(test::twin_rods_model(), "TwinRods")
              << routh::to_cpp(test::slider_crank_model(), "SliderCrank")
              << routh::to_cpp(test::parallel_cranks_model(), "ParallelCranks")
              << routh::to_cpp(test::skate_model(), "Skate")
              << routh::to_cpp(test::spatial_model(true), "TiedBody")
              << routh::to_cpp(test::spatial_model(false), "FloatingBodies");
}
