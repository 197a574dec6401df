#pragma once

#include <routh/analysis/detail/sweep/lane_equations.hpp>
#include <routh/analysis/detail/sweep/lane_rules.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/detail/controlled_steps.hpp>
#include <routh/integrate/detail/dormand_prince.hpp>
#include <routh/integrate/detail/driver.hpp>
#include <routh/integrate/detail/error_control.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/integrate/detail/step_hints.hpp>
#include <routh/numerics/lanes.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// What has become of a lane's case.
enum class LaneOutcome { goes_on, finished, in_doubt };

/// `Adaptive` for several cases that share their `LaneEquations`, each at its own time and with its
/// own step. The stages are taken in all lanes at once. Each lane then judges its step by the error
/// control, the feature check and the rules that `simulate` would use.
template <class System>
class AdaptiveLanes {
public:
    using Lanes = typename LaneEquations<System>::Lanes;

    /// The grid has two samples or more, and `max_step` is positive.
    template <int M>
    AdaptiveLanes(const Adaptive& method, const TimeGrid<double>& grid, const System& system,
                  const State<double, M>& start)
        : equations_(system), method_(method), grid_(grid), segment_(grid.first(), grid.last(), {}),
          direction_(grid.step() < 0 ? -1 : 1), end_(elapsed_at(grid, grid.last())),
          longest_step_(longest_step_on(grid, method.max_step)),
          arrays_(static_cast<std::size_t>(9 * width()), Lanes::Zero()),
          own_(static_cast<std::size_t>(4 * width())) {
        copy_state(start, state_);
        // Unused lanes too get numbers on which the arithmetic is quick.
        for (Index lane = 0; lane < lane_count; ++lane) {
            equations_.load(lane, system);
            write_lane(start, lane, x());
        }
    }

    // Each `Wrapped` points here.
    AdaptiveLanes(const AdaptiveLanes&) = delete;
    AdaptiveLanes& operator=(const AdaptiveLanes&) = delete;

    /// Puts a case into a lane, and shows its first sample. Throws if `simulate` would refuse it.
    template <int M, class Observer>
    void begin(Index lane, const System& system, const State<double, M>& start,
               const Observer& observer) {
        Case& own = cases_[static_cast<std::size_t>(lane)].emplace(
            Case{{SimulatedAs<System>::of(system), this}, Control::of(method_)});
        if constexpr (requires { &HintsOf<Simulated>::feature_check; }) {
            own.features = HintsOf<Simulated>::feature_check(own.equations.system());
        }
        equations_.load(lane, system);
        own.rules.begin(system, start, grid_, lane, x());
        own.target = elapsed_at(grid_, grid_.time(1));
        elapsed_[lane] = 0;
        plan(lane, own, abs(grid_.step()) / Driver<Adaptive>::first_step_divisor);
        has_first_stage_ = false;
        copy_state(start, state_);
        observer(std::as_const(state_), grid_.first());
    }

    void vacate(Index lane) { step_[lane] = 0; }

    /// Takes the stages of a trial step in every lane.
    void try_steps() {
        margin_.setOnes();
        // Where only some lanes lack the first stage, the others get the same digits again.
        if (!std::exchange(has_first_stage_, true)) {
            std::copy_n(x(), width(), trial());
            evaluate(0, 0);
        }
        const Lanes h = direction_ * step_;
        take_stages(h, std::make_index_sequence<6>{});
        for (Index i = 0; i < width(); ++i) {
            errors()[i] = h * weighted<7>(tableau_.error, i);
            margin_ += 0.0 * errors()[i];
        }
    }

    /// After `try_steps`: accepts or rejects a lane's step, and shows the samples within it.
    template <class Observer>
    LaneOutcome judge(Index lane, const Observer& observer) {
        if (!(margin_[lane] > 0)) {
            return LaneOutcome::in_doubt;
        }
        Case& own = *cases_[static_cast<std::size_t>(lane)];
        const TrialStep<double> step = trial_step(lane);
        const double error = own.control(own.equations, step, Control::gain);
        if (error > 1) {
            step_[lane] = step.step * Control::factor(error);
            return step.time + step_[lane] > step.time ? LaneOutcome::goes_on
                                                       : LaneOutcome::in_doubt;
        }
        if (const double part = part_without_features(own, step); part < 1) {
            return plan(lane, own, part * ((step.time + step.step) - step.time));
        }
        const double reached = step.time + step.step;
        elapsed_[lane] = end_ - reached <= 2 * epsilon<double>() * end_ ? end_ : reached;
        if (own.rules.projects()) {
            own.rules.project(trial(), lane, time_at(grid_, elapsed_[lane]));
            has_first_stage_ = false;
        }
        while (own.target <= elapsed_[lane]) {
            read_sample(lane, own, step);
            observer(std::as_const(state_), grid_.time(own.sample));
            if (++own.sample == grid_.size()) {
                return LaneOutcome::finished;
            }
            own.target = elapsed_at(grid_, grid_.time(own.sample));
        }
        for (Index i = 0; i < width(); ++i) {
            x()[i][lane] = trial()[i][lane];
            k(0)[i][lane] = k(6)[i][lane];
        }
        return plan(lane, own, step.step * Control::factor(error));
    }

private:
    using Simulated = typename SimulatedAs<System>::Type;
    using Control = DormandPrinceControl<double>;

    /// A case's system in elapsed time, as `ErrorControl` takes it.
    struct Wrapped {
        const Simulated& system() const { return simulated; }
        double time(double elapsed) const {
            return lanes->segment_.inside(time_at(lanes->grid_, elapsed));
        }

