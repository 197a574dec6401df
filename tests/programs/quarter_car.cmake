# The first column is from SciPy 1.18's quad, and the second from python-control 0.10's lyap.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints "body'' +1.48041 +1.48104\n +travel +0.0106992 +0.0107023\n +tyre +795.739 +818.781")
expect(draws "Power spectral density.*travel.*Correlation")
