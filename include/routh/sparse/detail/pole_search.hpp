#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/mode_choice.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/sparse/detail/damped_pencil.hpp>
#include <routh/sparse/detail/krylov_schur.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// A pole as the search has it, before it is refined.
struct FoundPole {
    std::complex<double> pole;
    Eigen::VectorXcd shape;
    /// Whether further copies of it have been ruled out from a shift nearby.
    bool is_settled = false;
};

/// Finds the modes whose poles are nearest to a target i ω, by the Krylov-Schur method on the
/// inverse at a shift σ. Its home is just right of the target, where a passive system has no pole.
/// After each find a fresh run looks for further copies, until one rules them out.
///
/// Poles that are close together beside their distance from σ hardly converge: those of a rail on
/// a bed, Rayleigh damping's real ones near −1/β, or damped ones whose peaks overlap. The shift
/// then goes to them, and comes home when the poles around it are no longer among the nearest.
template <class Scalar>
class PoleSearch {
public:
    using Complex = std::complex<double>;
    using Pencil = DampedPencil<typename Eigen::NumTraits<Scalar>::Real>;

    PoleSearch(const Pencil& pencil, Index count, double rate)
        : pencil_(&pencil), count_(count), target_(0, rate),
          home_(std::max(1e-6 * rate, pencil.least_shift()), rate), shift_(home_),
          krylov_(
              2 * pencil.size(), [this](const Scalar* x, Scalar* y) { inverse_(x, y); },
              [this](const Scalar* x, Scalar* y) { pencil_->weigh(x, y); }, false) {
        for (Index j = 0; j < std::min(count, pencil.rigid.cols()); ++j) {
            found_.push_back({0, pencil.rigid.col(j).template cast<Complex>(), true});
        }
    }

    // The operator refers to this object.
    PoleSearch(const PoleSearch&) = delete;
    PoleSearch& operator=(const PoleSearch&) = delete;
    ~PoleSearch() = default;

    /// Nothing if the scalars are real, and the shift would have to move.
    std::optional<std::vector<FoundPole>> find() {
        while (reach() > 0) {
            home_ = move_to(home_);
            const KrylovOutcome outcome = run(goal_at_home());
            if (!outcome.has_stalled && outcome.count == 0) {
                break;
            }
            if (outcome.has_stalled) {
                if constexpr (std::same_as<Scalar, double>) {
                    return std::nullopt;
                } else {
                    follow_up(outcome);
                }
                if (is_crowd_known_ && is_full() && first_suspect() == nullptr) {
                    break;
                }
            }
        }
        if (!is_full()) {
            fail("the system has only ", found_.size(),
                 " modes, of which a conjugate pair is one; ask for no more");
        }
        return std::move(found_);
    }

private:
    /// Poles whose distances differ by less than this part of |s| may stand in for each other.
    static constexpr double tie = 1e-10;
    /// The most Ritz values that one run has to converge.
    static constexpr Index most_at_once = 64;
    /// The Ritz values of a mode: in real arithmetic the conjugate comes too.
    static constexpr Index each = std::same_as<Scalar, double> ? 2 : 1;

    bool is_full() const { return std::ssize(found_) == count_; }
    double distance_of(const Complex& pole) const { return std::abs(pole - target_); }
    Complex pole_of(const Complex& value) const { return shift_ + 1.0 / value; }

    /// The distance within which a further pole would be among the nearest.
    double reach() const {
        return is_full() ? distance_of(found_.back().pole) - tie * std::abs(found_.back().pole)
                         : std::numeric_limits<double>::infinity();
    }

    /// Whether it stands for a mode. The other half of a conjugate pair does not.
    static bool counts(const Complex& pole) { return pole.imag() > 0 || is_real_pole(pole); }

    /// The same for a pole that has not converged.
    static bool may_count(const Complex& pole) {
        return pole.imag() >= -1e-3 * std::abs(pole.real());
    }

    /// Whether a further copy would be among the nearest, and may exist.
    bool is_suspect(const FoundPole& found) const {
        return !found.is_settled && distance_of(found.pole) < reach();
    }

    FoundPole* first_suspect() {
        const auto first = std::find_if(found_.begin(), found_.end(),
                                        [this](const FoundPole& f) { return is_suspect(f); });
        return first == found_.end() ? nullptr : &*first;
    }

