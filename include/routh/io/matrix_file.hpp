#pragma once

#include <routh/detail/prologue.hpp>

#include <concepts>
#include <filesystem>

namespace routh {

/// How a file without a header of its own holds a square matrix.
enum class MatrixLayout {
    /// Whichever fits the file, and the size of those that are read with it.
    automatic,
    /// A row in each line.
    table,
    /// A table under a line 0, 1, … or 1, 2, …, as pandas writes with `index=False`.
    numbered_columns,
    /// A table whose lines begin with 0, 1, … or 1, 2, …, as pandas writes with `header=False`.
    numbered_rows,
    /// The diagonal, as one column or one row.
    diagonal,
    /// An entry in each line, of one triangle of a symmetric matrix.
    triangle,
    /// An entry in each line, and none implied.
    entries,
};

/// A file for `read_matrices`. A path alone converts to it.
struct MatrixFile {
    template <std::convertible_to<std::filesystem::path> Path>
    MatrixFile(const Path& file,
               MatrixLayout its_layout = MatrixLayout::automatic) // NOLINT(*-explicit-*)
        : path(file), layout(its_layout) {}

    std::filesystem::path path;
    MatrixLayout layout;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
