#include "every_verb.hpp"

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/multiprecision/eigen.hpp>

namespace test {

TEST_CASE("every verb works to the precision of cpp_bin_float_50") {
    check_every_verb<boost::multiprecision::cpp_bin_float_50>();
}

} // namespace test
