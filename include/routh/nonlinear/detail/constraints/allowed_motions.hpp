#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/factorisation.hpp>
#include <routh/numerics/echelon.hpp>
#include <routh/numerics/packed_ldlt.hpp>
#include <routh/numerics/regular_solve.hpp>

#include <Eigen/Core>

#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// The null-space method: a basis Z of the motions that the constraints allow, G Z = 0, and the
/// reduced mass matrix ZᵀM Z.
template <class...>
class AllowedMotions {
public:
    void set(const ConstraintTerms<>& terms, const Echelon<>& rows, Metric metric) {
        rows.null_space(free_, basis_);
        if (metric == Metric::mass) {
            terms.write_mass(metric_);
        } else {
            metric_.setZero(terms.size(), terms.size());
            for (Index j = 0; j < terms.size(); ++j) {
                metric_(j, j) = terms.weights[j] > 0 ? std::pow(terms.weights[j], -2) : 0;
            }
        }
        reduced_.clear();
        for (Index l = 0; l < basis_.cols(); ++l) {
            step_ = basis_.col(l);
            const double magnitude = push(step_, load_);
            for (Index k = l; k < basis_.cols(); ++k) {
                const double entry = work(k, load_);
                reduced_.push_back(k == l ? unless_rounding(entry, magnitude) : entry);
            }
        }
    }

    const std::vector<Index>& free() const { return free_; }
    const Eigen::MatrixXd& basis() const { return basis_; }

    /// Given a particular solution x of the constraints, adds the Z y for which Zᵀ(M
    /// x − force) = 0. The constraint force M x − force is left in `reaction`.
    void complete(const ConstraintTerms<>& terms, const Eigen::VectorXd& force,
                  Eigen::VectorXd& x) {
        unbalanced(force, x);
        factors_ = reduced_;
        gather();
        if (!solve_definite<Eigen::Dynamic>(factors_.data(), step_.data(), basis_.cols())) {
            gather();
            solve_with_care(terms);
        }
        for (Index k = 0; k < basis_.cols(); ++k) {
            for (Index j = 0; j < x.size(); ++j) {
                x[j] += basis_(j, k) * step_[k];
            }
        }
        unbalanced(force, x);
    }

    const Eigen::VectorXd& reaction() const { return load_; }

private:
    /// Writes M x to `result`. Returns Σ |M_jj| x_j², the scale of the rounding in xᵀM x.
    double push(const Eigen::VectorXd& x, Eigen::VectorXd& result) const {
        result.setZero(x.size());
        double magnitude = 0;
        for (Index j = 0; j < x.size(); ++j) {
            for (Index i = 0; i < x.size() && x[j] != 0; ++i) {
                result[i] += metric_(i, j) * x[j];
            }
            magnitude += std::abs(metric_(j, j)) * x[j] * x[j];
        }
        return magnitude;
    }

    /// The virtual work of a force on one column of Z.
    double work(Index motion, const Eigen::VectorXd& force) const {
        double sum = 0;
        for (Index j = 0; j < force.size(); ++j) {
            sum += basis_(j, motion) * force[j];
        }
        return sum;
    }

    /// load_ = M x − force.
    void unbalanced(const Eigen::VectorXd& force, const Eigen::VectorXd& x) {
        push(x, load_);
        load_ -= force;
    }

    /// step_ = −Zᵀ load_, the right side of the reduced system.
    void gather() {
        step_.setZero(load_.size());
        for (Index k = 0; k < basis_.cols(); ++k) {
            step_[k] = -work(k, load_);
        }
    }

    /// The pivoted solve, for a ZᵀM Z that is not clearly definite. Throws if it is singular.
    void solve_with_care(const ConstraintTerms<>& terms) {
        if (!all_finite(reduced_)) {
            step_.setConstant(std::nan(""));
            return;
        }
        std::vector<Index> culprits = solve_regular(reduced_.data(), step_.data(), basis_.cols());
        for (Index& culprit : culprits) {
            culprit = free_[static_cast<std::size_t>(culprit)];
        }
        if (!culprits.empty()) {
            terms.blame(culprits,
                        "the mass matrix is singular on a motion that the constraints allow, of",
                        "give that motion a kinetic energy, or constrain it");
        }
    }

    std::vector<Index> free_;
    Eigen::MatrixXd basis_;
    Eigen::MatrixXd metric_;
    /// The lower triangle of ZᵀM Z.
    std::vector<double> reduced_;
    std::vector<double> factors_;
    Eigen::VectorXd load_;
    Eigen::VectorXd step_;
};

} // namespace routh::detail
