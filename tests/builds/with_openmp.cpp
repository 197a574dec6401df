#include "mixed_openmp.hpp"

#include <omp.h>

int test::team_size(int /*case*/) {
    return omp_get_num_threads();
}

int test::threads_with_openmp() {
    return threads_of_a_sweep();
}
