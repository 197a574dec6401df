#pragma once

#include <routh/analysis/detail/curve_follower.hpp>
#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/numerics/bracket.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <limits>
#include <utility>

namespace routh::detail {

/// A branch of orbits between two of its points, by the share of the way from 0 to 1.
template <Real Scalar>
class OrbitArc {
public:
    using Vector = Column<Scalar>;
    /// A function of a point of the branch.
    using Test = std::function<Scalar(const Vector&)>;
    /// A test's values at the two ends.
    using Ends = std::array<Scalar, 2>;

    struct Place {
        Scalar share;
        Vector u;
    };

    OrbitArc(OrbitEquations<Scalar>& equations, CurveStep<Scalar> first, CurveStep<Scalar> last)
        : from(std::move(first)), to(std::move(last)), e_(&equations) {}

    Scalar length() const { return arclength(*e_, chord()); }

    /// The unit tangent at a point of the arc, towards its end.
    Vector tangent(const Vector& u) const { return unit_tangent(*e_, u, e_->across(chord())); }

    /// The point at a share, corrected from the cubic Hermite curve through the ends.
    Vector at(Scalar s) const { return corrected(*e_, cubic_at(s), e_->across(chord())); }

    /// The place at which a test passes zero.
    Place zero_of(const Test& test, const Ends& ends) const {
        // The cubic's error goes as this, so the last correction foretells most of the next.
        const auto shape = [](Scalar s) { return s * s * (1 - s) * (1 - s) + tolerance::distinct; };
        Vector correction = zeros<Scalar>(from.u.size());
        const auto point_at = [&](Scalar s) {
            const Vector cubic = cubic_at(s);
            Vector u = corrected(*e_, moved(cubic, shape(s), correction), e_->across(chord()));
            correction = moved(u, -1, cubic) / shape(s);
            return u;
        };
        const auto value_at = [&](Scalar share) { return nonzero(test(point_at(share))); };
        const auto [low, high] =
            narrowed_bracket<Scalar>(value_at, {0, ends[0]}, {1, ends[1]}, tolerance::given);
        return {(low + high) / 2, point_at((low + high) / 2)};
    }

    /// The same where two branches cross, and the corrector is singular. The place is interpolated
    /// from four points around it. If that gives no solution, the branches only pass each other
    /// closely, and the step has jumped from one to the other: then it throws.
    Place crossing_of(const Test& test, const Ends& ends) const {
        // The points keep an arclength of this from the crossing, if the arc is long enough.
        constexpr Scalar clearance = 0.002;
        constexpr int most_centrings = 8;
        constexpr int most_turns = 12;
        const Scalar spacing = std::clamp(clearance / length(), clearance, 0.1);
        Scalar low = 0;
        Scalar high = 1;
        Scalar share = ends[0] / (ends[0] - ends[1]);
        for (int turn = 0; turn < most_turns; ++turn) {
            const Stencil around = stencil_at(test, share, spacing);
            const Scalar left = around.values[1];
            const Scalar right = around.values[2];
            if ((left < 0) == (right < 0)) {
                const bool is_beyond = (left < 0) == (ends[0] < 0);
                (is_beyond ? low : high) = share + (is_beyond ? spacing : -spacing);
                const Scalar secant = share - spacing * (left + right) / (right - left);
                share = secant > low && secant < high ? secant : (low + high) / 2;
                continue;
            }
            const Scalar offset = around.zero();
            share += offset * spacing;
            if (abs(offset) <= 0.5 || turn >= most_centrings) {
                const Vector u = e_->evaluate(around.point(offset)).x;
                if (e_->miss(u) <= 10 * e_->noise(u)) {
                    return {share, u};
                }
                break;
            }
        }
        fail("the branch has a turn that is too tight to follow");
    }

    CurveStep<Scalar> from;
    CurveStep<Scalar> to;

private:
    /// Lagrange's cubic through the points and the test's values at four offsets.
    struct Stencil {
        static constexpr std::array<Scalar, 4> offsets{-2, -1, 1, 2};

        static Scalar weight(std::size_t k, Scalar s) {
            Scalar product = 1;
            for (const Scalar other : offsets) {
                product *= other == offsets[k] ? 1 : (s - other) / (offsets[k] - other);
            }
            return product;
        }

        /// The offset of the test's zero between the two inner points.
        Scalar zero() const {
            const auto cubic = [this](Scalar s) {
                Scalar sum = 0;
                for (std::size_t k = 0; k < offsets.size(); ++k) {
                    sum += weight(k, s) * values[k];
                }
                return nonzero(sum);
            };
            return narrowed_bracket<Scalar>(cubic, {-1, values[1]}, {1, values[2]},
                                            tolerance::solved)
                .first;
        }

        Vector point(Scalar s) const {
            Vector u = points[0];
            for (std::size_t k = 1; k < offsets.size(); ++k) {
                u = moved(u, weight(k, s), moved(points[k], -1, points[0]));
            }
            return u;
        }

        std::array<Vector, 4> points;
        std::array<Scalar, 4> values;
    };

    /// `narrowed_bracket` takes no value of exactly zero.
    static Scalar nonzero(Scalar value) {
        return value != 0 ? value : (std::numeric_limits<Scalar>::min)();
    }

    Vector chord() const { return moved(to.u, -1, from.u); }

    Vector cubic_at(Scalar s) const {
        const Scalar reach = length();
        Vector u = moved(from.u, s * s * (3 - 2 * s), chord());
        u = moved(u, s * (1 - s) * (1 - s) * reach / arclength(*e_, from.direction),
                  from.direction);
        return moved(u, s * s * (s - 1) * reach / arclength(*e_, to.direction), to.direction);
    }

    Stencil stencil_at(const Test& test, Scalar share, Scalar spacing) const {
        Stencil around{};
        for (std::size_t k = 0; k < around.points.size(); ++k) {
            around.points[k] = at(share + Stencil::offsets[k] * spacing);
            around.values[k] = test(around.points[k]);
        }
        return around;
    }

    OrbitEquations<Scalar>* e_;
};

} // namespace routh::detail