    /// The places of the Ritz values that may turn into modes. A singular M adds θ = 0.
    std::vector<Index> candidates(const Eigen::VectorXcd& values) const {
        double largest = values.cwiseAbs().maxCoeff();
        for (Index j = 0; j < krylov_.size() && shift_ == home_; ++j) {
            largest = std::max(largest, std::abs(krylov_.value(j)));
        }
        std::vector<Index> places = indices(values.size());
        std::erase_if(places, [&](Index j) {
            return std::abs(values[j]) <= rounding<double>() * largest ||
                   !may_count(pole_of(values[j]));
        });
        return places;
    }

    /// A residual ρ puts an error of about ρ/|θ|² into the pole.
    double tolerance_of(const Complex& value) const {
        const double size = std::max(std::abs(pole_of(value)), pencil_->least_shift());
        return (1e-10 * std::min(1 / std::abs(value), size) + 1e-13 * size) * std::norm(value);
    }

    KrylovGoal goal_at_home() const {
        const auto choose = [this](const Eigen::VectorXcd& values) {
            std::vector<Index> places = candidates(values);
            Eigen::VectorXd distances(values.size());
            for (const Index j : places) {
                distances[j] = distance_of(pole_of(values[j]));
            }
            sort_by(places, distances);
            Index taken = 0;
            std::erase_if(places, [&](Index j) {
                const double bound = distances[j] + tie * std::abs(pole_of(values[j]));
                const Index nearer =
                    std::count_if(found_.begin(), found_.end(),
                                  [&](const FoundPole& f) { return distance_of(f.pole) <= bound; });
                const bool is_beyond = taken + nearer >= count_ || taken >= most_at_once / each;
                taken += counts(pole_of(values[j])) ? 1 : 0;
                return is_beyond;
            });
            return places;
        };
        KrylovGoal goal{each * std::min(count_, most_at_once / each), choose,
                        [this](const Complex& value) { return tolerance_of(value); }};
        if (is_full() && !is_crowd_known_) {
            goal.is_undecided = [this](const Complex& value, double residual) {
                const Complex pole = pole_of(value);
                // One just beyond the reach may stand for several poles, of which one is within it.
                const double doubt =
                    (distance_of(pole) < 1.03 * reach() ? 4 : 1) * doubt_of(value, residual);
                return pole.imag() + doubt >= 0 && distance_of(pole) - doubt < reach();
            };
        }
        for (const FoundPole& found : found_) {
            if (is_suspect(found) && is_full()) {
                goal.suspects.push_back(1.0 / (found.pole - shift_));
            }
        }
        return goal;
    }

    /// The poles nearest to the shift, whatever their distance from the target.
    KrylovGoal goal_away() const {
        const Index batch = std::clamp<Index>(count_ - std::ssize(found_), 4, most_at_once / 2);
        const auto choose = [this, batch](const Eigen::VectorXcd& values) {
            std::vector<Index> places = candidates(values);
            sort_by(places, Eigen::VectorXd(-values.cwiseAbs()));
            places.resize(std::min(places.size(), static_cast<std::size_t>(batch)));
            return places;
        };
        return {batch + 4, choose, [this](const Complex& value) { return tolerance_of(value); }};
    }

    /// Returns the shift, which is further right if Q cannot be factorised well at the given one.
    Complex move_to(const Complex& wanted) {
        if (inverse_ && wanted == shift_) {
            return shift_;
        }
        inverse_ = nullptr;
        for (const double offset : {0.0, 1e-4, 1e-2}) {
            const Complex shift = wanted + offset * std::abs(wanted);
            if constexpr (std::same_as<Scalar, double>) {
                inverse_ = pencil_->inverse_at(shift.real());
            } else {
                inverse_ = pencil_->inverse_at(shift);
            }
            if (inverse_) {
                krylov_.move_shift(shift - shift_);
                return shift_ = shift;
            }
        }
        refuse_shift(wanted.imag());
    }

    /// One run, whose poles are kept if they are among the nearest.
    KrylovOutcome run(const KrylovGoal& goal) {
        if (++runs_ > 100 + 4 * count_ || krylov_.size() > 200 + 20 * count_) {
            fail("the search for the poles does not converge near ", shift_.real(), " + ",
                 shift_.imag(),
                 " i, among too many that are about equally near; ask for fewer modes, or for "
                 "those near another frequency");
        }
        const KrylovOutcome outcome =
            krylov_.run(pencil_->noise(runs_).template cast<Scalar>(), goal);
        for (Index j = krylov_.size() - outcome.count; j < krylov_.size(); ++j) {
            const Complex pole = pole_of(krylov_.value(j));
            if (counts(pole) && distance_of(pole) < reach()) {
                keep(pole, krylov_.eigenvector(j, goal));
            }
        }
        return outcome;
    }

