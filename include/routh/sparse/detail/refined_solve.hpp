#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/detail/harmonic_refinement.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/sparse/detail/sparse_ldlt.hpp>
#include <routh/sparse/detail/sparse_solves.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <cmath>
#include <concepts>
#include <optional>

namespace routh::detail {

/// Solves A x = force for A = K + N − ω² M + i ω (C + G), by L D U with static pivoting (tiny
/// pivots are replaced) and iterative refinement. `Scalar` is `double` if A is real.
template <class Scalar>
class RefinedSolve {
public:
    RefinedSolve(const SparseLagrangian& system, double rate)
        : RefinedSolve(system, rate, *SparseAccess::matrices(system).velocity_terms) {}

    /// With another matrix in place of C + G. Its entries lie among those of the system's matrices,
    /// and it must outlive the solver.
    RefinedSolve(const SparseLagrangian& system, double rate, const Sparse& velocity_terms)
        : system_(&system), velocity_terms_(&velocity_terms), rate_(rate),
          matrix_(Sparse(*matrices().position_terms - rate * rate * system.mass()).cast<Scalar>()) {
        if constexpr (!std::same_as<Scalar, double>) {
            matrix_ += Scalar(0, rate) * velocity_terms.cast<Scalar>();
        }
        const Eigen::VectorXd terms =
            matrices()
                .term_sizes(std::abs(rate))
                .cwiseMax(Eigen::VectorXd(rate * velocity_terms.diagonal()).cwiseAbs());
        roots_ = (terms.array() > 0).select(terms, 1).cwiseSqrt();
    }

    /// Nothing if A is singular to the rounding of its terms, or at ω = 0 if the force pushes along
    /// a rigid mode. The last factorisation is kept for the next force.
    std::optional<Eigen::VectorXcd> solution(const Eigen::VectorXd& force) {
        force_ = &force;
        load_ = force.cwiseQuotient(roots_).norm();
        const Vector b = force_->cast<Scalar>();
        for (const double floor : {1e-15, 1e-8}) {
            if (!factors_ || floor_ != floor) {
                factors_.emplace(matrices().tree(), matrix_, floor * roots_.cwiseAbs2(), true,
                                 matrices().is_symmetric());
                floor_ = floor;
            }
            const SparseLdlt<Scalar>& factors = *factors_;
            Vector x = factors.solve(b);
            for (int round = 0; round < 10; ++round) {
                const Vector residual = b - matrix_ * x;
                if (residual.cwiseQuotient(roots_).norm() <=
                    noise(x) + rounding<double>() * load_) {
                    if (auto found = vouched(x, factors)) {
                        return found;
                    }
                    break;
                }
                x += factors.solve(residual);
            }
        }
        return std::nullopt;
    }

private:
    using Vector = Eigen::VectorX<Scalar>;

    const SparseMatrices& matrices() const { return SparseAccess::matrices(*system_); }

    /// The rounding of A x.
    double noise(const Vector& x) const {
        return rounding<double>() * x.cwiseProduct(roots_).norm();
    }

    /// An x that solves the rounded equation, with the digits that this has cost it put back.
    std::optional<Eigen::VectorXcd> vouched(const Vector& x,
                                            const SparseLdlt<Scalar>& factors) const {
        using Modes = Structure<SparseLagrangian>;
        Eigen::VectorXcd amplitudes = x;
        const auto refine = [&](const Eigen::MatrixXd& rigid) {
            const Sparse damping = velocity_terms_->transpose();
            const Sparse stiffness = matrices().position_terms->transpose();
            return HarmonicEquation(system_->mass(), damping, stiffness, rigid)
                .refine(amplitudes, rate_, *force_, roots_,
                        [&factors](const Eigen::VectorXcd& load) -> Eigen::VectorXcd {
                            if constexpr (std::same_as<Scalar, double>) {
                                return factors.solve(load.real());
                            } else {
                                return factors.solve(load);
                            }
                        });
        };
        const bool is_bounded = noise(x) <= load_;
        const bool is_blurred = has_lost_digits(x, *force_, roots_);
        bool is_sound = false;
        if (rate_ != 0) {
            is_sound = is_bounded && ((!is_blurred && !Modes::is_declared(*system_)) ||
                                      refine(Modes::free_shapes(*system_)));
        } else if (is_bounded && !may_drift(x)) {
            // If the structure is free there is nothing to converge to, and any solution will do.
            is_sound = true;
            if (is_blurred) {
                refine(Eigen::MatrixXd(x.size(), 0));
            }
        } else {
            is_sound =
                Modes::free_shapes(*system_).cols() == 0 && refine(Eigen::MatrixXd(x.size(), 0));
        }
        return is_sound ? std::optional(amplitudes) : std::nullopt;
    }

    /// Whether xᵀA x is only rounding, as it is for the rigid drift under an unbalanced load.
    bool may_drift(const Vector& x) const {
        return noise(x) > tolerance::rank * load_ &&
               std::abs(x.dot(force_->cast<Scalar>())) <= noise(x) * x.cwiseProduct(roots_).norm();
    }

    const SparseLagrangian* system_;
    const Sparse* velocity_terms_;
    double rate_;
    const Eigen::VectorXd* force_ = nullptr;
    Eigen::SparseMatrix<Scalar> matrix_;
    /// Of the sizes of the terms on A's diagonal.
    Eigen::VectorXd roots_;
    double load_ = 0;
    std::optional<SparseLdlt<Scalar>> factors_;
    /// The smallest pivot that they allow, as a share of its terms.
    double floor_ = 0;
};

} // namespace routh::detail
