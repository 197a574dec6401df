#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/sparse/detail/arnoldi.hpp>
#include <routh/sparse/detail/ordered_schur.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <functional>
#include <iterator>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// What one run of `KrylovSchur` is to do.
struct KrylovGoal {
    using Complex = std::complex<double>;

    /// About how many eigenvalues it is to find.
    Index count;
    /// The places of the wanted ones among some Ritz values θ, the best first.
    std::function<std::vector<Index>(const Eigen::VectorXcd&)> choose;
    /// The residual at which a Ritz value has converged.
    std::function<double(const Complex&)> tolerance;
    /// Locked eigenvalues that may have further copies. A run that wants nothing goes on until it
    /// has ruled those out.
    std::vector<Complex> suspects = {};
    /// Whether a Ritz value that is not wanted might yet turn out to be, given its residual. Such
    /// a run also goes on while that is so of one that it keeps.
    std::function<bool(const Complex&, double)> is_undecided = nullptr;
};

/// What came of it.
struct KrylovOutcome {
    /// How many eigenvalues it has locked.
    Index count = 0;
    /// Whether it gave up, as it does among eigenvalues that are too close together.
    bool has_stalled = false;
    /// Then the Ritz value that held it up and its residual, unless only suspects did.
    std::complex<double> leader = {};
    double residual = 0;
    bool has_leader = false;
};

/// Stewart's Krylov-Schur method for the largest eigenvalues θ = 1/(s − σ) of an inverted operator,
/// in runs. Each starts afresh outside what the earlier ones have locked, and so can find further
/// copies of a repeated eigenvalue. Spectra's solvers for unsymmetric operators take neither a
/// metric nor a subspace to stay outside of.
template <class Scalar>
class KrylovSchur {
public:
    using Complex = std::complex<double>;
    using Vector = Eigen::VectorX<Scalar>;
    using Product = typename Arnoldi<Scalar>::Product;

    /// The operator `apply` may be real and self-adjoint in the metric `weigh`.
    KrylovSchur(Index rows, Product apply, Product weigh, bool is_symmetric)
        : arnoldi_(rows, std::move(apply), std::move(weigh)), is_symmetric_(is_symmetric) {}

    /// The number of locked eigenvalues, and each of them.
    Index size() const { return triangle_.rows(); }
    Complex value(Index j) const { return triangle_(j, j); }

    /// `noise` has about an equal share of every eigenvector.
    KrylovOutcome run(const Vector& noise, const KrylovGoal& goal) {
        constexpr int most_restarts = 100;
        constexpr Index least_look = 8;
        const Index capacity = std::max<Index>(2 * goal.count + 4, 24);
        const double gain = arnoldi_.start(noise, capacity);
        if (gain == 0) {
            return {};
        }
        suspects_.clear();
        for (const Complex& value : goal.suspects) {
            suspects_.push_back({value, Small::Zero(1, capacity + 1)});
            suspects_.back().shares(0, 0) = value / gain;
        }
        Progress progress;
        bool is_close = true;
        for (int restarts = 0;;) {
            const bool is_invariant = !arnoldi_.extend();
            follow_suspects(is_invariant);
            const Index size = arnoldi_.size();
            const bool is_full = size == capacity;
            // A look between restarts pays if the end is near, and the steps cost more than it.
            const bool is_due = size <= 2 || (is_close && suspects_.empty() && size % 2 == 0 &&
                                              arnoldi_.rows() > 40 * size * size);
            if (!(is_full || is_invariant || is_due)) {
                continue;
            }
            const Ritz ritz = examine(goal);
            const bool has_seen_enough = is_invariant || (suspects_.empty() && size >= least_look);
            if (!ritz.leader && (ritz.wanted > 0 || has_seen_enough)) {
                lock(ritz, ritz.wanted);
                return {ritz.wanted};
            }
            is_close = ritz.excess < 1e6;
            if (!is_full) {
                continue;
            }
            const Index first = ritz.leader.value_or(0);
            const double residual = std::abs(ritz.residuals(0, first));
            const double error =
                ritz.leader ? residual / std::abs(ritz.value(first)) : 1 / least_certainty();
            if (progress.is_stuck(ritz.converged, error) || ritz.kept >= capacity - 1 ||
                ++restarts == most_restarts) {
                const Index count = has_pairs() ? 0 : ritz.converged;
                lock(ritz, count);
                return {count, true, ritz.value(first), residual, ritz.leader.has_value()};
            }
            restart(ritz);
        }
    }

