#pragma once

#include <routh/analysis/detail/curve_follower.hpp>
#include <routh/analysis/detail/orbits/multiplier_tests.hpp>
#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/analysis/detail/orbits/orbit_report.hpp>
#include <routh/analysis/orbit_branch.hpp>
#include <routh/numerics/bracket.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <iterator>
#include <limits>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Makes the `OrbitBranch` of `OrbitEquations`: describes each point, locates the bifurcations and
/// peaks within each step, and adapts the scales and the nodes.
template <Real Scalar>
class OrbitFollower {
public:
    using Vector = Column<Scalar>;
    using Step = CurveStep<Scalar>;
    using Found = OrbitBranch::Point;

    OrbitFollower(OrbitEquations<Scalar>& equations, const ParameterRange& range)
        : e_(equations), range_(range) {
        e_.span = abs(range.to - range.from);
    }

    /// The tangent at a solution u towards the range's end.
    Step onward(const Vector& u) {
        return {u,
                unit_tangent(e_, u, across_parameter<Scalar>(u, range_.to > range_.from ? 1 : -1))};
    }

    /// Follows the curve from a solution at the range's start to its end, and tells nothing of it.
    Vector end_from(const Vector& u) {
        Step at = onward(u);
        note(at);
        const std::string stopped =
            Follower(e_, range_)
                .follow(
                    at, [](const Step&, const Step&) {}, [this](Step& end) { note(end); });
        if (e_.value(at.u) != range_.to) {
            fail("the branch does not reach ", range_.to, stopped.empty() ? "" : " ", stopped,
                 "; begin the range nearer to ", range_.from);
        }
        return at.u;
    }

    /// The branch from a solution on, with a first step of a given length. It ends if it comes back
    /// to an `origin`.
    OrbitBranch follow(Step at, Scalar length = 2, const Found* origin = nullptr) {
        origin_ = origin;
        branch_.parameter = e_.parameter;
        branch_.names = e_.dynamics().names;
        branch_.cycles = e_.cycles;
        branch_.datum = e_.is_backbone ? e_.datum : 0;
        branch_.points.push_back(point_at(at.u));
        adapt(at);
        branch_.stopped =
            Follower(e_, range_, length)
                .follow(
                    at, [this](const Step& from, const Step& to) { look(from, to); },
                    [this](Step& end) {
                        note(end);
                        e_.samples_roots = true;
                        if (e_.options.progress && !e_.options.progress(e_.value(end.u))) {
                            fail("it was told to stop");
                        }
                    });
        if (e_.is_hybrid && !branch_.stopped.empty() && !is_explained_) {
            branch_.stopped += ", as where an impact grazes, or an event appears or vanishes";
        }
        return std::move(branch_);
    }

private:
    using Follower = CurveFollower<OrbitEquations<Scalar>, Scalar>;
    /// A function of a point of the curve and the normal of its hyperplane.
    using Test = std::function<Scalar(const Vector&, const Vector&)>;

    /// The curve between two points, by the share of the way.
    struct Arc {
        Step from;
        Step to;
    };

    Found point_at(const Vector& u, Bifurcation kind = Bifurcation::none) {
        Found point;
        describe(e_, u, point);
        point.value = e_.value(u);
        point.kind = kind;
        return point;
    }

    Vector normal_of(const Arc& arc) const { return e_.across(moved(arc.to.u, -1, arc.from.u)); }

    /// The point at a share of an arc, from the cubic Hermite curve through its ends.
    Vector on(const Arc& arc, Scalar s) {
        const Vector chord = moved(arc.to.u, -1, arc.from.u);
        const Scalar length = arclength(e_, chord);
        Vector guess = moved(arc.from.u, s * s * (3 - 2 * s), chord);
        guess = moved(guess, s * (1 - s) * (1 - s) * length / arclength(e_, arc.from.direction),
                      arc.from.direction);
        guess = moved(guess, s * s * (s - 1) * length / arclength(e_, arc.to.direction),
                      arc.to.direction);
        return corrected(e_, guess, normal_of(arc));
    }

    /// The share of an arc at which a test, whose values at the ends are given, passes zero.
    Scalar zero_of(const Arc& arc, const Test& test, Scalar first, Scalar last) {
        const Vector normal = normal_of(arc);
        const auto at = [&](Scalar share) {
            const Scalar value = test(on(arc, share), normal);
            return value != 0 ? value : (std::numeric_limits<Scalar>::min)();
        };
        const auto [low, high] =
            narrowed_bracket<Scalar>(at, {0, first}, {1, last}, tolerance::given);
        return (low + high) / 2;
    }

