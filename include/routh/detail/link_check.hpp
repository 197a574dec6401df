#pragma once

#include <routh/detail/config.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// Eigen aligns and allocates its matrices by the instruction set, so a program and routh::compiled
/// that differ in -march would corrupt each other's. The library defines only its own instance of
/// this function, and the linker names the one that the program lacks.
template <int RouthVersion, int EigenVersion, int HeapAlignment, int MapAlignment,
          int StackAlignment, bool UsesPlainMalloc, std::size_t ContainerSizes>
bool routh_compiled_needs_the_same_version_eigen_and_march_as_this_file();

#define ROUTH_DETAIL_BUILD_SETTINGS                                                                \
    ROUTH_VERSION, EIGEN_MAJOR_VERSION * 100 + EIGEN_MINOR_VERSION, EIGEN_DEFAULT_ALIGN_BYTES,     \
        EIGEN_MAX_ALIGN_BYTES, EIGEN_MAX_STATIC_ALIGN_BYTES, EIGEN_MALLOC_ALREADY_ALIGNED != 0,    \
        sizeof(std::vector<int>) + sizeof(std::string)

#ifdef ROUTH_SEPARATE_COMPILATION
// One for each file. Of an inline variable the linker would keep only one copy, and check only
// that.
[[maybe_unused]] static const bool is_built_alike =
    routh_compiled_needs_the_same_version_eigen_and_march_as_this_file<
        ROUTH_DETAIL_BUILD_SETTINGS>();
#endif

} // namespace routh::detail
