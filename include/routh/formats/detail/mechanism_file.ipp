#pragma once

#include <routh/formats/detail/language/assembly.hpp>
#include <routh/formats/detail/language/limits.hpp>
#include <routh/formats/mechanism_file.hpp>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <istream>
#include <iterator>
#include <string>
#include <string_view>
#include <system_error>

namespace routh::detail {

template <class... None>
MechanismFile assembled_mechanism(std::istream& stream, const MechanismFileOptions& options,
                                  const std::string& name) {
    // One byte more than the limit shows that a file is too large.
    std::string bytes(file_limit::bytes + 1, '\0');
    stream.read(bytes.data(), std::ssize(bytes));
    if (stream.bad() || (stream.fail() && !stream.eof())) {
        fail("cannot read ", name, ": ", std::generic_category().message(errno == 0 ? EIO : errno));
    }
    bytes.resize(static_cast<std::size_t>(stream.gcount()));
    return FileAssembly<None...>(bytes, name).mechanism(options);
}

template <class... None>
double assembled_constant(std::string_view words) {
    return FileAssembly<None...>(words, "the value").constant();
}

ROUTH_ENGINE
MechanismFile mechanism_in_stream(std::istream& stream, const MechanismFileOptions& options,
                                  const std::string& name) {
    errno = 0;
    return assembled_mechanism(stream, options, name);
}

ROUTH_ENGINE
MechanismFile mechanism_in_file(const std::filesystem::path& file,
                                const MechanismFileOptions& options) {
    errno = 0;
    std::ifstream stream(file, std::ios::binary);
    return assembled_mechanism(stream, options, file.string());
}

ROUTH_ENGINE
double value_of_text(std::string_view text) {
    return assembled_constant(text);
}

} // namespace routh::detail
