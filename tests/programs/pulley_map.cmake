# The peak at the paper's case 1 is from SciPy's matrix exponential, at the same samples.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints "\n +20 +7.8466 " --csv map.csv)
expect(draws "peak of x1 .m.")
file(STRINGS map.csv row REGEX "^20,1,7.846590992")
if(NOT row)
    message(SEND_ERROR "map.csv lacks the peak at k1 = 20, m = 1")
endif()
expect(refuses "cannot" --html no/such/folder.csv)
