// A target for libFuzzer; see docs/contributing.md. Any bytes give a finite matrix or routh::Error.

#include <routh/io/read_matrix.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::istringstream stream(std::string(data, data + size));
    try {
        const auto [values, names] = routh::read_named_matrix<Eigen::SparseMatrix<double>>(stream);
        const bool are_named =
            std::ssize(names) == values.rows() || std::ssize(names) == values.cols();
        if (!values.coeffs().allFinite() || (!names.empty() && !are_named)) {
            std::abort();
        }
    } catch (const routh::Error&) {
        return 0;
    }
    return 0;
}
