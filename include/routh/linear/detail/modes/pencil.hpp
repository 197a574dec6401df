#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/modes/modal_matrices.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/poles.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>
#include <Eigen/LU>

#include <complex>

namespace routh::detail {

/// The quadratic matrix pencil Q(s) = s² I + s D + S of the normal coordinates η. A complex vector
/// is stored as its real part above its imaginary part, so that any scalar type will do.
template <Real Scalar>
class Pencil {
public:
    using Complex = std::complex<Scalar>;

    template <int N>
    explicit Pencil(const Coefficients<Scalar, N>& terms)
        : form(normal_form(terms)), modal(modal_matrices(terms, form)),
          weights_(mass_weights(terms.mass)) {}

    /// The relative distance within which two poles count as equal.
    static Scalar resolution() { return sqrt(rounding<Scalar>() * sqrt(rounding<Scalar>())); }

    /// An orthonormal basis η, i η, … of the null space of Q(s), to the relative `tolerance`. At
    /// least one such pair is returned. It takes n³ steps; for many poles there is `NullSpaces`.
    Dense<Scalar> null_space(const Complex& s, const Scalar& tolerance = resolution()) const {
        const Index size = 2 * weights_.size();
        const Column<Scalar> scales = scales_at(modulus(s));
        const Eigen::FullPivLU<Dense<Scalar>> factors(scaled_matrix(s, scales));
        const Dense<Scalar>& upper = factors.matrixLU();
        Index rank = 0;
        while (rank < size - 2 && abs(upper(rank, rank)) > tolerance) {
            ++rank;
        }
        Dense<Scalar> basis(size, 0);
        for (Index free = rank; free < size && basis.cols() + 2 <= size - rank + 1; ++free) {
            Column<Scalar> x = Column<Scalar>::Unit(size, free);
            for (Index i = rank; i-- > 0;) {
                x[i] = -upper.row(i).tail(size - i - 1).dot(x.tail(size - i - 1)) / upper(i, i);
            }
            extend(basis, Column<Scalar>(factors.permutationQ() * x).cwiseProduct(scales));
        }
        return basis;
    }

    /// W η, of unit length in M, and real and positive where √M_ii |w_i| is largest.
    Eigen::VectorX<Complex> shape(const Column<Scalar>& eta) const {
        const Index n = weights_.size();
        const Dense<Scalar> parts = product<Scalar>(form.shapes, eta.reshaped(n, 2) / eta.norm());
        Index leader = 0;
        for (Index i = 0; i < n; ++i) {
            if (clearly_larger<Scalar>(parts.row(i).norm() / weights_[i],
                                       parts.row(leader).norm() / weights_[leader])) {
                leader = i;
            }
        }
        const Scalar cosine = parts(leader, 0) / parts.row(leader).norm();
        const Scalar sine = parts(leader, 1) / parts.row(leader).norm();
        Eigen::VectorX<Complex> turned(n);
        for (Index i = 0; i < n; ++i) {
            turned[i] = Complex(cosine * parts(i, 0) + sine * parts(i, 1),
                                unless_rounding<Scalar>(cosine * parts(i, 1) - sine * parts(i, 0),
                                                        parts.row(i).norm()));
        }
        return turned;
    }

    /// η of unit length, for a shape.
    Column<Scalar> coordinates(const Eigen::VectorX<Complex>& shape) const {
        Dense<Scalar> parts(shape.size(), 2);
        for (Index i = 0; i < shape.size(); ++i) {
            parts(i, 0) = shape[i].real();
            parts(i, 1) = shape[i].imag();
        }
        return product(form.projection, parts).reshaped().normalized();
    }

    /// The diagonal scaling that brings each mode's terms in Q to about 1 at |s| = `rate`, so that
    /// a stiff mode does not hide a soft one.
    Column<Scalar> scales_at(const Scalar& rate) const {
        const Index n = weights_.size();
        Column<Scalar> scales(2 * n);
        for (Index j = 0; j < n; ++j) {
            const Scalar terms = rate * (rate + modal.damping.col(j).norm()) +
                                 modal.stiffness.col(j).norm() + modal.stiffness.row(j).norm();
            scales[j] = scales[n + j] = terms > 0 ? Scalar(1 / sqrt(terms)) : Scalar(1);
        }
        return scales;
    }

    /// Q(s) under that scaling, as a real matrix of twice the size.
    Dense<Scalar> scaled_matrix(const Complex& s, const Column<Scalar>& scales) const {
        const Index n = weights_.size();
        const Scalar a = s.real();
        const Scalar b = s.imag();
        Dense<Scalar> matrix(2 * n, 2 * n);
        for (Index j = 0; j < n; ++j) {
            for (Index i = 0; i < n; ++i) {
                const Scalar unit = i == j ? 1 : 0;
                const Scalar scale = scales[i] * scales[j];
                matrix(i, j) = matrix(n + i, n + j) =
                    scale *
                    (unit * (a * a - b * b) + a * modal.damping(i, j) + modal.stiffness(i, j));
                matrix(n + i, j) = scale * b * (2 * unit * a + modal.damping(i, j));
                matrix(i, n + j) = -matrix(n + i, j);
            }
        }
        return matrix;
    }

    /// One Gram-Schmidt step: appends the part of x orthogonal to the basis, and i times that.
    static void extend(Dense<Scalar>& basis, Column<Scalar> x) {
        x.normalize();
        for (Index j = 0; j < basis.cols(); ++j) {
            x -= basis.col(j) * Scalar(basis.col(j).dot(x));
        }
        if (x.norm() > sqrt(sqrt(rounding<Scalar>()))) {
            const Index n = x.size() / 2;
            x.normalize();
            basis.conservativeResize(x.size(), basis.cols() + 2);
            basis.col(basis.cols() - 2) = x;
            basis.col(basis.cols() - 1).head(n) = -x.tail(n);
            basis.col(basis.cols() - 1).tail(n) = x.head(n);
        }
    }

    NormalForm<Scalar> form;
    ModalMatrices<Scalar> modal;

private:
    Column<Scalar> weights_;
};

template <Real Scalar>
Scalar distance(const std::complex<Scalar>& a, const std::complex<Scalar>& b) {
    return hypot(Scalar(a.real() - b.real()), Scalar(a.imag() - b.imag()));
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template class Pencil<double>;
} // namespace routh::detail
#endif
