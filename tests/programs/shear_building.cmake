# SciPy 1.18: eigh, lsim on each mode at 0.5 ms, and Der Kiureghian's formula.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints "1.9968 0.68406 0.43394 s, with 99.092 %")
expect(prints "drift 1 +0.067752 +0.064749 +0.06461\n.*drift 5 +0.024138 +0.021635 +0.021814\n")
expect(prints "base shear +3.7263e.05 +3.5612e.05 +3.5535e.05")
expect(draws "Response spectrum, 5 % damping.*drift 5.*CQC")
