#pragma once

#include <routh/core/scalar.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// Chebyshev interpolation of a system's inputs over an interval of time. Input 0 is the constant
/// 1, and the forcings' signals follow.
template <Real Scalar>
class SignalFit {
public:
    /// `tolerance` is the error allowed beyond rounding, as a fraction of a signal's peak so far.
    SignalFit(std::vector<Forcing<Scalar>> forcings, Index input_count, const Scalar& tolerance)
        : forcings_(std::move(forcings)), tolerance_(tolerance),
          degree_(forcings_.empty() ? 0
                                    : std::clamp(std::numeric_limits<Scalar>::digits / 4, 8, 24)),
          nodes_(zeros<Scalar>(degree_ + 1)), peaks_(zeros<Scalar>(input_count)), outlook_(peaks_),
          probe_(zeros<Scalar>(input_count, 2)),
          coefficients_(zeros<Scalar>(input_count, degree_ + 1)) {
        coefficients_(0, 0) = 1;
        for (int k = 1; k <= degree_; ++k) {
            nodes_[k] = (1 - cos(pi<Scalar>() * Scalar(k) / Scalar(degree_))) / 2;
        }
    }

    int degree() const { return degree_; }

    /// Column k multiplies ((t − from)/length)^k.
    const Dense<Scalar>& coefficients() const { return coefficients_; }

    /// Samples the signals over a whole run, to estimate their peaks in advance.
    void survey(const Scalar& first, const Scalar& last) {
        constexpr int looks = 64;
        const Segment<Scalar> run(first, last, {});
        for (int k = 0; k <= looks && degree_ > 0; ++k) {
            read(run.inside(first + (last - first) * Scalar(k) / Scalar(looks)), probe_.data());
            for (Index input = 1; input < outlook_.size(); ++input) {
                outlook_[input] = std::max<Scalar>(outlook_[input], abs(probe_(input, 0)));
            }
        }
    }

    /// Fits the stretch, and returns the worst error as a fraction of its signal's size there: 0 if
    /// it is no more than the rounding of the signal and of the time.
    Scalar fit(const Scalar& from, const Scalar& length, const Segment<Scalar>& segment) {
        for (int k = 0; k <= degree_; ++k) {
            read(segment.inside(from + length * nodes_[k]), column_of(coefficients_, k));
        }
        const Scalar lateness = (abs(from) + abs(length)) / abs(length);
        const Scalar unit = 8 * epsilon<Scalar>();
        Scalar worst = 0;
        for (Index input = 1; input < peaks_.size(); ++input) {
            Scalar size = 0;
            Scalar range = 0;
            for (int k = 0; k <= degree_; ++k) {
                size = std::max<Scalar>(size, abs(coefficients_(input, k)));
                range =
                    std::max<Scalar>(range, abs(coefficients_(input, k) - coefficients_(input, 0)));
            }
            peaks_[input] = std::max(peaks_[input], size);
            const Scalar error = interpolate(input);
            const Scalar allowed = (unit + tolerance_) * peaks_[input] + unit * lateness * range +
                                   (std::numeric_limits<Scalar>::min)();
            // The foot of a ramp such as 1 + tanh t is quantised to the rounding of its later peak,
            // so accept an error of that size where the signal is locally constant.
            if (!(error <= allowed) &&
                !(error <= unit * outlook_[input] && is_level(input, from, length, segment))) {
                worst = std::max<Scalar>(error / size, worst);
            }
        }
        return worst;
    }

private:
    void read(const Scalar& time, Scalar* inputs) const {
        Scalar* next = inputs + 1;
        for (const Forcing<Scalar>& forcing : forcings_) {
            forcing.signals(time, next);
            next += forcing.patterns.cols();
        }
    }

    /// Whether a signal stands still over a very short part of the stretch.
    bool is_level(Index input, const Scalar& from, const Scalar& length,
                  const Segment<Scalar>& segment) {
        const Scalar time = from + length * nodes_[3];
        const Scalar later = time + length * sqrt(epsilon<Scalar>());
        read(segment.inside(time), column_of(probe_, 0));
        read(segment.inside(later), column_of(probe_, 1));
        return later != time && probe_(input, 0) == probe_(input, 1);
    }

    /// Turns a row of values into monomial coefficients by Newton's divided differences. Returns
    /// the size of the last two terms as an error estimate, taking a product of k factors
    /// (x − node) to be about 2/4^k.
    Scalar interpolate(Index input) {
        const auto row = [&](int k) -> Scalar& { return coefficients_(input, k); };
        Scalar scale = 2;
        for (int order = 1; order <= degree_; ++order) {
            for (int k = degree_; k >= order; --k) {
                row(k) = (row(k) - row(k - 1)) / (nodes_[k] - nodes_[k - order]);
            }
            scale /= 4;
        }
        Scalar error = scale * (abs(row(degree_)) + abs(row(degree_ - 1)));
        for (int node = degree_ - 1; node >= 0; --node) {
            for (int k = node; k < degree_; ++k) {
                row(k) -= nodes_[node] * row(k + 1);
            }
        }
        return error;
    }

    std::vector<Forcing<Scalar>> forcings_;
    Scalar tolerance_;
    int degree_;
    Column<Scalar> nodes_;
    /// Each input's largest size in the fits so far, and in the `survey`.
    Column<Scalar> peaks_;
    Column<Scalar> outlook_;
    Dense<Scalar> probe_;
    Dense<Scalar> coefficients_;
};

} // namespace routh::detail
