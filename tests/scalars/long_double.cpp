#include "every_verb.hpp"

namespace test {

TEST_CASE("every verb works to the precision of long double") {
    check_every_verb<long double>();
    check_long_chains<long double>();
}

} // namespace test
