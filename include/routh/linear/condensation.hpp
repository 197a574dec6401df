#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/reduction/static_condensation.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/projection.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace routh {

/// What `condense` takes beside M and K. Each is left out if it is empty.
template <Real Scalar = double>
struct FurtherTerms {
    /// C, symmetric.
    Eigen::MatrixX<Scalar> damping = {};
    /// The constant force f.
    Eigen::VectorX<Scalar> force = {};
    std::vector<std::string> names = {};
    /// The number of rigid modes, as for `with_rigid_modes`.
    std::optional<Eigen::Index> rigid_count = {};
};

/// M q'' + C q' + K q = f for a singular M, without its massless motions Z. These follow the others
/// at once, by Zᵀ(K q − f) = 0, so nothing is approximated; `lift` recovers them.
///
/// Throws as `LinearLagrangian` does, and `Error` if a massless motion has no stiffness, or has
/// damping other than Rayleigh's.
template <class Mass, class Stiffness, Real Scalar = typename Mass::Scalar>
Projection<Scalar> condense(const Eigen::EigenBase<Mass>& mass,
                            const Eigen::EigenBase<Stiffness>& stiffness,
                            std::type_identity_t<FurtherTerms<Scalar>> terms = {}) {
    const Eigen::Index size = mass.rows();
    const auto symmetric = [size](const char* name, const auto& given) {
        const auto matrix = detail::checked_matrix<Scalar, Eigen::Dynamic>(name, given, size);
        return detail::checked_mirror(name, matrix, detail::Mirror::symmetric, matrix,
                                      "give the same number for both");
    };
    terms.damping = terms.damping.size() == 0 ? detail::zeros<Scalar>(size, size)
                                              : symmetric("damping", terms.damping);
    terms.force = terms.force.size() == 0
                      ? detail::zeros<Scalar>(size)
                      : detail::checked_vector<Scalar, Eigen::Dynamic>("force", terms.force, size);
    terms.names = terms.names.empty() ? detail::default_names(size) : terms.names;
    detail::require_names(terms.names, size);
    return detail::condensed(symmetric("mass", mass), symmetric("stiffness", stiffness),
                             terms.damping, terms.force, terms.names, terms.rigid_count);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
