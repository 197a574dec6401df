#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/detail/modes/eigenspaces.hpp>
#include <routh/linear/detail/modes/pencil.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/poles.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <cstddef>
#include <iterator>
#include <vector>

namespace routh::detail {

/// Mode tracking: a system's modes, ordered to match the `earlier` ones. Pairs are chosen greedily,
/// by the squared projection of the earlier shape on the eigenspace (as in the modal assurance
/// criterion), reduced by the distance between the poles.
template <Real Scalar, int N>
std::vector<ComplexMode<Scalar>> modes_after(const std::vector<ComplexMode<Scalar>>& earlier,
                                             const LinearLagrangian<Scalar, N>& system) {
    const Index count = 2 * system.size();
    if (std::ssize(earlier) != count || count == 0) {
        return complex_modes(system);
    }
    const Pencil<Scalar> pencil(terms_of(system));
    const Poles<Scalar> found = poles_of(terms_of(system), pencil.form);
    Dense<Scalar> shapes(count, count);
    for (Index i = 0; i < count; ++i) {
        shapes.col(i) = pencil.coordinates(earlier[static_cast<std::size_t>(i)].shape);
    }
    const Eigenspaces<Scalar> spaces(pencil, found);
    // For each eigenspace, the earlier shapes in its basis.
    std::vector<Dense<Scalar>> parts;
    parts.reserve(spaces.bases.size());
    const Dense<Scalar> rows = transposed(shapes);
    for (const Dense<Scalar>& basis : spaces.bases) {
        parts.push_back(transposed(product(rows, basis)));
    }
    Dense<Scalar> likeness(count, count);
    for (Index j = 0; j < count; ++j) {
        const auto& pole = found[static_cast<std::size_t>(j)];
        const Dense<Scalar>& shares = parts[spaces.groups[static_cast<std::size_t>(j)]];
        for (Index i = 0; i < count; ++i) {
            const auto& before = earlier[static_cast<std::size_t>(i)].pole;
            const Scalar apart = distance(pole, before);
            likeness(i, j) = (shares.col(i).squaredNorm() + rounding<Scalar>()) /
                             (apart == 0 ? 1 : 1 + apart / (modulus(pole) + modulus(before)));
        }
    }
    std::vector<ComplexMode<Scalar>> modes(earlier.size());
    for (Index left = count; left > 0; --left) {
        Index i = 0;
        Index j = 0;
        likeness.maxCoeff(&i, &j);
        likeness.row(i).setConstant(-1);
        likeness.col(j).setConstant(-1);
        // Project the earlier shape on the eigenspace, so that it stays continuous where poles
        // cross.
        const std::size_t group = spaces.groups[static_cast<std::size_t>(j)];
        const Dense<Scalar>& space = spaces.bases[group];
        const Column<Scalar> part = times_vector<Scalar>(space, parts[group].col(i));
        modes[static_cast<std::size_t>(i)] = {
            found[static_cast<std::size_t>(j)],
            pencil.shape(part.norm() > tolerance::distinct ? part : Column<Scalar>(space.col(0)))};
    }
    return modes;
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template std::vector<ComplexMode<double>>
modes_after(const std::vector<ComplexMode<double>>&, const LinearLagrangian<double>&);
} // namespace routh::detail
#endif
