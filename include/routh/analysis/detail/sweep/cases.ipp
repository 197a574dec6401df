#pragma once

#include <routh/analysis/cases.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/split_mix.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh {

ROUTH_DECL double Case::operator[](std::string_view name) const {
    for (std::size_t place = 0; place < names().size(); ++place) {
        if (names()[place] == name) {
            return cases_->value_(index_, place);
        }
    }
    std::string list;
    for (const std::string& known : names()) {
        list += " " + known;
    }
    detail::fail("the cases have no \"", name, "\"; use one of:", list);
}

ROUTH_DECL std::vector<double> evenly_spaced(double first, double last, Eigen::Index count) {
    detail::require_finite("the span from first to last", last - first);
    if (count < 2 || count > 100'000'000) {
        detail::fail("count is ", count, "; ask for 2 to 100,000,000 values");
    }
    const Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(count, first, last);
    return {values.begin(), values.end()};
}

ROUTH_DECL Cases grid_cases(const std::vector<GridAxis>& axes) {
    std::vector<std::string> names(axes.size());
    std::vector<std::size_t> strides(axes.size());
    std::size_t size = 1;
    for (std::size_t place = axes.size(); place-- > 0;) {
        const auto& [name, values] = axes[place];
        if (values.empty()) {
            detail::fail("the axis \"", name, "\" is empty; give it a value");
        }
        if (values.size() > std::numeric_limits<std::size_t>::max() / size) {
            detail::fail("the grid has too many cases to count; use random_cases");
        }
        for (const double value : values) {
            detail::require_finite(name.c_str(), value);
        }
        names[place] = name;
        strides[place] = size;
        size *= values.size();
    }
    return {std::move(names), size, [axes, strides](std::size_t index, std::size_t place) {
                return axes[place].values[index / strides[place] % axes[place].values.size()];
            }};
}

ROUTH_DECL Cases listed_cases(std::vector<std::string> names, const Eigen::MatrixXd& rows) {
    if (rows.cols() != std::ssize(names)) {
        detail::fail("the rows have ", rows.cols(), " values; give one for each of the ",
                     names.size(), " names");
    }
    for (Eigen::Index k = 0; k < rows.size(); ++k) {
        detail::require_finite(detail::name_of(names, k / rows.rows()).c_str(), rows(k));
    }
    return {std::move(names), static_cast<std::size_t>(rows.rows()),
            [rows](std::size_t index, std::size_t place) {
                return rows(static_cast<Eigen::Index>(index), static_cast<Eigen::Index>(place));
            }};
}

ROUTH_DECL Cases random_cases(const std::vector<RandomAxis>& axes, std::size_t count,
                              std::uint64_t seed) {
    std::vector<std::string> names;
    std::vector<std::uint64_t> seeds;
    for (const auto& [name, low, high] : axes) {
        if (!(low <= high && detail::is_finite(high - low))) {
            detail::fail("\"", name, "\" is drawn from ", low, " to ", high,
                         "; give two finite numbers, the lower first");
        }
        seeds.push_back(detail::split_mix(seed, names.size()));
        names.push_back(name);
    }
    return {std::move(names), count, [axes, seeds](std::size_t index, std::size_t place) {
                const auto bits =
                    static_cast<std::int64_t>(detail::split_mix(seeds[place], index) >> 11U);
                return axes[place].low +
                       (axes[place].high - axes[place].low) * (static_cast<double>(bits) * 0x1p-53);
            }};
}

} // namespace routh
