#pragma once

#include <routh/analysis/detail/periodic/flow_tapes.hpp>
#include <routh/analysis/detail/periodic/stage_sinusoids.hpp>
#include <routh/analysis/detail/periodic/tangent_tape.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_derivatives.hpp>
#include <routh/nonlinear/detail/model/model_hints.hpp>
#include <routh/nonlinear/detail/model/sparse_mass.hpp>
#include <routh/numerics/coupling.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace routh::detail {

/// The variational equations of a system in its present contact state,
///
///     δq'' = ∂a/∂q δq + ∂a/∂v δq' + ∂a/∂p δp.
///
/// They work on y, which holds x = (q, v) and then a δx for each column.
template <class... None>
class Variations {
public:
    using Numbers = std::vector<double>;
    using Motion = ConstrainedMotion<None...>;

    /// The columns from `first` on belong to the parameters.
    Variations(const Dynamics& system, const std::vector<std::size_t>& chosen, std::size_t first,
               std::size_t columns)
        : dynamics(&system), n(static_cast<std::size_t>(system.size())),
          m(static_cast<std::size_t>(system.constraint_count())), count(columns),
          first_parameter(first), parameters(chosen),
          tapes(FlowTapes<None...>::of(system.model, chosen)),
          is_solved_(
              m == 0 && system.callbacks.empty() &&
              (system.route() == Route::recursion || system.size() <= most_unrolled_coordinates)) {
        if (count > 0 && tapes->jumps_with_multiplier) {
            fail("a force jumps with a multiplier, and the motion has no derivatives there; smooth "
                 "it, as by tanh");
        }
    }

    /// Sets `coupling`, with the masses at a state.
    void couple(const double* x, double time) {
        coupling = coupling_at(*dynamics, point(x, time));
        weights_ = coupling.weights;
        std::replace(weights_.begin(), weights_.end(), 0.0, 1.0);
        if (!tapes->law_groups.empty()) {
            Partition partition(n);
            for (std::size_t i = 0; i < n; ++i) {
                partition.join(i, coupling.groups[i]);
                partition.join(i, tapes->law_groups[i]);
            }
            coupling.groups = partition.groups(n);
        }
    }

    /// The length of y.
    std::size_t size() const { return 2 * n * (1 + count); }

    Point point(const double* x, double time) const { return {x, x + n, time}; }

    /// Copies a state to x.
    void write(const State<double>& state, double* x) const {
        std::copy_n(state.v.data(), n, std::copy_n(state.q.data(), n, x));
    }

    /// The columns of y.
    Tangents columns_of(const double* y, const double* delays = nullptr) const {
        return {y + 2 * n, count, first_parameter, delays};
    }

    /// The direction (x', 1) of the motion itself.
    static Tangents along(const double* rate) {
        static constexpr double one = 1;
        return {rate, 1, 1, &one};
    }

    BoundTangents<None...>& tape(Varied kind) {
        BoundTangents<None...>& bound = bound_[static_cast<std::size_t>(kind)];
        if (!bound.is_bound()) {
            bind(kind);
        }
        return bound;
    }

    /// x'.
    void flow(const double* x, double time, double* rate) const {
        std::copy_n(x + n, n, rate);
        dynamics->accelerate(x, x + n, time, rate + n);
    }

    Numbers flow(const double* x, double time) const {
        Numbers rate(2 * n);
        flow(x, time, rate.data());
        return rate;
    }

    /// Sets the times at which `stage_rates` is taken in the next step.
    void set_stage_times(const StageNumbers& times) {
        stage_times_ = times;
        if (takes_jacobian()) {
            tape(Varied::jacobian);
            sinusoids_.evaluate(times);
        }
    }

    double stage_time(std::size_t stage) const { return stage_times_[static_cast<Index>(stage)]; }

