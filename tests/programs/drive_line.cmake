# Two rotors of 0.5 and 18/9 kg m² on springs of 2e4, 2e8 · 0.04² and 9e4/9 N m/rad in series, in
# closed form. The braked wheel is from SciPy's solve_ivp (DOP853, rtol 1e-12).
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

string(JOIN ".*" results "frequencies: 0 and 20.3361 Hz" "1 +0.591837 +0.188776 +-0.0833333"
    "480 N m in the output shaft, and 4000 N" "-0.0244092 rad and -0.678464 rad/s" "20.016 times")
expect(prints_and_draws "${results}.*Time history.*Frequency response")