    /// The same where two branches cross, and the corrector is singular. The share and the point
    /// are interpolated from four points around it. If that gives no solution, the branches only
    /// pass each other closely, and the step has jumped from one to the other: then it throws.
    Scalar crossing_of(const Arc& arc, const Test& test, Scalar first, Scalar last, Vector& u) {
        const Vector normal = normal_of(arc);
        const Scalar length = arclength(e_, moved(arc.to.u, -1, arc.from.u));
        const Scalar spacing = std::clamp(0.002 / length, 0.002, 0.1);
        constexpr std::array<Scalar, 4> places{-2, -1, 1, 2};
        const auto weight = [&places](std::size_t k, Scalar s) {
            Scalar product = 1;
            for (const Scalar other : places) {
                product *= other == places[k] ? 1 : (s - other) / (places[k] - other);
            }
            return product;
        };
        Ordinate<Scalar> low{0, first};
        Ordinate<Scalar> high{1, last};
        Scalar share = first / (first - last);
        for (int turn = 0; turn < 12; ++turn) {
            std::vector<Vector> points;
            std::vector<Scalar> values;
            for (const Scalar place : places) {
                points.push_back(on(arc, share + place * spacing));
                values.push_back(test(points.back(), normal));
            }
            if ((values[1] < 0) == (values[2] < 0)) {
                const bool is_beyond = (values[1] < 0) == (first < 0);
                (is_beyond ? low : high) = Ordinate<Scalar>{
                    share + (is_beyond ? spacing : -spacing), values[is_beyond ? 2 : 1]};
                const Scalar secant =
                    share - spacing * (values[1] + values[2]) / (values[2] - values[1]);
                share = secant > low.x && secant < high.x ? secant : (low.x + high.x) / 2;
                continue;
            }
            const auto cubic = [&](Scalar s) {
                Scalar sum = (std::numeric_limits<Scalar>::min)();
                for (std::size_t k = 0; k < places.size(); ++k) {
                    sum += weight(k, s) * values[k];
                }
                return sum;
            };
            const Scalar s =
                narrowed_bracket<Scalar>(cubic, {-1, values[1]}, {1, values[2]}, tolerance::solved)
                    .first;
            if (abs(s) > 0.5 && turn < 8) {
                share += s * spacing;
                continue;
            }
            u = points[0];
            for (std::size_t k = 1; k < places.size(); ++k) {
                u = moved(u, weight(k, s), moved(points[k], -1, points[0]));
            }
            u = e_.evaluate(u).x;
            if (e_.miss(u) <= 10 * e_.noise(u)) {
                return share + s * spacing;
            }
            break;
        }
        fail("the branch has a turn that is too tight to follow");
    }

