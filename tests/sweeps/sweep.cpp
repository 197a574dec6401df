#include "support/checks.hpp"

#include <routh/numerics/split_mix.hpp>

#include <atomic>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace test {
namespace {

TEST_CASE("cases from a grid, a list and a seed") {
    const routh::Cases grid =
        routh::grid_cases({{"k", routh::evenly_spaced(1, 2, 3)}, {"m", {5, 7}}});
    REQUIRE(grid.size() == 6);
    CHECK(grid[3]["k"] == 1.5);
    CHECK(grid[3]["m"] == 7);
    CHECK(grid[4][0] == 2);
    const routh::Cases list = routh::listed_cases({"a", "b"}, Matrix{{1, 2}, {3, 4}});
    CHECK(list[1]["a"] == 3);

    // SplitMix64's published first output for the seed 0 is 0xE220A8397B1DCDAF. The value is from
    // Python's integers.
    static_assert(routh::detail::split_mix(0, 0) == 0xE220A8397B1DCDAFULL);
    const routh::Cases random = routh::random_cases({{"x", 0, 1}, {"y", -1, 1}}, 4000, 7);
    CHECK(random[2]["x"] == 0.5493743249193239);
    Eigen::Array3d sums = Eigen::Array3d::Zero();
    for (std::size_t i = 0; i < random.size(); ++i) {
        const double y = random[i]["y"];
        sums += Eigen::Array3d(y, y * y - 1.0 / 3, y * random[i]["x"]);
    }
    CHECK(sums.abs().maxCoeff() / 4000 < 0.03);

    CHECK_REFUSED("no \"c\"; use one of: k m", grid[0]["c"]);
    CHECK_REFUSED("no case 6", grid[6]);
    CHECK_REFUSED("\"k\" is empty", routh::grid_cases({{"k", {}}}));
    CHECK_REFUSED("twice", routh::grid_cases({{"k", {1}}, {"k", {2}}}));
    CHECK_REFUSED("k is nan", routh::grid_cases({{"k", {not_a_number}}}));
    CHECK_REFUSED("too many", routh::grid_cases(std::vector<routh::GridAxis>(70, {"k", {1, 2}})));
    CHECK_REFUSED("the lower first", routh::random_cases({{"k", 2, 1}}, 5, 0));
    CHECK_REFUSED("each of the 1 names", routh::listed_cases({"a"}, unit_matrix(2)));
}

double root_of(int number) {
    if (number % 50 == 7) {
        throw std::domain_error("unlucky");
    }
    return std::sqrt(number);
}

TEST_CASE("a failing case loses no other, on any threads and in any range") {
    std::vector<int> numbers(3000);
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto all = routh::sweep(numbers, root_of, {.threads = 1});
    CHECK(all[16] == 4);
    REQUIRE(all.failures().size() == 60);
    CHECK(all.failures()[1].index == 57);
    CHECK(!all.has(57));
    CHECK(!all.was_cancelled());
    CHECK_REFUSED("case 57 has failed: unlucky", all[57]);

    const auto threaded = routh::sweep(numbers, root_of, {.threads = 3});
    CHECK(threaded.values() == all.values());
    CHECK(threaded.failures()[1].index == 57);

    const auto part = routh::sweep(numbers, root_of, {.first = 2900, .end = 5000});
    CHECK(part.size() == 100);
    CHECK(part[2916] == 54);
    CHECK_REFUSED("not run", part[16]);
    CHECK(routh::sweep(numbers, root_of, {.first = 3010, .end = 3020}).size() == 0);
    CHECK_REFUSED("beyond its end", routh::sweep(numbers, root_of, {.first = 2, .end = 1}));
    CHECK_REFUSED("threads is -1", routh::sweep(numbers, root_of, {.threads = -1}));

    const routh::Cases billions = routh::random_cases({{"x", 0, 1}}, 1'000'000'000'000, 1);
    const auto index = [](const routh::Case& values) { return values.index(); };
    CHECK_REFUSED("in ranges", routh::sweep(billions, index));
    CHECK(routh::sweep(billions, index, {.first = 999'999'999'999}).values()[0] == 999'999'999'999);
}

TEST_CASE("progress is told, and cancelling keeps what is done") {
    const std::vector<int> numbers(500, 4);
    std::vector<std::size_t> told;
    const auto tell = [&](std::size_t done, std::size_t total) { told.push_back(total - done); };
    routh::sweep(numbers, root_of, {.threads = 2, .progress = tell});
    CHECK(std::is_sorted(told.rbegin(), told.rend()));
    CHECK(told.back() == 0);

    std::atomic<bool> cancel = false;
    const auto stop = [&](std::size_t done, std::size_t /*total*/) { cancel = done >= 100; };
    const auto some =
        routh::sweep(numbers, root_of, {.threads = 1, .progress = stop, .cancel = &cancel});
    CHECK(some.was_cancelled());
    CHECK(some[99] == 2);
    CHECK(!some.has(100));
    const auto object = [](std::size_t, std::size_t) { throw routh::Error("enough"); };
    CHECK_REFUSED("enough", routh::sweep(numbers, root_of, {.progress = object}));
}

} // namespace
} // namespace test
