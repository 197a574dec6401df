// How long the README's example takes to compile, beside a file that only uses Eigen.

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <string>

namespace {

void compile(benchmark::State& timer, const char* file) {
    const std::string command =
        std::string("'" COMPILER "' '@" COMPILER_OPTIONS "' '" SOURCE_ROOT "/") + file + "'";
    while (timer.KeepRunning()) {
        // NOLINTNEXTLINE(bugprone-command-processor): the compiler is what is timed
        if (std::system(command.c_str()) != 0) {
            timer.SkipWithError("the file did not compile");
        }
    }
}

void once(benchmark::internal::Benchmark* entry) {
    entry->Iterations(1)->Repetitions(3)->UseRealTime()->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(compile, readme_example, "examples/two_masses.cpp")->Apply(once);
BENCHMARK_CAPTURE(compile, eigen_baseline, "benchmarks/eigen_baseline.cpp")->Apply(once);

} // namespace
