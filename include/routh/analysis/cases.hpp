#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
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
    ROUTH_DECL double operator[](std::string_view name) const;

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
    /// name is empty or repeated, or there is no function.
    Cases(std::vector<std::string> names, std::size_t size,
          std::function<double(std::size_t, std::size_t)> value)
        : names_(std::move(names)), size_(size), value_(std::move(value)) {
        detail::require_names(names_, std::ssize(names_));
        if (!value_) {
            detail::fail("the function of the cases' values is empty; give one");
        }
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
ROUTH_DECL std::vector<double> evenly_spaced(double first, double last, Eigen::Index count);

/// Every combination of the values; the last axis varies fastest. Throws `Error` if a name is
/// repeated, an axis is empty, a value is not finite, or the cases are too many to count.
ROUTH_DECL Cases grid_cases(const std::vector<GridAxis>& axes);

/// A case for each row, with a column for each name. Throws `Error` if their numbers differ, a name
/// is repeated, or a value is not finite.
ROUTH_DECL Cases listed_cases(std::vector<std::string> names, const Eigen::MatrixXd& rows);

/// `count` random cases. Each depends only on the seed and its own index, in every release, and
/// stays as it is if more cases or axes are added. Throws `Error` if a name is repeated, or an
/// interval is not finite or runs backward.
ROUTH_DECL Cases random_cases(const std::vector<RandomAxis>& axes, std::size_t count,
                              std::uint64_t seed);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/sweep/cases.ipp>
#endif

#include <routh/detail/epilogue.hpp>
