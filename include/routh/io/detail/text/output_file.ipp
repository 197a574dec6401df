#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/text/output_file.hpp>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <functional>
#include <ostream>
#include <system_error>

namespace routh::detail {

ROUTH_ENGINE
[[noreturn]] void refuse_file(const std::filesystem::path& file, std::error_code cause) {
    fail("cannot write the file \"", file.string(), "\": ", cause.message(),
         "; give a file in a folder that exists, is writable and has room");
}

/// Opens `target`, calls `write(stream)` and closes it. An error names `file`.
ROUTH_ENGINE
void write_through(const std::filesystem::path& target, std::ios::openmode mode,
                   const std::filesystem::path& file,
                   const std::function<void(std::ostream&)>& write) {
    errno = 0;
    std::ofstream stream(target, mode | std::ios::binary);
    if (stream) {
        write(stream);
        stream.close();
    }
    if (!stream) {
        refuse_file(file, {errno == 0 ? EIO : errno, std::generic_category()});
    }
}

ROUTH_ENGINE
void write_file(const std::filesystem::path& file,
                const std::function<void(std::ostream&)>& write) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::file_status earlier = fs::symlink_status(file, error);
    if (!file.has_filename() || (fs::exists(earlier) && !fs::is_regular_file(earlier))) {
        write_through(file, std::ios::trunc, file, write);
        return;
    }
    if (fs::exists(earlier)) {
        // Check that the file is writable, since renaming would replace even a read-only one.
        write_through(file, std::ios::app, file, [](std::ostream& /*stream*/) {});
    }
    fs::path draft = file;
    const auto ticks = fs::file_time_type::clock::now().time_since_epoch().count();
    draft += text(".", static_cast<unsigned long long>(ticks), ".part");
    try {
        write_through(draft, std::ios::trunc, file, write);
        if (fs::exists(earlier)) {
            fs::permissions(draft, earlier.permissions(), error);
        }
        fs::rename(draft, file, error);
        if (error) {
            refuse_file(file, error);
        }
    } catch (...) {
        fs::remove(draft, error);
        throw;
    }
}

} // namespace routh::detail
