find_package(benchmark REQUIRED)

# GCC 12 warns falsely inside its own AVX-512 intrinsics and strings, and in Eigen's aligned free.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized;-Wno-array-bounds;-Wno-restrict>")

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

option(ROUTH_BENCHMARK_COMPILED "Time routh::compiled instead of the headers alone" OFF)
set(ROUTH_BENCHMARK_OPTIONS "" CACHE STRING "Further flags for the benchmarks, such as -O0 to check them")
add_compile_options(${ROUTH_BENCHMARK_OPTIONS})
set(library routh::routh)
if(ROUTH_BENCHMARK_COMPILED)
    set(library routh::compiled)
endif()

set(python_with_scipy "")
foreach(python ${ROUTH_PEERS_DIR}/bin/python /usr/bin/python3 python3)
    execute_process(COMMAND ${python} -c "import scipy" RESULT_VARIABLE status ERROR_QUIET)
    if(status STREQUAL 0)
        set(python_with_scipy ${python})
        break()
    endif()
endforeach()
add_compile_definitions(SOURCE_ROOT="${PROJECT_SOURCE_DIR}" PYTHON="${python_with_scipy}")

add_executable(routh_benchmarks main.cpp adaptive_sweeps.cpp pulley.cpp pendulums.cpp sweeps.cpp andrews.cpp
    growth.cpp growth_meter.cpp contacts.cpp modes.cpp robots.cpp generated_robots.cpp
    sensitivities.cpp response.cpp)
routh_generate(generated_links HEADER generated_links.hpp SOURCES generate_links.cpp
    LIBRARIES ${library} benchmark::benchmark)
target_compile_options(generated_links_generator PRIVATE ${unoptimised})
target_link_libraries(routh_benchmarks PRIVATE ${library} benchmark::benchmark generated_links
    $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)

# A build that only checks the benchmarks reads the library once for them all.
if(ROUTH_BENCHMARK_OPTIONS STREQUAL -O0)
    set_target_properties(routh_benchmarks PROPERTIES UNITY_BUILD ON)
else()
    target_compile_definitions(generated_links_generator PRIVATE ROBOTS_FOLDER="${ROUTH_DATA_DIR}")
endif()

add_subdirectory(peers)

if(TARGET routh::sparse)
    add_executable(sparse_benchmark lattice.cpp)
    target_link_libraries(sparse_benchmark PRIVATE ${library} routh::sparse)
endif()

# Never run; a target only so that the linter knows its flags.
add_executable(eigen_baseline EXCLUDE_FROM_ALL eigen_baseline.cpp)
target_link_libraries(eigen_baseline PRIVATE routh::routh)
