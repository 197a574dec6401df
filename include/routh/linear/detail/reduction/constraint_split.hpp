#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/assembly.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/combination_text.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <Eigen/Core>

#include <cmath>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

/// The matrices of a system whose mass may be singular. The derived members, from `inverse_mass`
/// on, are not set.
template <Real Scalar>
using Unconstrained = Coefficients<Scalar, Eigen::Dynamic>;

struct AssemblyAccess {
    template <Real Scalar, int N>
    static const std::vector<ListedPart<Scalar>>& listed(const Assembly<Scalar, N>& parts) {
        return parts.listed_;
    }

    template <Real Scalar, int N>
    static Unconstrained<Scalar> terms(const Assembly<Scalar, N>& parts) {
        parts.require_no_hysteresis();
        return terms_without_hysteresis(parts);
    }

    template <Real Scalar, int N>
    static Unconstrained<Scalar> terms_without_hysteresis(const Assembly<Scalar, N>& parts) {
        Unconstrained<Scalar> terms;
        terms.mass = parts.mass_.value();
        terms.damping = parts.damping_.value();
        terms.stiffness = parts.stiffness_.value();
        terms.gyroscopic = parts.skew_matrix(&ListedPart<Scalar>::gyroscopic);
        terms.circulatory = parts.skew_matrix(&ListedPart<Scalar>::circulatory);
        terms.force = parts.force_.value();
        terms.names = parts.names_;
        return terms;
    }

    template <Real Scalar, int N>
    static Unconstrained<Scalar> terms(const LinearLagrangian<Scalar, N>& system) {
        Unconstrained<Scalar> terms;
        terms.mass = system.mass();
        terms.damping = system.damping();
        terms.stiffness = system.stiffness();
        terms.gyroscopic = system.gyroscopic();
        terms.circulatory = system.circulatory();
        terms.rigidity = terms_of(system).rigidity;
        terms.force = system.force();
        terms.names = system.names();
        terms.forcings = terms_of(system).forcings;
        terms.inputs = terms_of(system).inputs;
        terms.breakpoints = system.breakpoints();
        return terms;
    }
};

/// The solutions q = offset + basis y of A q = b, and the least λ with a given Aᵀλ.
template <Real Scalar>
struct ConstraintSplit {
    ConstraintSplit(const Dense<Scalar>& rows, const Column<Scalar>& values,
                    const Dense<Scalar>& mass, const std::vector<std::string>& names) {
        const Index n = rows.cols();
        Column<Scalar> weights = zeros<Scalar>(n);
        for (Index j = 0; j < n; ++j) {
            weights[j] = mass(j, j) > 0 ? Scalar(1 / sqrt(mass(j, j))) : Scalar(0);
        }
        const Scalar lightest = all_zero(weights) ? Scalar(1) : weights.maxCoeff();
        for (Index j = 0; j < n; ++j) {
            // Later coordinates are removed first, unless that would be ill-conditioned.
            weights[j] = (weights[j] > 0 ? weights[j] : lightest) *
                         static_cast<Scalar>(
                             std::pow(64.0, static_cast<double>(j) / static_cast<double>(n)));
        }
        Column<Scalar> row_weights = product<Scalar>(absolute(rows), weights);
        for (Index i = 0; i < rows.rows(); ++i) {
            row_weights[i] = row_weights[i] > 0 ? Scalar(1 / row_weights[i]) : Scalar(1);
        }
        const Elimination<Scalar> found(rows, row_weights, weights);
        if (const auto conflict = found.obstacle(values)) {
            std::string list;
            std::string equations;
            for (Index i = 0; i < rows.rows(); ++i) {
                if ((*conflict)[i] != 0) {
                    const char* const comma = list.empty() ? "" : ", ";
                    list += text(comma, i);
                    equations +=
                        text(comma, combination_text<Scalar>(rows.row(i), names), " = ", values[i]);
                }
            }
            fail("no positions meet the constraints ", list, " together (", equations,
                 "); correct their values");
        }
        kept = found.free_columns();
        removed = found.pivot_columns();
        basis = found.null_space();
        offset = found.solve(values);

        const Elimination<Scalar> forces(transposed(rows), weights, row_weights);
        const Dense<Scalar> units = identity<Scalar>(n);
        to_multipliers = zeros<Scalar>(rows.rows(), n);
        for (Index j = 0; j < n; ++j) {
            to_multipliers.col(j) = forces.solve(units.col(j));
        }
        const Dense<Scalar> spare = forces.null_space();
        const Dense<Scalar> overlaps = product(transposed(spare), to_multipliers);
        to_multipliers -=
            product(spare, product(inverse_of_mass(product(transposed(spare), spare)), overlaps));
    }

    std::vector<Index> kept;
    std::vector<Index> removed;
    Dense<Scalar> basis;
    Column<Scalar> offset;
    /// The matrix that maps a constraint force Aᵀλ to the λ of least norm.
    Dense<Scalar> to_multipliers;
};

/// The system in the coordinates y of a `ConstraintSplit`: each matrix A becomes basisᵀ A basis.
template <Real Scalar>
LinearLagrangian<Scalar> restricted(const Unconstrained<Scalar>& full,
                                    const ConstraintSplit<Scalar>& split) {
    const auto inner = [&](const Dense<Scalar>& matrix, Mirror mirror) {
        return mirrored_part(clean_sandwich(split.basis, matrix, split.basis), mirror);
    };
    const Dense<Scalar> select = transposed(split.basis);
    const Dense<Scalar> mass = inner(full.mass, Mirror::symmetric);
    std::vector<std::string> names;
    for (const Index coordinate : split.kept) {
        if (mass(std::ssize(names), std::ssize(names)) == 0) {
            fail("no mass moves with ", name_of(full.names, coordinate),
                 "; give it a mass, or constrain it");
        }
        names.push_back(name_of(full.names, coordinate));
    }
    const Dense<Scalar> preload =
        clean_sandwich<Scalar>(split.basis, full.restoring(), split.offset);
    const Column<Scalar> force = without_rounding<Dense<Scalar>>(
        clean_product<Scalar>(select, full.force) - preload, absolute(preload));
    const auto conservative = LinearAccess::named<LinearLagrangian<Scalar>>(
        mass, inner(full.stiffness, Mirror::symmetric), force, names);
    return LinearAccess::edited(conservative, [&](Unconstrained<Scalar>& terms) {
        terms.rigidity = full.rigidity;
        terms.damping = inner(full.damping, Mirror::symmetric);
        terms.gyroscopic = inner(full.gyroscopic, Mirror::skew);
        terms.circulatory = inner(full.circulatory, Mirror::skew);
        for (const Forcing<Scalar>& forcing : full.forcings) {
            terms.forcings.push_back({clean_product(select, forcing.patterns), forcing.signals});
        }
        terms.breakpoints = full.breakpoints;
        terms.inputs = full.inputs.reduced();
    });
}

} // namespace routh::detail
