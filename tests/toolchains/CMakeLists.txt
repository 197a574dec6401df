# A user's project for other compilers and standard libraries; see `check` beside this file.
cmake_minimum_required(VERSION 3.21)
project(toolchains LANGUAGES CXX)

add_subdirectory(../.. routh)
if(EXPECT_RECENT)
    add_executable(program versions.cpp)
    target_compile_definitions(program PRIVATE EXPECT_RECENT)
else()
    add_executable(program program.cpp)
endif()
target_link_libraries(program PRIVATE routh::routh)
target_compile_options(program PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror
    $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=2500000>)

if(CMAKE_CROSSCOMPILING)
    # A generator cannot run here, so a program of the host's stands in.
    routh_generate(written HEADER written.hpp SOURCES program.cpp)
    target_link_libraries(program PRIVATE written)
endif()
