# With k11 = 3 EI (1/a³ + 1/b³), k12 = 3 EI (1/b² − 1/a²) and k22 = 3 EI (1/a + 1/b), the critical
# speeds solve (k11 − m Ω²)(k22 − (I_d ∓ I_p) Ω²) = k12², forward and backward. The orbit's radius is
# u Ω²/|k11 − m Ω² + i c Ω − k12²/(k22 − (I_d − I_p) Ω²)|.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

string(JOIN "\n" results "^138.1838523 rad/s, backward whirl" "151.8291494 rad/s, forward whirl"
    "482.4490386 rad/s, backward whirl" "an orbit of 0.412093 mm.* 3.03658 mm.* 0.0951425 mm")
expect(prints_and_draws "${results}.*Campbell diagram.*critical speeds")
