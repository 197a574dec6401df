// Runs the benchmarks with their repetitions interleaved, and prints the ratios of median times.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace {

struct Ratio {
    std::string numerator;
    std::string denominator;
    std::string target = "none";
};

std::vector<Ratio> ratios() {
    std::vector<Ratio> all{
        {"rk4_by_hand", "exact", "at least 10"},
        {"rk4_by_hand", "exact_dynamic_size"},
        {"rk4_by_hand", "exact_with_damping", "at least 6"},
        {"scipy/solve_ivp", "exact"},
        {"scipy/lsim", "exact"},
        {"scipy/shooting", "response_curve", "at least 100"},
        {"rk4_adaptor", "rk4_by_hand", "at most 1.2"},
        {"rk4_adaptor", "rk4_plain_odeint"},
        {"rk4_adaptor_eigen_state", "rk4_by_hand"},
        {"rk4_through_simulate", "rk4_by_hand", "at most 1.1"},
        {"rk4_by_name", "rk4_by_hand", "at most 1.1"},
        {"pulleys_odeint", "pulleys_swept", "at least 300"},
        {"pulleys_odeint", "pulleys_from_parts", "at least 200"},
        {"damped_pulleys_odeint", "damped_pulleys_swept", "at least 100"},
        {"pulleys_odeint", "damped_pulleys_swept"},
        {"pulleys_swept", "pulleys_on_two_threads", "at least 1.7"},
        {"pendulums_by_hand", "pendulums_in_lanes", "at least 2"},
        {"adaptive_one_at_a_time", "adaptive_in_lanes", "at least 3"},
    };
    for (const std::string& size : std::vector<std::string>{"<2>", "<3>", "<5>", "<10>"}) {
        all.push_back({"links_generated" + size, "links_by_hand" + size, "at most 1.1"});
        all.push_back({"links_recorded" + size, "links_by_hand" + size});
        all.push_back({"links_recorded" + size, "links_by_hand_llt" + size, "at most 1.5"});
        for (const char* engine :
             {"links_rbdl", "links_rbdl_by_mass", "links_pinocchio", "links_mujoco"}) {
            all.push_back({engine + size, "links_recorded" + size, "at least 3"});
        }
    }
    for (const std::string robot : {"/ur5e", "/panda", "/anymal_c", "/humanoid"}) {
        all.push_back({"robot_pinocchio" + robot, "robot_generated" + robot, "at least 5"});
        all.push_back({"robot_pinocchio_world" + robot, "robot_generated" + robot, "at least 5"});
        all.push_back({"robot_casadi" + robot, "robot_generated" + robot, "at least 1"});
        all.push_back({"robot_pinocchio" + robot, "robot_recorded" + robot, "at least 1.5"});
        all.push_back({"robot_pinocchio_world" + robot, "robot_recorded" + robot, "at least 1.5"});
        all.push_back({"robot_casadi" + robot, "robot_recorded" + robot});
        all.push_back({"slopes_pinocchio" + robot, "robot_linearize" + robot, "at least 1"});
        all.push_back({"slopes_pinocchio" + robot, "robot_state_space" + robot, "at least 1"});
        all.push_back({"slopes_pinocchio" + robot, "slopes_recorded" + robot});
    }
    for (const std::string model :
         {"/duffing_1", "/duffing_3", "/links_1", "/links_10", "/arm_1", "/rod_1", "/bounces_1"}) {
        all.push_back({"differences" + model, "sensitivities" + model, "at least 1"});
    }
    for (const std::string pair : {"/full", "/chain", "/free"}) {
        all.push_back({"dense_modes" + pair, "eigh" + pair, "at most 3"});
    }
    return all;
}

class RatioReporter : public benchmark::ConsoleReporter {
public:
    RatioReporter() : ConsoleReporter(OO_None) {}

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median") {
                medians_[run.run_name.function_name] =
                    run.GetAdjustedRealTime() / benchmark::GetTimeUnitMultiplier(run.time_unit);
                ConsoleReporter::ReportRuns({run});
            } else if (run.aggregate_name.empty() && run.repetitions == 1) {
                ConsoleReporter::ReportRuns({run});
            }
        }
    }

    void Finalize() override {
        std::printf("\n%-51s %7s   target\n", "ratio of median times", "");
        for (const auto& [numerator, denominator, target] : ratios()) {
            if (medians_.contains(numerator) && medians_.contains(denominator)) {
                std::printf("%-24s / %-24s %7.2f   %s\n", numerator.c_str(), denominator.c_str(),
                            medians_[numerator] / medians_[denominator], target.c_str());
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
