#pragma once

// Where the results go.

#include "job.hpp"
#include "jobs/reduced.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <string>
#include <system_error>

namespace linear_mechanism {

inline Names files_written(const Options& options) {
    Names files = options.reduce.empty() ? Names{} : reduced_files(options.reduce);
    files.insert(files.end(), {options.csv, options.html, options.shapes, options.participation,
                               options.energy, options.covariance});
    std::erase(files, "");
    return files;
}

inline Names files_read(const Options& options) {
    Names files = options.reduced.empty() ? Names{} : reduced_files(options.reduced);
    files.insert(files.end(),
                 {options.mass, options.stiffness, options.damping, options.gyroscopic,
                  options.structural, options.force, options.base, options.start,
                  options.start_velocity, options.base_record, options.design_spectrum});
    for (const Names& use : options.parts) {
        files.insert(files.end(), use.begin(), use.end());
    }
    for (const Uses& uses : {options.loads, options.records, options.densities}) {
        for (const Names& use : uses) {
            files.push_back(use[1]);
        }
    }
    return files;
}

/// Whether a table takes the place of the report.
inline bool takes_standard_output(const Options& options) {
    const Names files = files_written(options);
    return options.html != "-" && std::find(files.begin(), files.end(), "-") != files.end();
}

inline void require_free_destinations(const Options& options) {
    const Names written = files_written(options);
    std::error_code absent;
    for (auto file = written.begin(); file != written.end(); ++file) {
        for (const std::string& input : files_read(options)) {
            if (std::filesystem::equivalent(input, *file, absent)) {
                throw routh::Error("an output would overwrite the input " + input +
                                   "; name another file");
            }
        }
        const auto is_same = [&](const std::string& other) {
            return *file != "/dev/null" &&
                   std::filesystem::absolute(other, absent).lexically_normal() ==
                       std::filesystem::absolute(*file, absent).lexically_normal();
        };
        if (std::any_of(written.begin(), file, is_same)) {
            throw routh::Error("two outputs would go to " + *file + "; name another file for one");
        }
    }
}

/// The summaries join the report, or go to standard error without one.
inline void print_summaries(const Options& options, const Findings& found) {
    std::FILE* const stream = takes_standard_output(options) ? stderr : stdout;
    for (const auto& [title, table] : found.summaries) {
        std::fprintf(stream, "\n%s\n%s", title.c_str(),
                     table.rows.empty() ? "" : table_text(table, false).c_str());
    }
}

inline void write_tables(const Options& options, const Findings& found) {
    const auto write = [&](const std::string& file, const routh::Table& table) {
        if (file == "-") {
            routh::write_csv(std::cout, table);
        } else if (!file.empty()) {
            routh::write_csv(std::filesystem::path(file), table);
            std::fprintf(takes_standard_output(options) ? stderr : stdout, "Wrote %s\n",
                         file.c_str());
        }
    };
    if (std::error_code error; !options.reduce.empty()) {
        std::filesystem::create_directories(options.reduce, error); // writing reports a failure
    }
    for (const auto& [file, table] : found.files) {
        write(file, table);
    }
    write(options.csv, found.table);
}

} // namespace linear_mechanism
