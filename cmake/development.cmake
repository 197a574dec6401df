# Options and flags for routh's own programs. A project that uses routh never sees these.

find_package(CLI11 QUIET)
find_package(doctest QUIET)
find_package(OpenMP QUIET)
option(ROUTH_BUILD_EXAMPLES "Build the example programs (needs CLI11)" ${CLI11_FOUND})
option(ROUTH_BUILD_TESTS "Build the tests (needs doctest)" ${doctest_FOUND})
option(ROUTH_BUILD_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF)
set(ROUTH_DATA_DIR "" CACHE PATH "The folder of public matrices that some tests read")
if(NOT TARGET routh::sparse)
    message(STATUS "routh: Spectra is not found, so what is sparse is left out")
endif()
message(STATUS "routh: examples ${ROUTH_BUILD_EXAMPLES} (need CLI11), "
    "tests ${ROUTH_BUILD_TESTS} (need doctest)")

set(CMAKE_CXX_EXTENSIONS OFF)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast)
    if(ROUTH_WARNINGS_AS_ERRORS)
        list(APPEND warnings -Werror)
    endif()
    add_compile_options(${warnings})
    target_compile_options(routh_compiled PRIVATE ${warnings})
endif()

# The flag for programs whose time goes into routh::compiled, or that run in no time.
set(unoptimised $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
