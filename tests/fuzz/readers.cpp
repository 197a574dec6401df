// A target for libFuzzer; see docs/contributing.md. Any bytes give routh::Error or else finite
// matrices, a sound record and a sound robot, and a mechanism with a finite start or an error with
// its place.

#include <routh/formats/mechanism_file.hpp>
#include <routh/formats/urdf.hpp>
#include <routh/io/detail/text/common_numbering.hpp>
#include <routh/io/read_matrix.hpp>
#include <routh/io/read_record.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>

namespace {

bool gives_sound_matrix(const std::string& bytes) {
    std::istringstream stream(bytes);
    try {
        const auto [values, names] = routh::read_named_matrix<Eigen::SparseMatrix<double>>(stream);
        const bool are_named =
            std::ssize(names) == values.rows() || std::ssize(names) == values.cols();
        return values.coeffs().allFinite() && (names.empty() || are_named);
    } catch (const routh::Error&) {
        return true;
    }
}

/// What `read_matrices` does, without files. A form feed parts the mass, the stiffness and the
/// names of the rows.
bool gives_sound_matrices(const std::string& bytes) {
    std::istringstream parts(bytes);
    std::string part;
    const auto next_file = [&] {
        std::getline(parts, part, '\f'); // at the end, this leaves the last part
        std::istringstream stream(part);
        return routh::detail::TextFile(stream, "fuzzed");
    };
    const std::size_t layout = bytes.size() % 16;
    try {
        routh::detail::CommonNumbering<> files;
        files.add(next_file(), static_cast<routh::MatrixLayout>(layout < 7 ? layout : 0), false);
        files.add(next_file(), routh::MatrixLayout::automatic, false);
        if (parts.good()) {
            files.name_rows(next_file());
        }
        files.settle();
        const Eigen::Index size = files.reading(0).matrix.rows;
        const auto is_inside = [size](const auto& at) {
            return at.i >= 0 && at.j >= 0 && at.i < size && at.j < size;
        };
        const auto& mass = files.reading(0).matrix.entries;
        const auto& stiffness = files.reading(1).matrix.entries;
        return (files.names.empty() || std::ssize(files.names) == size) &&
               std::all_of(mass.begin(), mass.end(), is_inside) &&
               std::all_of(stiffness.begin(), stiffness.end(), is_inside);
    } catch (const routh::Error&) {
        return true;
    }
}

bool gives_sound_record(const std::string& bytes) {
    std::istringstream stream(bytes);
    try {
        const auto [times, values, unit, frequency_unit] = routh::read_record(
            stream, {bytes.size() % 3 == 0 ? 0.01 : 0, static_cast<int>(bytes.size() % 8) / 3});
        return times.size() > 1 && times.size() == values.size() && times.allFinite() &&
               values.allFinite() && std::is_sorted(times.begin(), times.end());
    } catch (const routh::Error&) {
        return true;
    }
}

/// Each error must name the file. The options come from the length, so that all of them are tried.
bool gives_sound_robot(const std::string& bytes) {
    const auto bit = [&](unsigned place) { return (bytes.size() >> place & 1U) != 0; };
    try {
        const routh::Robot robot = routh::read_urdf(
            std::istringstream(bytes), {bit(0), bit(1), bit(1), bit(2), bit(3)}, "fuzzed.urdf");
        return robot.links.size() == robot.joints.size() + 1;
    } catch (const routh::Error& error) {
        return std::string(error.what()).starts_with("fuzzed.urdf");
    }
}

bool gives_sound_mechanism(const std::string& bytes) {
    try {
        const routh::MechanismFile model = routh::read_mechanism(std::istringstream(bytes));
        return model.start.q.size() == model.system.size() && model.start.q.allFinite() &&
               model.start.v.allFinite();
    } catch (const routh::MechanismFileError& error) {
        return error.line() > 0 && error.column() > 0 && error.length() > 0 &&
               !error.reason().empty();
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string bytes(data, data + size);
    if (!gives_sound_matrix(bytes) || !gives_sound_matrices(bytes) || !gives_sound_record(bytes) ||
        !gives_sound_robot(bytes) || !gives_sound_mechanism(bytes)) {
        std::abort();
    }
    return 0;
}
