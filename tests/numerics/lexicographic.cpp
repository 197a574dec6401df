#include "support/random_systems.hpp"

#include <routh/numerics/lexicographic.hpp>

#include <map>
#include <utility>
#include <vector>

namespace test {

TEST_CASE("the lexicographic order is that of the standard containers") {
    using Key = std::pair<int, std::vector<std::map<int, int>>>;
    Random random(1);
    const auto digit = [&] { return static_cast<int>(std::round(std::abs(2 * random.number()))); };
    std::vector<Key> keys(60);
    for (auto& [head, maps] : keys) {
        head = digit() / 2;
        maps.resize(static_cast<std::size_t>(digit()));
        for (auto& map : maps) {
            for (int count = digit(); count > 0; --count) {
                map[digit()] = digit();
            }
        }
    }
    for (const Key& a : keys) {
        for (const Key& b : keys) {
            REQUIRE(routh::detail::Lexicographic()(a, b) == (a < b));
        }
    }
}

} // namespace test
