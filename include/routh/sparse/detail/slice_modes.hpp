#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/sparse/detail/krylov_schur.hpp>
#include <routh/sparse/detail/shifted_solve.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <complex>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

enum class SliceResult { complete, stalled, miscounted };

/// The undamped modes whose ω² lie between two bounds, by Lanczos's method on (K − τ M)⁻¹M in the
/// metric of the mass, with τ about halfway.
template <class Number = double>
class SliceModes {
public:
    using Vector = Eigen::VectorX<Number>;

    struct Mode {
        Number square;
        Vector shape;
        /// Whether ω² is within the rounding of its terms.
        bool is_doubtful;
    };

    /// `modes` are those below the slice, to which its own are added.
    SliceModes(const SparseLagrangian& system, double low, double high, std::vector<Mode>& modes)
        : system_(&system), low_(low), high_(high), masses_(system.mass().diagonal()),
          springs_(system.stiffness().diagonal().cwiseAbs()), metric_(mass_metric(system)),
          modes_(&modes), first_(std::ssize(modes)) {
        // A very narrow slice may lie where a pivot vanishes, and then has its shift outside.
        for (const double offset : {0.0, 1.3e-5, 1.3e-3}) {
            shift_ = low + 0.5137 * (high - low) + offset * high;
            solve_.emplace(SparseAccess::matrices(system),
                           system.stiffness() - shift_ * system.mass(),
                           springs_ + shift_ * masses_);
            if (solve_->is_accurate()) {
                return;
            }
        }
        refuse_shift(std::sqrt(high));
    }

    /// Makes runs until it has `needed` of the `count` modes that the pivots promise.
    SliceResult find(Index needed, Index count) {
        const Index n = system_->size();
        KrylovSchur<Number> krylov(
            n,
            [this, n](const Number* x, Number* y) {
                Eigen::Map<Vector> result(y, n);
                result = inverse(x);
                // These entries count for nothing in the metric, and could grow without bound.
                for (Index i = 0; i < n; ++i) {
                    y[i] = masses_[i] > 0 ? y[i] : 0;
                }
            },
            [this](const Number* x, Number* y) { transposed_product(metric_, x, y); }, true);
        const Vector scales = (masses_.array() > 0).select(masses_.cwiseSqrt().cwiseInverse(), 0);
        while (found() < needed) {
            const Index before = found();
            const KrylovGoal goal = goal_for(std::min<Index>(needed - found(), 64));
            const KrylovOutcome outcome =
                krylov.run(uniform_noise(n, krylov.size()).cwiseProduct(scales), goal);
            for (Index j = krylov.size() - outcome.count; j < krylov.size(); ++j) {
                if (is_inside(krylov.value(j)) && !add(krylov.eigenvector(j, goal).real())) {
                    return SliceResult::stalled;
                }
            }
            if (found() == before) {
                return outcome.has_stalled ? SliceResult::stalled : SliceResult::miscounted;
            }
        }
        return found() <= count ? SliceResult::complete : SliceResult::miscounted;
    }

private:
    using Complex = std::complex<double>;

    Index found() const { return std::ssize(*modes_) - first_; }

    Vector inverse(const Number* x) const {
        Vector momenta(system_->size());
        transposed_product(system_->mass(), x, momenta.data());
        return (*solve_)(momenta);
    }

    bool is_inside(const Complex& value) const {
        const double square = shift_ + 1 / value.real();
        return square >= low_ && square < high_;
    }

    /// The Ritz values inside are wanted. While they are too few, so is the nearest outside: once
    /// that has converged, the missing ones are copies, which take a further run.
    KrylovGoal goal_for(Index missing) const {
        const auto choose = [this, missing](const Eigen::VectorXcd& values) {
            std::vector<Index> places = indices(values.size());
            const Vector distances =
                (values.real().array().inverse() + (shift_ - (low_ + high_) / 2)).abs();
            sort_by(places, distances);
            const Index inside = std::count_if(places.begin(), places.end(),
                                               [&](Index j) { return is_inside(values[j]); });
            places.resize(static_cast<std::size_t>(std::min({inside + 1, missing, values.size()})));
            return places;
        };
        return {missing + 4, choose, [this](const Complex& value) {
                    return 1e-10 * std::abs(value) + 1e-14 * shift_ * std::norm(value);
                }};
    }

    /// Keeps a mode if it obeys its equation. A last step of inverse iteration sets the motions
    /// without mass, and Rayleigh's quotient gives ω².
    bool add(const Vector& estimate) {
        Vector w = inverse(estimate.data());
        Vector momenta = system_->mass() * w;
        for (const Mode& other : *modes_) {
            // Those further below are orthogonal enough as it is.
            if (other.square > low_ * (1 - tolerance::distinct)) {
                w -= other.shape * other.shape.dot(momenta);
            }
        }
        w /= std::sqrt(w.dot(system_->mass() * w));
        momenta = system_->mass() * w;
        const Number magnitude = w.cwiseAbs2().dot(springs_);
        const Vector force = magnitude > 1e5 * shift_
                                 ? Vector(compensated_product(system_->stiffness(), w))
                                 : Vector(system_->stiffness() * w);
        const Number square = compensated_dot(force, w) / compensated_dot(momenta, w);
        const Number residual = (force - square * momenta).cwiseProduct(w).template lpNorm<1>();
        modes_->push_back({square, std::move(w), is_rounding(square, magnitude)});
        return residual <= 1e-6 * square + 1e-11 * magnitude;
    }

    const SparseLagrangian* system_;
    double low_;
    double high_;
    double shift_ = 0;
    /// The sizes of the diagonals of M and K.
    Vector masses_;
    Vector springs_;
    Sparse metric_;
    std::optional<ShiftedSolve<Number>> solve_;
    std::vector<Mode>* modes_;
    Index first_;
};

} // namespace routh::detail
