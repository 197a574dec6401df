#include "support/random_systems.hpp"

#include <routh/numerics/elimination.hpp>

namespace test {
namespace {

TEST_CASE("an elimination finds the rank and the null space, whatever its weights") {
    Random random(3);
    const Matrix plain = routh::detail::product(random.matrix(11, 6), random.matrix(6, 9));
    const Vector rows = random.units(11);
    const Vector columns = random.units(9);
    const Matrix graded = plain.cwiseProduct(rows * columns.transpose());
    for (const bool is_weighted : {true, false}) {
        const routh::detail::Elimination<double> found(
            graded, is_weighted ? Vector(rows.cwiseInverse()) : Vector::Ones(11),
            is_weighted ? Vector(columns.cwiseInverse()) : Vector::Ones(9));
        REQUIRE(found.free_columns().size() == 3);
        Matrix basis = columns.asDiagonal() * found.null_space();
        basis.colwise().normalize();
        CHECK(gap(routh::detail::product(plain, basis), Matrix::Zero(11, 3)) < 1e-13);
    }
}

TEST_CASE("an elimination inverts a matrix whose pivots lie off the diagonal") {
    const Matrix matrix = Random(4).matrix(9, 9);
    const routh::detail::Elimination<double> found(matrix, Vector::Ones(9), Vector::Ones(9));
    CHECK(gap(routh::detail::product(matrix, found.inverse()), unit_matrix(9)) < 1e-13);
}

} // namespace
} // namespace test
