#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/projection.hpp>
#include <routh/linear/rigid_modes.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

namespace routh::detail {

/// 1/√|A_ii|, or 1.
template <Real Scalar>
Column<Scalar> diagonal_weights(const Dense<Scalar>& matrix) {
    return matrix.diagonal().unaryExpr(
        [](const Scalar& x) { return x == 0 ? Scalar(1) : Scalar(1 / sqrt(abs(x))); });
}

/// The condensed system from its basis, whose columns have these names.
template <Real Scalar>
Projection<Scalar> condensed_on(const Dense<Scalar>& basis, const Column<Scalar>& offset,
                                const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                                const Dense<Scalar>& damping, const Column<Scalar>& force,
                                const std::vector<std::string>& names,
                                std::optional<Index> rigid_count) {
    Projector<Scalar> projector(mass, basis, names);
    auto small = projector.symmetric(stiffness);
    Index doubtful_count = 0;
    if (!rigid_count) {
        // These are all the modes that there are, so they can be judged among themselves.
        const NormalForm<Scalar> form = projector.form_of(small.values);
        const ModeRounding<Scalar> modes = projector.rounding_in(stiffness, form);
        doubtful_count = modes.doubtful_count();
        small.values = projector.stiffness(
            small, form,
            product(projector.mass(), selected_columns(form.shapes, modes.rigid_modes())));
    }
    const auto system = LinearAccess::edited(
        LinearLagrangian<Scalar>(projector.mass(), small.values, projector.loads(force))
            .with_damping(projector.damping(damping, small))
            .with_names(names),
        [&](auto& terms) { terms.rigidity.doubtful_count = doubtful_count; });
    return projector.finish(rigid_count ? with_rigid_modes(system, *rigid_count) : system, offset);
}

/// Static (Guyan) condensation of the null space of M, which is exact since it has no inertia.
template <Real Scalar>
Projection<Scalar> condensed(const Dense<Scalar>& mass, const Dense<Scalar>& stiffness,
                             const Dense<Scalar>& damping, const Column<Scalar>& force,
                             const std::vector<std::string>& all_names,
                             std::optional<Index> rigid_count) {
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
    // A step of iterative refinement, for long runs of massless coordinates.
    const Matrix unbalanced = compensated_product(stiffness, basis);
    for (Index j = 0; j < basis.cols(); ++j) {
        basis.col(j) -= yielding(unbalanced.col(j));
    }
    const Matrix drag = massless.transpose() * damping * basis;
    const Matrix drags = massless.cwiseAbs().transpose() * damping.cwiseAbs() *
                         basis.cwiseAbs().colwise().maxCoeff().replicate(basis.rows(), 1);
    for (Index k = 0; k < massless.cols(); ++k) {
        if ((drag.row(k).array().abs() > sqrt(epsilon<Scalar>()) * drags.row(k).array()).any()) {
            fail("a damper acts on a motion of ",
                 name_of(all_names, masses.free_columns()[static_cast<std::size_t>(k)]),
                 " without mass, which then does not follow the others at once; give it a small "
                 "mass, or use SparseLagrangian");
        }
    }
    return condensed_on<Scalar>(basis, yielding(force), mass, stiffness, damping, force, names,
                                rigid_count);
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Projection<double> condensed(const Dense<double>&, const Dense<double>&,
                                             const Dense<double>&, const Column<double>&,
                                             const std::vector<std::string>&, std::optional<Index>);
} // namespace routh::detail
#endif
