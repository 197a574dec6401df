# The numbers are from the same arm and controller, derived by SymPy and integrated by SciPy's DOP853.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/expect.cmake)

set(exact "0.0 kg +0.0000 mm +0.8740 +9.3930 +2.7344 N m")
set(loaded "0.1 kg +1.1866 mm +0.9314 +9.9013 +3.0164 N m")
expect(prints_and_draws "${exact}\n ${loaded}.*Model.*data-playing.*shoulder.*unknown payload")