    void keep(const Complex& pole, const Eigen::VectorXcd& state) {
        const auto place = std::find_if(found_.begin(), found_.end(), [&](const FoundPole& other) {
            return distance_of(other.pole) > distance_of(pole);
        });
        found_.insert(place, {pole, pencil_->shape_of(state, pole)});
        if (std::ssize(found_) > count_) {
            found_.pop_back();
        }
        ++gains_;
        is_crowd_known_ = false;
    }

    /// How far the pole of a Ritz value with this residual may be from a true one.
    static double doubt_of(const Complex& value, double residual) {
        return residual / (std::abs(value) + residual) / std::abs(value);
    }

    /// A shift most of the way to a stalled run's leader.
    Complex toward_leader(const KrylovOutcome& outcome) const {
        const Complex pole = pole_of(outcome.leader);
        const double gap = std::abs(shift_ - pole);
        const double depth = std::max(
            std::clamp(1.5 * doubt_of(outcome.leader, outcome.residual), gap / 50, gap / 2),
            1e-12 * std::abs(pole));
        return pole + (shift_ - pole) * (depth / gap);
    }

    /// Overlapping modes have their poles along a curve. If the last `count` lie well to one side
    /// of its point that is nearest to the target, this is a shift by that point, on their secant.
    std::optional<Complex> along_the_curve(Index count) const {
        Complex best = pole_of(krylov_.value(krylov_.size() - 1));
        Complex worst = best;
        for (Index j = krylov_.size() - count; j < krylov_.size(); ++j) {
            const Complex pole = pole_of(krylov_.value(j));
            best = distance_of(pole) < distance_of(best) ? pole : best;
            worst = distance_of(pole) > distance_of(worst) ? pole : worst;
        }
        const double span = std::abs(best - worst);
        const Complex along = (best - worst) / span;
        const double ahead = std::real((target_ - best) * std::conj(along));
        if (!(span > 100 * tie * std::abs(best) && ahead > span && ahead < distance_of(best) / 2)) {
            return std::nullopt;
        }
        const Complex foot = best + ahead * along;
        return foot + (target_ - foot) * (span / 2 / distance_of(foot));
    }

    /// Visits what has stalled a run at home: its leader, or else a suspect.
    void follow_up(const KrylovOutcome& outcome) {
        FoundPole* const suspect = first_suspect();
        if (suspect != nullptr && (is_crowd_known_ || !outcome.has_leader)) {
            suspect->is_settled = true;
            move_to(suspect->pole + 1e-3 * (shift_ - suspect->pole));
        } else {
            is_crowd_known_ = true;
            move_to(toward_leader(outcome));
        }
        visit();
    }

    /// Finds the poles around the shift, batch by batch, until a batch has none of the nearest.
    void visit() {
        KrylovOutcome outcome;
        std::optional<Complex> before_leap;
        for (bool may_leap = true;;) {
            const Index before = gains_;
            outcome = run(goal_away());
            const bool has_gained = gains_ > before;
            if (outcome.has_stalled && (outcome.count == 0 || has_gained) &&
                distance_of(pole_of(outcome.leader)) - doubt_of(outcome.leader, outcome.residual) <
                    reach()) {
                move_to(toward_leader(outcome));
            } else if (has_gained) {
                const auto leap = may_leap ? along_the_curve(outcome.count) : std::nullopt;
                before_leap = leap ? std::optional(shift_) : std::nullopt;
                move_to(leap.value_or(shift_));
            } else if (before_leap) {
                move_to(*std::exchange(before_leap, std::nullopt));
                may_leap = false;
            } else {
                break;
            }
        }
        // The last run started afresh, so it would have met first any copy that is nearer.
        double radius = outcome.has_stalled ? 1 / std::abs(outcome.leader) : 0;
        for (Index j = krylov_.size() - outcome.count; j < krylov_.size(); ++j) {
            radius = std::max(radius, 1 / std::abs(krylov_.value(j)));
        }
        for (FoundPole& found : found_) {
            found.is_settled = found.is_settled || std::abs(found.pole - shift_) < radius;
        }
    }

    const Pencil* pencil_;
    Index count_;
    Complex target_;
    Complex home_;
    Complex shift_;
    typename KrylovSchur<Scalar>::Product inverse_;
    KrylovSchur<Scalar> krylov_;
    /// The nearest so far, by their distance.
    std::vector<FoundPole> found_;
    /// How many poles have been put among them, and how many runs there have been.
    Index gains_ = 0;
    Index runs_ = 0;
    /// Whether a visit to what stalls the runs at home has found nothing, since the last gain.
    bool is_crowd_known_ = false;
};

} // namespace routh::detail
