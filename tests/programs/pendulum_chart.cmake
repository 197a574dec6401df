# SciPy's Mathieu characteristic values give this row, at epsilon = 0.5.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

string(REPLACE . "[.]" row "################...####################.....................####.................")
expect(prints_and_draws "\n 0.50 ${row}\n.*<svg.*linearly stable.*unstable" --coarse)
