#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/signals.hpp>
#include <routh/vibration/detail/number_list.hpp>
#include <routh/vibration/detail/spectrum_table.hpp>
#include <routh/vibration/interpolation.hpp>
#include <routh/vibration/response_spectrum.hpp>

#include <concepts>
#include <functional>
#include <utility>

namespace routh {

/// A pseudo-acceleration, in m/s², for each period in s and damping ratio.
class DesignSpectrum {
public:
    /// A table, which is taken as it is for any damping. Throws `Error` unless there are two rows
    /// or more, the periods ascend, and no number is negative or infinite.
    template <detail::NumberList Periods = detail::Braced,
              detail::NumberList Values = detail::Braced>
    DesignSpectrum(const Periods& periods, const Values& pseudo_accelerations,
                   Interpolation interpolation = Interpolation::linear)
        : is_table_(true) {
        const detail::SpectrumTable<Values> table(
            "periods", detail::numbers_of("periods", periods),
            detail::numbers_of("pseudo_accelerations", pseudo_accelerations), interpolation);
        function_ = [table](double period, double /*damping_ratio*/) {
            if (period < table.places().front() || period > table.places().back()) {
                detail::fail("a period of ", period, " s is outside the design spectrum, from ",
                             table.places().front(), " to ", table.places().back(),
                             " s; extend the table, or for a short one lower mode_count");
            }
            return table(period);
        };
    }

    /// A function of (period, damping ratio), such as a building code's formula.
    template <detail::Formula<double, double, double> Function>
    explicit DesignSpectrum(Function function) : function_(std::move(function)) {}

    /// The `response_spectrum` of a ground acceleration, computed anew for each period and ratio.
    template <std::same_as<double> Scalar>
    DesignSpectrum(const SampledSignal<Scalar>& record)
        : function_([record](double period, double damping_ratio) {
              return detail::spectrum_of_record(record, {period}, damping_ratio)
                  .pseudo_acceleration[0];
          }),
          is_record_(true) {}

    /// Throws `Error` if an argument or the value is negative or not finite, or if the period is
    /// outside a table.
    double operator()(double period, double damping_ratio) const {
        detail::require_non_negative("period", period);
        detail::require_non_negative("damping_ratio", damping_ratio);
        const double value = function_(period, damping_ratio);
        if (!detail::is_finite(value) || value < 0) {
            detail::fail("the design spectrum is ", value, " at a period of ", period,
                         " s; give zero or a finite positive number");
        }
        return value;
    }

    /// Whether it is a table, and so does not depend on the damping.
    bool is_table() const { return is_table_; }
    /// Whether it is that of a record.
    bool is_record() const { return is_record_; }

private:
    std::function<double(double, double)> function_;
    bool is_table_ = false;
    bool is_record_ = false;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