    /// Appends the bifurcations within an arc, in order. Throws if it is too long to tell them.
    void find_bifurcations(const Arc& arc, const Poles<Scalar>& before, const Poles<Scalar>& after,
                           Scalar error, std::vector<Found>& found) {
        const auto multipliers = [this](const Vector& u) { return floquet_at(e_, u).multipliers; };
        // Symmetries put further multipliers at 1 or −1, all along the branch.
        const auto lasting = [&](Scalar point) {
            const Scalar blur = e_.is_conservative || e_.is_forced ? sqrt(error) / 10 : error;
            return std::min(count_near(before, point, blur), count_near(after, point, blur));
        };
        const std::size_t trivial = std::max(trivial_count(e_), lasting(1));
        const std::size_t flipped = lasting(-1);
        const Test at_one = [&](const Vector& u, const Vector& /*normal*/) {
            return crossing_test<Scalar>(multipliers(u), 1, trivial);
        };
        const Test at_minus_one = [&](const Vector& u, const Vector& /*normal*/) {
            return crossing_test<Scalar>(multipliers(u), -1, flipped);
        };
        const Test slope = [this](const Vector& u, const Vector& normal) {
            return e_.value(unit_tangent(e_, u, normal));
        };
        const std::array<Scalar, 2> ones{crossing_test<Scalar>(before, 1, trivial),
                                         crossing_test<Scalar>(after, 1, trivial)};
        const std::array<Scalar, 2> minus{crossing_test<Scalar>(before, -1, flipped),
                                          crossing_test<Scalar>(after, -1, flipped)};
        const std::array<Scalar, 2> slopes{e_.value(arc.from.direction),
                                           e_.value(arc.to.direction)};
        const auto changes = [](const std::array<Scalar, 2>& ends) {
            return (ends[0] < 0) != (ends[1] < 0);
        };
        const bool turns = changes(slopes) && abs(slopes[1] - slopes[0]) > error * e_.span;
        Scalar first_share = 2;
        const auto add = [&](Scalar share, const Vector& u, Bifurcation kind) {
            found.insert(share < first_share ? found.begin() : found.end(), point_at(u, kind));
            first_share = std::min(first_share, share);
        };
        const auto bracket = [&](const Test& test, const std::array<Scalar, 2>& ends,
                                 Bifurcation kind) {
            const Scalar share = zero_of(arc, test, ends[0], ends[1]);
            add(share, on(arc, share), kind);
        };
        if (turns && (changes(ones) || trivial > trivial_count(e_))) {
            bracket(slope, slopes, Bifurcation::fold);
        } else if (turns || changes(ones)) {
            // A branch that comes from a pitchfork turns back there, and its multiplier touches 1.
            const std::array<Scalar, 2>& ends = turns ? slopes : ones;
            Vector u;
            const Scalar share = crossing_of(arc, turns ? slope : at_one, ends[0], ends[1], u);
            if (turns &&
                (at_one(on(arc, share - 0.02), u) < 0) != (at_one(on(arc, share + 0.02), u) < 0)) {
                fail("a fold and a fork are too close to tell apart");
            }
            add(share, u, Bifurcation::fork);
            is_joined_ = turns;
        }
        if (changes(minus)) {
            bracket(at_minus_one, minus, Bifurcation::period_doubling);
        }
        // Two multipliers leave together as a complex pair, or as equal real ones by a symmetry.
        const auto count = std::ssize(growing(before, error));
        const auto gained = std::ssize(growing(after, error)) - count;
        if (!found.empty() && std::abs(gained) > std::ssize(found) &&
            arclength(e_, moved(arc.to.u, -1, arc.from.u)) > tolerance::distinct) {
            fail("several bifurcations are too close to tell apart");
        }
        if (found.empty() && std::abs(gained) >= 2) {
            const Test has_changed = [&](const Vector& u, const Vector& /*normal*/) {
                return std::ssize(growing(multipliers(u), error)) == count ? -1 : 1;
            };
            Scalar share = zero_of(arc, has_changed, -1, 1);
            const Scalar offset = gained > 0 ? 1e-3 : -1e-3;
            const Poles<Scalar> beyond = growing(multipliers(on(arc, share + offset)), error);
            const std::complex<Scalar> value =
                beyond.empty() ? std::complex<Scalar>(0, 1) : beyond.back();
            // That is where the modulus is 1 + error, and the secant leads back to 1.
            share -= abs(value) > 1 + 2 * error ? offset * error / (abs(value) - 1 - error) : 0;
            const Vector u = on(arc, share);
            add(share, u,
                abs(value.imag()) > tolerance::distinct ? Bifurcation::torus
                : value.real() > 0                      ? Bifurcation::fork
                                                        : Bifurcation::period_doubling);
        }
    }

    /// The peak of the amplitude within two arcs, whose common point is higher than their far ends.
    Found peak_of(const Arc& earlier, const Arc& later) {
        const Test slope = [this](const Vector& u, const Vector& normal) {
            const Vector direction = unit_tangent(e_, u, normal);

            const auto range_at = [&](Scalar offset) {
                const OrbitPath<Scalar> path(e_, e_.evaluate(moved(u, offset, direction)).x, false);
                return path.extreme(e_.options.coordinate, 1) +
                       path.extreme(e_.options.coordinate, -1);
            };
            return range_at(tolerance::distinct) - range_at(-tolerance::distinct);
        };
        const Scalar middle = slope(later.from.u, normal_of(later));
        const Arc& arc = middle > 0 ? later : earlier;
        const Scalar outer = slope(middle > 0 ? arc.to.u : arc.from.u, normal_of(arc));
        const Scalar share = (outer > 0) == (middle > 0) ? (middle > 0 ? 0 : 1)
                             : middle > 0                ? zero_of(arc, slope, middle, outer)
                                                         : zero_of(arc, slope, outer, middle);
        Found peak = point_at(on(arc, share));
        peak.next = branch_.points.size() - (middle > 0 ? 1 : 2);
        return peak;
    }

