#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

// What the builders of systems share.

namespace routh::detail {

template <class Value, int N>
using PerCoordinate =
    std::conditional_t<N == Eigen::Dynamic, std::vector<Value>,
                       std::array<Value, static_cast<std::size_t>(N < 0 ? 0 : N)>>;

template <int N>
std::vector<std::string> numbered_names(Index size) {
    if (size < 0 || (N != Eigen::Dynamic && size != N)) {
        fail("size is ", size, "; give the number of coordinates");
    }
    return default_names(size);
}

inline void require_coordinate(Index index, Index size) {
    if (index < 0 || index >= size) {
        fail("there is no coordinate ", index, "; use 0 to ", size - 1);
    }
}

inline std::vector<Index> other_coordinates(const std::vector<Index>& listed, Index size) {
    std::vector<Index> others;
    for (Index i = 0; i < size; ++i) {
        if (std::count(listed.begin(), listed.end(), i) == 0) {
            others.push_back(i);
        }
    }
    return others;
}

template <class Coordinates, class Builder>
Coordinates all_coordinates(const Builder& builder) {
    Coordinates all;
    if constexpr (requires { all.resize(0); }) {
        all.resize(static_cast<std::size_t>(builder.size()));
    }
    Index index = 0;
    for (auto& coordinate : all) {
        coordinate = builder.coordinate(index++);
    }
    return all;
}

} // namespace routh::detail
