#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/combination_text.hpp>
#include <routh/linear/detail/reduction/constraint_split.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/projection.hpp>
#include <routh/linear/rigid_modes.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <utility>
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
                                StaticShape<Scalar> static_shape, const Unconstrained<Scalar>& all,
                                const std::vector<std::string>& names,
                                std::optional<Index> rigid_count) {
    const Dense<Scalar>& stiffness = all.stiffness;
    Projector<Scalar> projector(all.mass, basis, names);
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
        LinearLagrangian<Scalar>(projector.mass(), small.values, projector.loads(all.force))
            .with_damping(projector.damping(all.damping, small))
            .with_names(names),
        [&](auto& terms) {
            terms.rigidity.doubtful_count = doubtful_count;
            terms.gyroscopic = projector.part(all.gyroscopic, Mirror::skew);
            terms.circulatory = projector.part(all.circulatory, Mirror::skew);
            for (const Forcing<Scalar>& forcing : all.forcings) {
                terms.forcings.push_back({projector.loads(forcing.patterns), forcing.signals});
            }
            terms.breakpoints = all.breakpoints;
        });
    return projector.finish(rigid_count ? with_rigid_modes(system, *rigid_count) : system, offset,
                            std::move(static_shape));
}

/// `StaticShape` for the `massless` motions, whose stiffness `springs` has eliminated.
template <Real Scalar>
StaticShape<Scalar>
static_shape_of(const Dense<Scalar>& massless, const Elimination<Scalar>& springs,
                const Dense<Scalar>& damping, const std::vector<std::string>& names) {
    const auto shape_of = [=](const Column<Scalar>& load) {
        const auto own = copy_as<Column<Scalar>>(clean_product(transposed(massless), dense(load)));
        Column<Scalar> shape = times_vector(massless, springs.solve(own));
        if (!all_zero(clean_product(damping, dense(shape)))) {
            fail("the force deflects ", combination_text(shape, names),
                 ", which has damping and no mass, and so lags behind it; use VibrationModel");
        }
        return shape;
    };
    // Copies of a `Projection` share the matrices.
    return [shared = std::make_shared<decltype(shape_of)>(shape_of)](const Column<Scalar>& load) {
        return (*shared)(load);
    };
}

/// Static (Guyan) condensation of the null space of M, which is exact since it has no inertia.
template <Real Scalar>
Projection<Scalar> condensed(const Unconstrained<Scalar>& all, std::optional<Index> rigid_count) {
    using Matrix = Dense<Scalar>;
    const Matrix& mass = all.mass;
    const Matrix& stiffness = all.stiffness;
    const Matrix& damping = all.damping;
    const std::vector<std::string>& all_names = all.names;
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
        const auto motion = columns_as<Matrix>(massless, k, 1);
        if (!all_zero(clean_product(all.gyroscopic, motion)) ||
            !all_zero(clean_product(all.circulatory, motion))) {
            fail("a gyroscopic or circulatory part acts on a motion of ",
                 name_of(all_names, masses.free_columns()[static_cast<std::size_t>(k)]),
                 " without mass; give it a small mass, or use VibrationModel");
        }
        if ((drag.row(k).array().abs() > sqrt(epsilon<Scalar>()) * drags.row(k).array()).any()) {
            fail("a damper acts on a motion of ",
                 name_of(all_names, masses.free_columns()[static_cast<std::size_t>(k)]),
                 " without mass, which then does not follow the others at once; give it a small "
                 "mass, or use SparseLagrangian, or the responses of a VibrationModel");
        }
    }
    return condensed_on<Scalar>(basis, yielding(all.force),
                                static_shape_of(massless, springs, damping, all_names), all, names,
                                rigid_count);
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Projection<double> condensed(const Unconstrained<double>&, std::optional<Index>);
} // namespace routh::detail
#endif
