#include "every_verb.hpp"

namespace test {

TEST_CASE("every verb works to the precision of float") {
    check_every_verb<float>();
    check_long_chains<float>();
}

TEST_CASE("in float a soft spring still counts beside one 100,000 times as stiff") {
    routh::Assembly<float, 2> parts{"a", "b"};
    const auto [a, b] = parts.coordinates();
    parts.add_mass(1, a).add_mass(1, b).add_spring(1, a).add_spring(1e5, a - b);
    CHECK(gap(routh::normal_modes(parts.build()).angular_frequencies()[0], std::sqrt(0.5)) < 1e-5);
}

} // namespace test