    void look(const Step& from, const Step& to) {
        const Arc arc{from, to};
        Found point = point_at(to.u);
        e_.samples_roots = false;
        if (e_.cycles > 0) {
            OrbitSearch<Scalar>::require_repeating(e_, to.u);
        }
        std::vector<Found>& points = branch_.points;
        std::vector<Found> found;
        is_joined_ = false;
        find_bifurcations(arc, points.back().floquet.multipliers, point.floquet.multipliers,
                          multiplier_error(e_, to.u), found);
        Verdict verdict = points.back().floquet.verdict;
        for (Found& special : found) {
            special.next = points.size();
            branch_.bifurcations.push_back(special);
            if (special.kind == Bifurcation::fold) {
                branch_.folds.push_back(special);
            }
            if (special.kind == Bifurcation::fork && ends_at(special)) {
                points.push_back(special);
                return;
            }
            if ((verdict == Verdict::unstable) != (point.floquet.verdict == Verdict::unstable) &&
                (verdict != Verdict::unstable || &special == &found.back())) {
                branch_.changes.push_back(
                    {special.value, special.start, verdict, point.floquet.verdict});
                verdict = point.floquet.verdict;
            }
        }
        points.push_back(std::move(point));
        const auto height = [&](std::size_t back) {
            return points[points.size() - back].amplitudes[e_.options.coordinate];
        };
        if (points.size() > 2 && height(2) >= std::max(height(1), height(3)) &&
            height(2) > height(1) &&
            2 * height(2) - height(1) - height(3) >
                tolerance::negligible * e_.scales[e_.options.coordinate]) {
            // At a fork the corrector may fail, and the highest point is all that is known.
            Found highest = points[points.size() - 2];
            highest.next = points.size() - 1;
            branch_.peaks.push_back(
                unless_refused([&] { return peak_of(earlier_, arc); }).value_or(highest));
        }
        earlier_ = arc;
    }

    /// Whether the branch would only retrace itself beyond a fork. If so, it sets the reason.
    bool ends_at(const Found& fork) {
        const auto is_origin = [&] {
            for (Index i = 0; i < fork.lowest.size(); ++i) {
                if (abs(fork.lowest[i] - origin_->lowest[i]) +
                        abs(fork.highest[i] - origin_->highest[i]) >
                    tolerance::distinct * e_.scales[i]) {
                    return false;
                }
            }
            return abs(fork.value - origin_->value) < tolerance::distinct / 100 * e_.span;
        };
        if (origin_ != nullptr && is_origin()) {
            ending_ = text("the branch has come back to its beginning at ", fork.value);
        } else if (is_joined_ && fork.repeats > branch_.points.back().repeats &&
                   fork.repeats % 2 == 0) {
            ending_ = text("the branch ends at ", fork.value, " on an orbit of half the period");
        }
        return !ending_.empty();
    }

    /// Expresses a step by `count` nodes, of which the first is at a phase no earlier than before.
    void remesh(Step& at, Index count, Scalar first) {
        const Index m = e_.width();
        const Index old = e_.node_count(at.u);
        Dense<Scalar> nodes(m, count);
        Dense<Scalar> changes(m, count);
        for (Index k = 0; k < count; ++k) {
            const Index source = k * old / count;
            const Scalar from = e_.phase(at.u, source);
            const FlowPoint end = e_.slopes(at.u, e_.node(at.u, source), from,
                                            std::max(from, first + Scalar(k) / Scalar(count)))
                                      .end;
            Vector change(m + 2);
            std::copy_n(at.direction.data() + source * m, m, change.data());
            std::copy_n(at.direction.data() + at.u.size() - 2, 2, change.data() + m);
            std::copy_n(end.x.data(), m, column_of(nodes, k));
            std::copy_n(times_vector<Scalar>(end.slopes, change).data(), m, column_of(changes, k));
        }
        const Vector guess = e_.point(nodes, first, e_.period(at.u), e_.value(at.u));
        const Vector direction =
            e_.point(changes, 0, e_.period(at.direction), e_.value(at.direction));
        e_.rescale(guess, 1);
        at = {guess, unit_tangent(e_, guess, e_.across(direction))};
    }

