#pragma once

#include <routh/analysis/measurements.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>

#include <cmath>
#include <string>
#include <vector>

// Checks of a fit's measurements.

namespace routh::detail {

/// A name for each column of the values.
template <class Data>
std::vector<std::string> measured_names(const Data& data,
                                        const std::vector<std::string>& coordinates) {
    std::vector<std::string> names;
    for (const auto* const list : {&data.coordinates, &data.rates}) {
        for (const Index i : *list) {
            require_coordinate(i, std::ssize(coordinates));
            names.push_back(name_of(coordinates, i) + (list == &data.rates ? "'" : ""));
        }
    }
    for (const auto& output : data.outputs) {
        names.insert(names.end(), output.names().begin(), output.names().end());
    }
    if (names.empty()) {
        fail("the measurements do not say what was measured; give coordinates, rates or outputs");
    }
    return names;
}

template <class Data>
void require_ordered_times(const Data& data) {
    require_finite("start_time", data.start_time);
    if (data.times.size() == 0) {
        fail("the measurements have no times; give one for each row of the values");
    }
    for (Index i = 0; i < data.times.size(); ++i) {
        if (!std::isfinite(data.times[i])) {
            fail("times[", i, "] is ", data.times[i], ", which is not finite; leave that row out");
        }
        if (i > 0 && data.times[i] < data.times[i - 1]) {
            fail("the times are out of order: times[", i, "] = ", data.times[i], " follows ",
                 data.times[i - 1], "; sort the rows, and give each run on its own");
        }
    }
    if (data.times[0] < data.start_time) {
        fail("the first time, ", data.times[0], ", is before the start at ", data.start_time,
             "; give an earlier start_time, or leave those rows out");
    }
}

/// Weights or σ in any of their shapes, with an entry for each value. None gives ones.
template <class Matrix>
Matrix for_each_value(const char* name, const Matrix& given, Index rows, Index columns) {
    const bool is_list = given.cols() == 1 && given.rows() == columns;
    if (is_list && rows == columns && rows > 1) {
        fail(name, " could be meant for the times or for the columns; give one for each value");
    }
    if (given.size() > 1 && !is_list &&
        ((given.rows() != 1 && given.rows() != rows) ||
         (given.cols() != 1 && given.cols() != columns))) {
        fail(name, " is ", given.rows(), " x ", given.cols(), ", and the values are ", rows, " x ",
             columns, "; give one number, or one for each column, time or value");
    }
    auto all = filled<Matrix>(rows, columns, 1);
    for (Index j = 0; j < columns && given.size() > 0; ++j) {
        for (Index i = 0; i < rows; ++i) {
            all(i, j) = is_list ? given(j, 0) : given(i % given.rows(), j % given.cols());
        }
    }
    return all;
}

/// The factor √w/σ of each residual, which is 0 in a gap. Throws `Error` for bad measurements.
template <class Data>
Dense<double> residual_factors(const Data& data, const std::vector<std::string>& names) {
    require_ordered_times(data);
    const Index rows = data.times.size();
    const Index columns = std::ssize(names);
    if (data.values.rows() != rows || data.values.cols() != columns) {
        fail("the values are ", data.values.rows(), " x ", data.values.cols(), "; give ", rows,
             " x ", columns, ", a row for each time and a column for each measured quantity");
    }
    using Matrix = Deferred<Dense<double>, Data>;
    Matrix factors = for_each_value<Matrix>("weights", data.weights, rows, columns);
    const Matrix sigma = for_each_value<Matrix>("sigma", data.sigma, rows, columns);
    for (Index i = 0; i < rows; ++i) {
        for (Index j = 0; j < columns; ++j) {
            const auto refuse = [&](const char* what, double value, const char* remedy) {
                fail(what, " of ", name_of(names, j), " at t = ", data.times[i], " (row ", i,
                     ") is ", std::isnan(value) ? "NaN" : text(value), remedy);
            };
            double& factor = factors(i, j);
            if (factor == 0) {
                continue;
            }
            if (!(factor > 0) || std::isinf(factor)) {
                refuse("the weight", factor, "; give a finite one of zero or more");
            }
            if (!std::isfinite(data.values(i, j))) {
                refuse("the value", data.values(i, j),
                       ", which is not finite; give a gap the weight 0");
            }
            if (!(sigma(i, j) > 0) || std::isinf(sigma(i, j))) {
                refuse("sigma", sigma(i, j), "; give a finite and positive one");
            }
            factor = std::sqrt(factor) / sigma(i, j);
        }
    }
    return factors;
}

} // namespace routh::detail
