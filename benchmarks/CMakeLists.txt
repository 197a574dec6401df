find_package(benchmark REQUIRED)

# GCC 12 warns falsely inside its own AVX-512 intrinsics, and in Eigen's aligned free.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized;-Wno-array-bounds>")

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

set(python_with_scipy "")
foreach(python ${ROUTH_PEERS_DIR}/bin/python /usr/bin/python3 python3)
    execute_process(COMMAND ${python} -c "import scipy" RESULT_VARIABLE status ERROR_QUIET)
    if(status STREQUAL 0)
        set(python_with_scipy ${python})
        break()
    endif()
endforeach()
add_compile_definitions(SOURCE_ROOT="${PROJECT_SOURCE_DIR}" PYTHON="${python_with_scipy}")

add_executable(routh_benchmarks main.cpp pulley.cpp pendulums.cpp sweeps.cpp andrews.cpp
    compile_time.cpp)
routh_generate(generated_links HEADER generated_links.hpp SOURCES generate_links.cpp
    LIBRARIES benchmark::benchmark)
target_compile_options(generated_links_generator PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_link_libraries(routh_benchmarks PRIVATE routh::routh benchmark::benchmark generated_links
    $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)

# The command with which compile_time.cpp times this build's compiler.
set(folders "$<TARGET_PROPERTY:routh_benchmarks,INCLUDE_DIRECTORIES>")
file(GENERATE OUTPUT compile.rsp CONTENT
    "-std=c++20 ${CMAKE_CXX_FLAGS_RELEASE} -w -I\"$<JOIN:${folders},\" -I\">\" -c -o /dev/null")
target_compile_definitions(routh_benchmarks PRIVATE
    COMPILER="${CMAKE_CXX_COMPILER}"
    COMPILER_OPTIONS="${CMAKE_CURRENT_BINARY_DIR}/compile.rsp")

add_subdirectory(peers)

if(TARGET routh::sparse)
    add_executable(sparse_benchmark lattice.cpp)
    target_link_libraries(sparse_benchmark PRIVATE routh::sparse)
endif()

# Never run; a target only so that the linter knows its flags.
add_executable(eigen_baseline EXCLUDE_FROM_ALL eigen_baseline.cpp)
target_link_libraries(eigen_baseline PRIVATE routh::routh)
