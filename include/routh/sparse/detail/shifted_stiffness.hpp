#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/detail/sparse_ldlt.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The factors of K − bound · M, which may be indefinite.
template <class System>
SparseLdlt<double> shifted_factors(const System& system, double bound, bool keeps_factor) {
    const Eigen::VectorXd floors = epsilon<double>() * (system.stiffness().diagonal().cwiseAbs() +
                                                        std::abs(bound) * system.mass().diagonal());
    return {SparseAccess::matrices(system).tree(), system.stiffness() - bound * system.mass(),
            floors, keeps_factor};
}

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
        const SparseMatrices& matrices = SparseAccess::matrices(system);
        Sparse shifted;
        for (int attempt = 0; attempt < 12; ++attempt, shift *= 100) {
            shifted = system.stiffness() - shift * system.mass();
            if (auto found = matrices.factorise(shifted)) {
                factor = std::move(*found);
                require_held(system, shifted.diagonal());
                return;
            }
        }
        const std::optional<Index> culprit = failing_coordinate(matrices.tree(), shifted);
        refuse_unheld(culprit ? name_of(system.names(), *culprit) : "some part");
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

private:
    [[noreturn]] static void refuse_unheld(const std::string& name) {
        fail("a motion without mass has no stiffness either, or a negative one, at ", name,
             "; hold it by a spring");
    }

    /// A large part without mass or support may leave a pivot whose rounding passes for a sound
    /// one. Inverse iteration finds that motion, whose energy is only the rounding of its terms.
    void require_held(const SparseLagrangian& system, const Eigen::VectorXd& diagonal) const {
        const Eigen::ArrayX<bool> is_massless = Eigen::ArrayXd(system.mass().diagonal()) == 0;
        if (!is_massless.any()) {
            return;
        }
        // A start of one sign cannot miss a translation.
        Eigen::VectorXd x = is_massless.select(diagonal.cwiseSqrt().cwiseInverse(), 0);
        for (int round = 0; round < 2; ++round) {
            x = factor.solve(x.cwiseProduct(diagonal));
            x /= std::sqrt(x.cwiseAbs2().dot(diagonal));
        }
        const double energy = Eigen::VectorXd(compensated_product(system.stiffness(), x)).dot(x);
        if (energy <= epsilon<double>() &&
            -shift * x.dot(system.mass() * x) <= tolerance::negligible * epsilon<double>()) {
            Index culprit = 0;
            x.cwiseAbs2().cwiseProduct(diagonal).maxCoeff(&culprit);
            refuse_unheld(name_of(system.names(), culprit));
        }
    }
};

} // namespace routh::detail
