#include "support/checks.hpp"

#include <type_traits>

namespace test {

TEST_CASE("a state deduces its scalar and size, and converts to x = (q, v) and back") {
    const routh::State state{Eigen::Vector2d(1, 2), 2 * Eigen::Vector2d(3, 4)};
    static_assert(std::is_same_v<decltype(state), const routh::State<double, 2>>);
    CHECK(gap(routh::to_phase_vector(state), column({1, 2, 6, 8})) == 0);
    CHECK(gap(routh::to_state(column({1, 2, 6, 8})), state) == 0);
    CHECK(gap(routh::to_state(2 * Eigen::RowVector4d(0.5, 1, 3, 4)), state) == 0);
    CHECK_REFUSED("x is 2 x 2", routh::to_state(unit_matrix(2)));
    CHECK_REFUSED("x has 3 entries", routh::to_state(column({1, 2, 3})));
    CHECK_REFUSED("state.v is 1 x 1", routh::to_phase_vector(State{column({1, 2}), column({1})}));
}

TEST_CASE("a trajectory shows its samples by row and by column") {
    const Path path = routh::simulate(oscillator(0), single(1, 2), Grid{5.0, 6.0, 0.5});
    CHECK(path.size() == 3);
    CHECK(path.coordinate_count() == 1);
    CHECK(path.time(1) == 5.5);
    CHECK(gap(path.state(1), single(2, 2)) == 0);
    CHECK(gap(path.back(), single(3, 2)) == 0);
    CHECK(gap(path.positions(), column({1, 2, 3})) == 0);
    CHECK(gap(path.velocities(), column({2, 2, 2})) == 0);
    CHECK_REFUSED("use an index below 3", path.state(3));
    CHECK_REFUSED("use an index below 3", path.time(3));
}

TEST_CASE("a grid too large to store is refused before any work") {
    CHECK_REFUSED("stream the samples",
                  routh::simulate(oscillator(1), single(1, 0), Grid{0.0, 1e9, 1e-3}));
}

} // namespace test
