#pragma once

#include <routh/core/error.hpp>
#include <routh/core/verdict.hpp>
#include <routh/io/figures.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <limits>

// What the figures of a sweep take from its cases and results.

namespace routh::detail {

template <class List, class Result>
Eigen::VectorXd swept_axis(const List& cases, const Result& result, std::size_t place) {
    Eigen::VectorXd values(result.size());
    if (place >= cases.names().size()) {
        fail("the cases have ", cases.names().size(), " names; this figure needs ", place + 1);
    }
    if (result.size() > 0 && result.failures().size() == result.size()) {
        fail("there is nothing to draw, as every case has failed; the first: ",
             result.failures()[0].message);
    }
    for (std::size_t i = 0; i < result.size(); ++i) {
        values[static_cast<Eigen::Index>(i)] = cases[result.first() + i][place];
    }
    return values;
}

template <class Result>
double swept_number(const Result& result, Eigen::Index place) {
    const std::size_t index = result.first() + static_cast<std::size_t>(place);
    if (!result.has(index)) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if constexpr (requires { result[index].verdict; }) {
        return static_cast<double>(result[index].verdict);
    } else {
        return static_cast<double>(result[index]);
    }
}

/// The different values of a grid's axis. Scattered ones get even bins, with about eight in a cell.
ROUTH_ENGINE
Eigen::VectorXd cell_centres(Eigen::VectorXd values);

ROUTH_ENGINE
Eigen::Index nearest_centre(const Eigen::VectorXd& centres, double value);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/svg/sweep_cells.ipp>
#endif
