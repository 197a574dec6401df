find_package(benchmark REQUIRED)

add_executable(routh_benchmarks main.cpp pulley.cpp pendulums.cpp andrews.cpp compile_time.cpp)
target_link_libraries(routh_benchmarks PRIVATE routh::routh benchmark::benchmark)

# The command with which compile_time.cpp times this build's compiler.
set(folders "$<TARGET_PROPERTY:routh_benchmarks,INCLUDE_DIRECTORIES>")
file(GENERATE OUTPUT compile.rsp CONTENT
    "-std=c++20 ${CMAKE_CXX_FLAGS_RELEASE} -w -I\"$<JOIN:${folders},\" -I\">\" -c -o /dev/null")
target_compile_definitions(routh_benchmarks PRIVATE
    COMPILER="${CMAKE_CXX_COMPILER}"
    COMPILER_OPTIONS="${CMAKE_CURRENT_BINARY_DIR}/compile.rsp"
    SOURCE_ROOT="${PROJECT_SOURCE_DIR}")

# Never run; a target only so that the linter knows its flags.
add_executable(eigen_baseline EXCLUDE_FROM_ALL eigen_baseline.cpp)
target_link_libraries(eigen_baseline PRIVATE routh::routh)

# GCC 12 warns falsely inside its own AVX-512 intrinsics.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(routh_benchmarks PRIVATE -Wno-maybe-uninitialized)
endif()
