#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/nonlinear/detail/control/control_law.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// The Jacobian [∂u/∂q, ∂u/∂v, ∂u/∂t] of a control law along one motion, by finite differences.
///
/// Each variable's step is a share of the range that it has covered, which depends on no unit or
/// origin. The law is never called outside the grid.
template <class...>
class LawSlopes {
public:
    explicit LawSlopes(const TimeGrid<double>& grid)
        : earliest_(std::min(grid.first(), grid.last())),
          latest_(std::max(grid.first(), grid.last())) {}

    /// At a state and a time at which the law gives `inputs`.
    const Eigen::MatrixXd& operator()(const ControlLaw& law, const State<double>& state,
                                      double time, const std::vector<double>& inputs) {
        const Index n = state.q.size();
        copy_state(state, state_);
        slopes_.resize(std::ssize(inputs), 2 * n + 1);
        for (Index j = 0; j < slopes_.cols(); ++j) {
            Eigen::VectorXd& half = j < n ? state_.q : state_.v;
            double& variable = j < 2 * n ? half[j % n] : time;
            const double centre = variable;
            const double step = step_for(static_cast<std::size_t>(j), centre);
            for (const double sign : {1.0, -1.0}) {
                variable = centre + sign * step;
                time = std::clamp(time, earliest_, latest_);
                law(state_, time, moved_);
                moved_.resize(inputs.size(), std::numeric_limits<double>::quiet_NaN());
                for (std::size_t k = 0; k < inputs.size(); ++k) {
                    const double slope = (moved_[k] - inputs[k]) / (variable - centre);
                    double& entry = slopes_(static_cast<Index>(k), j);
                    entry = sign > 0 ? slope : combined(entry, slope);
                }
            }
            variable = centre;
        }
        return slopes_;
    }

private:
    /// About ∛ε, at which a central difference's rounding and truncation are equal.
    static constexpr double share = 6e-6;

    double step_for(std::size_t variable, double value) {
        if (variable == ranges_.size()) {
            ranges_.emplace_back(value, value);
        }
        auto& [low, high] = ranges_[variable];
        low = std::min(low, value);
        high = std::max(high, value);
        // A variable that has not moved yet shows no scale, and its slope has little effect.
        return high > low ? std::max(share * (high - low), tolerance::solved * std::abs(value))
                          : tolerance::given * std::max(std::abs(value), 1.0);
    }

    /// The mean of two one-sided slopes. If they differ much, the steeper one has met a jump, and
    /// is left out, as is one that is not finite.
    static double combined(double ahead, double behind) {
        if (!is_finite(ahead)) {
            return is_finite(behind) ? behind : 0;
        }
        if (std::abs(ahead - behind) <= std::min(std::abs(ahead), std::abs(behind))) {
            return (ahead + behind) / 2;
        }
        return std::abs(behind) < std::abs(ahead) ? behind : ahead;
    }

    double earliest_;
    double latest_;
    /// The least and the greatest value so far of each entry of q and v, and of t.
    std::vector<std::pair<double, double>> ranges_;
    State<double> state_;
    std::vector<double> moved_;
    Eigen::MatrixXd slopes_;
};

} // namespace routh::detail
