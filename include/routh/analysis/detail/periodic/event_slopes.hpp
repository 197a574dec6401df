#pragma once

#include <routh/analysis/detail/periodic/flow_request.hpp>
#include <routh/analysis/detail/periodic/tangent_tape.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/event.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace routh::detail {

/// The derivatives of an event's function or of its reset. Those are plain functions of numbers, so
/// they are differentiated by Richardson's extrapolation of differences, with steps that halve
/// until the result settles.
template <class...>
class EventSlopes {
public:
    using Numbers = std::vector<double>;

    /// `place` holds x, t and the request's parameters, and `scales` a change of each over which
    /// the motion varies.
    EventSlopes(const Lagrangian<>& system, const FlowRequest& request, const Event& event,
                std::size_t index, bool of_reset, Numbers place, const Numbers& scales)
        : system_(&system), request_(&request), event_(&event), index_(index), of_reset_(of_reset),
          height_(2 * static_cast<std::size_t>(system.size())), rows_(of_reset ? height_ : 1),
          place_(std::move(place)), slopes_(rows_ * place_.size()) {
        Numbers errors(slopes_.size());
        for (std::size_t j = 0; j < (request.events_of ? place_.size() : height_ + 1); ++j) {
            // One-sided differences serve at the end of a range.
            for (const int side : {0, 1, -1}) {
                if (extrapolate(j, scales[j], side, &errors[j * rows_])) {
                    break;
                }
            }
        }
        for (std::size_t i = 0; i < rows_; ++i) {
            double size = 0;
            double error = 0;
            for (std::size_t j = 0; j < place_.size(); ++j) {
                size += std::abs(slopes_[j * rows_ + i]) * scales[j];
                error += errors[j * rows_ + i] * scales[j];
            }
            is_smooth = is_smooth && error <= 1e-6 * (size + (of_reset ? scales[i] : 0));
        }
    }

    /// The changes of the function, or of the state after the reset, in some directions.
    Numbers along(const Tangents& changes) const {
        Numbers result(rows_ * changes.count);
        for (std::size_t c = 0; c < changes.count; ++c) {
            for (std::size_t j = 0; j < place_.size(); ++j) {
                double change = c == changes.first_parameter + (j - height_ - 1) ? 1 : 0;
                if (j <= height_) {
                    const double delay = changes.delays == nullptr ? 0 : changes.delays[c];
                    change = j < height_ ? changes.columns[c * height_ + j] : delay;
                }
                add_scaled(change, &slopes_[j * rows_], static_cast<Index>(rows_),
                           &result[c * rows_]);
            }
        }
        return result;
    }

    /// Whether the differences have settled to six digits or more.
    bool is_smooth = true;

private:
    /// The values with one entry of the place changed, or NaN if that is refused.
    void evaluate(std::size_t j, double entry, Numbers& values) {
        const auto at = [&](std::size_t k) { return k == j ? entry : place_[k]; };
        const Index n = system_->size();
        state_.q.resize(n);
        state_.v.resize(n);
        for (Index i = 0; i < n; ++i) {
            state_.q[i] = at(static_cast<std::size_t>(i));
            state_.v[i] = at(static_cast<std::size_t>(n + i));
        }
        values.assign(rows_, std::numeric_limits<double>::quiet_NaN());
        try {
            std::vector<Event> others;
            if (j > height_) {
                const std::size_t parameter = request_->parameters[j - height_ - 1];
                others = request_->events_of(
                    system_->with_parameter(system_->parameter_names()[parameter], entry));
            }
            const Event& event = index_ < others.size() ? others[index_] : *event_;
            if (!of_reset_) {
                values[0] = event.when(state_, at(height_));
                return;
            }
            event.reset(state_, at(height_));
        } catch (const Error&) {
            return;
        }
        if (state_.q.size() == n && state_.v.size() == n) {
            std::copy_n(state_.v.data(), n, std::copy_n(state_.q.data(), n, values.data()));
        }
    }

    /// Finds one column of the slopes and of their errors. Returns whether all are finite.
    bool extrapolate(std::size_t j, double scale, int side, double* errors) {
        constexpr std::size_t depth = 4;
        const double gain = side == 0 ? 4 : 2;
        std::fill_n(errors, rows_, std::numeric_limits<double>::infinity());
        // The last row of Neville's table, for each value.
        table_.assign(depth * rows_, std::numeric_limits<double>::quiet_NaN());
        bool has_settled = false;
        for (int level = 4; level < 28 && !has_settled; ++level) {
            const double step = std::ldexp(1.0, std::ilogb(scale) - level);
            const double high = place_[j] + (side < 0 ? 0 : step);
            const double low = place_[j] - (side > 0 ? 0 : step);
            evaluate(j, high, above_);
            evaluate(j, low, below_);
            has_settled = true;
            for (std::size_t i = 0; i < rows_; ++i) {
                double* const row = &table_[depth * i];
                double value = (above_[i] - below_[i]) / (high - low);
                const double noise = 4 * epsilon<double>() / step *
                                     (std::abs(above_[i]) + std::abs(value * place_[j]));
                const double earlier = row[depth - 2];
                double factor = gain;
                for (std::size_t k = 0; k + 1 < depth; ++k, factor *= gain) {
                    const double coarse = std::exchange(row[k], value);
                    value += (value - coarse) / (factor - 1);
                }
                if (const double error = std::abs(value - earlier) + noise; error < errors[i]) {
                    errors[i] = error;
                    slopes_[j * rows_ + i] = value;
                }
                has_settled = has_settled && errors[i] <= 4 * noise + 1e-12 * std::abs(value);
            }
        }
        return std::all_of(errors, errors + rows_, [](double error) { return is_finite(error); });
    }

    const Lagrangian<>* system_;
    const FlowRequest* request_;
    const Event* event_;
    std::size_t index_;
    bool of_reset_;
    std::size_t height_;
    std::size_t rows_;
    Numbers place_;
    /// A column for each entry of the place.
    Numbers slopes_;
    State<double> state_;
    Numbers table_;
    Numbers above_;
    Numbers below_;
};

} // namespace routh::detail
