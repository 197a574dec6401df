#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/detail/reduction/coordinate_split.hpp>
#include <routh/linear/exact_stepper.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/symmetries.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <vector>

namespace routh {

/// How the removed coordinates z follow the reduced ones y, a time τ after the start:
///
///     z = offset + drift τ + coupling y + integral_coupling ∫ y dτ
template <Real Scalar>
struct CyclicRelation {
    /// In the units of z.
    Eigen::VectorX<Scalar> offset;
    /// M_zz⁻¹ p, in the units of z per second.
    Eigen::VectorX<Scalar> drift;
    /// −M_zz⁻¹ M_zy.
    Eigen::MatrixX<Scalar> coupling;
    /// −M_zz⁻¹ G_zy, which is zero without gyroscopic terms.
    Eigen::MatrixX<Scalar> integral_coupling;
};

/// A linear system with its symmetries removed at fixed momenta. Made by `reduce`.
///
/// The coordinates are split as q = Z z + y, where z = q[removed] and y is zero there. For cyclic
/// coordinates y is simply q[kept]; in a free chain it is measured from the removed coordinate.
template <Real Scalar, int N = Eigen::Dynamic>
class LinearReduction {
public:
    /// Throws `Error` if the start has the wrong size or is not finite.
    LinearReduction(const LinearLagrangian<Scalar, N>& system, const State<Scalar, N>& start)
        : full_(system), split_(detail::terms_of(system)),
          reduced_(detail::routhian_at_rest(system, split_)), force_at_rest_(reduced_.force()) {
        const State<Scalar, N> first = detail::checked_state(system, start, "start.q", "start.v");
        start_ = {split_.reduced(first.q), split_.reduced(first.v)};
        relation_.coupling = split_.coupling;
        relation_.integral_coupling = split_.integral_coupling;
        relation_.offset = split_.cyclic(first.q) - split_.coupling * start_.q;
        set_momenta(detail::momenta_along(split_.directions, system, first));
    }

    /// The system of y, whose Lagrangian is the Routhian L − p·z' up to a constant and a total
    /// time derivative. It has no coordinates if all were removed.
    LinearLagrangian<Scalar> system() const { return reduced_; }
    /// y and y' at the start.
    State<Scalar> start() const { return start_; }
    /// The indices in q of the coordinates y, ascending.
    std::vector<Eigen::Index> kept() const { return split_.kept; }
    /// The indices in q of the coordinates z, ascending.
    std::vector<Eigen::Index> removed() const { return split_.removed; }
    /// Z, with a column for each removed coordinate.
    Eigen::Matrix<Scalar, N, Eigen::Dynamic> directions() const { return split_.directions; }
    /// p = Zᵀ(M v + G q), in kg m/s or kg m²/s.
    Eigen::VectorX<Scalar> momenta() const { return momenta_; }
    /// z as a function of y.
    CyclicRelation<Scalar> relation() const { return relation_; }

    /// The reduction at other momenta, from the same positions and the same y'. Throws `Error`
    /// unless there is a finite number for each removed coordinate.
    template <class Derived>
    [[nodiscard]] LinearReduction with_momenta(const Eigen::EigenBase<Derived>& momenta) const {
        LinearReduction other = *this;
        other.set_momenta(
            detail::checked_vector<Scalar, Eigen::Dynamic>("momenta", momenta, momenta_.size()));
        return other;
    }

