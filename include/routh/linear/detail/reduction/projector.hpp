#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/detail/reduction/deflation.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/compensated.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace routh {

template <Real Scalar>
class Projection;

namespace detail {

/// The deflection of the massless motions under a load, while the masses stand still.
template <Real Scalar>
using StaticShape = std::function<Column<Scalar>(const Column<Scalar>&)>;

/// Galerkin projection BᵀA B of dense or sparse matrices on a basis B.
template <Real Scalar>
class Projector {
public:
    using Matrix = Dense<Scalar>;

    /// BᵀA B for a symmetric A, with all its digits.
    struct Symmetric {
        Matrix values;
        /// |B|ᵀ|A||B|, the scale of what the rounding of A does to them.
        Matrix sizes;
    };

    /// Throws, with the `names` of the basis's columns, if a combination of them has no mass.
    template <class Mass>
    Projector(const Mass& mass, Matrix basis, const std::vector<std::string>& names)
        : basis_(std::move(basis)), sizes_(basis_.cwiseAbs()), momenta_(mass * basis_),
          mass_(part(mass, Mirror::symmetric)) {
        inverse_factor(mass_, names,
                       "leave that shape out, since it has none or repeats the earlier ones");
    }

    const Matrix& mass() const { return mass_; }
    const Matrix& basis() const { return basis_; }
    /// M B.
    const Matrix& momenta() const { return momenta_; }

    /// BᵀA B, with exact zeros where its terms cancel.
    template <class Full>
    Matrix part(const Full& matrix, Mirror mirror) const {
        return mirrored_part(without_rounding<Matrix>(basis_.transpose() * Matrix(matrix * basis_),
                                                      entry_scales(magnitudes(matrix))),
                             mirror);
    }

    /// No entry is dropped here. In a fine mesh the lowest modes rest on the last digits of all.
    template <class Full>
    Symmetric symmetric(const Full& matrix) const {
        return {mirrored_part<Matrix>(basis_.transpose() * compensated_product(matrix, basis_),
                                      Mirror::symmetric),
                magnitudes(matrix)};
    }

    NormalForm<Scalar> form_of(const Matrix& small) const {
        return normal_form(terms_of(LinearLagrangian<Scalar>(mass_, small)));
    }

    /// The modes of `form`, in all coordinates, beside the rounding of the full stiffness.
    template <class Full>
    ModeRounding<Scalar> rounding_in(const Full& stiffness, const NormalForm<Scalar>& form) const {
        const Matrix shapes = basis_ * form.shapes;
        return {form.eigenvalues, shapes, stiffness.cwiseAbs() * absolute(shapes)};
    }

    /// The stiffness with exact rigid modes, to which cancellation has left a small one of either
    /// sign. `form` has its modes, and `rigid` is BᵀM Z for the rigid modes Z, with ZᵀM Z = I.
    Matrix stiffness(const Symmetric& small, const NormalForm<Scalar>& form,
                     const Matrix& rigid) const {
        const auto is_rigid = [&](const Column<Scalar>& y) {
            return Column<Scalar>(rigid.transpose() * y).squaredNorm() >
                   static_cast<Scalar>(1 - tolerance::distinct) * y.dot(mass_ * y);
        };
        Matrix values = without_rounded_rows(small, rounding<Scalar>(), [&](Index i) {
            return is_rigid(Column<Scalar>::Unit(mass_.rows(), i));
        });
        values = freed(values, values == small.values ? form : form_of(values), false, is_rigid);
        return uncoupled(values, small.sizes);
    }

    /// BᵀC B for the damping. Where it vanishes on a rigid mode of the projected `stiffness` it
    /// must do so exactly, or that momentum would not be conserved.
    template <class Full>
    Matrix damping(const Full& matrix, const Symmetric& stiffness) const {
        const Symmetric small = symmetric(matrix);
        if (all_zero(small.values)) {
            return small.values;
        }
        // C = β K cancels on a flexible mode as far as K does, and is no rounding there.
        const NormalForm<Scalar> form = form_of(stiffness.values);
        Scalar level = rounding<Scalar>();
        for (Index j = form.rigid_count; j < mass_.rows(); ++j) {
            level = std::min<Scalar>(level, share(stiffness, form.shapes.col(j)) / 2);
        }
        const auto is_within = [&small](const Scalar& limit) {
            return [&small, limit](const Column<Scalar>& y) { return share(small, y) <= limit; };
        };
        Matrix values = without_rounded_rows(small, level, [](Index) { return true; });
        values = freed(values, form, true, is_within(rounding<Scalar>()));
        values = freed(values, form_of(values), false, is_within(level));
        return uncoupled(values, small.sizes);
    }

