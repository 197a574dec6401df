# The values are those of Gauss-Newton with complex steps through SciPy's DOP853.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints_and_draws
    "l = 0.800034 ± 0.000656576\nc = 0.249783 ± 0.00247387\ntheta = 1.20223 ± 0.00413064\n.*measured.*Residuals")
