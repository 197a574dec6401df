// A target for libFuzzer; see docs/contributing.md. Any bytes give a finite matrix or routh::Error,
// a sound robot or routh::Error, and a mechanism with a finite start or an error with its place.

#include <routh/formats/mechanism_file.hpp>
#include <routh/formats/urdf.hpp>
#include <routh/io/read_matrix.hpp>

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
    if (!gives_sound_matrix(bytes) || !gives_sound_robot(bytes) || !gives_sound_mechanism(bytes)) {
        std::abort();
    }
    return 0;
}
