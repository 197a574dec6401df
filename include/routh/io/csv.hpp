#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/io/detail/text/csv_rows.hpp>
#include <routh/io/detail/text/output_file.hpp>
#include <routh/io/named_output.hpp>

#include <filesystem>
#include <ostream>

namespace routh {

/// Writes a header and a row for each sample: t, the coordinates by name, their rates as
/// `<name>_rate`, then `kinetic_energy`, `potential_energy` and `energy`, then a controller's
/// inputs, and then the entries of any outputs, such as those of `output` and `reaction`. A name
/// that another column has gets `_2` added. Numbers read back exactly. Throws `Error` if the path
/// is not of the system's size, or the stream fails, and what an output throws.
template <SystemWithEnergy System, int N, NamedOutput<StateOf<System>>... Outputs>
void write_csv(std::ostream& stream, const System& system,
               const Trajectory<typename System::Scalar, N>& path, const Outputs&... outputs) {
    detail::write_rows(stream, system, path, outputs...);
    detail::require_written(stream);
}

/// The same into a file. Throws `Error`, naming the file and the cause, if it cannot be written; an
/// earlier regular file of that name is then left whole.
template <SystemWithEnergy System, int N, NamedOutput<StateOf<System>>... Outputs>
void write_csv(const std::filesystem::path& file, const System& system,
               const Trajectory<typename System::Scalar, N>& path, const Outputs&... outputs) {
    detail::write_file(
        file, [&](std::ostream& stream) { detail::write_rows(stream, system, path, outputs...); });
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
