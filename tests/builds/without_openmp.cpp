#include "mixed_openmp.hpp"

#include <doctest/doctest.h>

TEST_CASE("a sweep has threads if its own file has OpenMP, whatever else is linked") {
    CHECK(test::threads_of_a_sweep() == 1);
    CHECK(test::threads_with_openmp() == 2);
}
