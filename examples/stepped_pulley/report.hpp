#pragma once

// What the program prints.

#include "run.hpp"

#include <routh/routh.hpp>

#include <array>
#include <cstddef>
#include <cstdio>

namespace pulley {

/// The extremes of x1, x2 and phi as read off the paper's plots. Where the paper only compares a
/// plot with case 1's, so does this.
struct PublishedCase {
    const char* change;
    std::array<const char*, 3> extremes;
};

inline constexpr std::array<PublishedCase, 6> published{{
    {"none", {"-7.9", "-1.3", "2.1"}},
    {"a = 2", {"as #1", "as #1", "1.06"}},
    {"m = 5", {"-19.6", "-6.5", "11.3"}},
    {"M = 15", {"-17.7", "near #1", "near #1"}},
    {"k2 = 5", {"near #1", "-3.9", "2.45"}},
    {"k1 = 40", {"-3.95", "near #1", "1.1"}},
}};

inline void print_parameters(const routh::PulleyParameters<>& parameters) {
    const auto& [cylinder_mass, m, a, k1, k2, g] = parameters;
    std::printf("M = %g kg, m = %g kg, a = %g m, k1 = %g N/m, k2 = %g N/m, g = %g m/s^2\n",
                cylinder_mass, m, a, k1, k2, g);
}

inline void print_case_row(const Settings& settings) {
    const Run result = run(settings);
    const Eigen::Vector3d peak = extremes(result.path);
    const Eigen::Vector3d hertz = routh::normal_modes(result.system).frequencies_hz();
    const Eigen::Vector3d rest = routh::equilibrium(result.system);
    const Errors errors = conservation_errors(result);
    std::printf("  %-10s %8.3f %8.3f %8.3f  %7.3f %6.3f  %8.3f %7.3f  %8.1e %8.1e\n",
                routh::to_string(settings.variant).c_str(), peak[0], peak[1], peak[2], hertz[1],
                hertz[2], rest[0], rest[1], errors.energy, errors.momentum);
}

inline void print_six_cases() {
    Settings settings;
    std::printf(
        "The stepped pulley, released from rest: %g s of exact motion, sampled every %g s\n",
        settings.duration, settings.step);
    print_parameters(settings.parameters);
    std::printf("\n  %-10s %26s  %14s  %16s  %17s\n", "", "extremes", "frequencies",
                "static stretches", "largest errors");
    std::printf("  %-10s %8s %8s %8s  %14s  %8s %7s  %8s %8s\n", "", "x1", "x2", "phi", "", "x1",
                "x2", "energy", "momentum");
    std::printf("  %-10s %8s %8s %8s  %7s %6s  %8s %7s  %8s %8s\n", "", "m", "m", "rad", "Hz", "Hz",
                "m", "m", "J", "J s");
    int number = 0;
    for (const PublishedCase& entry : published) {
        settings.parameters = routh::pulley_case(++number);
        std::printf("Case %d (change: %s)\n  %-10s %8s %8s %8s%s\n", number, entry.change,
                    "published", entry.extremes[0], entry.extremes[1], entry.extremes[2],
                    number == 1 ? "    0.268  0.732" : "");
        for (const auto variant : {routh::PulleyVariant::paper, routh::PulleyVariant::corrected}) {
            settings.variant = variant;
            print_case_row(settings);
        }
    }
    std::printf("\npublished  read off the paper's plots; #1 is case 1\n"
                "paper      computed with the paper's two sign errors\n"
                "corrected  computed for the real mechanism\n"
                "Every model also turns freely, at 0 Hz. For one run of your own, see --help.\n");
}

inline void print_run(const Settings& settings, const Run& result) {
    const auto print_row = [](const char* label, const Eigen::Vector3d& values) {
        std::printf("%-18s %16.9g %16.9g %16.9g\n", label, values[0], values[1], values[2]);
    };
    std::printf("The stepped pulley (%s): %g s by the method %s; samples: %zu\n",
                routh::to_string(settings.variant).c_str(), settings.duration,
                settings.method.c_str(), result.path.size());
    print_parameters(settings.parameters);
    std::printf("\n%-18s %16s %16s %16s\n", "", "x1 (m)", "x2 (m)", "phi (rad)");
    print_row("minimum", result.path.positions().colwise().minCoeff());
    print_row("maximum", result.path.positions().colwise().maxCoeff());
    print_row("final", result.path.back().q);
    print_row("final rate (per s)", result.path.back().v);
    try {
        print_row("static", routh::equilibrium(result.system));
    } catch (const routh::Error& error) {
        std::printf("%-18s %s\n", "static", error.what());
    }
    const Eigen::Vector3d hertz = routh::normal_modes(result.system).frequencies_hz();
    const Errors errors = conservation_errors(result);
    std::printf("\nfrequencies            %.9g, %.9g and %.9g Hz\n"
                "largest energy error   %.1e J\n"
                "largest momentum error %.1e J s\n",
                hertz[0], hertz[1], hertz[2], errors.energy, errors.momentum);
}

} // namespace pulley