    /// The eigenvector of a value that the last run has locked, after one more product with the
    /// operator, which the decomposition gives for nothing. Equal values get independent vectors.
    Eigen::VectorXcd eigenvector(Index j, const KrylovGoal& goal) const {
        const double resolution = 10 * goal.tolerance(value(j));
        Small y = Small::Zero(size(), 1);
        y(j, 0) = 1;
        for (Index i = j; i-- > 0;) {
            const Complex pull = triangle_.row(i)
                                     .segment(i + 1, j - i)
                                     .lazyProduct(y.middleRows(i + 1, j - i))(0, 0);
            const Complex gap = value(j) - value(i);
            if (std::abs(gap) > resolution || std::abs(pull) > 100 * resolution) {
                y(i, 0) = pull / (gap == 0.0 ? epsilon<double>() * value(j) : gap);
            }
        }
        Eigen::VectorXcd weights(size() + 1);
        weights.head(size()) = turn_.lazyProduct(y);
        weights[size()] = leftover_.lazyProduct(y.bottomRows(leftover_.cols()))(0, 0) / value(j);
        const auto columns = arnoldi_.columns(weights.size());
        if constexpr (std::same_as<Scalar, double>) {
            Eigen::VectorXcd x(columns.rows());
            x.real() = Vector(columns * Vector(weights.real()));
            x.imag() = Vector(columns * Vector(weights.imag()));
            return x;
        } else {
            return columns * weights;
        }
    }

    /// Follows the operator to the shift σ + `change`. The locked subspace stays invariant, and its
    /// triangle R becomes (I − change R)⁻¹R.
    void move_shift(const Complex& change) {
        const Small old = triangle_;
        for (Index j = 0; j < size(); ++j) {
            for (Index i = j + 1; i-- > 0;) {
                Complex sum = old(i, j);
                for (Index k = i + 1; k <= j; ++k) {
                    sum += change * old(i, k) * triangle_(k, j);
                }
                triangle_(i, j) = sum / (1.0 - change * old(i, i));
            }
        }
    }

private:
    using Small = Eigen::MatrixX<std::complex<typename Eigen::NumTraits<Scalar>::Real>>;
    using Matrix = Eigen::MatrixX<Scalar>;

    /// The Schur form of H. It begins with the `wanted` values, of which the first have
    /// `converged`, and goes on with the others that a restart has to keep.
    struct Ritz {
        OrderedSchur<typename Small::Scalar> schur;
        /// Those of the Schur vectors, as a row.
        Small residuals = {};
        Index converged = 0;
        Index wanted = 0;
        Index kept = 0;
        /// The largest ratio of a wanted residual to its tolerance.
        double excess = 0;
        /// The place of the first value that needs more steps.
        std::optional<Index> leader = std::nullopt;

        Complex value(Index j) const { return schur.triangle(j, j); }
    };

    /// If θ has a further copy, with the unit left eigenvector y, then yᴴ(V v) is `shares` times
    /// the component of the noise along y: Arnoldi's polynomials, evaluated at θ. As that row is no
    /// longer than 1, large shares prove that the noise had no such component.
    struct Suspect {
        Complex value;
        Small shares;
    };

    /// Tells when restarts have ceased to converge a further value, or to cut the error.
    struct Progress {
        Index converged = -1;
        double error = 0;
        int idle = 0;

        bool is_stuck(Index converged_now, double error_now) {
            if (converged_now > converged || error_now < error / 10) {
                *this = {converged_now, error_now, 0};
                return false;
            }
            return ++idle == 3;
        }
    };

    /// Whether conjugate values must be kept or dropped together, so that the basis stays real.
    bool has_pairs() const { return std::same_as<Scalar, double> && !is_symmetric_; }

    /// Appends the conjugates of the values in these places, and any that can be taken for them.
    void add_conjugates(const Eigen::VectorXcd& values, std::vector<Index>& places) const {
        for (std::size_t k = 0; k < places.size() && has_pairs(); ++k) {
            const Complex mirror = std::conj(values[places[k]]);
            const Eigen::VectorXd gaps = (values.array() - mirror).abs();
            const double reach = std::max(gaps.minCoeff(), 1e-6 * std::abs(mirror));
            for (Index j = 0; j < values.size(); ++j) {
                if (gaps[j] <= reach && std::count(places.begin(), places.end(), j) == 0) {
                    places.push_back(j);
                }
            }
        }
    }