    /// y'. Throws `SimulationError` if it is not finite.
    void rates(const double* y, double time, double* rate) {
        if (count == 0) {
            flow(y, time, rate);
        } else {
            rates_by_residuals(y, time, rate);
        }
    }

    /// The same at the time of a stage, and faster.
    void stage_rates(const double* y, std::size_t stage, double* rate) {
        if (!(this->*shortcut_)(y, stage, rate)) {
            rates(y, stage_time(stage), rate);
        }
    }

    /// Sets `accelerations`, `multipliers` and `residuals`, by implicit differentiation.
    void differentiate(const Point& at, const Tangents& changes) {
        accelerations.resize(n * (1 + changes.count));
        multipliers.resize(m * (1 + changes.count));
        further_.assign(n, 0);
        if (!dynamics->callbacks.empty()) {
            further_.resize(n * (2 * n + 2));
            dynamics->add_callbacks(at, further_.data());
            dynamics->add_callback_derivatives(at, &further_[n]);
        }
        if (m == 0) {
            differentiate_free(at, changes);
            return;
        }
        Solved<None...>& solved = solved_at<None...>(*dynamics, at, further_.data());
        Motion& motion = solved.motion;
        if (!motion.factor_coupling(*solved.contacts)) {
            motion.refuse_paradox(solved.contacts->holds);
        }
        std::copy_n(motion.x.data(), n, accelerations.data());
        std::copy_n(motion.multipliers.data(), m, multipliers.data());
        find_residuals({motion.q.data(), motion.v.data(), at.time}, changes);
        for (std::size_t c = 1; c <= changes.count; ++c) {
            motion.differentiate(*solved.contacts, residuals + c * whole_size(), step_, forces_);
            std::copy_n(step_.data(), n, &accelerations[c * n]);
            std::copy_n(forces_.data(), m, &multipliers[c * m]);
        }
    }

    /// Makes the columns of y keep the constraints to first order, as `consistent_state` would:
    /// the two-sided ones, or all that hold. `delays` are changes of the time, or null.
    void project(double* y, double time, const double* delays = nullptr, bool is_closed = true) {
        if (m > 0 && count > 0) {
            terms.begin(*dynamics, point(y, time));
            holds_ =
                is_closed && dynamics->contacts ? dynamics->contacts->holds : terms.two_sided();
            rows_ = holds_;
            for (Index i = 0; i < terms.count(); ++i) {
                rows_[i] = holds_[i] && binds_positions(terms.kind(i));
            }
            close(rows_, 0, y, time, delays);
            close(holds_, 1, y, time, delays);
        }
        for (const Attitude& attitude : dynamics->description().attitudes) {
            const double* const q = y + attitude.first;
            for (double* dq = y + 2 * n + attitude.first; dq < y + size(); dq += 2 * n) {
                const double longer = overlap(q, dq);
                const double faster = overlap(q, dq + n) + overlap(q + n, dq);
                add_scaled(-longer, q, 4, dq);
                add_scaled(-longer, q + n, 4, dq + n);
                add_scaled(-faster, q, 4, dq + n);
            }
        }
    }

    /// The size of a change of x within a group of coupled coordinates: max √M (|δq| + T |δv|).
    double size_in(std::size_t group, const double* change, double horizon) const {
        double largest = 0;
        for (std::size_t i = 0; i < n; ++i) {
            const double own = std::abs(change[i]) + horizon * std::abs(change[n + i]);
            largest = coupling.groups[i] == group ? std::max(largest, weight(i) * own) : largest;
        }
        return largest;
    }

    /// √M_ii, or 1 for a coordinate without mass.
    double weight(std::size_t i) const { return weights_[i]; }

    /// For each acceleration near x, a difference beyond which it has jumped.
    Numbers least_jumps(const double* x, double time, const double* a) const {
        Numbers noise(n);
        add_rounding_at(*dynamics, {x, x + n, time, a}, noise.data());
        for (std::size_t i = 0; i < n; ++i) {
            noise[i] = 1000 * noise[i] + tolerance::rank * std::abs(a[i]);
        }
        return noise;
    }

