#include "support/random_systems.hpp"

#include <routh/numerics/large_forms.hpp>
#include <routh/numerics/large_products.hpp>

namespace test {
namespace {

TEST_CASE("a large product is right for every remainder of its tiles, and with bands of zeros") {
    Random random(1);
    for (const int rows : {0, 1, 5, 24, 31, 50}) {
        for (const int columns : {0, 1, 4, 7}) {
            Matrix left = random.matrix(rows, 9);
            Matrix right = random.matrix(9, columns);
            left.topLeftCorner(rows / 2, 4).setZero();
            if (columns > 0) {
                right.bottomRightCorner(3, columns / 2).setZero();
            }
            CHECK(gap(routh::detail::large_product(left, right), left * right) < 1e-14);
        }
    }
}

TEST_CASE("quadratic forms keep their digits when their terms cancel, and do not overflow early") {
    // The energy of a free chain is the sum of its squared stretches, however far it has moved.
    constexpr int size = 30;
    const Matrix stiffness = free_chain(Vector::Ones(size), Vector::Ones(size - 1)).stiffness();
    const Matrix shapes = Random(2).matrix(size, size).array() + 1e3;
    const Matrix stretches = shapes.topRows(size - 1) - shapes.bottomRows(size - 1);
    const Vector forms = routh::detail::quadratic_forms(stiffness, shapes);
    for (int j = 0; j < size; ++j) {
        CHECK(gap(forms[j] / stretches.col(j).squaredNorm(), 1) < 1e-14);
    }
    CHECK(gap(routh::detail::quadratic_forms<double>(diagonal({1e307}), diagonal({3}))[0] / 9e307,
              1) < 1e-15);
}

} // namespace
} // namespace test
