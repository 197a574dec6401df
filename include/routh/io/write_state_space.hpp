#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/plant.hpp>

#include <filesystem>

namespace routh {
namespace detail {

ROUTH_ENGINE
void write_plant(const std::filesystem::path& file, const Plant& plant);

} // namespace detail

/// Writes a MAT-file of level 5, which MATLAB's `load` and SciPy's `loadmat` read. It holds the
/// matrices A, B, C and D exactly, and the cell arrays StateName, InputName and OutputName.
///
/// Throws `Error` if the file's extension is another than .mat, the sizes of the matrices and the
/// names disagree, an entry is not finite, or the file cannot be written. An earlier file is then
/// left whole.
template <class...>
void write_state_space(const std::filesystem::path& file, const Plant& plant) {
    detail::write_plant(file, plant);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/binary/write_state_space.ipp>
#endif

#include <routh/detail/epilogue.hpp>
