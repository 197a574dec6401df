#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/sparse/detail/shifted_stiffness.hpp>
#include <routh/sparse/detail/sparse_ldlt.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <Spectra/SymEigsSolver.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <random>
#include <utility>
#include <vector>

namespace routh::detail {

/// Finds the lowest modes by shift-invert Lanczos. With K − σ M = R Rᵀ they belong to the largest
/// eigenvalues, 1/(ω² − σ), of the symmetric R⁻¹M R⁻ᵀ; so M may be singular.
///
/// One run may miss a repeated frequency. The negative pivots of K − μ M count the ω² below μ (a
/// Sturm sequence check), and further runs, deflated by the modes so far, find the missing ones.
class SparseModeSearch {
public:
    struct Found {
        double square;
        /// The size of the terms in wᵀK w.
        double magnitude;
        Eigen::VectorXd shape;
        /// The operator's unit eigenvector.
        Eigen::VectorXd image;
    };

    explicit SparseModeSearch(const SparseLagrangian& system)
        : system_(&system), shifted_(system) {}

    /// The lowest modes, at least `count` of them, by ascending ω².
    std::vector<Found> lowest(Index count) {
        while (std::ssize(found_) < count) {
            if (!add_modes(count - std::ssize(found_))) {
                fail("only ", found_.size(),
                     " modes were found; the others have no mass, so ask for no more");
            }
        }
        // The count is checked just below the last mode. One that is missed within that margin has
        // practically the same frequency.
        for (double widening = 1; widening < 1e7;) {
            const Found& last = found_[static_cast<std::size_t>(count - 1)];
            const double bound =
                last.square - widening * std::max(1e-9 * std::abs(last.square),
                                                  rounding<double>() * last.magnitude);
            const Index missing =
                (bound < last.square ? count_below(bound) : 0) - found_below(bound);
            if (missing == 0) {
                return std::move(found_);
            }
            const Index before = found_below(bound);
            if (missing < 0 || !add_modes(std::min(missing, count)) ||
                found_below(bound) == before) {
                widening *= 30;
            }
        }
        fail("the modes that were found do not agree with the count of the pivots; look for "
             "stiffnesses or masses that are 1e12 times the others");
    }

    // The next four members are the operator interface that Spectra requires.

    using Scalar = double;
    Index rows() const { return system_->size(); }
    Index cols() const { return rows(); }

    void perform_op(const double* given, double* result) const {
        const Eigen::VectorXd w =
            shifted_.factor.backward(deflated(Eigen::Map<const Eigen::VectorXd>(given, rows())));
        Eigen::Map<Eigen::VectorXd>(result, rows()) =
            scale_ * deflated(shifted_.factor.forward(system_->mass().transpose() * w));
    }

private:
    Eigen::VectorXd deflated(Eigen::VectorXd x) const {
        for (const Found& mode : found_) {
            x -= mode.image * mode.image.dot(x);
        }
        return x;
    }

    Index found_below(double bound) const {
        return std::count_if(found_.begin(), found_.end(),
                             [bound](const Found& mode) { return mode.square < bound; });
    }

    /// The number of ω² below a bound, by Sylvester's law of inertia.
    Index count_below(double bound) const {
        if (bound <= shifted_.shift) {
            return 0;
        }
        const Eigen::VectorXd floors =
            epsilon<double>() * (system_->stiffness().diagonal().cwiseAbs() +
                                 std::abs(bound) * system_->mass().diagonal());
        const SparseLdlt<double> factors(SparseAccess::matrices(*system_).tree(),
                                         system_->stiffness() - bound * system_->mass(), floors,
                                         false);
        return (factors.pivots.array() < 0).count();
    }

    Eigen::VectorXd random_vector() {
        return Eigen::VectorXd::NullaryExpr(
            rows(), [this] { return static_cast<double>(random_() % 2'000'001) / 1e6 - 1; });
    }

