#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

/// K − σ M, factorised at a σ just below every ω². That is a little under zero, so that a free
/// structure needs no special case, unless K has a negative direction.
struct ShiftedStiffness {
    explicit ShiftedStiffness(const SparseLagrangian& system)
        : typical(typical_square(system)), shift(-1e-12 * typical) {
        const Eigen::VectorXd terms =
            system.mass().diagonal() + system.stiffness().diagonal().cwiseAbs();
        for (Index i = 0; i < terms.size(); ++i) {
            if (terms[i] == 0) {
                fail(name_of(system.names(), i), " has neither mass nor stiffness; remove that "
                                                 "coordinate, or hold it by a spring");
            }
        }
        for (int attempt = 0; attempt < 12; ++attempt, shift *= 100) {
            if (auto found = SparseAccess::matrices(system).factorise(system.stiffness() -
                                                                      shift * system.mass())) {
                factor = std::move(*found);
                return;
            }
        }
        fail("a motion without mass has no stiffness either, or a negative one; hold it by a "
             "spring");
    }

    /// The median of |K_ii|/M_ii, which a few stiff supports do not move.
    static double typical_square(const SparseLagrangian& system) {
        const Eigen::VectorXd all =
            system.stiffness().diagonal().cwiseAbs().cwiseQuotient(system.mass().diagonal());
        std::vector<double> ratios(all.begin(), all.end());
        std::erase_if(ratios, [](double ratio) { return !(ratio > 0 && is_finite(ratio)); });
        const auto middle = ratios.begin() + std::ssize(ratios) / 2;
        std::nth_element(ratios.begin(), middle, ratios.end());
        return ratios.empty() ? 1 : *middle;
    }

    double typical;
    double shift;
    Cholesky factor;
};

} // namespace routh::detail