    Ritz examine(const KrylovGoal& goal) const {
        Ritz ritz{{arnoldi_.projection().template cast<Complex>(), is_symmetric_}};
        const Eigen::VectorXcd values = ritz.schur.triangle.diagonal();
        const Eigen::VectorXd negated_sizes = -values.cwiseAbs();
        std::vector<Index> places = goal.choose(values);
        // Values far below the largest have lost digits to it, and are left to the next run.
        for (std::size_t k = 1; k < places.size(); ++k) {
            if (negated_sizes[places[k]] > 1e-5 * negated_sizes.minCoeff()) {
                places.resize(k);
            }
        }
        add_conjugates(values, places);
        ritz.wanted = std::ssize(places);
        std::vector<Index> by_size = indices(values.size());
        sort_by(by_size, negated_sizes);
        for (const Index j : by_size) {
            if (5 * std::ssize(places) < 3 * ritz.wanted + 2 * values.size() &&
                std::count(places.begin(), places.end(), j) == 0) {
                places.push_back(j);
            }
        }
        add_conjugates(values, places);
        ritz.kept = std::ssize(places);
        ritz.schur.lead_with(places);
        ritz.residuals =
            Small(arnoldi_.residuals().template cast<Complex>()).lazyProduct(ritz.schur.vectors);
        for (Index j = 0; j < ritz.wanted; ++j) {
            ritz.excess = std::max(ritz.excess,
                                   std::abs(ritz.residuals(0, j)) / goal.tolerance(ritz.value(j)));
            ritz.converged += ritz.excess <= 1 ? 1 : 0;
        }
        if (ritz.converged < ritz.wanted) {
            ritz.leader = ritz.converged;
        }
        for (Index j = ritz.kept; j-- > 0 && ritz.wanted == 0 && goal.is_undecided;) {
            const double residual = std::abs(ritz.residuals(0, j));
            if (residual > goal.tolerance(ritz.value(j)) &&
                goal.is_undecided(ritz.value(j), residual)) {
                ritz.leader = j;
            }
        }
        return ritz;
    }

    /// An orthonormal basis of the first Schur vectors, in the scalars of the decomposition.
    Matrix leading_basis(const Ritz& ritz, Index count) const {
        const auto leading = ritz.schur.vectors.leftCols(count);
        if constexpr (std::same_as<Scalar, double>) {
            if (is_symmetric_) {
                return leading.real();
            }
            Matrix parts(leading.rows(), 2 * count);
            parts.leftCols(count) = leading.real();
            parts.rightCols(count) = leading.imag();
            return spanning_columns(std::move(parts), count, 0);
        } else {
            return leading;
        }
    }

    void restart(const Ritz& ritz) {
        const Matrix kept = leading_basis(ritz, ritz.kept);
        const Small& turn = kept.template cast<Complex>();
        for (Suspect& suspect : suspects_) {
            const Small old = suspect.shares;
            suspect.shares.setZero();
            suspect.shares.leftCols(kept.cols()) = old.leftCols(kept.rows()).lazyProduct(turn);
            suspect.shares(0, kept.cols()) = old(0, kept.rows());
        }
        arnoldi_.shrink(kept);
    }

    void lock(const Ritz& ritz, Index count) {
        if (count == 0) {
            return;
        }
        const Index before = size();
        const Matrix kept = leading_basis(ritz, count);
        const Small leading = ritz.schur.vectors.leftCols(count);
        const Small coupling =
            Small(arnoldi_.coupling().template cast<Complex>()).lazyProduct(leading);
        triangle_.conservativeResizeLike(Small::Zero(before + count, before + count));
        triangle_.topRightCorner(before, count) = Small(turn_.adjoint()).lazyProduct(coupling);
        triangle_.bottomRightCorner(count, count) = ritz.schur.triangle.topLeftCorner(count, count);
        turn_.conservativeResizeLike(Small::Zero(size(), size()));
        turn_.bottomRightCorner(count, count) =
            Small(kept.adjoint().template cast<Complex>()).lazyProduct(leading);
        leftover_ = ritz.residuals.leftCols(count);
        arnoldi_.shrink(kept);
        arnoldi_.lock();
    }

    /// Extends the shares by the last step, and drops each suspect of which the noise has less than
    /// 1e-5 of the share that is to be expected. An invariant subspace shows all that it had.
    void follow_suspects(bool is_invariant) {
        const Index last = arnoldi_.size() - 1;
        const double certain = 1e5 * std::sqrt(static_cast<double>(arnoldi_.rows()));
        for (Suspect& suspect : suspects_) {
            Complex next = suspect.value * suspect.shares(0, last);
            for (Index i = 0; i <= last; ++i) {
                next -= suspect.shares(0, i) * arnoldi_.projection()(i, last);
            }
            suspect.shares(0, last + 1) =
                is_invariant ? 2 * certain : next / arnoldi_.residuals()[last];
        }
        std::erase_if(suspects_, [certain](const Suspect& suspect) {
            return suspect.shares.norm() > certain;
        });
    }

    double least_certainty() const {
        double least = std::numeric_limits<double>::infinity();
        for (const Suspect& suspect : suspects_) {
            least = std::min(least, suspect.shares.norm());
        }
        return least;
    }

    Arnoldi<Scalar> arnoldi_;
    bool is_symmetric_;
    /// The partial Schur form T X U = X U R of what is locked: R and U.
    Small triangle_;
    Small turn_;
    /// The residuals of the Schur vectors that were locked last.
    Small leftover_;
    std::vector<Suspect> suspects_;
};

} // namespace routh::detail
