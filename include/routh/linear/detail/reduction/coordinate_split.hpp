#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/symmetries.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <string>
#include <vector>

namespace routh::detail {

/// Goes through the symmetries that were `found`, from the last. It keeps each direction z that G
/// couples to others, and restricts the rest to those orthogonal to G z, which takes one of them
/// away. Returns whether it has added any such condition.
template <Real Scalar>
bool add_commuting_conditions(const Elimination<Scalar>& found, const Dense<Scalar>& gyroscopic,
                              SymmetryConditions<Scalar>& conditions) {
    Dense<Scalar> directions = found.null_space();
    const Dense<Scalar> coupling = clean_sandwich(directions, gyroscopic, directions);
    const Column<Scalar> weights = selected_entries(conditions.weights(), found.free_columns());
    bool has_added = false;
    for (Index kept = directions.cols() - 1; kept >= 0; --kept) {
        if (!has_added && (coupling.col(kept).array() == 0).all()) {
            continue;
        }
        const auto z = columns_as<Dense<Scalar>>(directions, kept, 1);
        const Dense<Scalar> links = clean_sandwich(directions, gyroscopic, z);
        if (all_zero(links)) {
            continue;
        }
        conditions.add(clean_product(gyroscopic, z));
        has_added = true;
        Index lost = 0;
        for (Index j = 1; j < links.rows(); ++j) {
            if (clearly_larger<Scalar>(abs(links(j)) * weights[j],
                                       abs(links(lost)) * weights[lost])) {
                lost = j;
            }
        }
        const Dense<Scalar> change = product(columns_as<Dense<Scalar>>(directions, lost, 1),
                                             scaled<Scalar>(-1 / links(lost), transposed(links)));
        directions = without_rounding(plus(directions, change), absolute(change));
    }
    return has_added;
}

/// A set of symmetries that can be removed together, which needs ZᵀG Z = 0.
template <Real Scalar>
Elimination<Scalar> commuting_symmetries(SymmetryConditions<Scalar> conditions,
                                         const Dense<Scalar>& gyroscopic) {
    Elimination<Scalar> found = conditions.solve();
    // One pass is enough, unless rounding has hidden a coupling.
    for (Index pass = 0;
         pass < gyroscopic.rows() && add_commuting_conditions(found, gyroscopic, conditions);
         ++pass) {
        found = conditions.solve();
    }
    return found;
}

/// The split into cyclic coordinates z and the others, y. With the cyclic momenta p, q = directions
/// z + embedding y and z' = inverse_mass p + coupling y' + integral_coupling y.
template <Real Scalar>
struct CoordinateSplit {
    template <int N>
    explicit CoordinateSplit(const Coefficients<Scalar, N>& terms) {
        const Dense<Scalar> mass = terms.mass;
        const Dense<Scalar> gyroscopic = terms.gyroscopic;
        const Elimination<Scalar> found =
            commuting_symmetries(SymmetryConditions<Scalar>(terms), gyroscopic);
        removed = found.free_columns();
        kept = found.pivot_columns();
        directions = found.null_space();
        embedding =
            selected_columns<Scalar>(Dense<Scalar>::Identity(mass.rows(), mass.rows()), kept);
        inverse_mass = inverse_of_mass(sandwich(directions, mass, directions));
        coupling = -product(inverse_mass, clean_sandwich(directions, mass, embedding));
        integral_coupling =
            -product(inverse_mass, clean_sandwich(directions, gyroscopic, embedding));
    }

    /// z from q.
    template <class Vector>
    Column<Scalar> cyclic(const Vector& q) const {
        return q(removed);
    }

    /// y from q.
    Column<Scalar> reduced(const Column<Scalar>& q) const {
        const Column<Scalar> relative = q - directions * cyclic(q);
        return relative(kept);
    }

    /// q from z and y.
    template <class Vector>
    void join(const Column<Scalar>& z, const Column<Scalar>& y, Vector& q) const {
        q.setZero();
        Index next = 0;
        for (const Index coordinate : kept) {
            q[coordinate] = y[next++];
        }
        add_product(directions, z.data(), q.data());
    }

    /// The names of y: "x1" if no symmetry moves that coordinate, and "x1 - x3" in a free chain.
    std::vector<std::string> reduced_names(const std::vector<std::string>& names) const {
        std::vector<std::string> result;
        for (const Index coordinate : kept) {
            result.push_back(name_of(names, coordinate));
            Index direction = 0;
            for (const Index other : removed) {
                append_term(result.back(),
                            -static_cast<double>(directions(coordinate, direction++)),
                            name_of(names, other));
            }
        }
        return result;
    }

    std::vector<Index> removed;
    std::vector<Index> kept;
    Dense<Scalar> directions;
    Dense<Scalar> embedding;
    Dense<Scalar> inverse_mass;
    Dense<Scalar> coupling;
    Dense<Scalar> integral_coupling;
};

/// The system of y at zero momenta. With R = coupling and H = integral_coupling,
///
///     M = M_yy + M_yz R      G = G_yy + M_yz H − (M_yz H)ᵀ      K = K_yy + G_yz H
template <Real Scalar, int N>
LinearLagrangian<Scalar> routhian_at_rest(const LinearLagrangian<Scalar, N>& system,
                                          const CoordinateSplit<Scalar>& split) {
    const Coefficients<Scalar, N>& full = terms_of(system);
    const auto kept_block = [&split](const Dense<Scalar>& matrix) -> Dense<Scalar> {
        return matrix(split.kept, split.kept);
    };
    const auto amended = [&](const Dense<Scalar>& matrix, const Dense<Scalar>& through,
                             const Dense<Scalar>& response, Mirror mirror) {
        const Dense<Scalar> link = clean_sandwich(split.embedding, through, split.directions);
        const Dense<Scalar> sum =
            without_rounding<Dense<Scalar>>(kept_block(matrix) + product(link, response),
                                            product(absolute(link), absolute(response)));
        return mirrored_part(sum, mirror);
    };
    const Dense<Scalar> select = transposed(split.embedding);
    const LinearLagrangian<Scalar> conservative(
        amended(full.mass, full.mass, split.coupling, Mirror::symmetric),
        amended(full.stiffness, full.gyroscopic, split.integral_coupling, Mirror::symmetric),
        product<Scalar>(select, full.force));
    return LinearAccess::edited(conservative, [&](Coefficients<Scalar, Eigen::Dynamic>& terms) {
        terms.gyroscopic =
            amended(full.gyroscopic, full.mass, split.integral_coupling * Scalar(2), Mirror::skew);
        terms.rigidity = full.rigidity;
        terms.damping = kept_block(full.damping);
        terms.circulatory = kept_block(full.circulatory);
        for (const Forcing<Scalar>& forcing : full.forcings) {
            terms.forcings.push_back({product(select, forcing.patterns), forcing.signals});
        }
        terms.breakpoints = full.breakpoints;
        terms.inputs = full.inputs.reduced();
        terms.names = split.reduced_names(full.names);
    });
}

} // namespace routh::detail
