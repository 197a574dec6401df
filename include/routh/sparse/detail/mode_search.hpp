#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/sparse/detail/principal_axes.hpp>
#include <routh/sparse/detail/shift_search.hpp>
#include <routh/sparse/detail/shifted_stiffness.hpp>
#include <routh/sparse/detail/sparse_ldlt.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>
#include <Spectra/SymEigsSolver.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <random>
#include <utility>
#include <vector>

namespace routh::detail {

/// Finds the lowest modes by shift-invert Lanczos. With K − σ M = R Rᵀ they belong to the largest
/// eigenvalues, 1/(ω² − σ), of the symmetric R⁻¹M R⁻ᵀ; so M may be singular.
///
/// One run may miss a repeated frequency. The negative pivots of K − μ M count the ω² below μ (a
/// Sturm sequence check), and further runs, deflated by the modes so far, find the missing ones.
///
/// Frequencies that are close beside their distance from σ hardly converge. The operator is then
/// exchanged for one with the same eigenvectors and the eigenvalues 1/(ω² − τ), for a τ just below.
class SparseModeSearch {
public:
    struct Found {
        /// ω², or 0 if that is within the rounding of its terms.
        double square;
        /// wᵀK w.
        double quotient;
        /// The size of the terms in wᵀK w.
        double magnitude;
        Eigen::VectorXd shape;
        /// The operator's unit eigenvector.
        Eigen::VectorXd image;
    };

    explicit SparseModeSearch(const SparseLagrangian& system)
        : system_(&system), shifted_(system) {}

    /// The modes so far, by ascending ω².
    const std::vector<Found>& found() const { return found_; }
    std::vector<Found> take() && { return std::move(found_); }

