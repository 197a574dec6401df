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

/// Galerkin projection BᵀA B of dense or sparse matrices on a basis B.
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
        // The basis has rounding errors too, which couple shapes that barely overlap. So an entry
        // is also judged against its diagonal's magnitudes.
        const Matrix sizes = magnitudes(matrix);
        const Column<Scalar> roots = sizes.diagonal().cwiseSqrt();
        return mirrored_part(without_rounding<Matrix>(basis_.transpose() * Matrix(matrix * basis_),
                                                      sizes.cwiseMax(roots * roots.transpose())),
                             mirror);
    }

    /// BᵀA B for a symmetric A, with exact rigid modes. Cancellation would leave those a small
    /// stiffness of either sign, which is projected out.
    template <class Full>
    Matrix with_free_modes(const Full& matrix) const {
        const Matrix small = part(matrix, Mirror::symmetric);
        return freed(small, magnitudes(matrix), form_of(small), false);
    }

    /// BᵀC B for the damping. Where it vanishes on a rigid mode of the projected `stiffness` it
    /// must do so exactly, or that momentum would not be conserved.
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

    /// Projects out of `small` the modes of `form` on which it is only rounding: among the rigid
    /// modes if `among_rigid`, and otherwise among the rest. Only the coordinates that take part in
    /// those modes are changed.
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

    /// |B|ᵀ|A||B|, the scale of the rounding in BᵀA B.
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