    Matrix loads(const Matrix& full) const {
        return without_rounding<Matrix>(basis_.transpose() * full,
                                        sizes_.transpose() * full.cwiseAbs());
    }

    Projection<Scalar> finish(const LinearLagrangian<Scalar>& system, Column<Scalar> offset,
                              StaticShape<Scalar> static_shape = {}) {
        return {system, std::move(basis_), std::move(offset),
                momenta_ * terms_of(system).inverse_mass, std::move(static_shape)};
    }

private:
    /// |yᵀA y| as a fraction of its terms.
    static Scalar share(const Symmetric& small, const Column<Scalar>& y) {
        const Column<Scalar> size = y.cwiseAbs();
        const Scalar value = abs(quadratic_form(small.values, y.data()));
        return value == 0 ? value : Scalar(value / size.dot(small.sizes * size));
    }

    /// The basis has rounding errors too, which couple shapes that barely overlap. So an entry is
    /// also judged against its diagonal's magnitudes.
    static Matrix entry_scales(const Matrix& sizes) {
        const Column<Scalar> roots = sizes.diagonal().cwiseSqrt();
        return sizes.cwiseMax(roots * roots.transpose());
    }

    /// Clears each coordinate that `may_go`, if its whole row is within `level` of its terms.
    template <class Test>
    static Matrix without_rounded_rows(const Symmetric& small, const Scalar& level,
                                       const Test& may_go) {
        const Matrix scales = entry_scales(small.sizes);
        Matrix values = small.values;
        for (Index i = 0; i < values.rows(); ++i) {
            if ((values.col(i).array().abs() <= level * scales.col(i).array()).all() && may_go(i)) {
                values.col(i).setZero();
                values.row(i).setZero();
            }
        }
        return values;
    }

    /// Leaves only the diagonal entry to each coordinate that nothing but rounding couples to the
    /// others, as is so of a mode.
    static Matrix uncoupled(Matrix values, const Matrix& sizes) {
        const Matrix scales = entry_scales(sizes);
        const auto is_negligible = [&](Index i, Index j) {
            return i == j || (is_rounding(values(i, j), scales(i, j)) &&
                              abs(values(i, j)) <= static_cast<Scalar>(tolerance::negligible) *
                                                       diagonal_scale(values, i, j));
        };
        const std::vector<Index> all = indices(values.rows());
        for (const Index j : all) {
            if (std::all_of(all.begin(), all.end(), [&](Index i) { return is_negligible(i, j); })) {
                const Scalar own = values(j, j);
                values.col(j).setZero();
                values.row(j).setZero();
                values(j, j) = own;
            }
        }
        return values;
    }

    /// The projection's rounding may leave the rigid modes of `form` so much stiffness that they
    /// are only just recognised. The matrix is then rebuilt around them.
    Matrix sharpened(const Matrix& small, const NormalForm<Scalar>& form) const {
        const ModeRounding<Scalar> modes = rounding_of(form, small);
        const std::vector<Index> rigid = indices(form.rigid_count);
        if (std::all_of(rigid.begin(), rigid.end(), [&](Index j) { return modes.is_lost(j); })) {
            return small;
        }
        return rebuilt<Scalar>(small, selected_columns(form.shapes, rigid),
                               mass_.diagonal().cwiseSqrt());
    }

    /// Projects out of `small` the modes of `form` that are `free`: among its rigid modes if
    /// `among_rigid`, and otherwise among the rest. Only the coordinates that take part in those
    /// modes are changed.
    template <class Test>
    Matrix freed(const Matrix& small, const NormalForm<Scalar>& form, bool among_rigid,
                 const Test& is_free) const {
        std::vector<Index> chosen;
        for (Index j = 0; j < small.rows(); ++j) {
            if ((form.eigenvalues[j] == 0) == among_rigid && is_free(form.shapes.col(j))) {
                chosen.push_back(j);
            }
        }
        if (chosen.empty() && !among_rigid) {
            return sharpened(small, form);
        }
        // Those that are exact already must stay so.
        for (Index j = 0; j < form.rigid_count && !among_rigid; ++j) {
            chosen.push_back(j);
        }
        return deflated<Scalar>(small, selected_columns(form.shapes, chosen),
                                mass_.diagonal().asDiagonal());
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
