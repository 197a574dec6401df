#pragma once

// What the example programs' command lines share.

#include <routh/core/error.hpp>
#include <routh/io/page.hpp>
#include <routh/io/table.hpp>

#include <CLI/CLI.hpp>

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

inline CLI::Option* add_html(CLI::App& app, std::string& file) {
    return app.add_option("--html", file, "Write a page of figures to FILE")
        ->type_name("FILE")
        ->check(file_name);
}

/// Writes the page that `make` returns, if a file has been named, and says so on standard error.
inline void write_page(const std::string& file, const std::function<routh::Page()>& make) {
    if (!file.empty()) {
        routh::write_html(file, make());
        std::fflush(stdout);
        std::cerr << "Wrote " << file << "; open it in a browser.\n";
    }
}

} // namespace command_line
