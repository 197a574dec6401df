#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/modes/modal_matrices.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/schur.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <optional>
#include <tuple>
#include <vector>

// Poles as the eigenvalues of the first-order (companion) matrix.

namespace routh::detail {

template <Real Scalar>
using Poles = std::vector<std::complex<Scalar>>;

template <Real Scalar>
Scalar modulus(const std::complex<Scalar>& pole) {
    return hypot(pole.real(), pole.imag());
}

template <Real Scalar>
void sort_poles(Poles<Scalar>& poles) {
    std::sort(poles.begin(), poles.end(), [](const auto& a, const auto& b) {
        return std::make_tuple(modulus(a), a.real(), a.imag()) <
               std::make_tuple(modulus(b), b.real(), b.imag());
    });
}

/// The poles ±i ω of undamped modes, from their ω². They are real where ω² < 0.
template <Real Scalar>
Poles<Scalar> poles_of_modes(const Column<Scalar>& eigenvalues) {
    Poles<Scalar> poles;
    for (const Scalar& square : eigenvalues) {
        const Scalar root = sqrt(abs(square));
        for (const Scalar& part : {Scalar(0 - root), root}) {
            poles.emplace_back(square < 0 ? part : Scalar(0), square < 0 ? Scalar(0) : part);
        }
    }
    return poles;
}

/// The first-order matrix for (σ η, η'), without the rigid modes' positions, which act on nothing.
/// Each σ is about its mode's frequency, so every entry is a rate and the matrix is balanced.
template <Real Scalar>
Dense<Scalar> balanced_companion(const ModalMatrices<Scalar>& modal, Index rigid_count) {
    const Index size = modal.damping.rows();
    const Index flexible = size - rigid_count;
    Dense<Scalar> matrix = Dense<Scalar>::Zero(flexible + size, flexible + size);
    matrix.bottomRightCorner(size, size) = -modal.damping;
    for (Index j = 0; j < flexible; ++j) {
        const Index mode = rigid_count + j;
        const Scalar rate = sqrt(modal.stiffness.col(mode).cwiseAbs().maxCoeff());
        if (rate > 0) {
            matrix(j, flexible + mode) = rate;
            matrix.col(j).tail(size) = -modal.stiffness.col(mode) / rate;
        }
    }
    return matrix;
}

/// Deflates the zero eigenvalues: removes the null space until none is left, and returns the
/// elimination of what remains. The eigensolver would split a defective zero by √ε.
template <Real Scalar>
Elimination<Scalar> remove_zero_poles(Dense<Scalar>& matrix) {
    while (true) {
        const Column<Scalar> ones = Column<Scalar>::Ones(matrix.rows());
        Elimination<Scalar> elimination(matrix, ones, ones);
        const std::vector<Index>& free = elimination.free_columns();
        if (free.empty()) {
            return elimination;
        }
        const std::vector<Index> kept = elimination.pivot_columns();
        const Dense<Scalar> identity = Dense<Scalar>::Identity(matrix.rows(), matrix.rows());
        const Dense<Scalar> embedding = selected_columns(identity, kept);
        const Dense<Scalar> quotient =
            identity -
            product(elimination.null_space(), transposed(selected_columns(identity, free)));
        matrix = clean_sandwich(product(transposed(quotient), embedding), matrix, embedding);
    }
}

/// The eigenvalues, by ascending modulus. They are read off the real Schur form, since
/// `EigenSolver` does not compile for Boost 1.74's numbers.
template <Real Scalar>
Poles<Scalar> eigenvalues_of(const Dense<Scalar>& matrix) {
    const auto shifted_form = [&](const Scalar& shift) {
        const Dense<Scalar> unit = identity<Scalar>(matrix.rows());
        const std::optional<Dense<Scalar>> form = schur_form(moved(matrix, shift, unit));
        return form ? std::optional(moved(*form, Scalar(-shift), unit)) : form;
    };
    std::optional<Dense<Scalar>> form;
    if (all_finite(matrix)) {
        form = shifted_form(0);
        // The iteration can stall on repeated imaginary poles, which a shift takes off the axis.
        form = form ? form : shifted_form(one_norm(matrix));
    }
    if (!form) {
        fail("the poles did not converge; choose other units or a wider scalar type");
    }
    const Dense<Scalar>& t = *form;
    Poles<Scalar> poles;
    for (Index i = 0; i < t.rows(); ++i) {
        if (i + 1 == t.rows() || t(i + 1, i) == 0) {
            poles.emplace_back(t(i, i), Scalar(0));
            continue;
        }
        const Scalar mean = (t(i, i) + t(i + 1, i + 1)) / 2;
        const Scalar skew = abs(t(i, i) - mean);
        const Scalar cross = geometric_mean(t(i, i + 1), t(i + 1, i));
        const Scalar frequency = geometric_mean<Scalar>(cross - skew, cross + skew);
        poles.emplace_back(mean, frequency);
        poles.emplace_back(mean, Scalar(-frequency));
        ++i;
    }
    sort_poles(poles);
    return poles;
}

/// The nonzero eigenvalues. The eigensolver's absolute error is ε times the fastest pole, so if
/// they span more than three decades the slow ones are taken from the inverse matrix, in which they
/// are the largest.
template <Real Scalar>
Poles<Scalar> nonzero_poles(Dense<Scalar> matrix) {
    const Elimination<Scalar> elimination = remove_zero_poles(matrix);
    if (matrix.rows() == 0) {
        return {};
    }
    Poles<Scalar> poles = eigenvalues_of(matrix);
    if (modulus(poles.back()) <= 1000 * modulus(poles.front())) {
        return poles;
    }
    Poles<Scalar> inverses = eigenvalues_of(elimination.inverse());
    std::reverse(inverses.begin(), inverses.end());
    const Scalar middle = sqrt(modulus(inverses.front())) / sqrt(modulus(poles.back()));
    for (std::size_t i = 0; i < poles.size(); ++i) {
        const Scalar size = modulus(inverses[i]);
        // The two lists may order poles of equal modulus differently, so switch lists only at a
        // gap.
        if (i > 0 && size < middle && clearly_larger(modulus(inverses[i - 1]), size)) {
            break;
        }
        poles[i] = std::complex<Scalar>(inverses[i].real() / size / size,
                                        inverses[i].imag() / size / size);
    }
    return poles;
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Poles<double> eigenvalues_of(const Dense<double>&);
extern template Poles<double> nonzero_poles(Dense<double>);
extern template Dense<double> balanced_companion(const ModalMatrices<double>&, Index);
} // namespace routh::detail
#endif
