#pragma once

#include <array>
#include <cstdio>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

/// The numbers in the first line that a script in this folder prints, on one thread; none if it
/// fails.
inline std::vector<double> numbers_from_python(const std::string& script,
                                               const std::string& arguments) {
    const std::string command = "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 '" PYTHON
                                "' '" SOURCE_ROOT "/benchmarks/" +
                                script + "' " + arguments;
    std::FILE* const pipe = popen(command.c_str(), "r"); // NOLINT(bugprone-command-processor)
    std::array<char, 20000> line{};
    const bool is_read = pipe != nullptr && std::fgets(line.data(), line.size(), pipe) != nullptr;
    std::istringstream words(pipe != nullptr && pclose(pipe) == 0 && is_read ? line.data() : "");
    return {std::istream_iterator<double>(words), {}};
}
