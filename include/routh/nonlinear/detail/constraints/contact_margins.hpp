#pragma once

#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/row_scales.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

namespace routh::detail {

/// What decides, row by row, whether a contact touches and whether it or a slip is at rest.
template <class...>
struct Margins {
    bool touches(const ConstraintTerms<>& terms, Index row) const {
        return terms.kind(row) == ConstraintKind::one_sided && terms.gaps[row] <= layers[row];
    }

    Flags touching(const ConstraintTerms<>& terms) const {
        Flags flags(terms.count());
        for (Index i = 0; i < terms.count(); ++i) {
            flags[i] = touches(terms, i);
        }
        return flags;
    }

    /// A gap up to this is a touch.
    Eigen::VectorXd layers;
    /// A speed up to this is rest.
    Eigen::VectorXd slow;
    RowScales<> scales;
};

/// The margins for a state that a user gives, whose lengths and rates may have only eight digits.
/// The distance from the origin counts only through its rounding. `further` is the callbacks'
/// force.
template <class... None>
Margins<> margins_for_a_user(const ConstraintTerms<None...>& terms,
                             const Eigen::VectorXd& further) {
    Margins<None...> margins;
    margins.layers = tolerance::solved * terms.extents + tolerance::given * terms.lengths;
    margins.scales.set(terms, margins.touching(terms), further);
    terms.size_speeds(margins.slow);
    margins.slow = tolerance::given * margins.slow + tolerance::solved * margins.scales.speeds;
    return margins;
}

/// The margins within a simulation, from the largest sizes that each row has had.
///
/// They bound the number of impacts. A contact's layer is `tolerance::solved` of its extent, and a
/// speed too small to leave the layer is rest, so a slow impact never opens a contact that is
/// pressed. A faster one with a restitution below 1 takes an energy of the order of force × layer,
/// which is eighty times what closing a contact from the depth of its guard can give back.
template <class... None>
class MotionMargins {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;

    /// Notes a state of the motion. `closed` has the contacts that carry a force.
    void note(const ConstraintTerms<None...>& terms, const Flags& closed, const Vector& further) {
        if (extents_.size() == 0) {
            extents_ = speeds_ = accelerations_ = Vector::Zero(terms.count());
        }
        extents_ = extents_.cwiseMax(terms.extents);
        speeds_ = speeds_.cwiseMax(terms.speeds.cwiseAbs());
        now_.set(terms, closed, further);
        peaks_.raise_to(now_);
    }

    /// Notes how much the speeds have changed in a time without impacts.
    void note_flight(const Vector& changes, double duration) {
        if (duration > 0) {
            accelerations_ = accelerations_.cwiseMax(
                (changes.cwiseAbs() / duration).cwiseMin(peaks_.accelerations));
        }
    }

    /// Notes a state at which the contacts are chosen, and gives its margins. `blur` is the
    /// rounding of its time, to which an event is located.
    Margins<None...> at(const ConstraintTerms<None...>& terms, const Vector& further, double blur) {
        Margins<None...> margins;
        margins.layers = tolerance::solved * terms.extents;
        note(terms, margins.touching(terms), further);
        margins.layers = tolerance::solved * extents_ + blur * terms.speeds.cwiseAbs();
        note(terms, margins.touching(terms), further);
        margins.scales = peaks_;
        margins.slow = tolerance::solved * peaks_.speeds + blur * peaks_.accelerations;
        for (Index i = 0; i < terms.count(); ++i) {
            const double escape = std::sqrt(accelerations_[i] * tolerance::solved * extents_[i]);
            margins.slow[i] = std::max({margins.slow[i], tolerance::negligible * speeds_[i],
                                        binds_positions(terms.kind(i)) ? escape : 0});
        }
        return margins;
    }

    const RowScales<None...>& peaks() const { return peaks_; }

    /// How far an open contact that touches may sink before its guard fires.
    double depth(Index row) const { return rounding<double>() * extents_[row]; }

private:
    /// The peaks of each row's own extent, speed, and mean acceleration between two events.
    Vector extents_;
    Vector speeds_;
    Vector accelerations_;
    RowScales<None...> now_;
    RowScales<None...> peaks_;
};

} // namespace routh::detail
