# From the reduced equations for omega and the vertical, integrated by SciPy's DOP853: omega is
# (5.04104231, 1.76142317, -3.11754354) at 1 s, and (-2.1978411, -1.745176, 4.16424605) at 5 s. The
# spins are its products with the vertical, -3.2440 and 4.2728.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints_and_draws "\n1 +-3.244 +5.041042 +1.761423 +-3.117544\n.*\n5 +4.273 +-2.197841 +-1.745176 +4.164246\n.*data-playing=.15.*reverses")
