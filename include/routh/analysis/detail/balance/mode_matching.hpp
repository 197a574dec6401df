#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/complex_modes.hpp>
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
    const Poles<Scalar> found = poles(system);
    Dense<Scalar> shapes(count, count);
    for (Index i = 0; i < count; ++i) {
        shapes.col(i) = pencil.coordinates(earlier[static_cast<std::size_t>(i)].shape);
    }
    std::vector<Dense<Scalar>> spaces;
    Dense<Scalar> likeness(count, count);
    for (const auto& pole : found) {
        const Index j = std::ssize(spaces);
        const Dense<Scalar> shares =
            product(transposed(spaces.emplace_back(pencil.null_space(pole))), shapes);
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
        const Dense<Scalar>& space = spaces[static_cast<std::size_t>(j)];
        const Column<Scalar> part =
            product(space, product<Scalar>(transposed(space), shapes.col(i)));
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
