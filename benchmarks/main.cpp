// Runs the benchmarks with their repetitions interleaved, and prints the ratios of median times.

#include <benchmark/benchmark.h>

#include <array>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace {

struct Ratio {
    const char* numerator;
    const char* denominator;
    const char* target;
};

constexpr std::array<Ratio, 11> ratios{{
    {"rk4_by_hand", "exact", "at least 8"},
    {"rk4_adaptor", "rk4_by_hand", "at most 1.2"},
    {"rk4_adaptor_eigen_state", "rk4_by_hand", "none"},
    {"rk4_through_simulate", "rk4_by_hand", "none"},
    {"rk4_by_hand", "exact_dynamic_size", "none"},
    {"rk4_by_hand", "exact_with_damping", "none"},
    {"links_recorded<2>", "links_by_hand<2>", "at most 1.5"},
    {"links_recorded<3>", "links_by_hand<3>", "at most 1.5"},
    {"links_recorded<5>", "links_by_hand<5>", "at most 1.5"},
    {"links_recorded<10>", "links_by_hand<10>", "at most 1.5"},
    {"compile/readme_example", "compile/eigen_baseline", "at most 2"},
}};

class RatioReporter : public benchmark::ConsoleReporter {
public:
    RatioReporter() : ConsoleReporter(OO_None) {}

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median") {
                medians_[run.run_name.function_name] = run.GetAdjustedRealTime();
                ConsoleReporter::ReportRuns({run});
            } else if (run.aggregate_name.empty() && run.repetitions == 1) {
                ConsoleReporter::ReportRuns({run});
            }
        }
    }

    void Finalize() override {
        std::printf("\n%-51s %7s   target\n", "ratio of median times", "");
        for (const auto& [numerator, denominator, target] : ratios) {
            if (medians_.contains(numerator) && medians_.contains(denominator)) {
                std::printf("%-24s / %-24s %7.2f   %s\n", numerator, denominator,
                            medians_[numerator] / medians_[denominator], target);
            }
        }
    }

private:
    std::map<std::string, double> medians_;
};

} // namespace

int main(int argc, char** argv) {
    std::string interleave = "--benchmark_enable_random_interleaving=true";
    std::vector<char*> arguments(argv, argv + argc);
    arguments.insert(arguments.begin() + 1, interleave.data());
    int count = argc + 1;
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) {
        return 1;
    }
    RatioReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
}
