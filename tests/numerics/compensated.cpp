#include "support/random_systems.hpp"

#include <routh/numerics/compensated.hpp>

namespace test {

TEST_CASE("a compensated sum keeps what cancellation leaves") {
    // (a + b)(a − b) − a² = −b², for whole numbers whose products have twice too many digits.
    Random random(1);
    for (int trial = 0; trial < 100; ++trial) {
        const double a = std::round(std::ldexp(random.number(), 48));
        const double b = std::round(1000 * random.number());
        routh::detail::CompensatedSum<double> sum;
        sum.add_product(a + b, a - b);
        sum.add_product(-a, a);
        CHECK(sum.value() == -b * b);
    }
    routh::detail::CompensatedSum<double> huge;
    huge.add_product(std::ldexp(3.0, 1020), 0.25);
    CHECK(huge.value() == std::ldexp(3.0, 1018));
}

} // namespace test