    /// Goes on until the lowest `count` are among them. Returns false if the others have no mass.
    bool find(Index count) {
        while (std::ssize(found_) < count) {
            if (!add_modes(count - std::ssize(found_))) {
                return false;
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
                return true;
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

    /// Looks for up to `count` further modes. Returns whether it found any.
    bool add_modes(Index count) {
        // Separate frequencies converge within ten restarts of Lanczos's method.
        constexpr Index brief = 30;
        constexpr Index patient = 300;
        const Run first = largest(count, brief);
        if (accept(first.images)) {
            return true;
        }
        if (first.has_converged || !focus(count)) {
            return false;
        }
        const Run second = largest(count, patient);
        if (accept(second.images)) {
            return true;
        }
        if (!second.has_converged) {
            fail("the search for mode ", found_.size() + 1,
                 " does not converge near the squared "
                 "frequency ",
                 shifted_.shift + offset_,
                 ", among too many that are nearly equal; "
                 "ask for more modes at once, or for fewer");
        }
        return false;
    }

    /// wᵀK w as a fraction of its terms, for a shape beyond the modes so far in which those terms
    /// cancel about as far as they can: the deflection under random loads of size √K_ii.
    double least_share_beyond() {
        const auto& stiffness = system_->stiffness();
        const Eigen::VectorXd loads =
            random_vector().cwiseProduct(stiffness.diagonal().cwiseAbs().cwiseSqrt());
        const Eigen::VectorXd whole = shifted_.factor.forward(loads);
        const Eigen::VectorXd image = deflated(deflated(whole));
        const Eigen::VectorXd w = shifted_.factor.backward(image);
        const double magnitude = w.cwiseAbs().dot(stiffness.cwiseAbs() * w.cwiseAbs());
        if (magnitude == 0 || is_rounding(image.norm(), whole.norm())) {
            return 1;
        }
        const Eigen::VectorXd force = compensated_product(stiffness, w);
        return std::abs(compensated_dot(force, w)) / magnitude;
    }

    // The next four members are the operator interface that Spectra requires.

    using Scalar = double;
    Index rows() const { return system_->size(); }
    Index cols() const { return rows(); }

    void perform_op(const double* given, double* result) const {
        Eigen::VectorXd w =
            shifted_.factor.backward(deflated(Eigen::Map<const Eigen::VectorXd>(given, rows())));
        if (focused_) {
            // 1/(ω² − τ) = (1 + (τ − σ)/(ω² − τ))/(ω² − σ).
            w += offset_ * focused_->solve(system_->mass() * w);
        }
        Eigen::Map<Eigen::VectorXd>(result, rows()) =
            scale_ * deflated(shifted_.factor.forward(system_->mass().transpose() * w));
    }

private:
    struct Run {
        /// The eigenvectors that have converged, of the largest eigenvalue first.
        Eigen::MatrixXd images;
        bool has_converged = true;
    };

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
        return bound <= shifted_.shift
                   ? 0
                   : (shifted_factors(*system_, bound, false).pivots.array() < 0).count();
    }

    /// Moves τ to just below the lowest mode that is not yet found, of which `count` are wanted.
    /// Returns false if there is none.
    bool focus(Index count) {
        // `scale_` is at least that mode's height above τ.
        const std::optional<double> shift = shift_below_cluster(
            shifted_.shift, shifted_.shift + offset_ + 2 * scale_, count + 2,
            [this](double bound) { return count_below(bound) - found_below(bound); });
        if (shift) {
            offset_ = std::max(*shift - shifted_.shift, 0.0);
            focused_.reset();
            focused_ = shifted_factors(*system_, shifted_.shift + offset_, true);
        }
        return shift.has_value();
    }

    Eigen::VectorXd random_vector() {
        return Eigen::VectorXd::NullaryExpr(
            rows(), [this] { return static_cast<double>(random_() % 2'000'001) / 1e6 - 1; });
    }

    /// The operator's largest eigenvectors.
    Run largest(Index count, Index restarts) {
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
            if (!all_finite(whole)) {
                return {{}, false};
            }
            return {columns_as<Eigen::MatrixXd>(principal_axes(whole), 0, count)};
        }
        Spectra::SymEigsSolver<SparseModeSearch> solver(*this, count, steps);
        solver.init(start.data());
        solver.compute(Spectra::SortRule::LargestAlge, restarts, 1e-11);
        return {solver.eigenvectors(), solver.info() == Spectra::CompInfo::Successful};
    }

    /// Sets the shape w = R⁻ᵀ image, after deflating the image, and returns ω² − σ.
    double take_shape(Found& mode) const {
        mode.image = deflated(std::move(mode.image)).normalized();
        mode.shape = shifted_.factor.backward(mode.image);
        return 1 / mode.shape.dot(system_->mass() * mode.shape);
    }

    /// Keeps the sound modes of one run. Returns whether there are any.
    bool accept(const Eigen::MatrixXd& images) {
        const std::size_t before = found_.size();
        double lowest = 0;
        for (Index j = 0; j < images.cols(); ++j) {
            Found mode{0, 0, 0, {}, images.col(j)};
            double height = take_shape(mode);
            // The error in a very low mode is magnified in every later one, so refine it by a step
            // of inverse iteration.
            if (height < 1e-7 * shifted_.typical) {
                mode.image = shifted_.factor.forward(system_->mass() * mode.shape);
                height = take_shape(mode);
            }
            // Modes far above the lowest, as beside a rigid one, have lost digits, and are left to
            // the next run.
            if (!(height > 0) || (lowest > 0 && height - offset_ > 1e5 * lowest)) {
                break;
            }
            mode.shape *= std::sqrt(height);
            if (weigh(mode)) {
                lowest = lowest > 0 ? lowest : height - offset_;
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
        const Eigen::VectorXd force = compensated_product(system_->stiffness(), w);
        const Eigen::VectorXd momenta = system_->mass() * w;
        mode.magnitude = w.cwiseAbs().dot(system_->stiffness().cwiseAbs() * w.cwiseAbs());
        mode.square = compensated_dot(force, w) / compensated_dot(momenta, w);
        const double residual = (force - mode.square * momenta).cwiseProduct(w).lpNorm<1>();
        const double height = std::abs(mode.square - shifted_.shift);
        // A mass without springs has no stiffness terms, so the shift also sets the scale of zero.
        mode.quotient = unless_rounding(mode.square, -1e-2 * shifted_.shift);
        mode.square = unless_rounding(mode.quotient, mode.magnitude);
        return residual <= 1e-5 * height + 1e-11 * mode.magnitude &&
               height < 1e15 * shifted_.typical;
    }

    const SparseLagrangian* system_;
    ShiftedStiffness shifted_;
    std::vector<Found> found_;
    double scale_ = 1;
    /// τ − σ, and K − τ M, once a cluster has called for them.
    double offset_ = 0;
    std::optional<SparseLdlt<double>> focused_;
    std::minstd_rand random_;
};

} // namespace routh::detail
