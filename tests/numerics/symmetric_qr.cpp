#include "support/checks.hpp"

#include <routh/numerics/symmetric_qr.hpp>

namespace test {
namespace {

TEST_CASE("the QR method finds the vectors of a full matrix, at any scale") {
    // min(i, j) is the inverse of a fixed-free chain's stiffness, so its eigenvalues are known.
    constexpr int size = 40;
    Matrix matrix(size, size);
    Vector expected(size);
    for (int j = 0; j < size; ++j) {
        expected[size - 1 - j] = 0.25 / std::pow(std::sin((2 * j + 1) * pi / (4 * size + 2)), 2);
        for (int i = 0; i < size; ++i) {
            matrix(i, j) = 1 + std::min(i, j);
        }
    }
    for (const double scale : {1.0, 1e-200, 1e200}) {
        const Matrix vectors = routh::detail::qr_vectors<double>(scale * matrix);
        CHECK(gap(routh::detail::sandwich(vectors, unit_matrix(size), vectors), unit_matrix(size)) <
              1e-14);
        CHECK(gap(routh::detail::sandwich(vectors, matrix, vectors), expected.asDiagonal()) <
              1e-14 * expected.maxCoeff());
    }
    CHECK(gap(routh::detail::qr_vectors<double>(Matrix::Zero(3, 3)), unit_matrix(3)) == 0);
}

} // namespace
} // namespace test
