#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>

#include <utility>

namespace routh {

template <Real Scalar>
class Projection;

namespace detail {

/// Takes dense or sparse matrices into a basis.
template <Real Scalar>
class Projector {
public:
    using Matrix = Dense<Scalar>;

    template <class Mass>
    Projector(const Mass& mass, Matrix basis)
        : basis_(std::move(basis)), sizes_(basis_.cwiseAbs()), momenta_(mass * basis_),
          mass_(part(mass, Mirror::symmetric)) {}

    const Matrix& mass() const { return mass_; }

    template <class Full>
    Matrix part(const Full& matrix, Mirror mirror) const {
        // The basis has errors of its own, which couple shapes that barely overlap.
        const Matrix sizes = magnitudes(matrix);
        const Column<Scalar> roots = sizes.diagonal().cwiseSqrt();
        return mirrored_part(without_rounding<Matrix>(basis_.transpose() * Matrix(matrix * basis_),
                                                      sizes.cwiseMax(roots * roots.transpose())),
                             mirror);
    }

    /// BᵀA B for a symmetric A. Its entries are sums that have cancelled, so that a rigid mode
    /// would be left a small stiffness of either sign. That is taken out again.
    template <class Full>
    Matrix with_free_modes(const Full& matrix) const {
        const Matrix small = part(matrix, Mirror::symmetric);
        return freed(small, magnitudes(matrix), form_of(small), false);
    }

    /// The same for the damping, which must leave free exactly the directions that the projected
    /// stiffness does, or no momentum would be conserved.
    template <class Full>
    Matrix with_free_modes(const Full& damping, const Matrix& stiffness) const {
        const Matrix sizes = magnitudes(damping);
        const Matrix small =
            freed(part(damping, Mirror::symmetric), sizes, form_of(stiffness), true);
        return freed(small, sizes, form_of(small), false);
    }

    Matrix loads(const Matrix& full) const {
        return without_rounding<Matrix>(basis_.transpose() * full,
                                        sizes_.transpose() * full.cwiseAbs());
    }

    Projection<Scalar> finish(const LinearLagrangian<Scalar>& system, Column<Scalar> offset) {
        return {system, std::move(basis_), std::move(offset),
                momenta_ * terms_of(system).inverse_mass};
    }

private:
    NormalForm<Scalar> form_of(const Matrix& small) const {
        return normal_form(terms_of(LinearLagrangian<Scalar>(mass_, small)));
    }

    /// Without its share of those rigid, or other, modes of a form in which it is only rounding.
    /// Only the coordinates that take part in them are touched.
    Matrix freed(const Matrix& small, const Matrix& sizes, const NormalForm<Scalar>& form,
                 bool among_rigid) const {
        Matrix rest = identity<Scalar>(small.rows());
        Matrix terms = rest;
        for (Index j = 0; j < small.rows(); ++j) {
            const Column<Scalar> shape = form.shapes.col(j);
            const Column<Scalar> size = shape.cwiseAbs();
            if ((form.eigenvalues[j] == 0) == among_rigid &&
                is_rounding<Scalar>(shape.dot(small * shape), size.dot(sizes * size))) {
                const Column<Scalar> own = rest * shape;
                const Column<Scalar> weighted = mass_.diagonal().cwiseProduct(own);
                const Matrix free = own * (weighted / weighted.dot(own)).transpose();
                rest -= free;
                terms += free.cwiseAbs();
            }
        }
        rest = without_rounding(rest, terms);
        return mirrored_part(clean_sandwich(rest, small, rest), Mirror::symmetric);
    }

    template <class Full>
    Matrix magnitudes(const Full& matrix) const {
        return sizes_.transpose() * Matrix(matrix.cwiseAbs() * sizes_);
    }

    Matrix basis_;
    Matrix sizes_;
    Matrix momenta_;
    Matrix mass_;
};

} // namespace detail
} // namespace routh
