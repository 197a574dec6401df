#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/detail/names.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh {

class Cases;

/// One of some `Cases`, which must outlive it: a value for each of their names.
class Case {
public:
    /// Its place among the cases.
    std::size_t index() const { return index_; }
    /// The names of its values.
    const std::vector<std::string>& names() const;
    /// A value by its place in `names()`. Throws `Error` if there is no such place.
    double operator[](std::size_t place) const;
    /// A value by its name. Throws `Error` if there is no such name.
    double operator[](std::string_view name) const;

private:
    friend class Cases;
    Case(const Cases* cases, std::size_t index) : cases_(cases), index_(index) {}

    const Cases* cases_;
    std::size_t index_;
};

/// Numbered cases, each worked out from its index alone, so that there may be billions. Made by
/// `grid_cases`, `listed_cases` and `random_cases`.
class Cases {
public:
    /// `value(index, place)` gives a case's value for a name, in any thread. Throws `Error` if a
    /// name is empty or repeated.
    Cases(std::vector<std::string> names, std::size_t size,
          std::function<double(std::size_t, std::size_t)> value)
        : names_(std::move(names)), size_(size), value_(std::move(value)) {
        detail::require_names(names_, std::ssize(names_));
    }

    /// The number of cases.
    std::size_t size() const { return size_; }
    /// The names of what varies.
    const std::vector<std::string>& names() const { return names_; }

    /// Throws `Error` unless index < size().
    Case operator[](std::size_t index) const& {
        if (index >= size_) {
            detail::fail("there is no case ", index, "; use an index below ", size_);
        }
        return {this, index};
    }
    Case operator[](std::size_t index) const&& = delete;

private:
    friend class Case;

    std::vector<std::string> names_;
    std::size_t size_;
    std::function<double(std::size_t, std::size_t)> value_;
};

inline const std::vector<std::string>& Case::names() const {
    return cases_->names_;
}

inline double Case::operator[](std::size_t place) const {
    if (place >= names().size()) {
        detail::fail("a case has no value ", place, "; use a place below ", names().size());
    }
    return cases_->value_(index_, place);
}

inline double Case::operator[](std::string_view name) const {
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

/// The values that one name takes in a grid.
struct GridAxis {
    std::string name;
    std::vector<double> values;
};

/// The interval from which one name is drawn, uniformly.
struct RandomAxis {
    std::string name;
    double low;
    double high;
};

/// `count` evenly spaced values, with both ends. Throws `Error` if an end is not finite, or the
/// count is not from 2 to 100 million.
inline std::vector<double> evenly_spaced(double first, double last, Eigen::Index count) {
    detail::require_finite("the span from first to last", last - first);
    if (count < 2 || count > 100'000'000) {
        detail::fail("count is ", count, "; ask for 2 to 100,000,000 values");
    }
    const Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(count, first, last);
    return {values.begin(), values.end()};
}

/// Every combination of the values; the last axis varies fastest. Throws `Error` if a name is
/// repeated, an axis is empty, a value is not finite, or the cases are too many to count.
inline Cases grid_cases(const std::vector<GridAxis>& axes) {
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

/// A case for each row, with a column for each name. Throws `Error` if their numbers differ, a name
/// is repeated, or a value is not finite.
inline Cases listed_cases(std::vector<std::string> names, const Eigen::MatrixXd& rows) {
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

namespace detail {

/// Output `count` + 1 of SplitMix64 (Steele, Lea and Flood, 2014), which needs none before it.
constexpr std::uint64_t split_mix(std::uint64_t seed, std::uint64_t count) {
    std::uint64_t bits = seed + (count + 1) * 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31U);
}

} // namespace detail

/// `count` random cases. Each depends only on the seed and its own index, in every release, and
/// stays as it is if more cases or axes are added. Throws `Error` if a name is repeated, or an
/// interval is not finite or runs backward.
inline Cases random_cases(const std::vector<RandomAxis>& axes, std::size_t count,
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
