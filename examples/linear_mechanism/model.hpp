#pragma once

// Picks the dense or the sparse form of a mechanism.

#include "input.hpp"

#include <routh/sparse.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numbers>
#include <optional>
#include <string>

namespace linear_mechanism {

inline constexpr double two_pi = 2 * std::numbers::pi;

/// A small mechanism has a dense form, without its massless coordinates. One whose matrices are
/// symmetric has a sparse one.
class Model {
public:
    static constexpr Eigen::Index most_dense = 400;
    static constexpr Eigen::Index most_unsymmetric = 1500;

    /// `rigid_count` is the number of rigid modes, if the user has declared it.
    Model(const Input& input, Eigen::Index mode_count, std::optional<Eigen::Index> rigid_count)
        : is_declared(rigid_count.has_value()), mode_count_(mode_count) {
        const bool is_circulatory = has_skew_part(input.stiffness, "stiffness", "circulatory");
        const bool is_gyroscopic = has_skew_part(input.damping, "damping", "gyroscopic");
        const Progress progress("Checking the matrices");
        if ((is_circulatory || is_gyroscopic) && input.size() <= most_unsymmetric) {
            dense = routh::from_second_order(Eigen::MatrixXd(input.mass),
                                             Eigen::MatrixXd(input.damping),
                                             Eigen::MatrixXd(input.stiffness))
                        .with_force(input.force)
                        .with_names(input.names);
            if (rigid_count) {
                dense = routh::with_rigid_modes(*dense, *rigid_count);
            }
            return;
        }
        sparse = routh::SparseLagrangian(input.mass, input.stiffness, input.force)
                     .with_damping(input.damping)
                     .with_names(input.names);
        if (input.size() <= most_dense) {
            condense(input, rigid_count);
        }
        if (rigid_count) {
            sparse = routh::with_rigid_modes(*sparse, *rigid_count);
        }
    }

    /// The lowest of the sparse form.
    const routh::NormalModes<double>& modes() const {
        if (!modes_) {
            const Progress progress("Finding the modes");
            const Eigen::Index massive = (sparse->mass().diagonal().array() > 0).count();
            modes_ = routh::normal_modes(*sparse, std::min(mode_count_, massive));
        }
        return *modes_;
    }

    /// All those of the dense form.
    const routh::NormalModes<double>& dense_modes() const {
        if (!dense_modes_) {
            dense_modes_ = routh::normal_modes(*dense);
        }
        return *dense_modes_;
    }

    bool is_declared;
    std::optional<routh::LinearLagrangian<double>> dense;
    std::optional<routh::Projection<double>> condensed;
    std::optional<routh::SparseLagrangian> sparse;

private:
    /// A dashpot on a massless coordinate leaves the mechanism to the sparse form.
    void condense(const Input& input, std::optional<Eigen::Index> rigid_count) {
        try {
            condensed = routh::condense(
                input.mass, input.stiffness,
                {Eigen::MatrixXd(input.damping), input.force, input.names, rigid_count});
            dense = condensed->system();
        } catch (const routh::Error&) {
            if (!(Eigen::ArrayXd(input.mass.diagonal()) == 0 &&
                  Eigen::ArrayXd(input.damping.diagonal()) != 0)
                     .any()) {
                throw;
            }
        }
    }

    /// Says so if it has. Exporters often store one triangle, which must not pass for that.
    static bool has_skew_part(const Sparse& matrix, const std::string& name, const char* meaning) {
        const Sparse skew = matrix - Sparse(matrix.transpose());
        const Eigen::VectorXd scales = matrix.diagonal().cwiseAbs().cwiseSqrt();
        for (Eigen::Index j = 0; j < skew.cols(); ++j) {
            for (Sparse::InnerIterator entry(skew, j); entry; ++entry) {
                if (std::abs(entry.value()) <= 1e-12 * scales[entry.row()] * scales[j]) {
                    continue;
                }
                if (matrix.rows() > 2 &&
                    (Sparse(matrix.triangularView<Eigen::StrictlyLower>()).nonZeros() == 0 ||
                     Sparse(matrix.triangularView<Eigen::StrictlyUpper>()).nonZeros() == 0)) {
                    throw routh::Error("the " + name +
                                       " has only one triangle; give both, or mark "
                                       "a Matrix Market file as symmetric");
                }
                std::cerr << "The " << name << " is unsymmetric, first in row " << entry.row() + 1
                          << " and column " << j + 1 << "; its skew part counts as " << meaning
                          << ".\n";
                return true;
            }
        }
        return false;
    }

    Eigen::Index mode_count_;
    mutable std::optional<routh::NormalModes<double>> modes_;
    mutable std::optional<routh::NormalModes<double>> dense_modes_;
};

} // namespace linear_mechanism