    /// The motion of all coordinates, drift included, from a motion of `system()` whose first
    /// sample is the start. Throws `Error` if the path has the wrong number of coordinates, has
    /// been reset by an event, or begins elsewhere and there is drift, and `SimulationError` if the
    /// drift overflows.
    template <int M>
    Trajectory<Scalar, N> lift(const Trajectory<Scalar, M>& path) const {
        if (path.coordinate_count() != reduced_.size()) {
            detail::fail("path has ", path.coordinate_count(),
                         " coordinates; give a motion of the "
                         "reduced system(), which has ",
                         reduced_.size());
        }
        const bool needs_integral = !detail::all_zero(relation_.integral_coupling);
        if ((needs_integral || !detail::all_zero(relation_.drift)) &&
            (path.front().q != start_.q || path.front().v != start_.v)) {
            detail::fail("path does not begin at start(), so the drift before it is unknown; "
                         "reduce again from the full state at which it begins");
        }
        for (const Occurrence<Scalar>& event : path.events()) {
            if (event.before.q != event.after.q || event.before.v != event.after.v) {
                detail::fail("path is reset at t = ", event.time,
                             ", and what that does to the removed coordinates is unknown; "
                             "simulate the full system");
            }
        }
        detail::Recorder<Scalar, N> recorder(path.grid(), full_.size());
        ExactStepper<Scalar, N> stepper;
        detail::Column<Scalar> z = relation_.offset;
        detail::Column<Scalar> rate = z;
        State<Scalar> y = start_;
        State<Scalar, N> state{full_.force(), full_.force()};
        for (std::size_t i = 0; i < path.size(); ++i) {
            for (Eigen::Index k = 0; k < y.q.size(); ++k) {
                y.q[k] = path.positions()(static_cast<Eigen::Index>(i), k);
                y.v[k] = path.velocities()(static_cast<Eigen::Index>(i), k);
            }
            if (needs_integral && i > 0) {
                // Quadrature over the samples would not be exact; a step of the full system is.
                const Scalar step = i + 1 < path.size() ? path.grid().step()
                                                        : Scalar(path.time(i) - path.time(i - 1));
                PhaseVector<Scalar, N> x = to_phase_vector(state);
                stepper.do_step(full_, x, path.time(i - 1), step);
                z = split_.cyclic(x);
            } else {
                z = relation_.offset + relation_.drift * Scalar(path.time(i) - path.time(0));
                detail::add_product(relation_.coupling, y.q.data(), z.data());
            }
            rate = relation_.drift;
            detail::add_product(relation_.coupling, y.v.data(), rate.data());
            detail::add_product(relation_.integral_coupling, y.q.data(), rate.data());
            split_.join(z, y.q, state.q);
            split_.join(rate, y.v, state.v);
            detail::require_finite_sample(state, path.time(i), full_.names());
            recorder(state, path.time(i));
        }
        return recorder.finish();
    }

private:
    void set_momenta(const detail::Column<Scalar>& momenta) {
        momenta_ = momenta;
        relation_.drift = split_.inverse_mass * momenta;
        // −G_yz M_zz⁻¹ p is the centrifugal force of the steady drift.
        const detail::Column<Scalar> centrifugal =
            detail::product<Scalar>(detail::transposed(split_.integral_coupling), -momenta);
        reduced_ = detail::LinearAccess::edited(reduced_, [&](auto& terms) {
            terms.force = detail::without_rounding<detail::Column<Scalar>>(
                force_at_rest_ + centrifugal, centrifugal.cwiseAbs());
        });
    }

    LinearLagrangian<Scalar, N> full_;
    detail::CoordinateSplit<Scalar> split_;
    LinearLagrangian<Scalar> reduced_;
    detail::Column<Scalar> force_at_rest_;
    detail::Column<Scalar> momenta_;
    State<Scalar> start_;
    CyclicRelation<Scalar> relation_;
};

/// Removes the system's `symmetries`, fixing their momenta at their values in `start`. Of two that
/// a gyroscopic term couples, such as x and y of a charge in a magnetic field, only one can go, and
/// the other becomes an oscillator. Throws `Error` if the start has the wrong size or is not
/// finite.
template <Real Scalar, int N, int M = N>
LinearReduction<Scalar, N> reduce(const LinearLagrangian<Scalar, N>& system,
                                  const State<Scalar, M>& start) {
    return {system, detail::checked_state(system, start, "start.q", "start.v")};
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
