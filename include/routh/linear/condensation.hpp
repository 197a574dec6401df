#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/matrix_symmetry.hpp>
#include <routh/linear/projection.hpp>

#include <Eigen/Core>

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
};

namespace detail {

/// 1/√|A_ii|, or 1.
template <Real Scalar>
Column<Scalar> diagonal_weights(const Dense<Scalar>& matrix) {
    return matrix.diagonal().unaryExpr(
        [](const Scalar& x) { return x == 0 ? Scalar(1) : Scalar(1 / sqrt(abs(x))); });
}

template <Real Scalar>
Projection<Scalar> condensed(const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                             const FurtherTerms<Scalar>& terms) {
    using Matrix = Dense<Scalar>;
    const Elimination<Scalar> masses(mass, diagonal_weights(mass), diagonal_weights(mass));
    const Matrix massless = masses.null_space();
    const Matrix holding = clean_sandwich(massless, stiffness, massless);
    const Elimination<Scalar> springs(holding, diagonal_weights(holding),
                                      diagonal_weights(holding));
    if (!springs.free_columns().empty()) {
        fail("a motion of ",
             name_of(terms.names,
                     masses.free_columns().at(static_cast<std::size_t>(springs.free_columns()[0]))),
             " has neither mass nor stiffness; remove that coordinate, or hold it by a spring");
    }
    const auto yielding = [&](const Column<Scalar>& force) -> Column<Scalar> {
        return massless * springs.solve(massless.transpose() * force);
    };
    Matrix basis = selected_columns(identity<Scalar>(mass.rows()), masses.pivot_columns());
    std::vector<std::string> names;
    for (const Index coordinate : masses.pivot_columns()) {
        basis.col(std::ssize(names)) -= yielding(stiffness.col(coordinate));
        names.push_back(name_of(terms.names, coordinate));
        for (Index k = 0; k < massless.cols(); ++k) {
            append_term(names.back(), -static_cast<double>(massless(coordinate, k)),
                        name_of(terms.names, masses.free_columns()[static_cast<std::size_t>(k)]));
        }
    }
    const Matrix drag = massless.transpose() * terms.damping * basis;
    const Matrix drags = massless.cwiseAbs().transpose() * terms.damping.cwiseAbs() *
                         basis.cwiseAbs().colwise().maxCoeff().replicate(basis.rows(), 1);
    if ((drag.cwiseAbs().array() > sqrt(epsilon<Scalar>()) * drags.array()).any()) {
        fail("a damper acts on a motion without mass, which then does not follow the others at "
             "once; give it a small mass, or use SparseLagrangian");
    }
    Projector<Scalar> projector(mass, basis);
    const Dense<Scalar> small = projector.with_free_modes(stiffness);
    return projector.finish(
        LinearLagrangian<Scalar>(projector.mass(), small, projector.loads(terms.force))
            .with_damping(projector.with_free_modes(terms.damping, small))
            .with_names(names),
        yielding(terms.force));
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
    return detail::condensed(symmetric("mass", mass), symmetric("stiffness", stiffness), terms);
}

} // namespace routh