    /// Takes the scales from the orbit at hand. It doubles the nodes if their motions magnify much,
    /// halves them if little, and moves a single one away from an event that comes close.
    void adapt(Step& at) {
        // A forced orbit may pass through rest, and so keeps a tenth of its greatest size.
        e_.scales = largest_.size() > 0 ? largest_ : e_.scales;
        const bool moves = e_.rescale(at.u, e_.is_forced && largest_.size() > 0 ? 0.1 : 0);
        largest_ = largest_.size() > 0 ? largest_ : zeros<Scalar>(e_.width());
        for (Index i = 0; i < e_.width() && moves; ++i) {
            largest_[i] = std::max(largest_[i], e_.scales[i]);
        }
        if (!moves && e_.is_forced) {
            // At rest, the scale is how far the tangent would take the orbit over the range.
            const Vector reach = moved(zeros<Scalar>(e_.width()), e_.span / e_.value(at.direction),
                                       e_.node(at.direction, 0));
            Vector highest = reach;
            for (Index i = 0; i < e_.width() / 2; ++i) {
                const Scalar radian = e_.period(at.u) / (2 * std::numbers::pi);
                highest[i] =
                    (abs(reach[i]) + radian * abs(reach[e_.width() / 2 + i])) / range_.steps;
                highest[e_.width() / 2 + i] = highest[i] / radian;
            }
            if (all_finite(highest)) {
                e_.scales = largest_;
                e_.rescale(at.u, zeros<Scalar>(e_.width()), highest, 0.1);
            }
        }
        e_.limit_steps(e_.shot(at.u).steps);
        const Index count = e_.node_count(at.u);
        const Scalar first = e_.phase(at.u, 0);
        if (e_.is_hybrid) {
            const std::vector<Scalar> events = e_.shot(at.u).events;
            const Scalar gap = 0.25 / Scalar(events.size() + 1);
            if (!events.empty() &&
                std::min(events.front() - first, first + 1 - events.back()) < gap) {
                const Scalar middle = OrbitSearch<Scalar>::clear_phase(events);
                remesh(at, 1, middle);
            }
        } else if (count < 64 && e_.growth(at.u) > 30) {
            remesh(at, 2 * count, first);
        } else if (count > (e_.is_forced ? 1 : 4) && e_.growth(at.u) < 3) {
            remesh(at, count / 2, first);
        }
    }

    /// Adapts to a step's end, and throws if the branch ends there.
    void note(Step& at) {
        const auto end = [this](const auto&... words) {
            is_explained_ = true;
            fail(words...);
        };
        if (!ending_.empty()) {
            end(ending_);
        }
        adapt(at);
        // What changes greatly while the parameter stands still will never bring it further.
        const auto& shot = e_.shot(at.u);
        const Vector extents = moved(shot.highest, -1, shot.lowest);
        const Scalar value = e_.value(at.u);
        if (marked_.size() == 0 ||
            abs(value - marked_value_) >
                tolerance::distinct * (e_.is_backbone ? abs(value) : e_.span)) {
            marked_ = extents;
            marked_value_ = value;
            marked_period_ = e_.period(at.u);
        }
        const Scalar ratio = e_.relative(extents.data()) / e_.relative(marked_.data());
        if (!e_.is_forced &&
            (ratio < 0.1 ||
             (e_.is_backbone && abs(value) < tolerance::rank * std::min(e_.span, greatest_)))) {
            end("the orbit shrinks to an equilibrium",
                e_.is_conservative ? "" : ", at a Hopf point");
        }
        if (ratio > 1000 && !all_zero(marked_)) {
            end("the orbit grows without bound");
        }
        if (e_.period(at.u) > 1.5 * marked_period_ && !e_.is_forced) {
            end("the period grows without bound, as the orbit nears a saddle (a homoclinic orbit)");
        }
        greatest_ = std::max(greatest_, abs(value));
    }

    OrbitEquations<Scalar>& e_;
    ParameterRange range_;
    OrbitBranch branch_;
    const Found* origin_ = nullptr;
    /// The step before the last.
    Arc earlier_;
    /// The greatest scales, and magnitude of the parameter, so far.
    Vector largest_;
    Scalar greatest_ = 0;
    /// The extents of x, the parameter and the period when the parameter last moved distinctly.
    Vector marked_;
    Scalar marked_value_ = 0;
    Scalar marked_period_ = 0;
    /// Whether the last fork is one at which the parameter turns back.
    bool is_joined_ = false;
    /// Why the branch ends at its last point, and whether its message needs no further hint.
    std::string ending_;
    bool is_explained_ = false;
};

} // namespace routh::detail
