# Runs the program textbook as a user would. Its numbers are tested in textbook.cpp.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

expect(prints "^example_8_1.*theta_eq_deg +9.370305511 +book: 9.37\n.*problem_11")
expect(prints "pulley of mass 2m.*g = 9.8.*8.m.y'' = m.g\n.*LinearLagrangian: mass .8." question_2)
expect(prints "8 m .ddot{y} &= m g" question_2 --latex)
expect(prints "tension_A +0.3614738812 +book: 0.362\n.*book is wrong: tension_A rounds" problem_4)
expect(prints "theta is cyclic.*That leaves m.r'' - p_theta.2/.m.r.3. . m.GM/r.2 = 0\n" problem_11)
expect(refuses "no case .problem_99.; give one of: example_8_1" problem_99)
expect(draws "Problem 11: Kepler orbit.*m = 1000 kg.*7,000 km.*r″</td><td>[^<]* m/s².*<svg" problem_11)
