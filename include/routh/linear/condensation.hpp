#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/assembly.hpp>
#include <routh/linear/detail/reduction/constraint_split.hpp>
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

namespace detail {

/// The arguments of `condense`, checked.
template <class Mass, class Stiffness, Real Scalar>
Unconstrained<Scalar> checked_terms(const Mass& mass, const Stiffness& stiffness,
                                    const FurtherTerms<Scalar>& further) {
    const Index size = mass.rows();
    const auto symmetric = [size](const char* name, const auto& given) {
        const auto matrix = checked_matrix<Scalar, Eigen::Dynamic>(name, given, size);
        return checked_mirror(name, matrix, Mirror::symmetric, matrix,
                              "give the same number for both");
    };
    Unconstrained<Scalar> terms;
    terms.gyroscopic = terms.circulatory = zeros<Scalar>(size, size);
    terms.damping =
        further.damping.size() == 0 ? terms.gyroscopic : symmetric("damping", further.damping);
    terms.force = further.force.size() == 0
                      ? zeros<Scalar>(size)
                      : checked_vector<Scalar, Eigen::Dynamic>("force", further.force, size);
    terms.names = further.names.empty() ? default_names(size) : further.names;
    require_names(terms.names, size);
    terms.mass = symmetric("mass", mass);
    terms.stiffness = symmetric("stiffness", stiffness);
    return terms;
}

} // namespace detail

/// M q'' + C q' + K q = f for a singular M, without its massless motions Z. These follow the others
/// at once, by Zᵀ(K q − f) = 0, so nothing is approximated; `lift` recovers them.
///
/// Throws as `LinearLagrangian` does, and `Error` if a massless motion has no stiffness, or has
/// damping other than Rayleigh's.
template <class Mass, class Stiffness, Real Scalar = typename Mass::Scalar>
Projection<Scalar> condense(const Eigen::EigenBase<Mass>& mass,
                            const Eigen::EigenBase<Stiffness>& stiffness,
                            std::type_identity_t<FurtherTerms<Scalar>> terms = {}) {
    return detail::condensed(detail::checked_terms(mass, stiffness, terms), terms.rigid_count);
}

/// The same for parts, of which some junctions have no mass. Also throws `Error` if a gyroscopic
/// or circulatory part acts on such a junction, or a spring is hysteretic.
template <Real Scalar, int N>
Projection<Scalar> condense(const Assembly<Scalar, N>& parts) {
    return detail::condensed(detail::AssemblyAccess::terms(parts), std::nullopt);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
