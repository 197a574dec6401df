#pragma once

// The files that the program writes, and standard output.

#include "request.hpp"

#include <routh/io/detail/text/output_file.hpp>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace program {

namespace fs = std::filesystem;

inline void warn(const std::string& message) {
    std::cerr << "routh: warning: " + message + '\n';
}

inline bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    if (fs::exists(a, ignored)) {
        return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
    }
    return fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
}

/// Checks, without changing it, that a file can be replaced. A pipe or a device is not opened.
inline void require_writable(const fs::path& file) {
    const auto try_opening = [&file](const fs::path& target) {
        errno = 0;
        if (!std::ofstream(target, std::ios::app)) {
            throw Failure(Status::cannot_write,
                          "cannot write " + in_quotes(file.string()) + ": " +
                              std::generic_category().message(errno == 0 ? EIO : errno));
        }
    };
    std::error_code ignored;
    const bool is_new = !fs::exists(fs::symlink_status(file, ignored));
    if (fs::is_regular_file(file, ignored) || fs::is_directory(file, ignored) ||
        !file.has_filename()) {
        try_opening(file);
    }
    if (is_new || fs::is_regular_file(fs::symlink_status(file, ignored))) {
        fs::path probe = file;
        probe += text('.', std::chrono::steady_clock::now().time_since_epoch().count(), ".part");
        try_opening(probe);
        fs::remove(probe, ignored);
    }
}

/// The options that name files to write, with those files.
inline std::vector<std::pair<std::string, std::string>> destinations(const Request& request) {
    std::vector<std::pair<std::string, std::string>> all{
        {"--csv", request.csv},       {"--html", request.html}, {"--out", request.out},
        {"--events", request.events}, {"--mat", request.mat},   {"--residuals", request.residuals}};
    std::erase_if(all, [](const auto& one) { return one.second.empty(); });
    return all;
}

/// Refuses, before any work, what would overwrite an input or could not be written.
inline void check_destinations(const Request& request) {
    const auto all = destinations(request);
    for (const auto& [option, file] : all) {
        const std::string given = text(option, ' ', file);
        for (const auto& [other_option, other] : all) {
            if (option < other_option &&
                (file == "-" ? other == "-" : other != "-" && is_same_file(file, other))) {
                refuse(text(given, " and ", other_option, " are the same; give each its own file"));
            }
        }
        const fs::path extension = fs::path(file).extension();
        if (option == "--mat" && extension != ".mat") {
            refuse(given + ": give a name that ends in .mat");
        }
        if (file == "-") {
            continue;
        }
        if (is_same_file(file, request.file == "-" ? "/dev/stdin" : request.file) ||
            extension == ".routh" || extension == ".urdf") {
            refuse(given + " would overwrite a model, or pass for one; give another name");
        }
        if (!request.data.empty() &&
            is_same_file(file, request.data == "-" ? "/dev/stdin" : request.data)) {
            refuse(given + " would overwrite the measurements; give another name");
        }
        require_writable(file);
    }
}

/// Writes to standard output for "-", and otherwise to a file, which a failure leaves as it was.
/// What `write` throws is thrown on.
inline void write_to(const std::string& file, const std::function<void(std::ostream&)>& write) {
    if (file == "-") {
        write(std::cout);
        if (!std::cout.flush()) {
            throw Failure(Status::cannot_write,
                          "cannot write to standard output; check that it has room");
        }
        return;
    }
    bool is_writing = false;
    try {
        routh::detail::write_file(file, [&](std::ostream& stream) {
            is_writing = true;
            write(stream);
            is_writing = false;
        });
    } catch (const routh::Error& error) {
        throw Failure(is_writing ? Status::failed : Status::cannot_write, error.what());
    }
}

inline void write_text(const std::string& file, const std::string& content) {
    write_to(file, [&](std::ostream& stream) { stream << content; });
}

} // namespace program
