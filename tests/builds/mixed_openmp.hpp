#pragma once

// One sweep, of the very same types, for a file with OpenMP and a file without.

#include <routh/analysis/sweep.hpp>

#include <vector>

namespace test {

/// The threads of the team that runs it.
int team_size(int /*case*/);

/// Not inline, so that each file has a copy of its own, as it would of its own code.
static int threads_of_a_sweep() { // NOLINT(misc-use-anonymous-namespace)
    return routh::sweep(std::vector<int>(1), &team_size, {.threads = 2})[0];
}

int threads_with_openmp();

} // namespace test
