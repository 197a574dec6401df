#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// A point of a curve, and the tangent along which it is followed.
template <Real Scalar>
struct CurveStep {
    Column<Scalar> u;
    Column<Scalar> direction;
};

/// √(dᵀW d), in the metric of a curve.
template <class Curve, Real Scalar>
Scalar arclength(const Curve& curve, const Column<Scalar>& step) {
    return sqrt(dot(curve.across(step), step));
}

/// Predicts the next point of a curve by the Hermite polynomial through up to three points, in the
/// distance along the last tangent.
template <class Curve, Real Scalar>
class CurvePredictor {
public:
    using Vector = Column<Scalar>;
    using Step = CurveStep<Scalar>;

    explicit CurvePredictor(const Curve& curve) : curve_(&curve) {}

    bool has_points() const { return !earlier_.empty(); }

    void remember(Step step) {
        earlier_.insert(earlier_.begin(), std::move(step));
        earlier_.resize(std::min<std::size_t>(earlier_.size(), 4));
    }

    void forget() { earlier_.clear(); }

    /// The point in the same hyperplane as a `guess` on the tangent. That has the `normal`, or a
    /// constant parameter if the step `lands`.
    Vector predict(const Step& from, const Vector& normal, const Vector& guess, bool lands) {
        const Index last = guess.size() - 1;
        Scalar at = dot(normal, moved(guess, -1, from.u));
        interpolate(from, normal, at / 4);
        Vector u(guess.size());
        evaluate(at, u);
        for (int turn = 0; lands && turn < 5; ++turn) {
            at += (guess[last] - u[last]) / terms_[1][last];
            evaluate(at, u);
        }
        u[last] = lands ? guess[last] : u[last];
        nodal_ = 1;
        for (std::size_t k = 0; k < count_; ++k) {
            nodal_ *= at - places_[k];
        }
        return u;
    }

    /// How far the last prediction is likely to be from the curve. The error of an interpolation is
    /// the nodal polynomial times a derivative, which is taken to be as it was before.
    Scalar likely_error() const {
        return count_ == learnt_count_ ? nodal_ * derivative_
                                       : std::numeric_limits<Scalar>::infinity();
    }

    /// Learns how far the last prediction was from the curve.
    void learn(Scalar error) {
        derivative_ = error / nodal_;
        learnt_count_ = count_;
    }

private:
    static constexpr std::size_t most_terms = 6;

    /// Finds Newton's divided differences, for points that are at least `gap` apart and on a part
    /// of the curve that has not turned far.
    void interpolate(const Step& from, const Vector& normal, Scalar gap) {
        count_ = 0;
        for (std::size_t k = 0; k <= earlier_.size() && count_ < most_terms; ++k) {
            const Step& step = k == 0 ? from : earlier_[k - 1];
            const Scalar at = dot(normal, moved(step.u, -1, from.u));
            const Scalar pace = dot(normal, step.direction);
            if (pace < 0.7 * arclength(*curve_, step.direction)) {
                break;
            }
            if (k == 0 || at < places_[count_ - 1] - gap) {
                places_[count_] = places_[count_ + 1] = at;
                terms_[count_++] = step.u;
                terms_[count_++] = step.direction / pace;
            }
        }
        for (std::size_t order = 1; order < count_; ++order) {
            for (std::size_t k = count_ - 1; k >= order; --k) {
                // The first difference at a double node is given.
                if (order > 1 || k % 2 == 0) {
                    terms_[k] -= terms_[order > 1 ? k - 1 : k - 2];
                    terms_[k] /= places_[k] - places_[k - order];
                }
            }
        }
    }

    void evaluate(Scalar at, Vector& u) const {
        for (Index i = 0; i < u.size(); ++i) {
            Scalar sum = 0;
            for (std::size_t k = count_; k-- > 0;) {
                sum = sum * (at - places_[k]) + terms_[k][i];
            }
            u[i] = sum;
        }
    }

    const Curve* curve_;
    /// The points before the present one, the latest first.
    std::vector<Step> earlier_;
    /// The nodes and the coefficients of the last polynomial, and their number.
    std::array<Scalar, most_terms> places_{};
    std::array<Vector, most_terms> terms_;
    std::size_t count_ = 0;
    /// The product of the last prediction's distances from the nodes.
    Scalar nodal_ = 1;
    /// The error over that product, and the number of nodes for which it was found.
    Scalar derivative_ = 0;
    std::size_t learnt_count_ = 0;
};

} // namespace routh::detail
