#pragma once

#include <routh/io/detail/text/entry_list.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace routh::detail {

/// An entry off the diagonal whose mirror image is listed too, or null.
template <class...>
const MatrixEntries::Entry* entry_with_mirror_image(const MatrixEntries& matrix) {
    const auto place = [](std::int64_t i, std::int64_t j) { return i * (max_matrix_size + 1) + j; };
    std::vector<std::int64_t> upper;
    bool has_lower = false;
    for (const auto& [i, j, value] : matrix.entries) {
        has_lower = has_lower || i > j;
        if (i < j) {
            upper.push_back(place(i, j));
        }
    }
    if (!has_lower) {
        return nullptr;
    }
    std::sort(upper.begin(), upper.end());
    for (const MatrixEntries::Entry& entry : matrix.entries) {
        if (entry.i > entry.j &&
            std::binary_search(upper.begin(), upper.end(), place(entry.j, entry.i))) {
            return &entry;
        }
    }
    return nullptr;
}

/// Completes a symmetric matrix, or with a `sign` of −1 a skew one.
template <class...>
void add_mirror_images(MatrixEntries& matrix, double sign) {
    for (std::size_t k = 0, count = matrix.entries.size(); k < count; ++k) {
        if (const auto [i, j, value] = matrix.entries[k]; i != j) {
            matrix.add(j, i, sign * value);
        }
    }
}

} // namespace routh::detail
