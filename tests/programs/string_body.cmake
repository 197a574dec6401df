# Runs the program string_body as a user would. The angles are those of
# tests/analysis/body_on_string.cpp, and the thresholds the roots of the manual's quadratic.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

string(CONCAT prolate "at 3.683175376 rad/s.*at 13.75406191 rad/s.*"
    " 4 +0.542349651 +0.590837699 +stable.* 20 +0.400616807 +1.175887813 +linearly stable.*"
    " 8 +1.060741913 +2.194333391 +unstable, by flutter.*"
    "\nstable[^\n]*within [0-9.]+e-0[56] rad.*\nlinearly stable[^\n]*within [0-9.]+e-0[56] rad.*"
    "\nunstable[^\n]*0.01 rad off")
expect(prints "${prolate}" --steps 5)
expect(prints "^branch,side,omega,alpha,phi,verdict.*,opposite,12,0.164273101354[0-9]*,2.35952532559[0-9]*,unstable,flutter,1.27733885"
    -a 0.1 -A 0.01 -C 0.018 --omega 12 --steps 2 --csv -)
expect(refuses "--l: give a positive" -l 0)
expect(refuses "--omega: .fast. is not" --omega fast)
expect(draws "same side, stable" --steps 4)
