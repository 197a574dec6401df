#pragma once

#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/orbits/multiplier_tests.hpp>
#include <routh/analysis/detail/orbits/orbit_arc.hpp>
#include <routh/analysis/detail/orbits/orbit_multipliers.hpp>
#include <routh/analysis/orbit_branch.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Locates the bifurcations within one step of a branch, from the multipliers at its ends. Its
/// functions throw if the step is too long for that, so that the follower shortens it.
template <Real Scalar>
class ArcBifurcations {
public:
    using Vector = Column<Scalar>;
    using Arc = OrbitArc<Scalar>;

    struct Crossing {
        typename Arc::Place place;
        Bifurcation kind;
        /// Whether the parameter turns back there.
        bool turns = false;
    };

    /// The multipliers of the point before the arc, and how far back that is.
    struct Earlier {
        Poles<Scalar> multipliers;
        Scalar distance;
    };

    ArcBifurcations(OrbitEquations<Scalar>& equations, const Arc& arc, Poles<Scalar> before,
                    Poles<Scalar> after, const LastingMultipliers<Scalar>& lasting)
        : e_(equations), arc_(arc), before_(std::move(before)), after_(std::move(after)),
          error_(multiplier_error(e_, arc.to.u)),
          lasting_ones_(std::max({trivial_count(e_), lasting.ones, count_at_both_ends(1)})),
          lasting_minus_ones_(std::max(lasting.minus_ones, count_at_both_ends(-1))) {}

    /// The bifurcations, in order.
    std::vector<Crossing> find() const {
        std::vector<Crossing> found;
        if (const std::optional<Crossing> crossing = through_one()) {
            found.push_back(*crossing);
        }
        if (changes_sign(ends_at(-1))) {
            const Crossing doubling{arc_.zero_of(test_at(-1), ends_at(-1)),
                                    Bifurcation::period_doubling};
            const bool is_first = !found.empty() && doubling.place.share < found[0].place.share;
            found.insert(is_first ? found.begin() : found.end(), doubling);
        }
        const Index gained = growing_count(after_) - growing_count(before_);
        if (found.empty() && std::abs(gained) >= 2) {
            return {pair_crossing(gained > 0)};
        }
        if (!found.empty() && std::abs(gained) > std::ssize(found) && can_be_shortened()) {
            fail("several bifurcations are too close to tell apart");
        }
        return found;
    }

    /// Throws if a multiplier passes the unit circle within the arc and comes back, as in a narrow
    /// tongue of parametric resonance or between two folds near a cusp.
    void require_no_hidden_band(const std::optional<Earlier>& earlier) const {
        const auto require_none = [&](const MultiplierTest& test) {
            const Ends ends{test(before_), test(after_)};
            if (!changes_sign(ends) && can_be_shortened() &&
                unless_refused([&] { return hides_band(test, ends, earlier); }).value_or(false)) {
                fail("two bifurcations are too close to tell apart");
            }
        };
        for (const Scalar point : {1.0, -1.0}) {
            require_none(
                [this, point](const Poles<Scalar>& values) { return test_of(values, point); });
        }
        // The product of only two multipliers follows the mean damping, which has no narrow dips.
        const auto torus = [this](const Poles<Scalar>& values) {
            return torus_test(values, error_);
        };
        if (after_.size() > 2 && torus(before_) != 0 && torus(after_) != 0) {
            require_none(torus);
        }
    }

private:
    using Test = typename Arc::Test;
    using Ends = typename Arc::Ends;
    using MultiplierTest = std::function<Scalar(const Poles<Scalar>&)>;

    static bool changes_sign(const Ends& ends) { return (ends[0] < 0) != (ends[1] < 0); }

    bool can_be_shortened() const { return arc_.length() > tolerance::distinct; }

    Poles<Scalar> multipliers(const Vector& u) const { return floquet_at(e_, u).multipliers; }

    Index growing_count(const Poles<Scalar>& values) const {
        return std::ssize(growing(values, lasting_ones_, error_));
    }

    /// Multipliers may also stay at 1 or −1 along a part of a branch only, where the system is
    /// linear. In a weak internal resonance they are nearer to 1 than the error splits them.
    std::size_t count_at_both_ends(Scalar point) const {
        const Scalar dissipative_blur = e_.is_forced ? sqrt(error_) / 10 : error_;
        const Scalar blur = e_.is_conservative ? sqrt(error_) / 2 : dissipative_blur;
        return std::min(count_near(before_, point, blur), count_near(after_, point, blur));
    }

    /// The test function for a real multiplier that passes 1 or −1.
    Scalar test_of(const Poles<Scalar>& values, Scalar point) const {
        return crossing_test<Scalar>(values, point,
                                     point > 0 ? lasting_ones_ : lasting_minus_ones_);
    }

    Test test_at(Scalar point) const {
        return [this, point](const Vector& u) { return test_of(multipliers(u), point); };
    }

    Ends ends_at(Scalar point) const { return {test_of(before_, point), test_of(after_, point)}; }

