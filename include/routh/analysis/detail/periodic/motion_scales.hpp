#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_hints.hpp>
#include <routh/numerics/coupling.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// The lengths by which each coordinate of a periodic motion is judged, in its own unit. Each is
/// the largest among the coordinates that are coupled to it, converted by the masses.
template <Real Scalar>
struct MotionScales {
    /// The path may have further coordinates after the system's own.
    MotionScales(const Dynamics& dynamics, const Trajectory<Scalar>& path, Scalar duration)
        : period(duration) {
        const Index n = dynamics.size();
        const State<Scalar> start = path.front();
        Column<Scalar> a(n);
        dynamics.accelerate(start.q.data(), start.v.data(), path.time(0), a.data());
        const Point point{start.q.data(), start.v.data(), path.time(0), a.data()};
        Coupling<Scalar> coupling = coupling_at(dynamics, point);
        const auto spread = [&](const Column<Scalar>& own) {
            std::vector<Scalar> all(own.begin(), own.end());
            coupling.spread(all);
            return Column<Scalar>(Eigen::Map<const Column<Scalar>>(all.data(), n));
        };
        extents = offsets = noise = weights = Column<Scalar>::Zero(n);
        add_rounding_at(dynamics, point, noise.data());
        for (Index i = 0; i < n; ++i) {
            const auto q = path.positions().col(i);
            extents[i] = q.maxCoeff() - q.minCoeff() +
                         period * path.velocities().col(i).cwiseAbs().maxCoeff();
            offsets[i] = abs(start.q[i]);
            noise[i] = epsilon<Scalar>() * offsets[i] + period * period * noise[i];
            const Scalar weight = coupling.weights[static_cast<std::size_t>(i)];
            weights[i] = weight > 0 ? weight : 1;
        }
        extents = spread(extents);
        offsets = spread(offsets);
        noise = spread(noise);
    }

    /// |δq_i| + T |δv_i| for a change of (q, v).
    Column<Scalar> lengths(const Column<Scalar>& change) const {
        return change.head(weights.size()).cwiseAbs() +
               period * change.tail(weights.size()).cwiseAbs();
    }

    /// The norm of those in the metric of the masses.
    Scalar distance(const Column<Scalar>& change) const {
        return lengths(change).cwiseProduct(weights).norm();
    }

    /// The largest ratio of those to their units, where 0/0 counts as 0.
    Scalar relative(const Column<Scalar>& change, const Column<Scalar>& units) const {
        const Column<Scalar> own = lengths(change);
        Scalar largest = 0;
        for (Index i = 0; i < own.size(); ++i) {
            largest = own[i] == 0 ? largest : std::max(own[i] / units[i], largest);
        }
        return largest;
    }

    Scalar period;
    /// The size of the motion: the range of q, plus T max |v|.
    Column<Scalar> extents;
    /// |q| at the start, which limits how well a user can give it.
    Column<Scalar> offsets;
    /// How far the rounding of q and of the forces moves it in a period.
    Column<Scalar> noise;
    /// √M_ii, or 1 for a coordinate without mass.
    Column<Scalar> weights;
};

} // namespace routh::detail
