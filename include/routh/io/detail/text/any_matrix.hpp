#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/harwell_boeing.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/matrix_market.hpp>

#include <Eigen/Core>

#include <concepts>
#include <optional>

namespace routh::detail {

/// Reads a file whose header declares its format. Any other is left at its start.
template <class... None>
bool read_declared_matrix(TextFile& file, MatrixEntries& found) {
    std::optional<Line> first = file.next();
    // An exporter may have put a comment above the banner.
    while (first && !MatrixMarketReader::is_banner(*first) &&
           trimmed(without_comment(first->text)).empty()) {
        first = file.next();
    }
    if (first && MatrixMarketReader::is_banner(*first)) {
        MatrixMarketReader(file, found).read(*first);
        return true;
    }
    file.rewind();
    HarwellBoeingReader<None...> reader(file, found);
    const bool is_found = reader.finds_header();
    if (is_found) {
        reader.read();
    }
    return is_found;
}

/// Sums the entries into a dense or a sparse matrix, and says whether the sums are finite.
template <class Matrix>
bool fill_matrix(Matrix& matrix, const MatrixEntries& found) {
    matrix.resize(found.rows, found.columns);
    if constexpr (std::same_as<Matrix, Eigen::MatrixXd>) {
        matrix.setZero();
        bool is_sound = true;
        for (const auto& [i, j, value] : found.entries) {
            is_sound = is_finite(matrix(i, j) += value) && is_sound;
        }
        return is_sound;
    } else {
        matrix.setFromTriplets(found.entries.begin(), found.entries.end());
        return all_finite(matrix.coeffs());
    }
}

inline constexpr const char* infinite_sum =
    "entries in one place add up to infinity; choose other units";

} // namespace routh::detail
