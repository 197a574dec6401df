# The fixed points have the height √(1 + 2/μ) = √41. SciPy's Nelder-Mead on the closed-form
# amplitude finds the tuning 0.95237, the damping ratio 0.13396 and the peak 6.4079.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

string(REPEAT "fixed points are 6.40312 and 6.40312.*" 3 fixed)
expect(prints_and_draws
    "${fixed}search: tuning 0.952, damping ratio 0.134, peak 6.41.*Frequency response.*optimum")