    /// A fold or a fork, if there is one.
    std::optional<Crossing> through_one() const {
        const Test slope = [this](const Vector& u) { return e_.value(arc_.tangent(u)); };
        const Ends slopes{e_.value(arc_.from.direction), e_.value(arc_.to.direction)};
        const bool turns = changes_sign(slopes) && abs(slopes[1] - slopes[0]) > error_ * e_.span;
        const bool passes = changes_sign(ends_at(1));
        if (turns && (passes || lasting_ones_ > trivial_count(e_))) {
            return Crossing{arc_.zero_of(slope, slopes), Bifurcation::fold, true};
        }
        if (passes) {
            return Crossing{arc_.crossing_of(test_at(1), ends_at(1)), Bifurcation::fork};
        }
        if (!turns) {
            return std::nullopt;
        }
        // A branch that comes from a pitchfork turns back there, and its multiplier only touches 1.
        constexpr Scalar beside = 0.02;
        const typename Arc::Place place = arc_.crossing_of(slope, slopes);
        if (changes_sign({test_at(1)(arc_.at(place.share - beside)),
                          test_at(1)(arc_.at(place.share + beside))})) {
            fail("a fold and a fork are too close to tell apart");
        }
        return Crossing{place, Bifurcation::fork, true};
    }

    /// Where two multipliers cross together: a complex pair, or equal real ones by a symmetry.
    Crossing pair_crossing(bool leaves) const {
        const Index count = growing_count(before_);
        const Test has_changed = [&](const Vector& u) {
            return growing_count(multipliers(u)) == count ? -1 : 1;
        };
        Scalar share = arc_.zero_of(has_changed, {-1, 1}).share;
        const Scalar outward = leaves ? 1e-3 : -1e-3;
        const Poles<Scalar> outside =
            growing(multipliers(arc_.at(share + outward)), lasting_ones_, error_);
        const std::complex<Scalar> value =
            outside.empty() ? std::complex<Scalar>(0, 1) : outside.back();
        // The count changes where the modulus is 1 + error, and the secant leads back to 1.
        share -= abs(value) > 1 + 2 * error_ ? outward * error_ / (abs(value) - 1 - error_) : 0;
        const Bifurcation if_real =
            value.real() > 0 ? Bifurcation::fork : Bifurcation::period_doubling;
        return {{share, arc_.at(share)},
                abs(value.imag()) > tolerance::distinct ? Bifurcation::torus : if_real};
    }

    /// Seeks the least size of a test function by successive parabolas, for as long as they come
    /// close to zero. Returns whether that comes to a point where a multiplier has crossed.
    bool hides_band(const MultiplierTest& test, const Ends& ends,
                    const std::optional<Earlier>& earlier) const {
        constexpr int most_probes = 8;
        const Scalar sign = ends[0] < 0 ? -1 : 1;
        std::array<Ordinate<Scalar>, 3> known{{{0, sign * ends[0]}, {1, sign * ends[1]}, {0, 0}}};
        Ordinate<Scalar>* replaced = &known[2];
        std::optional<Scalar> share = 0.5;
        if (earlier) {
            known[2] = {-earlier->distance / arc_.length(), sign * test(earlier->multipliers)};
            share = dip_of(known);
        }
        for (int probe = 0; share && probe < most_probes; ++probe) {
            for (Ordinate<Scalar>& own : known) {
                const bool is_farther = abs(own.x - *share) > abs(replaced->x - *share);
                replaced = is_farther && (earlier || probe > 0) ? &own : replaced;
            }
            const Poles<Scalar> values = multipliers(arc_.at(*share));
            *replaced = {*share, sign * test(values)};
            if (replaced->y <= 0) {
                return growing_count(values) != growing_count(before_);
            }
            share = dip_of(known);
        }
        return false;
    }

    /// The minimum of the parabola through three points, if it is within the arc, and so low that
    /// the function itself may reach zero: below half the least value, or a twentieth of the
    /// greatest.
    static std::optional<Scalar> dip_of(const std::array<Ordinate<Scalar>, 3>& points) {
        const auto& [a, b, c] = points;
        const Scalar slope = (b.y - a.y) / (b.x - a.x);
        const Scalar bend = ((c.y - b.y) / (c.x - b.x) - slope) / (c.x - a.x);
        const Scalar x = (a.x + b.x - slope / bend) / 2;
        const Scalar y = a.y + (x - a.x) * (slope + bend * (x - b.x));
        const Scalar level =
            std::max(std::min({a.y, b.y, c.y}) / 2, std::max({a.y, b.y, c.y}) / 20);
        return bend > 0 && x > 0 && x < 1 && y < level ? std::optional(x) : std::nullopt;
    }

    OrbitEquations<Scalar>& e_;
    const Arc& arc_;
    Poles<Scalar> before_;
    Poles<Scalar> after_;
    Scalar error_;
    /// How many multipliers stay at 1, and at −1.
    std::size_t lasting_ones_;
    std::size_t lasting_minus_ones_;
};

} // namespace routh::detail
