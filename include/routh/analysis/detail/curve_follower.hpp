#pragma once

#include <routh/analysis/detail/curve_predictor.hpp>
#include <routh/analysis/parameter_range.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/newton.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

// Pseudo-arclength continuation of R(u) = 0, where the last entry of u is a parameter. It serves
// equilibria and periodic orbits. A `Curve` gives the residual R, its Jacobian J, and a metric:
//
// - `at(u)` evaluates them as an `Iterate`, whose member `x` is u; `evaluate(u)` may first move u
//   onto constraints;
// - `solve(iterate, normal, advance)` solves the bordered system [J; normalᵀ] δu = (−R, 0) for
//   Newton's step if `advance` is 0, and otherwise = (0, advance) for the tangent;
// - `is_root(iterate)` tests R, and `accepted(iterate, normal)` is a root's u, or throws;
// - `across(d)` is W d for the diagonal metric W, and `move(d)` the length without the parameter;
// - `noun` names a solution, `shortest_step` is the least arclength that is tried, and `is_square`
//   says that J has no redundant rows, so that a step of zero proves a root;
// - `extrapolates()` asks for a predictor of high order, which pays if R is costly. The optional
//   `expect_error(distance)` then hears how far from the curve the next iterate is likely to be.

namespace routh::detail {

inline bool is_within(double value, const ParameterRange& range) {
    return value >= std::min(range.from, range.to) && value <= std::max(range.from, range.to);
}

/// Checks the arguments for a branch that begins at a bifurcation. That is located to about eight
/// digits, and so may be that far outside a range which begins at its exact value.
inline void require_start(double value, const ParameterRange& range, int side) {
    require_range(range);
    const double margin = tolerance::negligible * (range.to - range.from);
    if (!is_within(value, {range.from - margin, range.to + margin})) {
        fail("the bifurcation at ", value, " is outside the range from ", range.from, " to ",
             range.to, "; give a range that contains it");
    }
    if (side != 1 && side != -1) {
        fail("side is ", side, "; give 1 or -1");
    }
}

/// Throws unless a branch that has begun at a bifurcation is within the range at `value`.
inline void require_inside(double bifurcation, double value, const ParameterRange& range) {
    if (!is_within(value, range)) {
        fail("the new branch goes to values ", value < bifurcation ? "below " : "above ",
             bifurcation, ", and so leaves the range at once; widen the range on that side");
    }
}

/// The normal of the hyperplanes of constant parameter, for points of the size of u.
template <Real Scalar>
Column<Scalar> across_parameter(const Column<Scalar>& u, Scalar sign = 1) {
    Column<Scalar> normal = zeros<Scalar>(u.size());
    normal[u.size() - 1] = sign;
    return normal;
}

/// The unit tangent t at u, oriented so that normal · t > 0.
template <class Curve, Real Scalar>
Column<Scalar> unit_tangent(Curve& curve, const Column<Scalar>& u, const Column<Scalar>& normal) {
    const Column<Scalar> direction = curve.solve(curve.at(u), normal, 1);
    const Scalar length = arclength(curve, direction);
    if (!(length > 0) || !all_finite(direction)) {
        fail("the branch has no single direction here; start away from a fold or a fork");
    }
    return direction / length;
}

/// The `NewtonProblem` of a curve within one hyperplane. Each step must be clearly shorter than the
/// last, or the guess is too far from the curve to be sure of its branch.
template <class Curve, Real Scalar>
struct Corrector {
    using Iterate = typename Curve::Iterate;

    Iterate evaluate(const Column<Scalar>& u) const { return curve->evaluate(u); }

    bool is_root(const Iterate& at) const {
        return curve->is_root(at) || (Curve::is_square && stride < 4 * epsilon<Scalar>());
    }

    std::optional<Column<Scalar>> correction(const Iterate& at) {
        Column<Scalar> step = curve->solve(at, *normal, 0);
        const Scalar before = std::exchange(stride, arclength(*curve, step));
        return stride < std::max(most_contraction * before, tolerance::solved)
                   ? std::optional(std::move(step))
                   : std::nullopt;
    }

    static constexpr Scalar most_contraction = 0.7;

    Curve* curve;
    const Column<Scalar>* normal;
    /// The length of the last step.
    Scalar stride = 1;
};

/// The point of the curve in the hyperplane through u with this normal. Throws if Newton's method
/// does not converge.
template <class Curve, Real Scalar>
Column<Scalar> corrected(Curve& curve, const Column<Scalar>& u, const Column<Scalar>& normal) {
    Corrector<Curve, Scalar> corrector{&curve, &normal};
    auto at = corrector.evaluate(u);
    if (int steps = 20; !newton(corrector, at, steps)) {
        fail("no ", Curve::noun, " was found beyond it");
    }
    return curve.accepted(at, normal);
}

/// The predictor-corrector steps along a curve, and their lengths.
template <class Curve, Real Scalar>
class CurveFollower {
public:
    using Vector = Column<Scalar>;
    using Step = CurveStep<Scalar>;

    /// In the curve's metric.
    static constexpr Scalar longest_step = 2;

    CurveFollower(Curve& curve, const ParameterRange& range, Scalar first_length = longest_step)
        : curve_(&curve), range_(range), length_(first_length), predictor_(curve) {}

