#pragma once

// The robots that every implementation is timed on, and the state at which it is. Each reads the
// same URDF text, without damping, and with a coordinate of its own for a joint that mimics.

#include "humanoid.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <string>

namespace robots {

inline constexpr std::array names{"ur5e", "panda", "anymal_c", "humanoid"};

inline bool floats(const std::string& robot) {
    return robot == "anymal_c" || robot == "humanoid";
}

/// Empty if the robot's file is not in ROUTH_DATA_DIR.
inline std::string urdf_of(const std::string& robot) {
    if (robot == "humanoid") {
        return humanoid_urdf();
    }
    const char* const folder = std::getenv("ROUTH_DATA_DIR");
    std::ifstream file(std::string(folder == nullptr ? "" : folder) + "/robots/" + robot + ".urdf");
    return {std::istreambuf_iterator<char>(file), {}};
}

/// A joint's position and rate, which differ from joint to joint.
inline std::array<double, 2> state_of(const std::string& joint) {
    double phase = 0;
    for (const char letter : joint) {
        phase = std::fmod(1.7 * phase + letter, 100);
    }
    const bool slides = joint.find("finger") != std::string::npos;
    return {(slides ? 0.02 : 1.2) * std::sin(phase), (slides ? 0.1 : 1.5) * std::cos(3 * phase)};
}

/// A floating base's quaternion (w, x, y, z), and its velocities in its own axes.
inline constexpr std::array base_attitude{0.8, 0.2, -0.4, 0.4};
inline constexpr std::array base_velocity{0.3, -0.2, 0.5};
inline constexpr std::array base_spin{0.7, 0.4, -0.9};

/// Numbers by name: each joint's acceleration; "linear 0" to "angular 2" for the rates of a base's
/// velocities; and "a by b" and "a by b'" for the derivatives of one joint's by another's state.
using Results = std::map<std::string, double>;

/// routh's results by the mass matrix, with which all others must agree. The program has them, and
/// the peers' libraries ask it.
extern "C" [[gnu::visibility("default")]] const Results*
expected_of_robot(const std::string& robot);

inline void require_agreement(const std::string& robot, const Results& found) {
    const Results& expected = *expected_of_robot(robot);
    double largest = 0;
    for (const auto& [name, value] : found) {
        largest = std::max(largest, std::abs(value));
    }
    for (const auto& [name, value] : found) {
        if (!(std::abs(value - expected.at(name)) < 1e-10 * largest)) {
            std::cerr << robot << ": " << name << " is " << value << " and not "
                      << expected.at(name) << ".\n";
            std::exit(EXIT_FAILURE);
        }
    }
}

/// Times `work()`.
template <class Work>
void measure(benchmark::State& timer, const Work& work) {
    while (timer.KeepRunning()) {
        benchmark::DoNotOptimize(work());
        benchmark::ClobberMemory();
    }
}

/// Registers `function(timer, robot)` as "row/robot" for each robot whose file is there.
inline bool add_rows(const std::string& row, void (*function)(benchmark::State&, std::string)) {
    for (const std::string robot : names) {
        const std::string name = std::string(row).append("/").append(robot);
        if (urdf_of(robot).empty()) {
            std::cerr << name << " is skipped: ROUTH_DATA_DIR has no robots/" << robot
                      << ".urdf.\n";
        } else {
            benchmark::RegisterBenchmark(name.c_str(), function, robot)
                ->MinTime(0.03)
                ->Repetitions(15);
        }
    }
    return true;
}

} // namespace robots
