# The values are from harmonic balance to the 41st harmonic.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints "peak is 2.8771123 m, at 1.2686906 .*from 2.8715748 m at 1.2696020 .*from 1.0850358 m at 1.1157003 ")
expect(draws "Response curve.*unstable.*fold.*Frequency and energy")