    /// Steps on from `at` until the curve leaves the range, and otherwise returns why it did not.
    /// `look(from, to)` sees each step, and throws `Error` to have it shortened. `note(at)` sees
    /// each step's end, may express that in other unknowns, and throws to end the branch.
    template <class Look, class Note>
    std::string follow(Step& at, const Look& look, const Note& note) {
        try {
            Index count = 0;
            do {
                if (++count > 20 * Index{range_.steps} + 2000) {
                    fail("the branch has wound to and fro without leaving the range");
                }
                const Step end = advance(at, look);
                if (curve_->extrapolates()) {
                    predictor_.remember(std::move(at));
                }
                at = end;
                note(at);
                if (at.u.size() != end.u.size() ||
                    !std::equal(end.u.data(), end.u.data() + end.u.size(), at.u.data())) {
                    predictor_.forget();
                }
            } while (place(at.u) > 0 && place(at.u) < range_.steps);
        } catch (const Error& error) {
            return text("after ", at.u[at.u.size() - 1], ": ", error.what());
        }
        return {};
    }

private:
    /// The most that a step moves the solution, without the parameter.
    static constexpr Scalar longest_move = 0.1;
    /// The farthest that the corrector may go from the tangent, as a share of the step.
    static constexpr Scalar most_correction = 0.2;
    /// The cosine of the most that the tangent may turn in a step, which is 26°.
    static constexpr Scalar least_cosine = 0.9;

    /// The parameter, in steps from the range's start.
    Scalar place(const Vector& u) const {
        const Scalar value = u[u.size() - 1];
        const Scalar steps = (value - range_.from) / (range_.to - range_.from) * range_.steps;
        return range_.at(round(steps)) == value ? round(steps) : steps;
    }

    /// The curve's point in the hyperplane of a `guess` on the tangent. The corrector starts from
    /// the predictor's point, unless that is far from the tangent.
    Vector point_near(const Vector& guess, const Step& from, const Vector& normal, bool lands) {
        const Vector plane = lands ? across_parameter(guess) : normal;
        if (!predictor_.has_points()) {
            return corrected(*curve_, guess, plane);
        }
        const Vector start = predictor_.predict(from, normal, guess, lands);
        if (!(distance(start, guess) < most_correction * distance(guess, from.u))) {
            return corrected(*curve_, guess, plane);
        }
        if constexpr (requires { curve_->expect_error(Scalar()); }) {
            curve_->expect_error(predictor_.likely_error());
        }
        Vector u = corrected(*curve_, start, plane);
        predictor_.learn(distance(u, start));
        return u;
    }

    Scalar distance(const Vector& a, const Vector& b) const {
        return arclength(*curve_, moved(a, -1, b));
    }

    /// Takes one step, halving its length until it succeeds. Rethrows if it fails at any length.
    template <class Look>
    Step advance(const Step& from, const Look& look) {
        for (bool may_land = true;; may_land = !may_land) {
            try {
                Step next = stepped(from, may_land);
                look(from, next);
                length_ = std::min(2 * length_, longest_step);
                return next;
            } catch (const Error&) {
                length_ /= may_land ? 1 : 2;
                if (length_ < Curve::shortest_step) {
                    throw;
                }
            }
        }
    }

    /// One predictor-corrector step. If `may_land`, it ends exactly on the range's next value when
    /// that is within reach, which fails at a fold or a bifurcation.
    Step stepped(const Step& from, bool may_land) {
        Curve& curve = *curve_;
        const Index last = from.u.size() - 1;
        const Vector unit = from.direction / arclength(curve, from.direction);
        const Vector normal = curve.across(unit);
        const Scalar here = place(from.u);
        const bool rises = (unit[last] > 0) == (range_.to > range_.from);
        const Scalar target = range_.at(rises ? std::floor(here) + 1 : std::ceil(here) - 1);
        const Scalar to_target = abs((target - from.u[last]) / unit[last]);
        const Scalar longest = std::min(length_, longest_move / curve.move(unit));
        const bool lands = may_land && to_target <= longest;
        // The tangent underestimates the distance to a fold by half, so allow a step past one on
        // that value.
        const Scalar stride = lands ? to_target : std::min(longest, 2.7 * to_target);
        // A step that fails is followed by a shorter one, not by the same again.
        length_ = may_land ? length_ : std::min(length_, std::max(stride, length_ / 64));
        Vector guess = moved(from.u, stride, unit);
        guess[last] = lands ? target : guess[last];
        const Vector u = point_near(guess, from, normal, lands);
        const Vector direction = unit_tangent(curve, u, normal);
        const bool has_passed = may_land && (u[last] - target) * (target - from.u[last]) > 0;
        if (distance(u, guess) > most_correction * stride + tolerance::solved ||
            dot(normal, direction) < least_cosine || has_passed || place(u) < 0 ||
            place(u) > range_.steps) {
            fail("the branch has a corner");
        }
        return {u, direction};
    }

    Curve* curve_;
    ParameterRange range_;
    /// The arclength of the next step.
    Scalar length_;
    CurvePredictor<Curve, Scalar> predictor_;
};

} // namespace routh::detail