        Simulated simulated;
        const AdaptiveLanes* lanes;
    };

    struct Case {
        Wrapped equations;
        ErrorControl<double> control;
        FeatureCheck features = {};
        LaneRules<System> rules = {};
        /// The next sample, and its elapsed time.
        std::size_t sample = 1;
        double target = 0;
        /// Not counting those that failed the error test.
        std::size_t steps = 0;
    };

    /// The length of x = (q, v).
    Index width() const { return 2 * equations_.size(); }
    Lanes* x() { return arrays_.data(); }
    Lanes* errors() { return x() + width(); }
    /// x' at a stage.
    Lanes* k(Index stage) { return x() + (2 + stage) * width(); }
    /// x at the last stage taken, and so in the end at the end of the step.
    Lanes* trial() { return equations_.inputs() + 1; }

    /// Entry i of Σ weights_j k_j, over the first `Count` stages.
    template <Index Count>
    EIGEN_ALWAYS_INLINE Lanes weighted(const std::array<double, 7>& weights, Index i) {
        Lanes sum = weights[0] * k(0)[i];
        for (Index j = 1; j < Count; ++j) {
            sum += weights[static_cast<std::size_t>(j)] * k(j)[i];
        }
        return sum;
    }

    template <std::size_t... Row>
    void take_stages(const Lanes& h, std::index_sequence<Row...> /*rows*/) {
        (take_stage<Row + 1>(h, tableau_.a[Row], tableau_.c[Row]), ...);
    }

    template <Index Stage>
    void take_stage(const Lanes& h, const std::array<double, 7>& weights, double part) {
        for (Index i = 0; i < width(); ++i) {
            trial()[i] = x()[i] + h * weighted<Stage>(weights, i);
        }
        evaluate(Stage, part);
    }

    void evaluate(Index stage, double part) {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        const Index n = equations_.size();
        *equations_.inputs() = (grid_.first() + direction_ * (elapsed_ + part * step_))
                                   .max(segment_.inside(-infinity))
                                   .min(segment_.inside(infinity));
        const Lanes* const a = equations_.accelerations(margin_);
        for (Index i = 0; i < n; ++i) {
            k(stage)[i] = trial()[n + i];
            k(stage)[n + i] = a[i];
        }
    }

    /// One lane's step, copied to `own_`.
    TrialStep<double> trial_step(Index lane) {
        double* const start = own_.data();
        double* const rate = start + width();
        double* const end = rate + width();
        double* const error = end + width();
        for (Index i = 0; i < width(); ++i) {
            start[i] = x()[i][lane];
            rate[i] = k(0)[i][lane];
            end[i] = trial()[i][lane];
            error[i] = errors()[i][lane];
        }
        return {start, rate + equations_.size(), end, error, elapsed_[lane], step_[lane]};
    }

    /// See `FeatureCheck`.
    double part_without_features(const Case& own, const TrialStep<double>& step) const {
        if (!own.features) {
            return 1;
        }
        const Index n = equations_.size();
        const StepEnd from{step.start, step.start + n, time_at(grid_, step.time)};
        const StepEnd to{step.end, step.end + n, time_at(grid_, step.time + step.step)};
        return from.time == to.time ? 1 : own.features(from, to);
    }

    /// Sets a lane's next step. Where `simulate` would give up, the case is in doubt.
    LaneOutcome plan(Index lane, Case& own, double wanted) {
        const double elapsed = elapsed_[lane];
        const double step = std::min(wanted, longest_step_);
        step_[lane] = std::min(step, end_ - elapsed);
        ++own.steps;
        const bool has_too_many =
            own.steps > own.sample && own.steps - own.sample > method_.max_steps;
        return elapsed + step > elapsed && !has_too_many ? LaneOutcome::goes_on
                                                         : LaneOutcome::in_doubt;
    }

    /// Puts the next sample, which is within the accepted step, into `state_`.
    void read_sample(Index lane, Case& own, const TrialStep<double>& step) {
        if (own.target == elapsed_[lane]) {
            read_lane(trial(), lane, state_);
            return;
        }
        const Index n = equations_.size();
        const double length = (step.time + step.step) - step.time;
        const double part = (own.target - step.time) / length;
        const double h = direction_ * length;
        for (Index i = 0; i < 2 * n; ++i) {
            double quartic = 0;
            for (Index j = 0; j < 7; ++j) {
                quartic += tableau_.dense[static_cast<std::size_t>(j)] * k(j)[i][lane];
            }
            (i < n ? state_.q[i] : state_.v[i - n]) =
                dormand_prince_extension(part, step.start[i], step.end[i], h * k(0)[i][lane],
                                         h * k(6)[i][lane], h * quartic);
        }
        if (own.rules.projects()) {
            own.rules.project(state_, time_at(grid_, own.target));
        }
    }

    /// Each lane's elapsed time |t − first|, and the length of its step; zero if it is vacant.
    Lanes elapsed_ = Lanes::Zero();
    Lanes step_ = Lanes::Zero();
    Lanes margin_ = Lanes::Ones();
    StateOf<System> state_;
    LaneEquations<System> equations_;
    DormandPrinceTableau<double> tableau_;
    Adaptive method_;
    TimeGrid<double> grid_;
    Segment<double> segment_;
    double direction_;
    double end_;
    double longest_step_;
    /// x, the error estimates and the seven stages.
    std::vector<Lanes> arrays_;
    std::vector<double> own_;
    std::array<std::optional<Case>, lane_count> cases_;
    bool has_first_stage_ = false;
};

} // namespace routh::detail
