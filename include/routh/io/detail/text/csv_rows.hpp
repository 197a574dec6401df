#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/io/detail/text/output_file.hpp>
#include <routh/io/named_output.hpp>

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <iomanip>
#include <limits>
#include <ostream>
#include <string>
#include <vector>

namespace routh::detail {

/// A name as one field that stays text: a spreadsheet would run "=…" as a formula.
ROUTH_ENGINE
std::string csv_text(std::string name);

/// The header line of a motion. No two of its columns have the same name.
ROUTH_ENGINE
std::string motion_header(const std::vector<std::string>& coordinates,
                          const std::vector<std::string>& outputs);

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

ROUTH_ENGINE
void require_written(std::ostream& stream);

/// Stops at the stream's first failure, and leaves reporting it to the caller.
template <SystemWithEnergy System, int N, class... Outputs>
void write_rows(std::ostream& stream, const System& system,
                const Trajectory<typename System::Scalar, N>& path, const Outputs&... outputs) {
    using Scalar = typename System::Scalar;
    if (path.coordinate_count() != system.size()) {
        fail("path has ", path.coordinate_count(), " coordinates and the system ", system.size(),
             "; give the system that made the path, or lift a reduced path first");
    }
    const auto& names = system.names();
    std::vector<std::string> further = path.input_names();
    [[maybe_unused]] const auto add_names = [&further](const auto& own) {
        further.insert(further.end(), own.begin(), own.end());
    };
    (add_names(outputs.names()), ...);
    stream << motion_header({names.begin(), names.end()}, further);
    std::string line;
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
        const auto& driven = at_sample(system, path, i);
        const Scalar kinetic = kinetic_energy(driven, state, time);
        const Scalar potential = potential_energy(driven, state, time);
        append_number(line, kinetic);
        append_number(line, potential);
        append_number<Scalar>(line, kinetic + potential);
        for (Index k = 0; k < path.inputs().cols(); ++k) {
            append_number(line, path.inputs()(static_cast<Index>(i), k));
        }
        [[maybe_unused]] const auto add_entries = [&line](const auto& entries) {
            for (Index k = 0; k < entries.size(); ++k) {
                append_number(line, entries[k]);
            }
        };
        (add_entries(entries_at(outputs, path, i, state)), ...);
        line.back() = '\n';
        stream << line;
    }
}

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/text/csv_rows.ipp>
#endif
