# By Jacobi's elliptic functions: the first flip is at 10.49628672 s and the others follow every
# 18.49970146 s. At 50 s, omega = (-0.5729201428, -1.887454197, 0.4051774241).
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints_and_draws "at 10.496287 s.*at 28.995988 s.*at 47.495690 s\nat 50 s, omega = .-0.5729201, -1.8874542, 0.4051774.*data-playing.*about y, the middle")
