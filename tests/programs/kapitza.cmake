# The boundary is that of textbook_reference.hpp.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints "from 99.2102301[45] .*At 90 [^\n]*unstable[^\n]*to [1-9].*At 110 [^\n]*linearly stable[^\n]*to 0.01")
expect(draws "Phase portrait.*supplied by drives.*<animate")