    /// The operator's largest eigenvectors, the largest first.
    Eigen::MatrixXd largest(Index count) {
        const Index steps = std::max<Index>(2 * count + 4, 20);
        // Spectra's thresholds are absolute, so the operator is scaled to about 1.
        scale_ = 1;
        const Eigen::VectorXd start = random_vector();
        Eigen::VectorXd image(rows());
        perform_op(start.data(), image.data());
        if (!(image.dot(start) > 0)) {
            return {};
        }
        scale_ = image.dot(start) / image.squaredNorm();
        if (rows() <= 3 * (steps + std::ssize(found_))) {
            Eigen::MatrixXd whole = Eigen::MatrixXd::Identity(rows(), rows());
            for (Index j = 0; j < rows(); ++j) {
                perform_op(whole.col(j).data(), whole.col(j).data());
            }
            return Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(whole)
                .eigenvectors()
                .rightCols(count)
                .rowwise()
                .reverse();
        }
        Spectra::SymEigsSolver<SparseModeSearch> solver(*this, count, steps);
        solver.init(start.data());
        solver.compute(Spectra::SortRule::LargestAlge, 300, 1e-11);
        return solver.eigenvectors();
    }

    /// Sets the shape w = R⁻ᵀ image, after deflating the image, and returns ω² − σ.
    double take_shape(Found& mode) const {
        mode.image = deflated(std::move(mode.image)).normalized();
        mode.shape = shifted_.factor.backward(mode.image);
        return 1 / mode.shape.dot(system_->mass() * mode.shape);
    }

    /// One Lanczos run for up to `count` further modes. Returns whether it found any.
    bool add_modes(Index count) {
        const Eigen::MatrixXd images = largest(count);
        const std::size_t before = found_.size();
        double lowest = 0;
        for (Index j = 0; j < images.cols(); ++j) {
            Found mode{0, 0, {}, images.col(j)};
            double height = take_shape(mode);
            // The error in a very low mode is magnified in every later one, so refine it by a step
            // of inverse iteration.
            if (height < 1e-7 * shifted_.typical) {
                mode.image = shifted_.factor.forward(system_->mass() * mode.shape);
                height = take_shape(mode);
            }
            // Modes far above the lowest, as beside a rigid one, have lost digits, and are left to
            // the next run.
            if (!(height > 0) || (lowest > 0 && height > 1e5 * lowest)) {
                break;
            }
            mode.shape *= std::sqrt(height);
            if (weigh(mode)) {
                lowest = lowest > 0 ? lowest : height;
                found_.push_back(std::move(mode));
            }
        }
        std::stable_sort(found_.begin(), found_.end(),
                         [](const Found& a, const Found& b) { return a.square < b.square; });
        return found_.size() > before;
    }

    /// Takes ω² from Rayleigh's quotient, and returns whether the shape obeys its equation.
    bool weigh(Found& mode) const {
        const Eigen::VectorXd& w = mode.shape;
        Eigen::VectorXd force(rows());
        Eigen::VectorXd sizes = Eigen::VectorXd::Zero(rows());
        long double square = 0;
        for (Index j = 0; j < rows(); ++j) {
            long double sum = 0;
            for (Sparse::InnerIterator entry(system_->stiffness(), j); entry; ++entry) {
                sum += static_cast<long double>(entry.value()) * w[entry.row()];
                sizes[j] += std::abs(entry.value() * w[entry.row()]);
            }
            force[j] = static_cast<double>(sum);
            square += sum * w[j];
        }
        const Eigen::VectorXd momenta = system_->mass() * w;
        mode.magnitude = sizes.dot(w.cwiseAbs());
        mode.square = static_cast<double>(square);
        const double residual = (force - mode.square * momenta).cwiseProduct(w).lpNorm<1>();
        const double height = std::abs(mode.square - shifted_.shift);
        // A mass without springs has no stiffness terms, so the shift also sets the scale of zero.
        if (is_rounding(mode.square, mode.magnitude - 1e-2 * shifted_.shift)) {
            mode.square = 0;
        }
        return residual <= 1e-5 * height + 1e-11 * mode.magnitude &&
               height < 1e15 * shifted_.typical;
    }

    const SparseLagrangian* system_;
    ShiftedStiffness shifted_;
    std::vector<Found> found_;
    double scale_ = 1;
    std::minstd_rand random_;
};

} // namespace routh::detail
