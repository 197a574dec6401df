#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <memory>
#include <type_traits>
#include <vector>

// Functions of time (s) for `with_forcing`.

namespace routh {

/// amplitude · cos(angular_frequency · t + phase), with rad/s and rad.
template <Real Scalar = double>
struct Harmonic {
    Scalar amplitude = 1;
    Scalar angular_frequency = 0;
    Scalar phase = 0;

    Scalar operator()(const Scalar& time) const {
        using std::cos;
        return amplitude * cos(angular_frequency * time + phase);
    }
};

template <class... Numbers>
requires(sizeof...(Numbers) > 0) Harmonic(Numbers...)
->Harmonic<std::common_type_t<Numbers...>>;

/// Straight lines between samples, such as a measured load, and zero before and after them. Its
/// times become the system's breakpoints.
template <Real Scalar = double>
class SampledSignal {
public:
    /// A time that is given twice makes a jump. Throws `Error` unless there are two or more
    /// samples, all finite, at times that never fall.
    SampledSignal(const Eigen::VectorX<Scalar>& times, const Eigen::VectorX<Scalar>& values) {
        const Eigen::Index count = times.size();
        if (count < 2) {
            detail::fail("times has ", count, " entries; give two samples or more");
        }
        const auto checked = detail::checked_vector<Scalar, Eigen::Dynamic>("times", times, count);
        samples_ = std::make_shared<Samples>(
            Samples{{checked.begin(), checked.end()},
                    detail::checked_vector<Scalar, Eigen::Dynamic>("values", values, count)});
        for (Eigen::Index i = 1; i < count; ++i) {
            if (times[i] < times[i - 1]) {
                detail::fail("times[", i, "] is ", times[i], ", before ", times[i - 1],
                             "; sort the samples by time");
            }
        }
    }

    /// The same from any Eigen expressions, each a row or a column.
    template <detail::AnyEigen Times, detail::AnyEigen Values>
    SampledSignal(const Times& times, const Values& values)
        : SampledSignal(
              detail::checked_vector<Scalar, Eigen::Dynamic>("times", times, times.size()),
              detail::checked_vector<Scalar, Eigen::Dynamic>("values", values, values.size())) {}

    Scalar operator()(const Scalar& time) const {
        const auto& [times, values] = *samples_;
        const auto after = std::upper_bound(times.begin(), times.end(), time);
        const Eigen::Index i = after - times.begin();
        if (after == times.begin() || after == times.end()) {
            return time == times.back() ? values[i - 1] : Scalar(0);
        }
        return values[i - 1] +
               (values[i] - values[i - 1]) * ((time - after[-1]) / (*after - after[-1]));
    }

    /// The times of the samples.
    const std::vector<Scalar>& breakpoints() const { return samples_->times; }

    /// The values of the samples.
    const Eigen::VectorX<Scalar>& values() const { return samples_->values; }

private:
    struct Samples {
        std::vector<Scalar> times;
        Eigen::VectorX<Scalar> values;
    };

    std::shared_ptr<const Samples> samples_;
};

template <class Times, class Values>
SampledSignal(const Times&, const Values&) -> SampledSignal<typename Times::Scalar>;

} // namespace routh

#include <routh/detail/epilogue.hpp>
