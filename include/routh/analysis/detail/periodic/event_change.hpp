#pragma once

#include <routh/analysis/detail/periodic/event_slopes.hpp>
#include <routh/analysis/detail/periodic/flow_request.hpp>
#include <routh/analysis/detail/periodic/saltation.hpp>
#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/error.hpp>
#include <routh/core/occurrence.hpp>
#include <routh/integrate/event.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// Takes the columns across one of the user's events, as `ContactChange` does across an impact.
template <class... None>
class EventChange {
public:
    using Numbers = std::vector<double>;

    EventChange(const Lagrangian<>& system, const FlowRequest& request,
                Variations<None...>& equations, Saltation<None...>& saltation, const Event& event)
        : system_(&system), request_(&request), equations_(&equations), saltation_(&saltation),
          event_(&event) {}

    /// Sets the derivatives of the time of `met`, and takes y across the reset if there is one.
    /// `peaks` has the largest size of each entry of x so far.
    void apply(FlowEvent& met, Numbers& y, double elapsed, const Approach<None...>& approach,
               const Numbers& peaks) const {
        Variations<None...>& equations = *equations_;
        const auto& what = met.what;
        const Numbers rate = equations.flow(y.data(), what.time);
        const Numbers place = place_of(y, what.time);
        const Numbers scales = scales_of(y, rate, peaks);
        const EventSlopes<None...> surface = slopes(what, false, place, scales);
        const double pace = surface.along(equations.along(rate.data()))[0];
        const Numbers delays =
            saltation_->delays_of(surface.along(equations.columns_of(y.data())).data(), 1, pace);
        std::copy(delays.begin(), delays.end(), met.time_slopes.data());
        met.grazes = !surface.is_smooth || approach.grazes(pace, elapsed, saltation_->level);
        if (met.grazes && acts()) {
            saltation_->report_grazing(y.data(), what.time, text("event ", what.index));
        }
        if (!event_->reset) {
            return;
        }
        saltation_->slide(y.data(), 1, rate, delays);
        const Numbers mapped =
            slopes(what, true, place, scales).along(equations.columns_of(y.data(), delays.data()));
        std::copy(mapped.begin(), mapped.end(), &y[2 * equations.n]);
        equations.write(what.after, y.data());
        equations.project(y.data(), what.time, delays.data(), false);
        saltation_->slide(y.data(), -1, equations.flow(y.data(), what.time), delays);
        saltation_->last_time = elapsed;
        saltation_->last_delays = delays;
    }

private:
    bool acts() const { return event_->reset || event_->stop; }

    /// Of the event's function or of its reset. Throws if the motion depends on one that has none.
    EventSlopes<None...> slopes(const Occurrence<double>& what, bool of_reset, const Numbers& place,
                                const Numbers& scales) const {
        EventSlopes<None...> found(*system_, *request_, *event_, what.index, of_reset, place,
                                   scales);
        found.is_smooth = found.is_smooth && !what.is_jump;
        if (!found.is_smooth && acts()) {
            equations_->give_up(place.data(), what.time,
                                text(of_reset ? "the reset" : "the function", " of event ",
                                     what.index,
                                     " jumps or has a kink, and so has no derivative; write it "
                                     "so that it is smooth where the event happens"));
        }
        return found;
    }

    /// x, t and the parameters.
    Numbers place_of(const Numbers& y, double time) const {
        Numbers place(y.data(), y.data() + 2 * equations_->n);
        place.push_back(time);
        for (const std::size_t k : request_->parameters) {
            place.push_back(equations_->dynamics->parameters[k]);
        }
        return place;
    }

    /// For each of those, the first step of its differences: a change over which the motion varies,
    /// and which is well above its rounding. It is 1 where nothing gives a scale.
    Numbers scales_of(const Numbers& y, const Numbers& rate, const Numbers& peaks) const {
        const std::size_t n = equations_->n;
        const double horizon = saltation_->horizon;
        Numbers speeds(n);
        for (std::size_t i = 0; i < n; ++i) {
            speeds[i] = peaks[n + i] + horizon * std::abs(rate[n + i]);
        }
        equations_->coupling.spread(speeds);
        Numbers scales = place_of(y, horizon);
        for (std::size_t j = 0; j < scales.size(); ++j) {
            scales[j] = j < 2 * n ? speeds[j % n] * (j < n ? horizon : 1) + 1e-4 * std::abs(y[j])
                                  : std::abs(scales[j]);
            scales[j] = scales[j] > 0 ? scales[j] : 1;
        }
        return scales;
    }

    const Lagrangian<>* system_;
    const FlowRequest* request_;
    Variations<None...>* equations_;
    Saltation<None...>* saltation_;
    const Event* event_;
};

} // namespace routh::detail
