#include "support/checks.hpp"

#include <type_traits>

namespace test {

TEST_CASE("a grid has both its ends, however the division rounds") {
    for (int k = 0; k <= 300; ++k) {
        const Grid grid{0.0, k / 10.0, 0.1};
        CHECK(grid.size() == k + 1);
        CHECK(grid.time(grid.size() - 1) == k / 10.0);
    }
}

TEST_CASE("a spacing that does not divide the span leaves a shorter last interval") {
    const Grid grid{1.0, 2.0, 0.3};
    REQUIRE(grid.size() == 5);
    CHECK(gap(grid.time(3), 1.9) < 1e-15);
    CHECK(grid.time(4) == 2.0);
    CHECK(Grid(0.0, 1.0, 50.0).size() == 2);
}

TEST_CASE("a grid runs backward with a spacing of either sign") {
    CHECK(Grid(0.0, -1.0, 0.25) == Grid(0.0, -1.0, -0.25));
    CHECK(Grid(0.0, -1.0, 0.25).time(1) == -0.25);
}

TEST_CASE("integer literals make a grid of doubles") {
    const routh::TimeGrid grid{0, 20, 1};
    static_assert(std::is_same_v<decltype(grid), const Grid>);
    CHECK(grid == Grid(0.0, 20.0, 1.0));
    CHECK(routh::TimeGrid{0, 20, 0.5}.size() == 41);
}

TEST_CASE("sample three billion has the right time") {
    const Grid grid{0.0, 4e6, 1e-3};
    CHECK(grid.size() == 4'000'000'001ULL);
    CHECK(gap(grid.time(3'000'000'000ULL), 3e6) < 1e-9);
}

TEST_CASE("a bad grid is refused") {
    CHECK_REFUSED("spacing is 0; give a positive step", Grid(0.0, 1.0, 0.0));
    CHECK_REFUSED("spacing is -0.1", Grid(0.0, 1.0, -0.1));
    CHECK_REFUSED("spacing is nan", Grid(0.0, 1.0, not_a_number));
    CHECK_REFUSED("last time is inf", Grid(0.0, infinity, 1.0));
    CHECK_REFUSED("use a larger step", Grid(0.0, 1.0, 1e-300));
    CHECK_REFUSED("tell them apart", Grid(1e16, 1e16 + 100, 1.0));
    CHECK_REFUSED("past the time grid's end", Grid(0.0, 1.0, 0.5).time(3));
}

} // namespace test
