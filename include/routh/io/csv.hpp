#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/io/detail/text/output_file.hpp>

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <iomanip>
#include <limits>
#include <ostream>
#include <string>
#include <string_view>

namespace routh {

namespace detail {

/// A name as one field that stays text: a spreadsheet would run "=…" as a formula.
inline std::string csv_text(std::string name) {
    const bool formula =
        !name.empty() && name.find_first_of("=+-@") == name.find_first_not_of(" \t\r\n");
    if (formula) {
        name.insert(0, 1, '\'');
    }
    if (formula || name.find_first_of(",;\" \t\r\n") != std::string::npos) {
        return text(std::quoted(name, '"', '"'));
    }
    return name;
}

/// Appends digits that read back as the same number, in any locale, and a comma.
template <Real Scalar>
void append_number(std::string& line, const Scalar& value) {
    if constexpr (std::floating_point<Scalar>) {
        std::array<char, 64> digits{};
        line.append(digits.data(),
                    std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    } else {
        line += text(std::setprecision(std::numeric_limits<Scalar>::max_digits10), value);
    }
    line += ',';
}

inline void require_written(std::ostream& stream) {
    if (!stream.flush()) {
        fail("cannot write the CSV: the stream has failed; check that it is open and has room");
    }
}

/// Stops at the stream's first failure, and leaves reporting it to the caller.
template <SystemWithEnergy System, int N>
void write_rows(std::ostream& stream, const System& system,
                const Trajectory<typename System::Scalar, N>& path) {
    using Scalar = typename System::Scalar;
    if (path.coordinate_count() != system.size()) {
        fail("path has ", path.coordinate_count(), " coordinates and the system ", system.size(),
             "; give the system that made the path, or lift a reduced path first");
    }
    std::string line = "t,";
    for (const char* suffix : {"", "_rate"}) {
        for (const std::string& name : system.names()) {
            line += csv_text(name + suffix) + ",";
        }
    }
    stream << line << "kinetic_energy,potential_energy,energy\n";
    for (std::size_t i = 0; i < path.size() && stream; ++i) {
        const StateOf<System> state = checked_state(system, path.state(i));
        line.clear();
        const Scalar time = path.time(i);
        append_number(line, time);
        for (const VectorOf<System>* half : {&state.q, &state.v}) {
            for (const Scalar& value : *half) {
                append_number(line, value);
            }
        }
        const Scalar kinetic = kinetic_energy(system, state, time);
        const Scalar potential = potential_energy(system, state, time);
        append_number(line, kinetic);
        append_number(line, potential);
        append_number<Scalar>(line, kinetic + potential);
        line.back() = '\n';
        stream << line;
    }
}

} // namespace detail

/// Writes a header and a row for each sample: t, the coordinates by name, their rates as
/// `<name>_rate`, then `kinetic_energy`, `potential_energy` and `energy`. Numbers read back
/// exactly. Throws `Error` if the path is not of the system's size, or the stream fails.
template <SystemWithEnergy System, int N>
void write_csv(std::ostream& stream, const System& system,
               const Trajectory<typename System::Scalar, N>& path) {
    detail::write_rows(stream, system, path);
    detail::require_written(stream);
}

/// The same into a file. Throws `Error`, naming the file and the cause, if it cannot be written; an
/// earlier regular file of that name is then left whole.
template <SystemWithEnergy System, int N>
void write_csv(const std::filesystem::path& file, const System& system,
               const Trajectory<typename System::Scalar, N>& path) {
    detail::write_file(file,
                       [&](std::ostream& stream) { detail::write_rows(stream, system, path); });
}

} // namespace routh
