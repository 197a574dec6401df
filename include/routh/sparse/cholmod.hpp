#pragma once

// Needs SuiteSparse's CHOLMOD; link to routh::cholmod.

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/CholmodSupport>
#include <Eigen/Core>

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
            if (factor->info() != Eigen::Success) {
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
