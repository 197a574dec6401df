#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/chart.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

/// The motion from which a plant's states are measured, in the coordinates of a `Chart`.
struct OperatingPoint {
    State<double> state;
    Eigen::VectorXd accelerations;
    double time;
    /// The entries of (q, v) that are states.
    std::vector<Index> entries = {};
};

/// The function `Plant::deviation`.
template <class...>
class Deviation {
public:
    Deviation(const Lagrangian<>& system, const Chart& chart, OperatingPoint point)
        : system_(system), point_(std::move(point)) {
        if (!description().attitudes.empty()) {
            chart_ = chart.centred(chart.lifted(chart.state).q);
        }
    }

    Column<double> operator()(const State<double>& given, double time) const {
        require_finite("time", time);
        const double t = time - point_.time;
        const auto& [q, v] = point_.state;
        const State<double> steady{moved(moved(q, t, v), t * t / 2, point_.accelerations),
                                   moved(v, t, point_.accelerations)};
        State<double> state = dynamic_state(system_, given);
        if (chart_) {
            state = charted(std::move(state), steady.q);
        }
        Column<double> x = zeros<double>(std::ssize(point_.entries));
        std::transform(point_.entries.begin(), point_.entries.end(), x.data(), [&](Index entry) {
            const Index i = entry % steady.q.size();
            return entry == i ? state.q[i] - steady.q[i] : state.v[i] - steady.v[i];
        });
        return x;
    }

private:
    const Description& description() const { return dynamics_of(system_).description(); }

    /// The matrix P that keeps the other coordinates, and takes each quaternion p to the vector
    /// part of q̄ p. That is zero where p is the same attitude as the given q.
    Dense<double> projection(const Column<double>& q) const {
        Dense<double> all = identity<double>(q.size());
        std::vector<Index> rows = indices(q.size());
        for (const Attitude& attitude : description().attitudes) {
            for (Index j = 0; j < 4; ++j) {
                Quaternion<double> unit{};
                unit[static_cast<std::size_t>(j)] = 1;
                std::copy_n(times(conjugate(quaternion_in(q, attitude)), unit).begin(), 4,
                            &all(attitude.first, attitude.first + j));
            }
            std::erase(rows, attitude.first);
        }
        return selected_rows(all, rows);
    }

    /// Solves P q(y) = P q by Newton's method from a guess y, and then P (∂q/∂y) y' = P v.
    State<double> charted(State<double> state, Column<double> y) const {
        constexpr int most_steps = 30;
        normalise_attitudes(description(), state);
        const Dense<double> p = projection(state.q);
        const Column<double> ones = filled<Column<double>>(y.size(), 1, 1);
        for (int step = 0; step < most_steps; ++step) {
            const Column<double> q = chart_->lifted({y, ones}).q;
            const double miss = align(state, q);
            const Elimination<double> slopes(
                product(p, chart_->lifted(y, identity<double>(y.size()))), ones, ones);
            y = moved(y, 1, slopes.solve(times_vector(p, moved(state.q, -1, q))));
            // The angles are known to their own rounding, which grows with a steady spin.
            if (miss <= tolerance::solved || (step + 1 == most_steps && miss <= tolerance::given)) {
                return {y, slopes.solve(times_vector(p, state.v))};
            }
        }
        fail("the state has an attitude that the plant's three angles do not reach; keep within "
             "half a turn of the plant's own");
    }

    /// Gives each quaternion of a state the sign that is nearer to that in q. Returns the sum of
    /// their entries' differences.
    double align(State<double>& state, const Column<double>& q) const {
        double miss = 0;
        for (const Attitude& attitude : description().attitudes) {
            const double sign =
                overlap(&state.q[attitude.first], q.data() + attitude.first) < 0 ? -1 : 1;
            for (Index i = attitude.first; attitude.has(i); ++i) {
                state.q[i] *= sign;
                state.v[i] *= sign;
                miss += std::abs(state.q[i] - q[i]);
            }
        }
        return miss;
    }

    Lagrangian<> system_;
    OperatingPoint point_;
    /// Null if there are no attitudes.
    std::shared_ptr<const Chart> chart_;
};

} // namespace routh::detail