    [[noreturn]] void give_up(const double* x, double time, const std::string& message) const {
        stop_with(time, x, x + n, dynamics->names, {}, message);
    }

    std::size_t whole_size() const {
        return static_cast<std::size_t>(dynamics->model->whole_size());
    }

    const Dynamics* dynamics;
    /// The numbers of coordinates, of constraints and of columns.
    std::size_t n;
    std::size_t m;
    std::size_t count;
    std::size_t first_parameter;
    std::vector<std::size_t> parameters;
    std::shared_ptr<FlowTapes<None...>> tapes;
    Coupling<double> coupling;

    /// q'', λ and the model's `whole_residuals`, each followed by its changes.
    Numbers accelerations;
    Numbers multipliers;
    double* residuals = nullptr;
    /// Working memory for the constraints' terms at a state.
    Motion terms;

private:
    /// A fast way to y' at a stage. It returns false if it does not serve, M is in doubt, or the
    /// result is not finite.
    using Shortcut = bool (Variations::*)(const double* y, std::size_t stage, double* rate);

    [[gnu::noinline]] void bind(Varied kind) {
        bound_[static_cast<std::size_t>(kind)].bind(
            tapes->get(kind, std::max<std::size_t>(count, 1)), dynamics->parameters);
        if (kind == Varied::jacobian) {
            sinusoids_.bind(tapes->sinusoids, dynamics->parameters);
        }
    }

    /// For many columns of a small system, the whole Jacobian and a product cost less than a
    /// tangent for each.
    bool takes_jacobian() const {
        return is_solved_ && count >= n && n <= most_unrolled_coordinates;
    }

    Shortcut chosen_shortcut() const {
        if (!takes_jacobian()) {
            return &Variations::rates_by_solution;
        }
        switch (n) {
        case 1: return &Variations::rates_by_jacobian<1>;
        case 2: return &Variations::rates_by_jacobian<2>;
        default: return &Variations::rates_by_jacobian<0>;
        }
    }

    bool rates_by_solution(const double* y, std::size_t stage, double* rate) {
        if (count == 0 || !is_solved_) {
            return false;
        }
        BoundTangents<None...>& solution = tape(Varied::solution);
        return spread(y, solution(point(y, stage_time(stage)), columns_of(y)), rate) &&
               solution.has_passed();
    }

    /// For N coordinates or, if that is 0, any number.
    template <std::size_t N>
    bool rates_by_jacobian(const double* y, std::size_t stage, double* rate) {
        const std::size_t size = N == 0 ? n : N;
        BoundTangents<None...>& jacobian = bound_[static_cast<std::size_t>(Varied::jacobian)];
        jacobian.set_multipliers(
            [&](std::size_t k) { return sinusoids_.values[k][static_cast<Index>(stage)]; });
        const double* const all = jacobian.values(y, stage_time(stage), size);
        double total = 0;
        for (std::size_t i = 0; i < size; ++i) {
            rate[i] = y[size + i];
            total += rate[size + i] = all[i];
        }
        for (std::size_t c = 0; c < count && is_finite(total); ++c) {
            y += 2 * size;
            rate += 2 * size;
            const std::size_t k = c - first_parameter;
            for (std::size_t i = 0; i < size; ++i) {
                double sum = k < parameters.size() ? all[(1 + 2 * size + k) * size + i] : 0;
                for (std::size_t j = 0; j < 2 * size; ++j) {
                    sum += all[(1 + j) * size + i] * y[j];
                }
                rate[i] = y[size + i];
                total += rate[size + i] = sum;
            }
        }
        return is_finite(total) && jacobian.has_passed();
    }

