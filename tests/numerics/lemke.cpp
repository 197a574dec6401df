#include "support/checks.hpp"

#include <routh/numerics/lemke.hpp>

#include <random>

namespace test {
namespace {

TEST_CASE("Lemke's method solves semidefinite problems, degenerate ones too") {
    std::mt19937 random(2);
    const auto small_integers = [&](Eigen::Index rows, Eigen::Index columns) {
        return Matrix(Matrix::NullaryExpr(rows, columns,
                                          [&] { return static_cast<double>(random() % 3) - 1; }));
    };
    for (int trial = 0; trial < 50; ++trial) {
        // Eight contacts on three coordinates, so that most are redundant and ties abound.
        const Matrix rows = small_integers(8, 3);
        const Matrix matrix = rows * rows.transpose();
        const Vector offsets = rows * small_integers(3, 1);
        const Vector z = routh::detail::Lemke<>(matrix, offsets).solve().value();
        const Vector w = matrix * z + offsets;
        CHECK(std::min(z.minCoeff(), w.minCoeff()) > -1e-13);
        CHECK(std::abs(z.dot(w)) < 1e-13);
    }
    CHECK(!routh::detail::Lemke<>(diagonal({-1}), column({-1})).solve());
}

} // namespace
} // namespace test
