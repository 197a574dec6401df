#include "support/checks.hpp"

#include <routh/numerics/symmetric_qr.hpp>

namespace test {
namespace {

TEST_CASE("the QR method finds the vectors of a full matrix, at any scale") {
    using Solver = routh::detail::SymmetricQr<double>;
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
        const Matrix vectors = Solver::turned(unit_matrix(size), scale * matrix);
        CHECK(gap(routh::detail::sandwich(vectors, unit_matrix(size), vectors), unit_matrix(size)) <
              1e-14);
        const Matrix reduced = routh::detail::sandwich(vectors, matrix, vectors);
        Vector found = reduced.diagonal();
        CHECK(gap(reduced, found.asDiagonal()) < 1e-14 * expected.maxCoeff());
        std::sort(found.data(), found.data() + size);
        CHECK(gap(found, expected) < 1e-14 * expected.maxCoeff());
    }
    CHECK(gap(Solver::turned(unit_matrix(3), Matrix::Zero(3, 3)), unit_matrix(3)) == 0);
}

} // namespace
} // namespace test
