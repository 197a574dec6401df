#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/time_grid.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace routh::detail {

/// The instants t₀ + k · period of a run, one after the other. One that is a sample's time but for
/// rounding becomes exactly that, so that the sample has the new inputs and no step is a sliver.
template <class...>
class SamplingInstants {
public:
    /// Throws `Error` unless the period is positive, and gives at most `most` distinct instants.
    SamplingInstants(const TimeGrid<double>& grid, double period, std::size_t most)
        : grid_(grid), period_(period), time_(grid.first()) {
        if (!(period > 0) || !is_finite(period)) {
            fail("the controller's period is ", period,
                 "; give a positive time, or leave it out for a continuous controller");
        }
        const double span = elapsed_at(grid, grid.last());
        if (span / period > static_cast<double>(most)) {
            fail("the controller's period ", period, " needs ", std::ceil(span / period),
                 " calls, and a run has at most ", most,
                 "; use a longer period or a shorter run, or leave it out for a continuous "
                 "controller");
        }
        if (period <= 4 * blur(span)) {
            fail("the controller's period ", period, " is lost in the rounding of the time ",
                 grid.last(), "; use a longer one, or count the time from the start");
        }
    }

    /// The present instant.
    double time() const { return time_; }

    /// Moves on to the next instant, and returns its elapsed time, or infinity past the grid's end.
    double advance() {
        const double elapsed = static_cast<double>(++count_) * period_;
        const double nearest = std::min(std::round(elapsed / std::abs(grid_.step())),
                                        static_cast<double>(grid_.size() - 1));
        for (const double sample : {grid_.time(static_cast<std::size_t>(nearest)), grid_.last()}) {
            if (std::abs(elapsed_at(grid_, sample) - elapsed) <= blur(elapsed)) {
                time_ = sample;
                return elapsed_at(grid_, sample);
            }
        }
        time_ = time_at(grid_, elapsed);
        return elapsed < elapsed_at(grid_, grid_.last()) ? elapsed
                                                         : std::numeric_limits<double>::infinity();
    }

private:
    /// The rounding error of an elapsed time.
    double blur(double elapsed) const {
        return 4 * epsilon<double>() * (std::abs(grid_.first()) + elapsed);
    }

    TimeGrid<double> grid_;
    double period_;
    double time_;
    std::size_t count_ = 0;
};

} // namespace routh::detail
