#pragma once

#include <routh/core/error.hpp>
#include <routh/vibration/detail/number_list.hpp>
#include <routh/vibration/interpolation.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

/// A function that is given by rows of (place, value), and is zero outside them. A place that is
/// given twice makes a jump.
template <class...>
class SpectrumTable {
public:
    /// `name` is what messages call the places.
    SpectrumTable(const char* name, std::vector<double> places, std::vector<double> values,
                  Interpolation interpolation)
        : places_(std::move(places)), values_(std::move(values)), interpolation_(interpolation) {
        if (places_.size() < 2 || values_.size() != places_.size()) {
            fail("the table has ", places_.size(), " ", name, " and ", values_.size(),
                 " values; give two rows or more, with a value in each");
        }
        require_non_negative_entries(name, places_);
        require_non_negative_entries("values", values_);
        for (std::size_t i = 0; i < places_.size(); ++i) {
            if (i > 0 && places_[i] < places_[i - 1]) {
                fail(name, "[", i, "] is ", places_[i], ", below ", places_[i - 1],
                     "; sort the rows by ascending ", name);
            }
            if (interpolation == Interpolation::log_log && (places_[i] == 0 || values_[i] == 0)) {
                fail("row ", i, " of the table holds a zero, which has no logarithm; leave the ",
                     "row out, or give Interpolation::linear");
            }
        }
        if (places_.front() == places_.back()) {
            fail("all the ", name, " are ", places_.front(), "; give a table that spans a range");
        }
    }

    const std::vector<double>& places() const { return places_; }

    double operator()(double place) const {
        const auto i = static_cast<std::size_t>(
            std::upper_bound(places_.begin(), places_.end(), place) - places_.begin());
        if (i == 0 || i == places_.size()) {
            return place == places_.back() ? values_.back() : 0;
        }
        const double first = places_[i - 1];
        if (interpolation_ == Interpolation::linear) {
            const double share = (place - first) / (places_[i] - first);
            return values_[i - 1] + (values_[i] - values_[i - 1]) * share;
        }
        const double share = std::log(place / first) / std::log(places_[i] / first);
        return values_[i - 1] * std::pow(values_[i] / values_[i - 1], share);
    }

private:
    std::vector<double> places_;
    std::vector<double> values_;
    Interpolation interpolation_;
};

} // namespace routh::detail
