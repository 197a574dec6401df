# The numbers are the published ones.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints " 10 +0.161053 +-3.720168 .- 10.9068i -24.624596\n.*stable at 4.29238253634 .*unstable at 6.02426201539 ")
expect(draws "weave, imaginary part")
