#pragma once

#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/numerics/bracket.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/sine.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <iterator>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

namespace routh::detail {

/// The positions over one period, as Hermite polynomials of the phase between samples of q, v and
/// q''. They are of degree 5, and of degree 3 next to an event.
template <Real Scalar>
class OrbitPath {
public:
    using Vector = Column<Scalar>;

    /// If `is_shot`, the last shot was from u, and any samples that it has are tried first. Their
    /// number is doubled until the polynomials resolve the path.
    OrbitPath(OrbitEquations<Scalar>& e, const Vector& u, bool is_shot)
        : n_(e.width() / 2), period_(e.period(u)) {
        const Index nodes = e.node_count(u);
        Index per_node = e.samples_per_node(u);
        if (is_shot && !e.shot(u).runs.empty()) {
            take(e, e.shot(u).runs);
            per_node *= 2;
        }
        for (; phases_.empty() || (per_node * nodes < most_samples && !is_resolved(e));
             per_node *= 2) {
            std::vector<FlowResult> runs;
            runs.reserve(static_cast<std::size_t>(nodes));
            for (Index k = 0; k < nodes; ++k) {
                runs.push_back(e.traced(u, k, per_node));
            }
            take(e, runs);
        }
    }

    /// Coordinate i at a phase within the path.
    Scalar position(Index i, Scalar phase) const {
        const auto after = std::upper_bound(phases_.begin() + 1, phases_.end() - 1, phase);
        const Index k = after - phases_.begin() - 1;
        return value_of(polynomial(i, k, k + 1), (phase - at(k)) / (at(k + 1) - at(k)));
    }

    /// The greatest value of sign · q_i.
    Scalar extreme(Index i, Scalar sign) const {
        Scalar best = sign * entry(0, i);
        for (Index k = 0; k + 1 < size(); ++k) {
            best = std::max(best, sign * entry(k + 1, i));
            if (at(k + 1) > at(k) && sign * entry(k, n_ + i) > 0 &&
                sign * entry(k + 1, n_ + i) < 0) {
                const Polynomial c = polynomial(i, k, k + 1);
                const auto slope = [&c](Scalar s) {
                    return value_of({c[1], 2 * c[2], 3 * c[3], 4 * c[4], 5 * c[5], 0}, s);
                };
                const Scalar top = narrowed_bracket<Scalar>(slope, {0, slope(0)}, {1, slope(1)},
                                                            tolerance::negligible)
                                       .first;
                best = std::max(best, sign * value_of(c, top));
            }
        }
        return best;
    }

    /// The Fourier coefficients of q − advance · s, where s is the phase after `start`. A smooth
    /// path takes the trapezoidal rule, and any other Gauss's on each interval.
    void add_harmonics(const Vector& advance, Scalar start, Eigen::MatrixXcd& sums) const {
        const auto add = [&](Scalar phase, Scalar weight, const auto& position_of) {
            const auto [sine, cosine] = sine_and_cosine(2 * std::numbers::pi * (start - phase));
            for (Index i = 0; i < n_; ++i) {
                // About the first sample, so that a far origin does not enter the harmonics.
                Scalar real =
                    weight * (position_of(i) - entry(0, i) - advance[i] * (phase - start));
                sums(i, 0) += real + weight * entry(0, i);
                real *= 2;
                Scalar imaginary = 0;
                for (Index k = 1; k < sums.cols(); ++k) {
                    imaginary = std::exchange(real, real * cosine - imaginary * sine) * sine +
                                imaginary * cosine;
                    sums(i, k) += std::complex<Scalar>(real, imaginary);
                }
            }
        };
        for (Index k = 0; k + 1 < size(); ++k) {
            const Scalar width = at(k + 1) - at(k);
            if (is_smooth_) {
                add(at(k), width, [&](Index i) { return entry(k, i); });
                continue;
            }
            // Gauss's three points are at 1/2 and 1/2 ± √0.15, with the weights 8/18 and 5/18.
            for (const Scalar side : {-1.0, 0.0, 1.0}) {
                const Scalar s = 0.5 + side * sqrt(0.15);
                add(at(k) + s * width, width * (side == 0 ? 8 : 5) / 18,
                    [&](Index i) { return value_of(polynomial(i, k, k + 1), s); });
            }
        }
    }

    /// The user's events that change the state, in order.
    std::vector<Occurrence<Scalar>> resets;

private:
    using Polynomial = std::array<Scalar, 6>;

    static constexpr Index most_samples = 20'000;

