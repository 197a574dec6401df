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
    # GCC saves a tenth of its time if it collects no garbage before 1.5 GB.
    set(options ${warnings} $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1500000>)
    add_compile_options(${options})
    target_compile_options(routh_compiled PRIVATE ${options})
endif()

# Under the sanitizers the tests spend minutes in the solvers, unless those are optimised.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
    set_property(SOURCE include/routh/detail/compiled/motion.cpp PROPERTY COMPILE_OPTIONS -O1)
endif()
# The fuzzer is guided by the branches that it reaches in the readers.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS_DEBUG MATCHES sanitize)
    foreach(reader io joints text)
        set_property(SOURCE include/routh/detail/compiled/${reader}.cpp
            PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
    endforeach()
endif()

# Builds programs on routh::compiled without optimisation, from one precompiled header. That suits
# those whose time goes into the library, or that run in no time.
set(unoptimised $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(routh_header OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(routh_header PRIVATE routh::compiled)
target_compile_options(routh_header PRIVATE ${unoptimised})
target_precompile_headers(routh_header PRIVATE <routh/routh.hpp>)
set_target_properties(routh_header PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
function(routh_build_quickly)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE ${unoptimised})
        target_precompile_headers(${target} REUSE_FROM routh_header)
    endforeach()
endfunction()
