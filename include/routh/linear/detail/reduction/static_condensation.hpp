#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/projection.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

/// 1/√|A_ii|, or 1.
template <Real Scalar>
Column<Scalar> diagonal_weights(const Dense<Scalar>& matrix) {
    return matrix.diagonal().unaryExpr(
        [](const Scalar& x) { return x == 0 ? Scalar(1) : Scalar(1 / sqrt(abs(x))); });
}

/// Static (Guyan) condensation of the null space of M, which is exact since it has no inertia.
template <Real Scalar>
Projection<Scalar> condensed(const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                             const Dense<Scalar>& damping, const Column<Scalar>& force,
                             const std::vector<std::string>& all_names) {
    using Matrix = Dense<Scalar>;
    const Elimination<Scalar> masses(mass, diagonal_weights(mass), diagonal_weights(mass));
    const Matrix massless = masses.null_space();
    const Matrix holding = clean_sandwich(massless, stiffness, massless);
    const Elimination<Scalar> springs(holding, diagonal_weights(holding),
                                      diagonal_weights(holding));
    if (!springs.free_columns().empty()) {
        fail("a motion of ",
             name_of(all_names,
                     masses.free_columns().at(static_cast<std::size_t>(springs.free_columns()[0]))),
             " has neither mass nor stiffness; remove that coordinate, or hold it by a spring");
    }
    const auto yielding = [&](const Column<Scalar>& load) -> Column<Scalar> {
        return massless * springs.solve(massless.transpose() * load);
    };
    Matrix basis = selected_columns(identity<Scalar>(mass.rows()), masses.pivot_columns());
    std::vector<std::string> names;
    for (const Index coordinate : masses.pivot_columns()) {
        basis.col(std::ssize(names)) -= yielding(stiffness.col(coordinate));
        names.push_back(name_of(all_names, coordinate));
        for (Index k = 0; k < massless.cols(); ++k) {
            append_term(names.back(), -static_cast<double>(massless(coordinate, k)),
                        name_of(all_names, masses.free_columns()[static_cast<std::size_t>(k)]));
        }
    }
    const Matrix drag = massless.transpose() * damping * basis;
    const Matrix drags = massless.cwiseAbs().transpose() * damping.cwiseAbs() *
                         basis.cwiseAbs().colwise().maxCoeff().replicate(basis.rows(), 1);
    if ((drag.cwiseAbs().array() > sqrt(epsilon<Scalar>()) * drags.array()).any()) {
        fail("a damper acts on a motion without mass, which then does not follow the others at "
             "once; give it a small mass, or use SparseLagrangian");
    }
    Projector<Scalar> projector(mass, basis);
    const Dense<Scalar> small = projector.with_free_modes(stiffness);
    return projector.finish(
        LinearLagrangian<Scalar>(projector.mass(), small, projector.loads(force))
            .with_damping(projector.with_free_modes(damping, small))
            .with_names(names),
        yielding(force));
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Projection<double> condensed(const Dense<double>&, const Dense<double>&,
                                             const Dense<double>&, const Column<double>&,
                                             const std::vector<std::string>&);
} // namespace routh::detail
#endif
