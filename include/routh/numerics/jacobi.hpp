#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

namespace routh::detail {

inline constexpr int most_jacobi_sweeps = 100;

[[noreturn]] inline void refuse_unconverged_modes() {
    fail("the normal modes did not converge, as stiffness over mass is out of the scalar type's "
         "range; choose other units or a wider type");
}

/// Turns columns p and q through the angle with the given cosine and sine.
template <Real Scalar>
void rotate_columns(Dense<Scalar>& matrix, Index p, Index q, const Scalar& cosine,
                    const Scalar& sine) {
    Scalar* const first = column_of(matrix, p);
    Scalar* const second = column_of(matrix, q);
    for (Index i = 0; i < matrix.rows(); ++i) {
        const Scalar turned = cosine * first[i] - sine * second[i];
        second[i] = sine * first[i] + cosine * second[i];
        first[i] = turned;
    }
}

/// Makes the entry (p, q) of a symmetric matrix zero by a rotation, which `vectors` follows.
template <Real Scalar>
void annihilate(Dense<Scalar>& matrix, Dense<Scalar>& vectors, Index p, Index q) {
    const Scalar cotangent = (matrix(q, q) - matrix(p, p)) / (2 * matrix(p, q));
    const Scalar tangent =
        (cotangent < 0 ? -1 : 1) / (abs(cotangent) + sqrt(1 + cotangent * cotangent));
    const Scalar cosine = 1 / sqrt(1 + tangent * tangent);
    const Scalar sine = tangent * cosine;
    const Scalar first = matrix(p, p) - tangent * matrix(p, q);
    const Scalar second = matrix(q, q) + tangent * matrix(p, q);
    rotate_columns(vectors, p, q, cosine, sine);
    rotate_columns(matrix, p, q, cosine, sine);
    matrix(p, p) = first;
    matrix(q, q) = second;
    matrix(p, q) = 0;
    matrix(q, p) = 0;
    for (Index i = 0; i < matrix.rows(); ++i) {
        matrix(p, i) = matrix(i, p);
        matrix(q, i) = matrix(i, q);
    }
}

/// The eigenvectors of a symmetric matrix, by Jacobi's rotations. Each entry is judged against its
/// own diagonal, so a small eigenvalue keeps its digits beside a large one, which it does not in
/// the QR method (Demmel and Veselić, 1992).
template <Real Scalar>
Dense<Scalar> jacobi_vectors(Dense<Scalar> matrix) {
    const Index size = matrix.rows();
    const Scalar tolerance = epsilon<Scalar>() * sqrt(static_cast<Scalar>(size));
    Dense<Scalar> vectors = identity<Scalar>(size);
    for (int sweep = 0; sweep < most_jacobi_sweeps; ++sweep) {
        bool diagonal = true;
        for (Index q = 1; q < size; ++q) {
            for (Index p = 0; p < q; ++p) {
                if (!(abs(matrix(p, q)) <=
                      tolerance * geometric_mean(matrix(p, p), matrix(q, q)))) {
                    annihilate(matrix, vectors, p, q);
                    diagonal = false;
                }
            }
        }
        if (diagonal) {
            return vectors;
        }
    }
    refuse_unconverged_modes();
}

} // namespace routh::detail
