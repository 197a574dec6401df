#pragma once

#include <routh/core/scalar.hpp>
#include <routh/integrate/segments.hpp>
#include <routh/linear/dense.hpp>
#include <routh/linear/forcing.hpp>

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// Polynomials through a system's inputs over a stretch of time, at Chebyshev's points. Input 0 is
/// the constant 1, and the forcings' signals follow.
template <Real Scalar>
class SignalFit {
public:
    SignalFit(std::vector<Forcing<Scalar>> forcings, Index input_count)
        : forcings_(std::move(forcings)),
          degree_(forcings_.empty() ? 0
                                    : std::clamp(std::numeric_limits<Scalar>::digits / 4, 8, 24)),
          nodes_(zeros<Scalar>(degree_ + 1)), peaks_(zeros<Scalar>(input_count)),
          coefficients_(zeros<Scalar>(input_count, degree_ + 1)) {
        coefficients_(0, 0) = 1;
        for (int k = 1; k <= degree_; ++k) {
            nodes_[k] = (1 - cos(pi<Scalar>() * Scalar(k) / Scalar(degree_))) / 2;
        }
    }

    int degree() const { return degree_; }

    /// Column k multiplies ((t − from)/length)^k.
    const Dense<Scalar>& coefficients() const { return coefficients_; }

    /// Fits the stretch, and returns the worst error as a fraction of a signal's peak so far: 0 if
    /// it is no more than the rounding of the signal and of the time.
    Scalar fit(const Scalar& from, const Scalar& length, const Segment<Scalar>& segment) {
        for (int k = 0; k <= degree_; ++k) {
            Scalar* next = column_of(coefficients_, k) + 1;
            for (const Forcing<Scalar>& forcing : forcings_) {
                forcing.signals(segment.inside(from + length * nodes_[k]), next);
                next += forcing.patterns.cols();
            }
        }
        const Scalar lateness = (abs(from) + abs(length)) / abs(length);
        Scalar worst = 0;
        for (Index input = 1; input < peaks_.size(); ++input) {
            Scalar range = 0;
            for (int k = 0; k <= degree_; ++k) {
                const Scalar& value = coefficients_(input, k);
                peaks_[input] = std::max<Scalar>(peaks_[input], abs(value));
                range = std::max<Scalar>(range, abs(value - coefficients_(input, 0)));
            }
            const Scalar error = interpolate(input);
            const Scalar noise = 8 * epsilon<Scalar>() * (peaks_[input] + lateness * range) +
                                 (std::numeric_limits<Scalar>::min)();
            if (!(error <= noise)) {
                worst = std::max<Scalar>(error / peaks_[input], worst);
            }
        }
        return worst;
    }

private:
    /// Turns a row of values into coefficients by divided differences. Returns the size of the last
    /// two terms on the stretch, where a product of k of the factors (x − node) is about 2/4^k.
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
    int degree_;
    Column<Scalar> nodes_;
    Column<Scalar> peaks_;
    Dense<Scalar> coefficients_;
};

} // namespace routh::detail