    [[gnu::noinline]] void rates_by_residuals(const double* y, double time, double* rate) {
        if (!std::all_of(y + 2 * n, y + size(),
                         [](double entry) { return std::abs(entry) < 1e280; })) {
            give_up(y, time,
                    "the derivatives of the motion overflow, since it is unstable or chaotic; "
                    "shorten the run");
        }
        differentiate(point(y, time), columns_of(y));
        if (!spread(y, accelerations.data(), rate)) {
            give_up(y, time,
                    "the derivatives of the accelerations are not finite; check the roots and "
                    "powers in the forces at that state");
        }
    }

    /// Writes y' from q'' and its changes. Returns whether those are finite.
    bool spread(const double* y, const double* a, double* rate) const {
        double sum = 0;
        for (const double* const last = y + size(); y < last; y += 2 * n, rate += 2 * n, a += n) {
            for (std::size_t i = 0; i < n; ++i) {
                rate[i] = y[n + i];
                rate[n + i] = a[i];
                sum += a[i];
            }
        }
        return is_finite(sum);
    }

    void find_residuals(Point at, const Tangents& changes) {
        at.a = accelerations.data();
        at.multipliers = multipliers.data();
        residuals = tape(Varied::residuals)(at, changes);
        for (std::size_t c = 0; c < changes.count && further_.size() > n; ++c) {
            for (std::size_t j = 0; j < 2 * n + (changes.delays == nullptr ? 0 : 1); ++j) {
                add_scaled(j < 2 * n ? changes.columns[2 * n * c + j] : changes.delays[c],
                           &further_[n * (1 + j)], dynamics->size(),
                           residuals + (1 + c) * whole_size());
            }
        }
    }

    void differentiate_free(const Point& at, const Tangents& changes) {
        const bool is_sparse = dynamics->route() == Route::sparse;
        const double* const own =
            dynamics->run(is_sparse ? Outputs::sparse_terms : Outputs::dense_terms, at);
        if (is_sparse) {
            mass_.set(sparse_mass_of<None...>(*dynamics->model), own + n);
        } else {
            mass_.set(own + n, dynamics->size());
        }
        for (std::size_t i = 0; i < n; ++i) {
            accelerations[i] = own[i] + further_[i];
        }
        mass_.solve(accelerations.data(), at.time, at.q, at.v, dynamics->names);
        find_residuals(at, changes);
        for (std::size_t c = 1; c <= changes.count; ++c) {
            std::copy_n(residuals + c * n, n, &accelerations[c * n]);
            mass_.solve(&accelerations[c * n], at.time, at.q, at.v, dynamics->names);
        }
    }

    /// Takes the changes of c (half 0) or of s (half 1) in some rows out of each δq or δv.
    void close(const Flags& rows, std::size_t half, double* y, double time, const double* delays) {
        terms.factor(rows, half == 0 ? Metric::diagonal : Metric::mass);
        // Where branches of the constraints cross, the rows of G do not tell the tangent.
        if (terms.factorisation().rank() == Rank::crossing) {
            return;
        }
        const double* const changes =
            tape(Varied::constraints)(point(y, time), columns_of(y, delays)) + half * m;
        none_.setZero(dynamics->size());
        for (std::size_t c = 1; c <= count; ++c) {
            terms.respond(none_, changes + 3 * m * c, false, step_, forces_);
            add_scaled(1.0, step_.data(), dynamics->size(), y + 2 * n * c + half * n);
        }
    }

    /// Whether `Varied::solution` serves.
    bool is_solved_;
    Shortcut shortcut_ = chosen_shortcut();
    Numbers weights_;
    std::array<BoundTangents<None...>, varied_kinds> bound_;
    StageNumbers stage_times_ = StageNumbers::Zero();
    StageSinusoids<None...> sinusoids_;
    /// The callbacks' force, and then its derivatives if there are any.
    Numbers further_;
    MassSolver<double> mass_;
    Flags holds_;
    Flags rows_;
    Eigen::VectorXd none_;
    Eigen::VectorXd step_;
    Eigen::VectorXd forces_;
};

} // namespace routh::detail