    Index size() const { return std::ssize(phases_); }
    Scalar at(Index k) const { return phases_[static_cast<std::size_t>(k)]; }
    Scalar entry(Index k, Index j) const {
        return values_[static_cast<std::size_t>(3 * n_ * k + j)];
    }

    static Scalar value_of(const Polynomial& c, Scalar s) {
        return c[0] + s * (c[1] + s * (c[2] + s * (c[3] + s * (c[4] + s * c[5]))));
    }

    /// Coordinate i from sample k to sample l, in the share of that interval.
    Polynomial polynomial(Index i, Index k, Index l) const {
        const Scalar h = (at(l) - at(k)) * period_;
        const Scalar v = h * entry(k, n_ + i);
        const Scalar rise = entry(l, i) - entry(k, i) - v;
        const Scalar gain = h * entry(l, n_ + i) - v;
        const Scalar a = h * h * entry(k, 2 * n_ + i);
        const Scalar b = h * h * entry(l, 2 * n_ + i);
        if (!is_finite(a + b)) {
            return {entry(k, i), v, 3 * rise - gain, gain - 2 * rise, 0, 0};
        }
        return {entry(k, i),
                v,
                a / 2,
                10 * rise - 4 * gain - 1.5 * a + b / 2,
                -15 * rise + 7 * gain + 1.5 * a - b,
                6 * rise - 3 * gain + (b - a) / 2};
    }

    /// Appends a sample. Its accelerations may be unknown.
    void add(Scalar phase, const Scalar* q, const Scalar* v, const Scalar* a) {
        phases_.push_back(phase);
        for (const Scalar* const part : {q, v, a}) {
            for (Index i = 0; i < n_; ++i) {
                values_.push_back(part != nullptr ? part[i]
                                                  : std::numeric_limits<Scalar>::quiet_NaN());
            }
        }
    }

    void take(const OrbitEquations<Scalar>& e, const std::vector<FlowResult>& runs) {
        const auto stride = static_cast<std::size_t>(1 + 3 * n_);
        phases_.clear();
        values_.clear();
        resets.clear();
        phases_.reserve(runs.size() * runs[0].trace.size() / stride + 1);
        values_.reserve(phases_.capacity() * static_cast<std::size_t>(3 * n_));
        for (const FlowResult& run : runs) {
            is_smooth_ = is_smooth_ && run.jumps.empty();
            auto event = run.events.begin();
            const auto reach = [&](Scalar time, const Scalar* x, const Scalar* a) {
                for (; event != run.events.end() && event->what.time <= time; ++event) {
                    add_event(e, event->what);
                }
                add((time - e.options.time) / period_, x, x + n_, a);
            };
            for (std::size_t k = 0; k < run.trace.size(); k += stride) {
                const Scalar* const x = &run.trace[k + 1];
                reach(run.trace[k], x, x + 2 * n_);
            }
            if (&run == &runs.back()) {
                reach(run.end.time, run.end.x.data(), run.end.rate.data() + n_);
            }
        }
    }

    void add_event(const OrbitEquations<Scalar>& e, const Occurrence<Scalar>& what) {
        for (const State<Scalar>* state : {&what.before, &what.after}) {
            add((what.time - e.options.time) / period_, state->q.data(), state->v.data(), nullptr);
        }
        if (what.kind == Happening::event && e.events()[what.index].reset) {
            resets.push_back(what);
        }
        is_smooth_ = false;
    }

    /// Whether the polynomial over two intervals meets the sample between them. Its error is 64
    /// times that of the path.
    bool is_resolved(const OrbitEquations<Scalar>& e) const {
        const Scalar allowed = 64 * std::max(100 * e.step_tolerance, tolerance::rank / 10);
        for (Index k = 0; k + 2 < size(); k += 2) {
            for (Index i = 0; i < n_ && is_finite(entry(k + 1, 2 * n_)); ++i) {
                const Scalar share = (at(k + 1) - at(k)) / (at(k + 2) - at(k));
                if (abs(value_of(polynomial(i, k, k + 2), share) - entry(k + 1, i)) >
                    allowed * e.scales[i] + rounding<Scalar>() * abs(entry(k, i))) {
                    return false;
                }
            }
        }
        return true;
    }

    Index n_;
    Scalar period_;
    bool is_smooth_ = true;
    std::vector<Scalar> phases_;
    /// q, v and q'' at each of the phases.
    std::vector<Scalar> values_;
};

} // namespace routh::detail
