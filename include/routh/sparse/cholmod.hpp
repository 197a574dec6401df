#pragma once

// Needs SuiteSparse's CHOLMOD; link to routh::cholmod.

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/CholmodSupport>
#include <Eigen/Core>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>

namespace routh {
namespace detail {

/// Eigen's wrapper, which owns the factor, with the half solves that it does not offer.
class CholmodHalves : public Eigen::CholmodSupernodalLLT<Sparse> {
public:
    explicit CholmodHalves(const Sparse& matrix) {
        cholmod().print = 0;
        analyzePattern(matrix);
        require_room(m_cholmodFactor);
        factorize(matrix);
        require_room(m_cholmodFactor);
    }

    /// Whether the matrix is definite beyond rounding. CHOLMOD itself takes any positive pivot.
    bool is_definite(const Eigen::VectorXd& diagonal) const {
        if (info() != Eigen::Success) {
            return false;
        }
        // Each supernode is a dense block of L, stored by columns, that begins on the diagonal.
        const cholmod_factor& factor = *m_cholmodFactor;
        const auto* const order = static_cast<const int*>(factor.Perm);
        const auto* const first_column = static_cast<const int*>(factor.super);
        const auto* const first_row = static_cast<const int*>(factor.pi);
        const auto* const first_value = static_cast<const int*>(factor.px);
        for (std::size_t node = 0; node < factor.nsuper; ++node) {
            const double* const block = static_cast<const double*>(factor.x) + first_value[node];
            const Index stride = first_row[node + 1] - first_row[node] + 1;
            for (Index k = first_column[node]; k < first_column[node + 1]; ++k) {
                const double root = block[(k - first_column[node]) * stride];
                if (!is_sound_pivot(root * root, diagonal[order[k]])) {
                    return false;
                }
            }
        }
        return true;
    }

    Eigen::VectorXd apply(std::initializer_list<int> systems, Eigen::VectorXd x) {
        for (const int system : systems) {
            cholmod_dense given = Eigen::viewAsCholmod(x);
            cholmod_dense* solved = cholmod_solve(system, m_cholmodFactor, &given, &cholmod());
            require_room(solved);
            x = Eigen::Map<const Eigen::VectorXd>(static_cast<const double*>(solved->x), x.size());
            cholmod_free_dense(&solved, &cholmod());
        }
        return x;
    }

private:
    void require_room(const void* result) {
        if (result == nullptr || cholmod().status < CHOLMOD_OK) {
            fail("CHOLMOD has failed with the status ", cholmod().status,
                 "; the model may be too large for the memory");
        }
    }
};

} // namespace detail

/// A copy whose modes and time steps are factorised by CHOLMOD, with its orderings and BLAS. That
/// pays for solid models in three dimensions.
inline SparseLagrangian with_cholmod(const SparseLagrangian& system) {
    return detail::SparseAccess::with_factoriser(
        system, [](const detail::Sparse& matrix) -> std::optional<detail::Cholesky> {
            const auto factor = std::make_shared<detail::CholmodHalves>(matrix);
            if (!factor->is_definite(matrix.diagonal())) {
                return std::nullopt;
            }
            return detail::Cholesky{[factor](const Eigen::VectorXd& b) {
                                        return factor->apply({CHOLMOD_P, CHOLMOD_L}, b);
                                    },
                                    [factor](const Eigen::VectorXd& x) {
                                        return factor->apply({CHOLMOD_Lt, CHOLMOD_Pt}, x);
                                    }};
        });
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
