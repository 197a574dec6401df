#pragma once

// What the example programs' command lines share.

#include <routh/core/error.hpp>
#include <routh/io/table.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <functional>
#include <iostream>
#include <string>

namespace command_line {

// These two are checks for CLI11, which takes an empty answer for a pass.

inline std::string finite_number(const std::string& word) {
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    const bool is_number = !word.empty() && *end == '\0' && std::isfinite(value);
    return is_number ? "" : "\"" + word + "\" is not a finite number; write one as 0.25 or 2e-3";
}

inline std::string file_name(const std::string& word) {
    return word.empty() ? "give a file name" : "";
}

/// The exit status of `work`, or 1 after a message if it throws or its output is lost.
inline int run(const char* program, const std::function<int()>& work) {
    try {
        const int status = work();
        if (std::fflush(stdout) != 0) {
            throw routh::Error("cannot write to standard output; check that it has room");
        }
        return status;
    } catch (const std::exception& error) {
        std::cerr << program << ": " << error.what() << '\n';
        return 1;
    }
}

/// The same for a program whose only argument, if any, is a file for the table that `work` returns.
inline int run_to_csv(const char* program, int argc, char** argv,
                      const std::function<routh::Table()>& work) {
    return run(program, [&] {
        if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
            std::printf("Usage: %s [CSV_FILE]\n", program);
            return argv[1] == std::string("--help") ? 0 : 2;
        }
        const routh::Table table = work();
        if (argc == 2) {
            routh::write_csv(std::filesystem::path(argv[1]), table);
        }
        return 0;
    });
}

} // namespace command_line
